"""The robot's pose: odometry, corrected for slip by matching scans."""

from __future__ import annotations

import math
from collections import deque
from typing import NamedTuple

from eca_ros.enaction.motion import Motion, wrap
from eca_ros.robot.localization.scan_matching import Match, ReferenceScan
from eca_ros.robot.sensing.view import View

_TRUSTED = 0.35
_SURE = 0.7
_UNRELATED = 0.15
_MANY_POINTS = 50
_OUT_OF_SIGHT = 1.0
_KEYFRAME_SPACING = 0.7
_RECOGNISED = 0.5
_MOST_KEYFRAMES = 1000
_LEARNING_RATE = 0.2
_MOST_VEER = 0.3
_SPARSE = math.radians(120)


class _Keyframe(NamedTuple):
    pose: Motion
    reference: ReferenceScan


class PoseTracker:
    """Tracks the pose in a frame that starts at the robot, wherever the odometry's origin is.

    Scans are matched against the one from the last stop, so errors add up once a motion rather
    than once a scan. Each stop is then matched against a lasting keyframe, if one was taken nearby,
    so they stop adding up on floor that the robot has been over.
    """

    def __init__(self, odometry: Motion) -> None:
        self.lost = False
        """Whether the room has changed past recognition while the wheels stood still."""
        self._fix, self._odometry = Motion(), odometry
        self._reference: ReferenceScan | None = None
        self._reference_pose, self._reference_odometry = Motion(), odometry
        self._keyframes: deque[_Keyframe] = deque(maxlen=_MOST_KEYFRAMES)
        self.linear_scale = self._angular_scale = 1.0
        """The true motion for each unit that the wheels report."""
        self._veer = 0.0
        """The radians that the robot turns in a metre, unseen by the wheels."""

    def pose(self, odometry: Motion) -> Motion:
        """Return the pose that an odometry reading stands for."""
        x, y, yaw = odometry.since(self._odometry)
        x, y, veer = x * self.linear_scale, y * self.linear_scale, x * self._veer
        return self._fix.then(Motion(x, y + x * veer / 2, yaw * self._angular_scale + veer))

    def follow(self, view: View, odometry: Motion) -> None:
        """Correct the pose from a view taken on the move."""
        self._fix, self._odometry = self.pose(odometry), odometry
        guess = self._fix.since(self._reference_pose)
        match = self._reference and self._reference.match(*view.surfaces, guess)
        if match and match.agreement > _TRUSTED:
            self._fix = self._reference_pose.then(match.pose)
            if math.hypot(guess.x, guess.y) > _OUT_OF_SIGHT:
                self._calibrate(match)
        if not match or math.hypot(guess.x, guess.y) > _OUT_OF_SIGHT:
            self._anchor(view)

    def settle(self, view: View, odometry: Motion) -> float:
        """Correct the pose from the first view after a motion, and match later ones against it.

        Returns the radians of the wheels' turn that the view does not show.
        """
        self._fix, self._odometry, unseen = self.pose(odometry), odometry, 0.0
        if self._reference is not None:
            guess = self._fix.since(self._reference_pose)
            match = self._search(self._reference, view, guess)
            if match.agreement > _TRUSTED:
                self._fix = self._reference_pose.then(match.pose)
                self._calibrate(match)
                unseen = abs(guess.yaw) - abs(match.pose.yaw)
        self._anchor(view)
        return unseen

    def watch(self, view: View, odometry: Motion) -> None:
        """Notice, while the wheels stand still, that the robot has been slid or carried."""
        if self._reference is None:
            return
        guess = self.pose(odometry).since(self._reference_pose)
        match = self._reference.match(*view.surfaces, guess)
        if not (self._reference.sparse or view.gaps) and len(view.surfaces[0]) > _MANY_POINTS:
            self.lost = match.agreement < _UNRELATED
        slid = match.pose.since(guess)
        moved = math.hypot(slid.x, slid.y) > 0.02 or abs(slid.yaw) > 0.03
        if moved and match.agreement > 0.9:
            self._fix = self._reference_pose.then(match.pose)
            self._odometry = odometry
        if moved or match.agreement < _SURE:
            self._fix, self._odometry = self.pose(odometry), odometry
            self._refer_to(view)

    def _search(self, reference: ReferenceScan, view: View, guess: Motion) -> Match:
        """Match from the guess; failing that, suppose that the wheels slipped through a turn."""
        best = reference.match(*view.surfaces, guess)
        if best.agreement < _SURE and abs(guess.yaw) > 0.3:
            for share in (0.75, 0.5, 0.25, 0.0):
                other = reference.match(*view.surfaces, guess._replace(yaw=share * guess.yaw))
                if other.agreement > max(best.agreement + 0.15, _SURE):
                    best = other
        return best

    def _calibrate(self, match: Match) -> None:
        true, reported = match.pose, self._odometry.since(self._reference_odometry)
        unseen_turn = wrap(true.yaw - reported.yaw)
        if abs(reported.yaw) > 1:
            self._angular_scale = _nudged(self._angular_scale, 1 + unseen_turn / reported.yaw)
        elif reported.x > 0.25:
            self.linear_scale = _nudged(self.linear_scale, true.x / reported.x)
            veer = wrap(true.yaw - reported.yaw * self._angular_scale) / reported.x
            self._veer += _LEARNING_RATE * (veer - self._veer) * (abs(veer) < _MOST_VEER)

    def _anchor(self, view: View) -> None:
        """Correct the pose by the nearest keyframe, or make this view one; then refer to it."""

        def distance(keyframe: _Keyframe) -> float:
            return math.dist(keyframe.pose[:2], self._fix[:2])

        nearest, known = min(self._keyframes, key=distance, default=None), False
        if nearest and distance(nearest) < _KEYFRAME_SPACING:
            match = nearest.reference.match(*view.surfaces, self._fix.since(nearest.pose))
            if known := match.agreement > _RECOGNISED:
                self._fix = nearest.pose.then(match.pose)
            elif distance(nearest) < _KEYFRAME_SPACING / 3:
                self._keyframes.remove(nearest)  # The room has changed.
        reference = self._refer_to(view)
        if not known:
            self._keyframes.append(_Keyframe(self._fix, reference))

    def _refer_to(self, view: View) -> ReferenceScan:
        self._reference = ReferenceScan(*view.surfaces, sparse=view.silence > _SPARSE)
        self._reference_pose, self._reference_odometry = self._fix, self._odometry
        return self._reference


def _nudged(gain: float, measured: float) -> float:
    """Move a gain toward a measurement, unless that tells of an accident rather than of slip."""
    return gain + _LEARNING_RATE * (measured - gain) if 0.75 < measured < 1.25 else gain
