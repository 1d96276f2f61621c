"""The `watchdog` node: the only way from the body to `cmd_vel`, in a process of its own."""

from __future__ import annotations

import contextlib
import os
import sys
import time
from dataclasses import dataclass

from geometry_msgs.msg import TwistStamped

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.parameters import Parameters, parameter
from eca_ros.msg import WatchdogStatus
from eca_ros.nodes.base import BaseNode, run
from eca_ros.nodes.status import ERROR, OK, WARN, Condition, steady_timer
from eca_ros.nodes.turtlebot_io.live_graph import LiveGraph
from eca_ros.nodes.turtlebot_io.velocity import (
    NEWEST,
    REQUEST_TOPIC,
    STATUS_TOPIC,
    VelocityTopic,
    read_velocity,
)
from eca_ros.robot.diagnostics.wiring import AUTO, TWISTS, BaseLink, find_base
from eca_ros.robot.localization.odometry import STOP
from eca_ros.robot.profile import load_profile
from eca_ros.robot.watchdog import HEARTBEAT, Watchdog
from eca_ros.storage.agents.state_file import default_path
from eca_ros.storage.messages.building import Message
from eca_ros.storage.messages.parsing import read_stamp

_TICK = 0.05
_HEARTBEATS_TO_WAIT_FOR_A_NAME = 4
_UNKNOWN_BASE = BaseLink(fault="finding out which node reads cmd_vel")


@dataclass(frozen=True)
class CmdVelParameters(Parameters):
    """How the base is commanded."""

    cmd_vel_type: str = parameter(
        AUTO, "The type that the base reads; `auto` asks the graph.", choices=(AUTO, *TWISTS)
    )


@dataclass(frozen=True)
class WatchdogParameters(CmdVelParameters):
    """Whose limits hold."""

    robot: str = parameter("tb3_burger", "The robot's profile, as the body has it.")


