"""Scans and odometry, made into a pose and a local map."""

from __future__ import annotations

import math
from collections import deque
from typing import NamedTuple

from eca_ros.enaction.motion import Motion
from eca_ros.protocol.odometry import Bound
from eca_ros.robot.geometry import NO_POINTS
from eca_ros.robot.localization.odometry import Odometry
from eca_ros.robot.localization.pose import PoseTracker
from eca_ros.robot.perception import NO_RETURNS
from eca_ros.robot.profile import Profile
from eca_ros.robot.sensing.freshness import MAX_AGE, Freshness
from eca_ros.robot.sensing.local_map import LocalMap
from eca_ros.robot.sensing.scan import Scan
from eca_ros.robot.sensing.view import View

_SMEARED = 0.06
_MATCH_MOVING = 0.35
_MATCH_STANDING = 1.0
_SHORTEST_SWEEP = 0.1
_CREEPING = 0.005
_SAME_SPOT = Bound(0.01, 0.02)
_MOST_SLIP = 0.15
"""The radians of a turn that slip may lose. Scans that miss more of it may be late."""
_BRAKING = 0.05
_SURELY_STOPPED = 1.0
_IN_STEP = 0.1
"""The seconds by which two times may differ from jitter alone."""


class Delays(NamedTuple):
    """The seconds from a command until each sensor shows it."""

    scan: float = 0.0
    odom: float = 0.0


