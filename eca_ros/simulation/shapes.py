"""The solids that stand on a simulated floor."""

from __future__ import annotations

import cmath
from typing import Literal, NamedTuple

import numpy as np

from eca_ros.enaction.motion import Point
from eca_ros.robot.geometry import Array, Points

WALL_HEIGHT = 0.5
WALL_THICKNESS = 0.1


class Box(NamedTuple):
    """A block on the floor: its centre, and its whole length along its own x, y and z."""

    x: float
    y: float
    length: float
    width: float
    height: float = WALL_HEIGHT
    yaw: float = 0.0
    shape: Literal["box", "cylinder", "robot"] = "box"
    """A cylinder is as wide as `length`, and a robot has the outline of the one that sees it."""

    @classmethod
    def between(cls, first: Point, last: Point) -> Box:
        """Return a wall from one point to another."""
        start, end = complex(*first), complex(*last)
        middle, way = (start + end) / 2, end - start
        return cls(middle.real, middle.imag, abs(way), WALL_THICKNESS, yaw=cmath.phase(way))

    def turned(self, angle: float) -> Box:
        """Return this block, turned about the origin."""
        centre = complex(self.x, self.y) * cmath.rect(1, angle)
        return self._replace(x=centre.real, y=centre.imag, yaw=self.yaw + angle)

    def distance(self, points: Points | complex) -> Array:
        """Return how far each point is from the block; 0 inside it."""
        own = np.asarray(points - complex(self.x, self.y)) * cmath.rect(1, -self.yaw)
        if self.shape == "cylinder":
            return np.asarray(np.maximum(np.abs(own) - self.length / 2, 0))
        beyond = np.abs(own.real) - self.length / 2, np.abs(own.imag) - self.width / 2
        return np.asarray(np.hypot(*np.maximum(beyond, 0)))
