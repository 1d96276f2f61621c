"""The TurtleBot as a world: the body that hardware runs, over a base in MuJoCo."""

from __future__ import annotations

import math

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.world import Scene, World
from eca_ros.robot.body import Body, Report
from eca_ros.simulation.base import SimulationParameters
from eca_ros.simulation.robot import SimulatedRobot
from eca_ros.simulation.room import Room

GIVE_UP = 120.0
"""The simulated seconds after which an interaction is taken never to end."""


class TurtleBotWorld(World):
    """Runs the body and the physics in turn, as fast as they go."""

    Parameters = SimulationParameters
    parameters: SimulationParameters

    def __init__(
        self,
        *,
        seed: int = 0,
        parameters: SimulationParameters | None = None,
        robot: SimulatedRobot | None = None,
    ) -> None:
        super().__init__(seed=seed, parameters=parameters)
        self.room: Room = robot.room if robot else Room(self.parameters, seed)
        self.robot = robot or SimulatedRobot(self.room, 0, seed)
        self.base, self.scorer = self.robot.base, self.robot.scorer
        self.body = Body(self.base.profile, self.parameters)
        self.coupling, self.pose = self.body.coupling, self.base.pose
        self._deadline, self._fault = math.inf, ""
        if robot is None:
            robots = (SimulatedRobot(self.room, n, seed) for n in range(1, self.parameters.bodies))
            self.others = [type(self)(seed=seed, parameters=parameters, robot=r) for r in robots]

    @property
    def scene(self) -> Scene:  # type: ignore[override]
        """The picture of the room."""
        return self.room.furnishing.scene

    def enact(self, intended: Intended) -> Enacted:
        """Simulate until the body answers."""
        while (enacted := self.advance(intended)) is None:
            pass
        return enacted

    def advance(self, intended: Intended) -> Enacted | None:
        """Simulate one tick."""
        if self._deadline == math.inf:
            action = self.coupling.resolve(intended).action
            if action in self.base.profile.actions:
                raise InputError(
                    f"the action {action!r} reads a ROS topic, and this run has no ROS; "
                    "use `eca demo --node`, or a profile without actions"
                )
            self.body.begin(intended)
            self._deadline, self._fault = self.base.time + GIVE_UP, ""
        report = self._tick()
        self._fault = report.fault or self._fault
        if report.enacted is not None:
            self._deadline, self.pose = math.inf, self.base.pose
            self.robot.record(report.enacted.label)
        elif report.pose_lost or self.base.time > self._deadline:
            self._deadline, cause = math.inf, self._fault or "it is stuck"
            raise InputError(f"the robot cannot finish {intended.label!r}: {cause}")
        return report.enacted

    def wait(self) -> None:
        """Simulate one tick with nothing intended."""
        self._tick()

    def scores(self) -> dict[str, float]:
        """Return the scores that docs/simulation.md lists."""
        return self.scorer.scores()

    def _tick(self) -> Report:
        body = self.body
        (now, odometry, _, scan), image, tags = self.robot.advance()
        body.take_odometry(now, odometry, now)
        if scan is not None:
            body.take_scan(scan, now)
        if body.sight and image:
            body.sight.take_image(image, now, now)
        if body.reaching:
            for name in tags:
                body.reaching.take_tag(name, now)
        report = body.tick(now)
        self.base.command(report.velocity)
        return report