class Senses:
    """Times are in seconds on the body's own clock, and stamps on each sensor's."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.scan_freshness = Freshness("scan")
        self.odom_freshness = Freshness("odom")
        self.odometry = Odometry(profile.drive)
        self.odometry_stamp = 0.0
        self.period = 1 / profile.lidar.rate
        """The seconds between scans."""
        self.newest_returns = -math.inf, NO_POINTS
        """When the newest scan seems to have been taken, and its points."""
        self.scan_delay = 0.0
        """How much later than odometry a scan shows the same moment."""
        self._timed_at: tuple[float, float] | None = None
        self._flaw = ""
        self.forget()

    @property
    def at_rest(self) -> bool:
        """Whether the newest scan was taken at rest, and no motion has been commanded since."""
        return self.still_view > self.odometry.driven

    @property
    def carried(self) -> bool:
        """Whether the robot has been moved elsewhere without its wheels."""
        return self._tracker is not None and self._tracker.lost

    @property
    def grip(self) -> float:
        """The true run for each metre that the wheels report, as learned so far."""
        return self._tracker.linear_scale if self._tracker else 1.0

    @property
    def offsets(self) -> tuple[float, float]:
        """How far the stamps of scans and of odometry are behind our clock."""
        return self.scan_freshness.offset, self.odom_freshness.offset

    @property
    def timed(self) -> bool:
        """Whether the delays were measured, and the sensors' timing has not changed since."""
        return self._timed_at is not None and self.same_offsets(self._timed_at)

    def same_offsets(self, earlier: tuple[float, float]) -> bool:
        """Tell whether `offsets` are still what they were."""
        return math.dist(self.offsets, earlier) < _IN_STEP

    def set_delays(self, delays: Delays) -> None:
        """Take the measured delays, and allow for them from now on."""
        self._timed_at, self.odometry.lag = self.offsets, max(delays.odom, 0.0)
        apart = delays.scan - delays.odom
        self.scan_delay = apart if abs(apart) > _IN_STEP else 0.0

    def doubt_delays(self) -> None:
        """Have the delays measured again before the next motion."""
        self._timed_at = None

    def forget(self) -> None:
        """Start again from the present pose, with nothing remembered."""
        self.local_map = LocalMap(self.profile)
        self.pose = Motion()
        self.still_view = -math.inf
        """When the newest scan was taken, if it was begun and ended at rest."""
        self._tracker: PoseTracker | None = None
        self._rest: Motion | None = None
        self._matched = -math.inf
        self._unmatched: tuple[View, Motion] | None = None
        self._waiting: deque[tuple[View, float, float]] = deque(maxlen=10)

    def take_odometry(self, stamp: float, pose: Motion, now: float) -> bool:
        """Take a sample. Return False, having forgotten everything, if the odometry has jumped."""
        if not all(map(math.isfinite, pose)):
            self.odom_freshness.refuse("its pose is not finite; restart the base", now)
            return True
        if not self._admit(self.odom_freshness, stamp, now):
            return True
        self.odometry_stamp = stamp
        continuous = self.odometry.add(self.odom_freshness.time, pose)
        if not continuous:
            self.forget()
        if self._tracker is None:
            self._tracker = PoseTracker(pose)
        self.pose = self._tracker.pose(pose)
        self._catch_up(self._tracker)
        return continuous

    def take_scan(self, scan: Scan, now: float) -> None:
        """Take a scan: correct the pose, and bring the local map up to date."""
        previous = self.scan_freshness.time
        if not self._admit(self.scan_freshness, scan.stamp, now):
            return
        if (interval := self.scan_freshness.time - previous) < MAX_AGE:
            self.period += 0.1 * (max(interval, _SHORTEST_SWEEP) - self.period)
        self._flaw = scan.flaw(self.profile.lidar)
        if self._flaw or self._tracker is None or self.odom_freshness.trouble(now):
            return
        view, end = View(scan, self.profile), self.scan_freshness.time
        sweep = abs(scan.time_increment) * len(scan.ranges)
        # Many drivers leave time_increment at 0, so only stillness assumes the longest sweep.
        middle = end - (sweep / 2 if sweep < 2 * self.period else 0)
        self.newest_returns = middle, view.points
        self._waiting.append((view, middle - self.scan_delay, end - self.scan_delay))
        self._catch_up(self._tracker)

    def refine_pose(self) -> None:
        """Match the newest scan now. On the move, only some are matched as they come."""
        if self._tracker and self._unmatched:
            self._tracker.follow(*self._unmatched)
            self.pose, self._unmatched = self._tracker.pose(self.odometry.pose), None

    def trouble(self, now: float) -> str:
        """Say why the senses allow no motion; empty if they do."""
        return (
            self.scan_freshness.trouble(now)
            or self.odom_freshness.trouble(now)
            or self._flaw
            or (NO_RETURNS if self.local_map.blinded else "")
        )

    def _admit(self, freshness: Freshness, stamp: float, now: float) -> bool:
        previous = freshness.time
        admitted = freshness.admit(stamp, now)
        # Where a driver stamps what it has buffered, a delay shows only as the silence before it.
        if freshness.time - previous > MAX_AGE + _IN_STEP:
            self.doubt_delays()
        return admitted

    def _catch_up(self, tracker: PoseTracker) -> None:
        """Place each scan once odometry has come for the time at which it was taken."""
        while self._waiting and self._waiting[0][1] < self.odom_freshness.time + _IN_STEP:
            self._place(tracker, *self._waiting.popleft())

    def _place(self, tracker: PoseTracker, view: View, middle: float, end: float) -> None:
        odometry = self.odometry.at(middle)
        moved = self.odometry.pose.since(self.odometry.at(end - self.period))
        resting = end - self.period - self.odometry.driven - self.odometry.lag
        # A delay that creeps in under fresh stamps shows as wheels that stop too late.
        if resting > _IN_STEP and not _SAME_SPOT.holds(moved):
            self.doubt_delays()
        if abs(moved.yaw) > _SMEARED:
            self._rest, self._unmatched, self.still_view = None, None, -math.inf
            self.local_map.glimpse(view, tracker.pose(odometry))
            return
        noise = 5 if resting > _SURELY_STOPPED else 1
        still = resting > _BRAKING and Bound(0.002 * noise, 0.004 * noise).holds(moved)
        self._locate(tracker, view, odometry, end, still=still)
        if tracker.lost:
            self.doubt_delays()
        self.local_map.see(view, tracker.pose(odometry), moving=moved.x > _CREEPING)
        self.pose = tracker.pose(self.odometry.pose)

    def _locate(
        self, tracker: PoseTracker, view: View, odometry: Motion, time: float, *, still: bool
    ) -> None:
        rested = self._rest is not None and self.at_rest
        if still and not (rested and _SAME_SPOT.holds(odometry.since(self._rest or odometry))):
            if tracker.settle(view, odometry) > _MOST_SLIP:
                self.doubt_delays()
            self._rest, self._matched = odometry, time
        elif time - self._matched > (_MATCH_STANDING if still else _MATCH_MOVING):
            (tracker.watch if still else tracker.follow)(view, odometry)
            self._matched = time
        self._unmatched = None if still or self._matched == time else (view, odometry)
        self.still_view = time if still else -math.inf
