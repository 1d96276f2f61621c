"""Rigid motion in the plane: x forward, y left, yaw counter-clockwise in radians."""

from __future__ import annotations

import math
from typing import NamedTuple

Point = tuple[float, float]


def wrap(angle: float) -> float:
    """Return the same direction between -pi and pi."""
    return math.remainder(angle, math.tau)


def quaternion(yaw: float) -> tuple[float, float, float, float]:
    """Return x, y, z and w of the rotation by `yaw` about the vertical."""
    return 0.0, 0.0, math.sin(yaw / 2), math.cos(yaw / 2)


class Motion(NamedTuple):
    """A body's own motion, the inverse of the paper's tau. A pose is a motion from the origin."""

    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0

    def then(self, other: Motion) -> Motion:
        """Return this motion followed by `other`, which starts where this one ends."""
        return Motion(*self.to_start((other.x, other.y)), wrap(self.yaw + other.yaw))

    def since(self, earlier: Motion) -> Motion:
        """Return the motion that leads from the pose `earlier` to this pose."""
        return Motion(*earlier.to_end((self.x, self.y)), wrap(self.yaw - earlier.yaw))

    def to_start(self, point: Point) -> Point:
        """Express a point seen from the end of this motion as seen from its start."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        x, y = point
        return self.x + cos * x - sin * y, self.y + sin * x + cos * y

    def to_end(self, point: Point) -> Point:
        """Express a point seen from the start of this motion as seen from its end: apply tau."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        x, y = point[0] - self.x, point[1] - self.y
        return cos * x + sin * y, cos * y - sin * x
