"""The TurtleBots' lidars, with the habits of their drivers.

The noise, the shares of lost beams and the LDS-03's beam count are our estimates.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from eca_ros.robot.geometry import Array


class LidarModel(NamedTuple):
    """How one lidar and its driver report the world."""

    rate: float
    beams: tuple[int, int]
    """The fewest and the most in a scan."""
    first_angle: tuple[float, float]
    sees: tuple[float, float]
    declares: tuple[float, float]
    """`range_min` and `range_max`."""
    too_near: float
    too_far: float
    dropout: float = 0.03
    """The share of beams that are lost at random."""
    noise: float = 0.005
    """The deviation of a near range, in metres. It grows by as much again every metre."""
    instant: bool = False
    """Whether all beams are cast at once, as in Gazebo."""

    def angles(self, random: np.random.Generator) -> Array:
        """Return the directions of the next scan's beams."""
        beams = int(random.integers(self.beams[0], self.beams[1] + 1))
        first = random.uniform(*self.first_angle)
        return np.linspace(first, min(first, 0) + math.tau, beams, endpoint=False)

    def report(self, distances: Array, random: np.random.Generator) -> Array:
        """Return the ranges that the driver publishes; a distance of -1 is no hit."""
        ranges = distances + self.noise * (1 + distances) * random.standard_normal(len(distances))
        luck = random.random(len(distances))
        near = ranges < self.sees[0]
        if self.too_near == math.inf:
            near &= (luck < 0.8) | (ranges < 0.8 * self.sees[0])  # An RPLIDAR glimpses its posts.
        ranges[near] = self.too_near
        ranges[(distances < 0) | (distances > self.sees[1]) | (luck < self.dropout)] = self.too_far
        return np.asarray(ranges, np.float32)


_NAN, _INF = math.nan, math.inf
_RPLIDAR = LidarModel(7.5, (720, 720), (-3.124, -3.124), (0.15, 12), (0.15, 12), _INF, _INF, 0.1)

MODELS = {
    "lds01": LidarModel(5, (360, 360), (0, 0), (0.12, 3.5), (0.12, 3.5), 0.0, 0.0),
    "lds02": LidarModel(9, (224, 263), (0, 0.13), (0.16, 8), (0, 100), _NAN, _NAN, 0.085),
    "lds03": LidarModel(10, (390, 410), (0, 0.02), (0.15, 12), (0.05, 12), _NAN, _NAN),
    "rplidar": _RPLIDAR,
    "rplidar_1080": _RPLIDAR._replace(beams=(1080, 1080)),
    "gazebo": LidarModel(
        5, (360, 360), (0, 0), (0.12, 3.5), (0.12, 3.5), -_INF, _INF, 0, 0.01, True
    ),
}
