"""Velocities on a topic, as a Twist or a TwistStamped."""

from __future__ import annotations

import contextlib
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy

from eca_ros.nodes.base import deliver
from eca_ros.nodes.support import topics
from eca_ros.robot.diagnostics.wiring import TWISTS
from eca_ros.robot.localization.odometry import STOP, Velocity
from eca_ros.storage.messages.building import Message

REQUEST_TOPIC = "cmd_vel_request"
STATUS_TOPIC = "watchdog/status"
NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
"""Reads any publisher, and keeps no backlog for a reader that stalls."""

_DELIVERY_SECONDS = 0.2


def read_velocity(message: Message) -> Velocity:
    """Return the velocity in a Twist or a TwistStamped."""
    twist = message.twist if hasattr(message, "twist") else message
    return Velocity(twist.linear.x, twist.angular.z)


class VelocityTopic:
    """A reliable publisher of one of `TWISTS` at a time: DDS allows a process no more."""

    def __init__(self, node: Node, topic: str, kind: str = "") -> None:
        self._node, self._topic, self._clock = node, topic, node.get_clock()
        self._publisher: Any = None
        self.type = ""
        self.use(kind)

    @property
    def matched(self) -> bool:
        """Whether anyone would receive what is sent."""
        return self._publisher is not None and self._publisher.get_subscription_count() > 0

    def use(self, kind: str) -> None:
        """Turn to this type, if it is one of `TWISTS`. A change may take more than one call."""
        if kind == self.type or kind not in TWISTS:
            return
        if self._publisher is not None:
            self._node.destroy_publisher(self._publisher)
        self._publisher, self.type = None, ""
        self._message = topics.message_type(TWISTS[kind])()
        # The old type holds the topic until the executor has let go of its publisher.
        with contextlib.suppress(RuntimeError):
            self._publisher = self._node.create_publisher(type(self._message), self._topic, 1)
            self.type = kind

    def send(self, velocity: Velocity) -> None:
        """Publish a velocity, if the type is known."""
        if self._publisher is None:
            return
        twist = message = self._message
        if self.type == "TwistStamped":
            twist, stamp = message.twist, message.header.stamp
            stamp.sec, stamp.nanosec = divmod(self._clock.now().nanoseconds, 10**9)
        twist.linear.x, twist.angular.z = float(velocity.linear), float(velocity.angular)
        self._publisher.publish(message)

    def send_last_zero(self) -> None:
        """Publish zero, and stay until it has arrived."""
        self.send(STOP)
        if self._publisher is not None:
            deliver(self._publisher, seconds=_DELIVERY_SECONDS)
