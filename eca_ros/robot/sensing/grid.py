"""A rolling occupancy grid: the floor around the lidar, as free, occupied and unknown cells."""

from __future__ import annotations

import math

import numpy as np

from eca_ros.robot.geometry import Array, Points
from eca_ros.robot.sensing.view import degree

RESOLUTION = 0.02
"""The side of a cell, in metres."""

UNKNOWN, FREE, OCCUPIED = -1, 0, 3
"""Any value above `FREE` is occupied, and counts the beams that must pass through to clear it."""


class OccupancyGrid:
    """A square window on a fixed frame. Whatever leaves the window is unknown again.

    An occupied cell keeps the exact point that was seen in it, as margins are finer than cells.
    """

    def __init__(self, radius: float) -> None:
        self._half = math.ceil(radius / RESOLUTION) + 1
        steps = np.arange(-self._half, self._half + 1)
        self._offsets = RESOLUTION * (steps[:, None] + 1j * steps).ravel()
        self._ranges = np.abs(self._offsets).astype(np.float32)
        self._ranges[self._ranges > radius] = np.inf
        self._degrees = degree(np.angle(self._offsets))
        self._side = len(steps)
        self._centre = 0, 0
        """In cells."""
        self.cells: Array = np.full(self._side**2, UNKNOWN, np.int8)
        """Row after row, with x along the rows' index."""
        self._hits: Points = np.zeros(self._side**2, complex)

    def roll_to(self, point: complex) -> None:
        """Move the window by whole cells, so that `point` is in the middle one."""
        centre = round(point.real / RESOLUTION), round(point.imag / RESOLUTION)
        x, y, self._centre = centre[0] - self._centre[0], centre[1] - self._centre[1], centre
        if not (x or y):
            return
        occupied, hits = self.occupied()
        counts = self.cells[occupied]
        old = np.minimum(self.cells, FREE).reshape(self._side, -1)
        new = np.full_like(old, UNKNOWN)
        new[self._overlap(-x), self._overlap(-y)] = old[self._overlap(x), self._overlap(y)]
        new[0] = new[-1] = new[:, 0] = new[:, -1] = UNKNOWN
        self.cells = new.ravel()
        self.occupy(hits, counts)

    def occupied(self) -> tuple[Array, Points]:
        """Return the index of each occupied cell, and the point that was seen in it."""
        indices = np.flatnonzero(self.cells > FREE)
        return indices, self._hits[indices]

    def occupy(self, points: Points, counts: Array | None = None) -> None:
        """Mark the cells that hold these points."""
        cells = np.rint(points.view(float) / RESOLUTION).astype(int).reshape(-1, 2) - self._centre
        inside = np.flatnonzero(np.maximum(*np.abs(cells).T) < self._half)
        indices = (cells[:, 0] * self._side + cells[:, 1])[inside] + len(self.cells) // 2
        self.cells[indices] = OCCUPIED if counts is None else counts[inside]
        self._hits[indices] = points[inside]

    def sweep(self, depths: Array, doubted: Array) -> None:
        """Free the unknown cells up to a depth at each whole degree from the middle.

        At the `doubted` degrees, the free cells beyond that depth become unknown.
        """
        seen = self._ranges < depths.astype(np.float32).take(self._degrees)
        self.cells += seen & (self.cells == UNKNOWN)
        if doubted.any():
            self.cells -= doubted.take(self._degrees) & ~seen & (self.cells == FREE)

    def frontier(self) -> Points:
        """Return the centres of the unknown cells that border on known ones."""
        known, side = self.cells != UNKNOWN, self._side
        beside = np.zeros_like(known)
        beside[side:-side] = known[: -2 * side] | known[2 * side :]
        beside[1:-1] |= known[:-2] | known[2:]
        return np.asarray(self._offsets[beside & ~known] + RESOLUTION * complex(*self._centre))

    def _overlap(self, move: int) -> slice:
        return slice(max(move, 0), max(self._side + min(move, 0), 0))
