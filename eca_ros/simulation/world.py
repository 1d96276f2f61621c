"""The TurtleBot as a world: the body that hardware runs, over a base in MuJoCo."""

from __future__ import annotations

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.world import World
from eca_ros.robot.body import Body
from eca_ros.simulation.base import Base, SimulationParameters
from eca_ros.simulation.scorer import RobotScorer

GIVE_UP = 120.0
"""The simulated seconds after which an interaction is taken never to end."""


class TurtleBotWorld(World):
    """Runs the body and the physics in turn, as fast as they go."""

    Parameters = SimulationParameters
    parameters: SimulationParameters

    def __init__(self, *, seed: int = 0, parameters: SimulationParameters | None = None) -> None:
        super().__init__(seed=seed, parameters=parameters)
        self.base = Base(self.parameters, seed=seed)
        if actions := list(self.base.profile.actions):
            raise InputError(
                f"the action {actions[0]!r} reads a ROS topic, and this run has no ROS; "
                "launch turtlebot_sim.launch.xml, or use a profile without actions"
            )
        self.body = Body(self.base.profile, self.parameters)
        self.scorer = RobotScorer(self.base)
        self.coupling = self.body.coupling
        self.scene, self.pose = self.base.arena.scene, self.base.pose

    def enact(self, intended: Intended) -> Enacted:
        """Simulate until the body answers."""
        base, body = self.base, self.body
        body.begin(intended)
        deadline, fault = base.time + GIVE_UP, ""
        while base.time < deadline:
            now, odometry, _, scan = base.advance()
            body.take_odometry(now, odometry, now)
            if scan is not None:
                body.take_scan(scan, now)
            report = body.tick(now)
            base.command(report.velocity)
            fault = report.fault or fault
            if report.enacted is not None:
                self.pose = base.pose
                self.scorer.record(report.enacted.label)
                return report.enacted
            if report.pose_lost:
                break
        raise InputError(f"the robot cannot finish {intended.label!r}: {fault or 'it is stuck'}")

    def scores(self) -> dict[str, float]:
        """Return contacts, the share of feelings that were right, and the grid's scores."""
        return self.scorer.scores()