class WatchdogNode(BaseNode):
    """Passes on fresh requests within the robot's limits, and sends zero when they cease."""

    def __init__(self) -> None:
        super().__init__("watchdog")
        self._given = self.settings.read(WatchdogParameters)
        self._watchdog = Watchdog(load_profile(self._given.robot).drive)
        # Two empty files tell a respawned watchdog what the last one knew.
        domain = self.context.get_domain_id()
        stem = default_path(self.get_namespace(), f"watchdog-domain-{domain}")
        self._stop_file, self._drove_file = stem.with_suffix(".stopped"), stem.with_suffix(".drove")
        self._stopped = os.path.lexists(self._stop_file)
        self._owes_zero = self._stopped or os.path.lexists(self._drove_file)
        self._drove, self._zeroed = False, ""
        self._graph, self._base = LiveGraph(self), _UNKNOWN_BASE
        self._request_stamp = self._unnamed_heartbeats = 0
        self._cmd_vel = VelocityTopic(self, "cmd_vel", _first_guess(self._given.cmd_vel_type))
        self._status = self.create_publisher(WatchdogStatus, STATUS_TOPIC, 1)
        self._ticker = steady_timer(self, _TICK, self._tick)
        self.create_subscription(TwistStamped, REQUEST_TOPIC, self._on_request, NEWEST)
        self.on_trigger("~/stop", self._stop)
        self.on_trigger("~/release", self._release)
        steady_timer(self, HEARTBEAT, self._heartbeat)
        self._heartbeat()
        self.status.await_peers()

    def condition(self) -> Condition:
        """Return whether requests reach the base."""
        values = {"cmd_vel_type": self._cmd_vel.type, "dropped": self._watchdog.dropped}
        if fault := self._fault():
            return Condition(ERROR if self._stopped else WARN, fault, values)
        return Condition(OK, f"guarding {self._base.node}, which reads {self._base.type}", values)

    def suspend(self) -> None:
        """Stop a base that we are driving, and leave any other to its teleop."""
        if self._watchdog.brake.engaged(time.monotonic()):
            self._brake()
            self._cmd_vel.send_last_zero()

    def close(self) -> None:
        """Leave the base standing."""
        self._cmd_vel.send_last_zero()
        if self._cmd_vel.matched:
            with contextlib.suppress(OSError):
                self._drove_file.unlink()

    @property
    def _simulated(self) -> bool:
        return bool(self.get_clock().ros_time_is_active)

    def _fault(self) -> str:
        if self._stopped:
            service = f"{self.get_fully_qualified_name()}/release"
            return f"emergency stop; to go on: ros2 service call {service} std_srvs/srv/Trigger"
        return self._base.fault or self._watchdog.trouble(time.monotonic())

    def _on_request(self, request: Message) -> None:
        stamp = read_stamp(request.header)
        allowed = not (self._stopped or self._base.fault)
        age = self._age(stamp) if stamp or self._simulated else None
        velocity = self._watchdog.hear(
            read_velocity(request), age, time.monotonic(), allowed=allowed
        )
        if velocity is not None:
            self._request_stamp = stamp
            if velocity != STOP and not self._drove:
                self._drove = True
                with contextlib.suppress(OSError):
                    self._drove_file.parent.mkdir(parents=True, exist_ok=True)
                    self._drove_file.touch()
            self._cmd_vel.send(velocity)
            self._wake()
        self._publish_status(header=request.header)

    def _age(self, stamp: int) -> float:
        return float(self.get_clock().now().nanoseconds - stamp) / 1e9

    def _tick(self) -> None:
        now = time.monotonic()
        if self._watchdog.tick(now, self._age(self._request_stamp) if self._simulated else 0.0):
            self._cmd_vel.send(STOP)
        elif not self._watchdog.brake.engaged(now):
            self._ticker.cancel()

    def _wake(self) -> None:
        if self._ticker.is_canceled():
            self._ticker.reset()

    def _brake(self) -> None:
        self._watchdog.brake.apply(time.monotonic())
        self._cmd_vel.send(STOP)
        self._wake()

    def _heartbeat(self) -> None:
        base = find_base(self._graph, self._given.cmd_vel_type)
        self._unnamed_heartbeats = self._unnamed_heartbeats + 1 if base.unnamed else 0
        if base.type != self._cmd_vel.type:
            if self._watchdog.brake.moving:
                self._brake()
            if not 0 < self._unnamed_heartbeats < _HEARTBEATS_TO_WAIT_FOR_A_NAME:
                self._cmd_vel.use(base.type)
        self._base = base if base.fault or base.type == self._cmd_vel.type else _UNKNOWN_BASE
        if self._owes_zero and self._base.type not in ("", self._zeroed) and self._cmd_vel.matched:
            self._zeroed = self._base.type
            self._brake()
        self._publish_status()

    def _publish_status(self, **fields: Message) -> None:
        self._status.publish(
            WatchdogStatus(
                stopped=self._stopped,
                fault=self._fault(),
                cmd_vel_type=self._cmd_vel.type,
                **fields,
            )
        )

    def _stop(self) -> str:
        self._stopped = True
        if not (self._base.type and self._cmd_vel.matched):
            self._owes_zero, self._zeroed = True, ""
        self._brake()
        self._publish_status()
        self.status.report()
        try:
            self._stop_file.parent.mkdir(parents=True, exist_ok=True)
            self._stop_file.touch()
        except OSError as error:
            raise InputError(
                f"stopped, but a restart would forget it, as {error}; set ROS_HOME to a folder "
                "that can be written"
            ) from error
        return self._fault()

    def _release(self) -> str:
        try:
            if os.path.lexists(self._stop_file):
                self._stop_file.unlink()
        except OSError as error:
            raise InputError(f"still stopped, as {error}; remove that file") from error
        self._stopped = False
        self._publish_status()
        return "released"


def _first_guess(wanted: str) -> str:
    """Return the type to begin with: a discovery server shows only the topics that a node uses."""
    if wanted == AUTO and os.environ.get("ROS_DISCOVERY_SERVER"):
        return "Twist" if os.environ.get("ROS_DISTRO") == "humble" else "TwistStamped"
    return wanted


def main() -> int:
    """Run the node. Detached, it outlives a signal that stops or kills its whole launch."""
    if os.environ.get("ECA_ROS_DETACHED"):
        with contextlib.suppress(PermissionError):  # It leads a process group already.
            os.setsid()
    return run(WatchdogNode, "watchdog")


if __name__ == "__main__":
    sys.exit(main())
