"""Which of the lidar's beams have ever returned. The others may be dead, or face open space."""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np

from eca_ros.robot.sensing.view import WIDE, Gap, View

_WIDE = round(math.degrees(WIDE))
_GUARDING = 60
"""The degrees to each side of forward in which beams guard a step."""


class Beams:
    """Bearings are whole degrees from the lidar, to the left of the base's forward."""

    def __init__(self) -> None:
        self._returned = np.zeros(360, bool)

    def note(self, view: View) -> None:
        """Take in a view. One that a turn has smeared shows as well as any that a beam works."""
        self._returned[np.rint(np.degrees(view.bearings)).astype(int) % 360] = True

    def ever_returned(self, gap: Gap) -> bool:
        """Tell whether a beam well inside a gap has returned before."""
        return bool(gap.holds(np.radians(np.flatnonzero(self._returned)), WIDE / 3).any())

    def unproven(self) -> list[tuple[int, int]]:
        """Return the right and left edge of each wide sector ahead that has never returned."""
        ahead = np.arange(-_GUARDING, _GUARDING + 1)
        edges = [-_GUARDING, *ahead[self._returned[ahead]].tolist(), _GUARDING]
        return [(right, left) for right, left in pairwise(edges) if left - right > _WIDE]

    def silence_around(self, bearing: int) -> tuple[int, int]:
        """Return the nearest bearings that have returned, to the right and to the left of one."""
        offsets = (np.flatnonzero(self._returned) - bearing) % 360
        return bearing + int(offsets.max()) - 360, bearing + int(offsets.min())
