"""How much of the floor a robot has come near, and how lately."""

from __future__ import annotations

import numpy as np

from eca_ros.simulation.floor import Floor

RADIUS = 0.5
"""A stop covers the floor within this many metres."""


class Coverage:
    """Counts the floor on which the robot could stop. A visit costs the same on any map."""

    def __init__(self, floor: Floor) -> None:
        self._floor = floor
        self._visited = np.zeros(floor.reachable.shape, bool)
        self._times = np.zeros(floor.reachable.shape)
        self._pixels = max(int(floor.reachable.sum()), 1)
        self._covered, self._total_time = 0, 0.0

    def visit(self, point: complex, time: float) -> None:
        """Count a stop."""
        window = self._floor.window(point, RADIUS)
        near = self._floor.reachable[window] & (
            np.abs(self._floor.points[window] - point) <= RADIUS
        )
        self._covered += int((near & ~self._visited[window]).sum())
        self._total_time += float((time - self._times[window][near]).sum())
        self._visited[window][near], self._times[window][near] = True, time

    def scores(self, time: float) -> dict[str, float]:
        """Return the share and the area covered, and the mean seconds since the last visit."""
        return {
            "covered": self._covered / self._pixels,
            "covered_area": self._covered * self._floor.size**2,
            "idleness": time - self._total_time / self._pixels,
        }
