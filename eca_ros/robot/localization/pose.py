"""The robot's pose: odometry, corrected for slip by matching scans."""

from __future__ import annotations

import math

from eca_ros.enaction.motion import Motion, wrap
from eca_ros.robot.localization.scan_matching import Match, Reference
from eca_ros.robot.sensing.view import View

_TRUSTED = 0.35
_SURE = 0.7
_OUT_OF_SIGHT = 1.5
_LEARNING_RATE = 0.5
_SPARSE = math.radians(120)


class Localization:
    """Tracks the pose in a frame that starts at the robot, wherever the odometry's origin is.

    Scans are matched against the one from the last stop, so errors add up once a motion rather
    than once a scan.
    """

    def __init__(self, odometry: Motion) -> None:
        self._fix, self._odometry = Motion(), odometry
        self._reference: Reference | None = None
        self._reference_pose, self._reference_odometry = Motion(), odometry
        self._stride = self._swing = 1.0
        """The true motion for each unit that the wheels report, straight and turning."""

    def pose(self, odometry: Motion) -> Motion:
        """Return the pose that an odometry reading stands for."""
        x, y, yaw = odometry.since(self._odometry)
        return self._fix.then(Motion(x * self._stride, y * self._stride, yaw * self._swing))

    def follow(self, view: View, odometry: Motion) -> None:
        """Correct the pose from a view taken on the move."""
        self._fix, self._odometry = self.pose(odometry), odometry
        guess = self._fix.since(self._reference_pose)
        if self._reference is None or math.hypot(guess.x, guess.y) > _OUT_OF_SIGHT:
            self._refer_to(view)
        elif (match := self._reference.match(*view.surfaces, guess)).agreement > _TRUSTED:
            self._fix = self._reference_pose.then(match.pose)

    def settle(self, view: View, odometry: Motion) -> None:
        """Correct the pose from the first view after a motion, and match later ones against it."""
        self._fix, self._odometry = self.pose(odometry), odometry
        if self._reference is not None:
            match = self._search(self._reference, view, self._fix.since(self._reference_pose))
            if match.agreement > _TRUSTED:
                self._fix = self._reference_pose.then(match.pose)
                self._calibrate(match.pose, odometry.since(self._reference_odometry))
        self._refer_to(view)

    def watch(self, view: View, odometry: Motion) -> None:
        """Notice, while the wheels stand still, that the robot has been slid along."""
        if self._reference is None:
            return
        guess = self.pose(odometry).since(self._reference_pose)
        match = self._reference.match(*view.surfaces, guess)
        slid = match.pose.since(guess)
        moved = math.hypot(slid.x, slid.y) > 0.02 or abs(slid.yaw) > 0.03
        if moved and match.agreement > 0.9:
            self._fix = self._reference_pose.then(match.pose)
            self._odometry = odometry
        if moved or match.agreement < _SURE:
            self._fix, self._odometry = self.pose(odometry), odometry
            self._refer_to(view)

    def _search(self, reference: Reference, view: View, guess: Motion) -> Match:
        """Match from the guess; failing that, suppose that the wheels slipped through a turn."""
        best = reference.match(*view.surfaces, guess)
        if best.agreement < _SURE and abs(guess.yaw) > 0.3:
            for share in (0.75, 0.5, 0.25, 0.0):
                other = reference.match(*view.surfaces, guess._replace(yaw=share * guess.yaw))
                if other.agreement > max(best.agreement + 0.15, _SURE):
                    best = other
        return best

    def _calibrate(self, true: Motion, reported: Motion) -> None:
        if abs(reported.yaw) > 1:
            swing = 1 + wrap(true.yaw - reported.yaw) / reported.yaw
            self._swing = _nudged(self._swing, swing)
        elif reported.x > 0.25:
            self._stride = _nudged(self._stride, true.x / reported.x)

    def _refer_to(self, view: View) -> None:
        self._reference = Reference(*view.surfaces, sparse=view.silence > _SPARSE)
        self._reference_pose, self._reference_odometry = self._fix, self._odometry


def _nudged(gain: float, measured: float) -> float:
    """Move a gain toward a measurement, unless that tells of an accident rather than of slip."""
    return gain + _LEARNING_RATE * (measured - gain) if 0.75 < measured < 1.25 else gain
