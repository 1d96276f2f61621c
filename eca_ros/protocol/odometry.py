"""Displacement from odometry, whose samples come late, in gaps, or from zero again."""

from __future__ import annotations

import math
from collections import deque
from typing import NamedTuple

from eca_ros.enaction.motion import Motion

_MOST_SAMPLES = 10_000
_LATE_NANOSECONDS = 10**9
_SAMPLES_OF_A_NEW_CLOCK = 3
# In place widths, between one sample and the next.
_LONGEST_MOVE = 100.0
_LONGEST_MOVE_TO_ORIGIN = 1.5
_AT_ORIGIN = 0.05


class StampedPose(NamedTuple):
    """A pose, stamped in nanoseconds."""

    stamp: int
    pose: Motion


class OdometryTracker:
    """Measures each interaction from the first sample at or after the end of the one before."""

    def __init__(self, place_size: float) -> None:
        self._place_size = place_size
        self._samples: deque[StampedPose] = deque(maxlen=_MOST_SAMPLES)
        self._start: StampedPose | None = None
        self._foreign_until: int | None = None
        self._provisional = True
        self._behind: list[int] = []

    def receive(self, sample: StampedPose) -> bool:
        """Take a sample. Returns False if odometry was reset, and all before it is void."""
        continuous = True
        if self._samples:
            newest = self._samples[-1]
            if sample.stamp > newest.stamp:
                continuous = not self._jumped(newest.pose, sample.pose)
            elif self._clock_went_back(sample.stamp, newest.stamp):
                continuous = False
            else:
                return True
        if not continuous:
            self._samples.clear()
            self._start = None
        self._behind.clear()
        self._samples.append(sample)
        return continuous

    def anchor(self) -> bool:
        """Before an intention, take the newest pose if there is none to start from yet."""
        if self._start is None and self._samples:
            self._start, self._provisional, self._foreign_until = self._samples[-1], True, None
        return self._start is not None

    def skip(self, stamp: int) -> None:
        """Note that an interaction that was not ours ended at `stamp`, perhaps after our anchor."""
        if self._provisional and self._start is not None and stamp > self._start.stamp:
            self._foreign_until = max(stamp, self._foreign_until or stamp)

    def displacement(self, stamp: int) -> Motion | None:
        """Return the motion of the interaction that ended at `stamp`; None until it is known."""
        start, foreign = self._start, self._foreign_until
        if foreign is not None and foreign <= stamp:
            start = self._first_from(foreign)
        end = self._first_from(stamp)
        return None if start is None or end is None else end.pose.since(start.pose)

    def advance(self, stamp: int) -> None:
        """Start the next displacement where the one just measured for `stamp` ended."""
        while self._samples[0].stamp < stamp:
            self._samples.popleft()
        self._start, self._provisional, self._foreign_until = self._samples[0], False, None

    def _first_from(self, stamp: int) -> StampedPose | None:
        if not self._samples or self._samples[-1].stamp < stamp:
            return None
        return next(sample for sample in self._samples if sample.stamp >= stamp)

    def _jumped(self, before: Motion, after: Motion) -> bool:
        places = math.hypot(after.x - before.x, after.y - before.y) / self._place_size
        if places <= _LONGEST_MOVE_TO_ORIGIN:
            return False
        from_origin = math.hypot(after.x / self._place_size, after.y / self._place_size, after.yaw)
        return places > _LONGEST_MOVE or from_origin < _AT_ORIGIN

    def _clock_went_back(self, stamp: int, newest: int) -> bool:
        """Tell a clock that has started again from a few samples that are merely late."""
        if newest - stamp > _LATE_NANOSECONDS and stamp > max(self._behind, default=stamp - 1):
            self._behind.append(stamp)
        return len(self._behind) >= _SAMPLES_OF_A_NEW_CLOCK
