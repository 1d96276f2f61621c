"""Beam health: which bearings of the lidar work, so that their silence means open space.

A beam is unproven until it has returned something, and working from then on. It has failed, until
its next return, when it falls silent where it ought to meet something that was seen before.
"""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np

from eca_ros.enaction.motion import Motion
from eca_ros.robot.geometry import NO_POINTS, Array, Points, thinned, to_end, to_start
from eca_ros.robot.sensing.view import BEARINGS, WIDE, View, degree

WELL_IN_REACH = 0.85
"""The share of the lidar's reach within which a working beam always returns."""

_UNPROVEN, _WORKING, _FAILED = range(3)
_WIDE = round(math.degrees(WIDE))
_GUARDING = 60
"""The degrees to each side of forward in which beams guard a step."""
_BEAM_WIDTH = math.radians(4)
"""A return vouches for the bearings up to the next return, if that is so near."""
_LOST = 10
"""The degrees of missing returns that chance does not explain."""


class BeamHealth:
    """Each mask has one entry for each of `BEARINGS`."""

    def __init__(self) -> None:
        self._state = np.full(360, _UNPROVEN)
        self._expected = NO_POINTS
        """The latest returns, and older ones that no beam has answered since; in a fixed frame."""

    @property
    def never_returned(self) -> Array:
        """The bearings that are unproven."""
        return np.asarray(self._state == _UNPROVEN)

    @property
    def failed(self) -> Array:
        """The wide sectors that have failed."""
        return runs(self._state == _FAILED)

    @property
    def working(self) -> Array:
        """The bearings that work, with the narrow sectors between them."""
        return ~runs(self._state != _WORKING)

    def failed_toward(self, bearing: int) -> bool:
        """Tell whether beams near a whole degree have failed, so that none guards a run there."""
        return bool(self.failed[bearing - _WIDE + np.arange(2 * _WIDE + 1)].any())

    def note_returns(self, view: View) -> None:
        """Take in a view. One that a turn has smeared shows as well as any that a beam works."""
        if (self._state != _WORKING).any():
            self._state[view.by_degree[2] < max(_BEAM_WIDTH, 1.5 * view.increment)] = _WORKING
            self._state[degree(view.bearings)] = _WORKING

    def note_silence(self, view: View, pose: Motion) -> None:
        """Fail the beams of a steady view that are covered, or miss what they ought to meet."""
        kept = [NO_POINTS]
        expected = self._due(view, pose) if view.gaps else NO_POINTS
        for gap in view.gaps:
            # The edge of a thing moves a little from scan to scan.
            missed = expected[gap.holds(np.angle(expected - view.origin), _BEAM_WIDTH)]
            lost = np.bincount(degree(np.angle(missed - view.origin)), minlength=360) > 0
            lost = ~runs(~lost, _WIDE // 3)
            if gap.covered:
                self._state[gap.holds(BEARINGS)] = _FAILED
            elif lost.sum() >= _LOST:
                silenced = gap.holds(BEARINGS) & widened(lost, 2 * _WIDE) & self.working
                self._state[silenced] = _FAILED
                if view.mostly_open:
                    continue  # It may have walked away. Other beams will tell, after a turn.
            kept.append(thinned(missed, 0.01))
        self._expected = to_start(pose, np.concatenate((view.points, *kept)))

    def explains_silence(self, view: View, pose: Motion) -> bool:
        """Tell whether a scan may have no return at all: what was last seen is out of reach."""
        return bool(len(self._expected)) and len(self._due(view, pose)) < _LOST

    def unproven(self) -> list[tuple[int, int]]:
        """Return the right and left edge of each wide sector ahead that has never returned."""
        ahead = np.arange(-_GUARDING, _GUARDING + 1)
        edges = [-_GUARDING, *ahead[~self.never_returned[ahead]].tolist(), _GUARDING]
        return [(right, left) for right, left in pairwise(edges) if left - right > _WIDE]

    def silence_around(self, bearing: int) -> tuple[int, int]:
        """Return the nearest degrees that have returned, to the right and to the left of one."""
        offsets = (np.flatnonzero(~self.never_returned) - bearing) % 360
        return bearing + int(offsets.max()) - 360, bearing + int(offsets.min())

    def _due(self, view: View, pose: Motion) -> Points:
        expected = to_end(pose, self._expected)
        return np.compress(np.abs(expected - view.origin) < WELL_IN_REACH * view.reach, expected)


def widened(mask: Array, degrees: int) -> Array:
    """Return a mask over `BEARINGS`, dilated by so many degrees to each side."""
    circular = np.concatenate((mask[-degrees:], mask, mask[:degrees]))
    return np.asarray(np.convolve(circular, np.ones(2 * degrees + 1), "valid") > 0)


def runs(mask: Array, degrees: int = _WIDE) -> Array:
    """Keep only the runs that are at least so wide: a morphological opening."""
    return widened(~widened(~mask, degrees // 2), degrees // 2) if mask.any() else mask
