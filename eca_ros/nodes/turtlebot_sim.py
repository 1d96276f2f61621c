"""The `turtlebot_sim` node: a base in MuJoCo, in place of a TurtleBot's own bringup."""

from __future__ import annotations

import functools
import os
import sys
import time
from dataclasses import dataclass

from rclpy.node import Node

from eca_ros import catalog
from eca_ros.enaction.parameters import Parameters, parameter
from eca_ros.msg import WatchdogStatus
from eca_ros.nodes.base import BaseNode, run
from eca_ros.nodes.status import ERROR, OK, WARN, Condition, steady_timer
from eca_ros.nodes.support import discovery, topics
from eca_ros.nodes.turtlebot_io.sim_robot import RobotTopics
from eca_ros.nodes.turtlebot_io.sim_topics import nanoseconds
from eca_ros.nodes.turtlebot_io.velocity import NEWEST, STATUS_TOPIC
from eca_ros.robot.body import TICK
from eca_ros.robot.diagnostics.wiring import TWISTS
from eca_ros.simulation.base import SimulationParameters
from eca_ros.simulation.robot import SimulatedRobot
from eca_ros.simulation.room import Room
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


class SimulatorNode(BaseNode):
    """Like a robot, it waits for nobody. It only hurries for a body that has answered each tick."""

    def __init__(self) -> None:
        super().__init__("turtlebot_sim")
        self._given = self.settings.read(SimulatorParameters, live={"speed": self._set_speed})
        self._speed = self._given.speed
        given, parameters = self._given, self.settings.read(SimulationParameters)
        room = Room(parameters, given.seed)
        self._bases, self._base = room.bases, room.bases[0]
        self._answered = False
        self._heard: set[int] = set()
        """The robots whose bodies have answered this tick."""
        self._ticked = time.monotonic()
        self.companions = [
            Node("turtlebot_sim", **self.beside(number)) for number in range(1, parameters.bodies)
        ]
        self._robots = []
        for number, node in enumerate([self, *self.companions]):
            robot, twist = (
                SimulatedRobot(room, number, given.seed, always_film=True),
                TWISTS[given.cmd_vel_type],
            )
            listeners = 0 if number else given.listeners
            self._robots.append(
                RobotTopics(node, robot, twist, seed=given.seed, listeners=listeners)
            )
            hear = functools.partial(self._on_watchdog, number)
            node.create_subscription(WatchdogStatus, STATUS_TOPIC, hear, NEWEST)
        self._truth = self._robots[0].truth
        self._time = topics.message_type("rosgraph_msgs/msg/Clock")()
        self._clock_topic = self.create_publisher(type(self._time), "/clock", 1)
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
        if any(each.touching for each in self._bases):
            return Condition(WARN, "the robot touches something", values)
        if waiting := self._truth.waiting():
            return Condition(WARN, waiting, values)
        return Condition(OK, f"simulating a {base.profile.name}", values)

    def close(self) -> None:
        """Let the last truth arrive."""
        for robot in self._robots:
            robot.truth.close()
        contacts = sum(base.contacts for base in self._bases)
        self.get_logger().info(f"simulated {self._base.time:,.0f} s; contacts: {contacts}")

    def _set_speed(self, speed: float) -> None:
        self._speed = speed

    def _beat(self) -> None:
        """Simulate a tick if one is due, and set the timer for the next."""
        now = time.monotonic()
        if now >= self._ticked + self._period():
            # Lost time is made up one tick a callback, so that commands get in between.
            self._ticked = max(self._ticked + self._period(), now - self._allowance())
            self._answered = False
            self._heard.clear()
            if not self._truth.waiting():
                self._advance()
        wait = self._ticked + self._period() - time.monotonic()
        self._timer.timer_period_ns = nanoseconds(max(wait, _SHORTEST_WAIT))
        self._timer.reset()

    def _period(self) -> float:
        return TICK / (self._speed if self._answered else min(self._speed, 1))

    def _allowance(self) -> float:
        """Return how far ticks may fall behind. A body on the simulation's clock misses nothing."""
        return 0.0 if self._answered else _BACKLOG

    def _advance(self) -> None:
        """The clock goes last, so that it finds the bodies' senses up to date."""
        for robot in self._robots:
            robot.advance()
        self._time.clock.sec, self._time.clock.nanosec = divmod(nanoseconds(self._base.time), 10**9)
        self._clock_topic.publish(self._time)

    def _on_watchdog(self, number: int, status: Message) -> None:
        if self._speed > 1 and read_stamp(status.header) == nanoseconds(self._base.time) > 0:
            self._heard.add(number)
            if len(self._heard) == len(self._robots):
                self._answered = True
                self._beat()


def main() -> int:
    """Run the node, out of the reach of other machines unless `LOCALHOST` is false."""
    if os.environ.get(LOCALHOST, "").lower() not in ("false", "0"):
        discovery.confine()
    return run(SimulatorNode, "turtlebot_sim")


if __name__ == "__main__":
    sys.exit(main())
