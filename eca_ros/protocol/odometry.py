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


class Bound(NamedTuple):
    """A limit on a motion, in metres and radians."""

    distance: float
    angle: float = math.inf

    def holds(self, motion: Motion) -> bool:
        """Tell whether a motion is within it."""
        return math.hypot(motion.x, motion.y) <= self.distance and abs(motion.yaw) <= self.angle


def jumped(before: Motion, after: Motion, most: Bound, restart: tuple[Bound, Bound] | None) -> bool:
    """Tell whether odometry moved by more than the body can, or started again from zero.

    `restart` is what counts as zero, and the longest true motion that may happen to end there.
    """
    motion = after.since(before)
    restarted = restart is not None and restart[0].holds(after) and not restart[1].holds(motion)
    return restarted or not most.holds(motion)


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
        size = self._place_size
        restart = Bound(_AT_ORIGIN * size, _AT_ORIGIN), Bound(_LONGEST_MOVE_TO_ORIGIN * size)
        return jumped(before, after, Bound(_LONGEST_MOVE * size), restart)

    def _clock_went_back(self, stamp: int, newest: int) -> bool:
        """Tell a clock that has started again from a few samples that are merely late."""
        if newest - stamp > _LATE_NANOSECONDS and stamp > max(self._behind, default=stamp - 1):
            self._behind.append(stamp)
        return len(self._behind) >= _SAMPLES_OF_A_NEW_CLOCK
