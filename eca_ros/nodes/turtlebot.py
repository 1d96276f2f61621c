"""The `turtlebot` node: the body of a real or a simulated TurtleBot."""

from __future__ import annotations

import math
import sys
import time

from eca_ros.enaction.interaction import Intended
from eca_ros.nodes.base import BaseNode, run
from eca_ros.nodes.body_link import BodyLink
from eca_ros.nodes.status import ERROR, WARN, Condition, steady_timer
from eca_ros.nodes.turtlebot_io.clock import NO_CLOCK, BodyClock
from eca_ros.nodes.turtlebot_io.senses import SenseTopics
from eca_ros.nodes.turtlebot_io.velocity_requests import VelocityRequests
from eca_ros.protocol.body import RIVAL_BODY
from eca_ros.protocol.wire import Request
from eca_ros.robot.body import TICK, Body, BodyParameters, Report
from eca_ros.robot.localization.mount import likeliest_profile
from eca_ros.robot.perception import FEELS
from eca_ros.robot.things import LOOK

_SURVEY_PERIOD = 0.5
_START_UP = 3.0
_SIMULATOR_START_UP = 20.0


class _Link(BodyLink):
    """Shows the lease and the rival apart, as `Body.tick` decides for itself when to go on."""

    @property
    def leased(self) -> bool:
        return self._side.leased(time.monotonic())

    @property
    def rival(self) -> str:
        return RIVAL_BODY if self._side.trouble(time.monotonic()) == RIVAL_BODY else ""


class TurtleBotNode(BaseNode):
    """Ticks the body, between the agent's topics and the robot's."""

    def __init__(self) -> None:
        super().__init__("turtlebot")
        self._stated = "robot" in self.settings.given(BodyParameters)
        given = self.settings.read(BodyParameters)
        self._profile = given.profile()
        self._body = Body(self._profile, given)
        self._feelings = {*FEELS, LOOK, *self._profile.actions}
        self._time = BodyClock(self)
        self._senses = SenseTopics(self, self._body, self._time)
        self._drive = VelocityRequests(self)
        self._request: Request | None = None
        self._report, self._ticked = Report(), -math.inf
        self._stopped = False
        self._starting_until = self._base_starting_until = math.inf
        self._missing = self._other_robot = ""
        self._judged_mount = self._senses.mount
        self._link = _Link(self, self._body.coupling, self._begin, status=self.status)
        if self._time.simulated:
            self.create_timer(TICK, self._tick)
        steady_timer(self, TICK, self._keep_up if self._time.simulated else self._tick)
        steady_timer(self, _SURVEY_PERIOD, self._survey)
        self.status.await_peers()

    def condition(self) -> Condition:
        """Return what keeps the robot from moving, or else how the link to the agent is."""
        level, text, values = self._link.condition()
        mount = "the profile" if self._senses.mount is None else "tf_static"
        values = {**values, "robot": self._profile.name, "lidar_mount": mount}
        if fault := self._report.fault or self._wheel_trouble():
            return Condition(ERROR if self._stopped or level == ERROR else WARN, fault, values)
        return Condition(level, text, values)

    def suspend(self) -> None:
        """Leave the base standing. After `fg`, the motion waits for fresh sensors and a lease."""
        self._drive.close()

    def close(self) -> None:
        """Leave the base standing."""
        self._drive.close()

    def _begin(self, intended: Intended) -> None:
        last, self._request = self._request, self._link.pending
        if last and self._request and last.run_id != self._request.run_id:
            self._body.abandon()
        self._body.begin(intended)

    def _tick(self) -> None:
        body, link = self._body, self._link
        if body.busy and link.pending != self._request:
            body.abandon()  # Another intention has replaced a halted one.
        if self._stopped != bool(self._drive.emergency):
            # Before its release, too, the robot may have been carried off.
            self._stopped = not self._stopped
            body.lose_pose(self._drive.emergency or "the emergency stop was released")
        report = body.tick(self._time.now(), leased=link.leased, trouble=self._trouble())
        self._drive.request(report.velocity, idle=not link.leased)
        self._report, self._ticked = report, time.monotonic()
        if report.pose_lost:
            # It lasts one tick: tell the intention before it is dropped, and the log too.
            link.report(report.fault)
            self.status.report()
            link.lose_pose()
        elif report.enacted is not None:
            link.answer(report.enacted, round(body.senses.odometry_stamp * 1e9))
        link.report(self._fault_for_agent(report.fault))
        link.proceed()  # A motion that has resumed is not to be replaced.

    def _fault_for_agent(self, fault: str) -> str:
        """Hold back the faults of nodes that are still starting. /diagnostics shows them."""
        now = time.monotonic()
        if any(self._report.velocity):
            self._base_starting_until = now
        if fault and fault == self._wheel_trouble():
            # A feeling needs no wheels, so its success does not show that the base has started.
            self._base_starting_until = min(self._base_starting_until, now + _START_UP)
            return fault if now >= self._base_starting_until else ""
        if self._request is not None:
            grace = {"": 0.0, NO_CLOCK: _SIMULATOR_START_UP}.get(fault, _START_UP)
            self._starting_until = min(self._starting_until, now + grace)
        return fault if now >= self._starting_until else ""

    def _keep_up(self) -> None:
        """Keep the watchdog fed between a slow simulation's ticks, and halt if they cease."""
        if self._time.trouble():
            self._tick()
        elif time.monotonic() - self._ticked > 1.5 * TICK:
            self._drive.request(self._report.velocity, idle=not self._link.leased)

    def _trouble(self) -> str:
        mount, pending = self._senses.mount, self._link.pending
        if trouble := self._drive.emergency or self._link.rival or self._time.trouble():
            return trouble
        if mount is not None and mount.flaw:
            return f"by tf_static, {mount.flaw}; correct the robot's description"
        if self._missing:
            self._missing = self._senses.missing()
        # Feeling needs no wheels.
        moves = (
            pending and self._body.coupling.resolve(pending.intended).action not in self._feelings
        )
        return self._missing or (self._wheel_trouble() if moves else "")

    def _wheel_trouble(self) -> str:
        return self._drive.trouble() or self._other_robot

    def _survey(self) -> None:
        self._missing, mount = self._senses.missing(), self._senses.mount
        if mount is None or mount == self._judged_mount:
            return
        self._judged_mount, self._other_robot = mount, ""
        likeliest = likeliest_profile(None, mount)
        if mount.agrees(likeliest.lidar) and not mount.agrees(self._profile.lidar):
            doubt = f"by tf_static this robot is a {likeliest.name}; say robot:={likeliest.name}"
            if self._stated:
                self.get_logger().warning(
                    f"{doubt}, unless it has a {self._profile.name}'s outline"
                )
            else:
                self._other_robot = doubt


def main() -> int:
    """Run the node."""
    return run(TurtleBotNode, "turtlebot")


if __name__ == "__main__":
    sys.exit(main())
