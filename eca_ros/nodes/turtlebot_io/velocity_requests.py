"""The body's velocities go through the watchdog. Only zero goes past a dead one, to `cmd_vel`."""

from __future__ import annotations

import time

from rclpy.node import Node

from eca_ros.msg import WatchdogStatus
from eca_ros.nodes.turtlebot_io.velocity import NEWEST, REQUEST_TOPIC, STATUS_TOPIC, VelocityTopic
from eca_ros.robot.localization.odometry import STOP, Velocity
from eca_ros.robot.watchdog import NO_WATCHDOG, Brake, WatchdogMonitor
from eca_ros.storage.messages.building import Message


class VelocityRequests:
    """Sends requests, and hears the watchdog's answers."""

    def __init__(self, node: Node) -> None:
        self.emergency = ""
        """The watchdog's words for an emergency stop that holds. They outlast the watchdog."""
        self._fault = ""
        self._monitor, self._brake = WatchdogMonitor(), Brake()
        self._unconfirmed = False
        self._requests = VelocityTopic(node, REQUEST_TOPIC, "TwistStamped")
        # Matched in advance, as discovery takes longer than a stop may.
        self._cmd_vel = VelocityTopic(node, "cmd_vel")
        node.create_subscription(WatchdogStatus, STATUS_TOPIC, self._on_status, NEWEST)

    def trouble(self) -> str:
        """Say why no request would reach the base; empty if it would."""
        return NO_WATCHDOG if self._monitor.lost(time.monotonic()) else self._fault

    def request(self, velocity: Velocity, *, idle: bool) -> None:
        """Ask for a velocity. An `idle` body falls silent once the base has been stopped."""
        now = time.monotonic()
        self._brake.follow(velocity, now)
        self._unconfirmed |= self._brake.moving
        if self._unconfirmed and self._monitor.lost(now):
            self._unconfirmed = False
            self._brake.apply(now)
        if self._brake.engaged(now) and self._monitor.lost(now):
            self._cmd_vel.send(STOP)
        if not idle or self._unconfirmed or self._brake.engaged(now):
            self._monitor.ask(now)
            self._requests.send(velocity)

    def close(self) -> None:
        """Leave the base standing, whether or not the watchdog ends at the same moment."""
        self._requests.send(STOP)
        if self._unconfirmed:
            self._cmd_vel.send_last_zero()

    def _on_status(self, status: Message) -> None:
        now = time.monotonic()
        # Only a watchdog that has lived all through the braking is known to have sent zero.
        if not (self._brake.engaged(now) or self._monitor.lost(now)):
            self._unconfirmed = False
        self._monitor.hear(now)
        self._fault, self.emergency = status.fault, status.fault if status.stopped else ""
        self._cmd_vel.use(status.cmd_vel_type)
