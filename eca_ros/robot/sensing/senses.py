"""Scans and odometry, made into a pose and its surroundings."""

from __future__ import annotations

import math

from eca_ros.enaction.motion import Motion
from eca_ros.robot.localization.odometry import Odometry
from eca_ros.robot.localization.pose import Localization
from eca_ros.robot.perception import NO_RETURNS
from eca_ros.robot.profile import Profile
from eca_ros.robot.sensing.freshness import MAX_AGE, Freshness
from eca_ros.robot.sensing.scan import Scan
from eca_ros.robot.sensing.surroundings import Surroundings
from eca_ros.robot.sensing.view import View

_SMEARED = 0.06
_MATCH_MOVING = 0.35
_MATCH_STANDING = 1.0
_SHORTEST_SWEEP = 0.1
_BRAKING = 0.05
_SURELY_STOPPED = 1.0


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
        self._flaw = ""
        self.forget()

    def forget(self) -> None:
        """Start again from the present pose, with nothing remembered."""
        self.surroundings = Surroundings(self.profile)
        self.pose = Motion()
        self.still_view = -math.inf
        """When the newest scan came that was begun and ended at rest."""
        self._localization: Localization | None = None
        self._rest: Motion | None = None
        self._matched = -math.inf

    def take_odometry(self, stamp: float, pose: Motion, now: float) -> bool:
        """Take a sample. Return False, having forgotten everything, if the odometry has jumped."""
        if not all(map(math.isfinite, pose)):
            self.odom_freshness.refuse("its pose is not finite; restart the base", now)
            return True
        if not self.odom_freshness.admit(stamp, now):
            return True
        self.odometry_stamp = stamp
        continuous = self.odometry.add(self.odom_freshness.time, pose)
        if not continuous:
            self.forget()
        if self._localization is None:
            self._localization = Localization(pose)
        self.pose = self._localization.pose(pose)
        return continuous

    def take_scan(self, scan: Scan, now: float) -> None:
        """Take a scan: correct the pose, and bring the surroundings up to date."""
        previous = self.scan_freshness.time
        if not self.scan_freshness.admit(scan.stamp, now):
            return
        if (interval := self.scan_freshness.time - previous) < MAX_AGE:
            self.period += 0.1 * (max(interval, _SHORTEST_SWEEP) - self.period)
        self._flaw = scan.flaw(self.profile.lidar)
        if self._flaw or self._localization is None or self.odom_freshness.trouble(now):
            return
        view, end = View(scan, self.profile), self.scan_freshness.time
        sweep = abs(scan.time_increment) * len(scan.ranges)
        # Many drivers leave time_increment at 0, so only stillness assumes the longest sweep.
        middle = self.odometry.at(end - (sweep / 2 if sweep < 2 * self.period else 0))
        moved = self.odometry.pose.since(self.odometry.at(end - self.period))
        if abs(moved.yaw) > _SMEARED:
            self._rest = None
            self.surroundings.glimpse(view, self._localization.pose(middle))
            return
        resting = end - self.period - self.odometry.driven - self.odometry.lag
        noise = 5 if resting > _SURELY_STOPPED else 1
        still = resting > _BRAKING and _within(moved, 0.002 * noise, 0.004 * noise)
        self._locate(self._localization, view, middle, end, still=still)
        self.surroundings.see(view, self._localization.pose(middle), now)
        self.pose = self._localization.pose(self.odometry.pose)

    def trouble(self, now: float) -> str:
        """Say why the senses allow no motion; empty if they do."""
        return (
            self.scan_freshness.trouble(now)
            or self.odom_freshness.trouble(now)
            or self._flaw
            or (NO_RETURNS if self.surroundings.blinded else "")
        )

    def _locate(
        self, localization: Localization, view: View, odometry: Motion, time: float, *, still: bool
    ) -> None:
        rested = self._rest is not None and self.still_view > self.odometry.driven
        if still and not (rested and _within(odometry.since(self._rest or odometry), 0.01, 0.02)):
            localization.settle(view, odometry)
            self._rest, self._matched = odometry, time
        elif time - self._matched > (_MATCH_STANDING if still else _MATCH_MOVING):
            (localization.watch if still else localization.follow)(view, odometry)
            self._matched = time
        if still:
            self.still_view = time


def _within(motion: Motion, distance: float, angle: float) -> bool:
    return math.hypot(motion.x, motion.y) < distance and abs(motion.yaw) < angle
