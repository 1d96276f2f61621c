"""The `turtlebot_sim` node: a base in MuJoCo, in place of a TurtleBot's own bringup."""

from __future__ import annotations

import os
import sys
import time
from dataclasses import dataclass

from eca_ros import catalog
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.parameters import Parameters, parameter
from eca_ros.enaction.world import Truth, World
from eca_ros.msg import EnactedInteraction, IntendedInteraction, WatchdogStatus
from eca_ros.nodes.base import BaseNode, run
from eca_ros.nodes.display.markers import Layer, MarkerTopic
from eca_ros.nodes.status import ERROR, OK, WARN, Condition, steady_timer
from eca_ros.nodes.support import discovery, topics
from eca_ros.nodes.support.truth import TruthTopic
from eca_ros.nodes.turtlebot_io.sim_topics import DriverTopics, nanoseconds
from eca_ros.nodes.turtlebot_io.velocity import NEWEST, STATUS_TOPIC, read_velocity
from eca_ros.robot.body import TICK
from eca_ros.robot.diagnostics.wiring import TWISTS
from eca_ros.simulation.base import Base, SimulationParameters
from eca_ros.simulation.scorer import RobotScorer
from eca_ros.storage.messages.building import Message
from eca_ros.storage.messages.parsing import read_stamp

LOCALHOST = "ECA_ROS_LOCALHOST"
"""The environment variable whose value `false` lets other machines discover the simulation."""

_BACKLOG = 1.0
_SHORTEST_WAIT = 0.002


@dataclass(frozen=True)
class SimulatorParameters(Parameters):
    """What the node takes, beside the simulation's own parameters."""

    seed: int = parameter(0, "The seed of slip and noise.", low=0, high=catalog.MAX_SEED)
    speed: float = parameter(
        1.0,
        "Simulated seconds a second. It exceeds 1 only while a body with use_sim_time keeps up.",
        low=0.2,
        high=1000,
    )
    cmd_vel_type: str = parameter("TwistStamped", "The type that it reads.", choices=tuple(TWISTS))
    listeners: int = parameter(0, "Begin only once `truth` has this many readers.", low=0)


class _ScoredArena(World):
    """The arena as a `World`, for `truth`. Its body is in another process."""

    def __init__(self, parameters: SimulationParameters, seed: int) -> None:
        super().__init__(seed=seed, parameters=parameters)
        self.name, self.base = "turtlebot", Base(parameters, seed=seed)
        self.scorer = RobotScorer(self.base)

    def enact(self, intended: Intended) -> Enacted:
        raise InputError(f"{intended.label!r} is for the turtlebot node to enact")

    def truth(self) -> Truth:
        return self.scorer.truth()


class SimulatorNode(BaseNode):
    """Like a robot, it waits for nobody. It only hurries for a body that has answered each tick."""

    def __init__(self) -> None:
        super().__init__("turtlebot_sim")
        self._given = self.settings.read(SimulatorParameters, live={"speed": self._set_speed})
        self._speed = self._given.speed
        self._arena = _ScoredArena(self.settings.read(SimulationParameters), self._given.seed)
        self._base = base = self._arena.base
        self._run_id, self._step = "", 0
        self._answered = False
        self._ticked = time.monotonic()
        self._truth = TruthTopic(self, self._arena, self._given.listeners)
        subscribe = self.create_subscription
        subscribe(IntendedInteraction, "intended", self._hear_intention, topics.RELIABLE)
        subscribe(EnactedInteraction, "enacted", self._hear_answer, topics.RELIABLE)
        subscribe(WatchdogStatus, STATUS_TOPIC, self._hear_watchdog, NEWEST)
        twist = topics.message_type(TWISTS[self._given.cmd_vel_type])
        subscribe(twist, "cmd_vel", lambda each: self._base.command(read_velocity(each)), 10)
        self._drivers = DriverTopics(self, self._base)
        size = 2.5 * base.profile.footprint.radius
        MarkerTopic(
            self,
            Layer(lambda drawing: drawing.maze(base.arena.scene), lambda: base.arena.scene),
            Layer(lambda drawing: drawing.turtle(base.pose, size), lambda: base.pose),
        )
        self._timer = steady_timer(self, TICK, self._beat)

    def condition(self) -> Condition:
        """Return the time, the true pose and the contacts."""
        base = self._base
        values = {"time": base.time, "contacts": base.contacts, **base.pose._asdict()}
        if self.count_publishers(self.resolve_topic_name("/clock")) > 1:
            text = (
                "another node publishes the clock; give each simulation its own, with clock:=clock"
            )
            return Condition(ERROR, text, values)
        if base.touching:
            return Condition(WARN, "the robot touches something", values)
        if waiting := self._truth.waiting():
            return Condition(WARN, waiting, values)
        return Condition(OK, f"simulating a {base.profile.name}", values)

    def close(self) -> None:
        """Let the last truth arrive."""
        self._truth.close()
        self.get_logger().info(
            f"simulated {self._base.time:,.0f} s; contacts: {self._base.contacts}"
        )

    def _set_speed(self, speed: float) -> None:
        self._speed = speed

    def _beat(self) -> None:
        """Simulate a tick if one is due, and set the timer for the next."""
        now = time.monotonic()
        if now >= self._ticked + self._period():
            # Lost time is made up one tick a callback, so that commands get in between.
            self._ticked = max(self._ticked + self._period(), now - self._allowance())
            self._answered = False
            if not self._truth.waiting():
                self._drivers.publish(self._base.advance())
        wait = self._ticked + self._period() - time.monotonic()
        self._timer.timer_period_ns = nanoseconds(max(wait, _SHORTEST_WAIT))
        self._timer.reset()

    def _period(self) -> float:
        return TICK / (self._speed if self._answered else min(self._speed, 1))

    def _allowance(self) -> float:
        """Return how far ticks may fall behind. A body on the simulation's clock misses nothing."""
        return 0.0 if self._answered else _BACKLOG

    def _hear_watchdog(self, status: Message) -> None:
        if self._speed > 1 and read_stamp(status.header) == nanoseconds(self._base.time) > 0:
            self._answered = True
            self._beat()

    def _hear_intention(self, message: Message) -> None:
        # Only the first run's start is told: a later one may be a rival's, and be refused.
        if not self._run_id:
            self._run_id = message.run_id
            self._publish_truth()

    def _hear_answer(self, message: Message) -> None:
        if not message.fault and (message.run_id != self._run_id or message.step > self._step):
            self._run_id, self._step = message.run_id, message.step
            self._arena.scorer.record(message.label)
            self._publish_truth()

    def _publish_truth(self) -> None:
        self._truth.publish(nanoseconds(self._base.time), self._run_id, self._step)


def main() -> int:
    """Run the node, out of the reach of other machines unless `LOCALHOST` is false."""
    if os.environ.get(LOCALHOST, "").lower() not in ("false", "0"):
        discovery.confine()
    return run(SimulatorNode, "turtlebot_sim")


if __name__ == "__main__":
    sys.exit(main())
