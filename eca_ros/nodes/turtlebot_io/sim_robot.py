"""One simulated robot's topics: its drivers', and the truth about it."""

from __future__ import annotations

from rclpy.node import Node

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.world import Truth, World
from eca_ros.msg import EnactedInteraction, IntendedInteraction
from eca_ros.nodes.display.markers import Layer, MarkerTopic
from eca_ros.nodes.support import topics
from eca_ros.nodes.support.truth import TruthTopic
from eca_ros.nodes.turtlebot_io.sim_topics import DriverTopics, nanoseconds
from eca_ros.nodes.turtlebot_io.velocity import read_velocity
from eca_ros.simulation.robot import SimulatedRobot
from eca_ros.storage.messages.building import Message


class _ScoredArena(World):
    """The arena as a `World`, for `truth`. Its body is in another process."""

    def __init__(self, robot: SimulatedRobot, seed: int) -> None:
        super().__init__(seed=seed, parameters=robot.base.parameters)
        self.name, self._scorer = "turtlebot", robot.scorer

    def enact(self, intended: Intended) -> Enacted:
        raise InputError(f"{intended.label!r} is for the turtlebot node to enact")

    def truth(self) -> Truth:
        return self._scorer.truth()


class RobotTopics:
    """Drives a robot by `cmd_vel`, of the type `twist`, and scores what its body answers."""

    def __init__(
        self, node: Node, robot: SimulatedRobot, twist: str, *, seed: int, listeners: int
    ) -> None:
        self._robot, base, furnishing = robot, robot.base, robot.room.furnishing
        self._run_id, self._step = "", 0
        self.truth = TruthTopic(node, _ScoredArena(robot, seed), listeners)
        subscribe = node.create_subscription
        subscribe(IntendedInteraction, "intended", self._tell_start, topics.RELIABLE)
        subscribe(EnactedInteraction, "enacted", self._on_answer, topics.RELIABLE)
        kind = topics.message_type(twist)
        subscribe(kind, "cmd_vel", lambda each: base.command(read_velocity(each)), 10)
        self._drivers = DriverTopics(node, robot)
        size = 2.5 * base.profile.footprint.radius
        MarkerTopic(
            node,
            Layer(lambda drawing: drawing.maze(furnishing.scene), lambda: furnishing.scene),
            Layer(lambda drawing: drawing.turtle(base.pose, size), lambda: base.pose),
        )

    def advance(self) -> None:
        """Simulate one tick, and publish it."""
        self._drivers.publish(self._robot.advance())

    def _tell_start(self, message: Message) -> None:
        # Only the first run's start is told: a later one may be a rival's, and be refused.
        if not self._run_id:
            self._run_id = message.run_id
            self._publish_truth()

    def _on_answer(self, message: Message) -> None:
        self._tell_start(message)  # On a poor link, the answer may come before the intention.
        if not message.fault and (message.run_id != self._run_id or message.step > self._step):
            self._run_id, self._step = message.run_id, message.step
            self._robot.record(message.label)
            self._publish_truth()

    def _publish_truth(self) -> None:
        self.truth.publish(nanoseconds(self._robot.base.time), self._run_id, self._step)
