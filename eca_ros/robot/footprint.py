"""A robot's outline on the floor, and how far it can move among points."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.motion import Point
from eca_ros.robot.geometry import Array, Points

_SIDES_OF_A_CIRCLE = 48
_SWEEP_STEP = 0.04
_SLIGHT_TURN = 0.4


class Footprint:
    """A convex outline around the axle's centre. A dent in the given corners is filled in."""

    def __init__(self, corners: Sequence[Point], *, circular: bool = False) -> None:
        self.circular = circular
        self.corners: Points = _hull([complex(*corner) for corner in corners])
        edges = np.roll(self.corners, -1) - self.corners
        if len(edges) < 3 or ((self.corners / edges).imag >= 0).any():
            raise InputError("footprint must enclose (0, 0), the point midway between the wheels")
        # A product with one of these has the distance along an edge's normal as its real part.
        self._facing = np.abs(edges) / edges * 1j
        self._offsets = (self.corners * self._facing).real
        self.radius = float(np.abs(self.corners).max())
        """The radius of the circle that a turn sweeps."""
        self.half_width = float(np.abs(self.corners.imag).max())
        self._across = np.linspace(self.corners.imag.min(), self.corners.imag.max(), 65)
        self._ends = {way: self._end(way) for way in (1, -1)}

    @classmethod
    def circle(cls, radius: float) -> Footprint:
        """Return the outline of a round robot."""
        angles = np.linspace(0, math.tau, _SIDES_OF_A_CIRCLE, endpoint=False)
        return cls([(radius * math.cos(a), radius * math.sin(a)) for a in angles], circular=True)

    def gaps(self, points: Points) -> Array:
        """Return each point's distance from the outline: negative inside, never overstated."""
        if self.circular:
            return np.asarray(np.abs(points) - self.radius)
        return np.asarray(((points[..., None] * self._facing).real - self._offsets).max(axis=-1))

    def free_run(self, points: Points, margin: float, way: int = 1) -> float:
        """Return the distance to contact ahead (`way` 1) or behind (-1), if `margin` wider."""
        points = points[(np.abs(points.imag) < self.half_width + margin) & (way * points.real > 0)]
        runs = way * points.real - np.interp(points.imag, self._across, self._ends[way])
        return float(runs.min(initial=math.inf))

    def nose(self, across: Array) -> Array:
        """Return how far ahead the outline reaches, at each offset to the left of its axis."""
        return np.asarray(np.interp(across, self._across, self._ends[1]))

    def free_turn(self, points: Points, margin: float, angle: float) -> float:
        """Return how many radians of a turn by `angle` bring no point within `margin`.

        A point that is already so near stops only a turn that brings it nearer.
        """
        points = points[np.abs(points) < self.radius + margin]
        if self.circular or not len(points):
            # A round robot sweeps nothing new, but slip moves its centre as it turns.
            grazing = (self.gaps(points) < margin / 2).any()
            return min(abs(angle), _SLIGHT_TURN) if grazing else abs(angle)
        angles = np.linspace(0, angle, 2 + int(abs(angle) / _SWEEP_STEP))
        gaps = self.gaps(np.exp(-1j * angles)[:, None] * points)
        blocked = (gaps < np.minimum(margin, gaps[0] - 1e-3)).any(axis=1)
        return abs(float(angles[blocked.argmax() - 1] if blocked.any() else angle))

    def _end(self, way: int) -> Array:
        """Return how far the outline reaches ahead or behind, at each offset from its axis."""
        facing = way * self._facing.real > 1e-9
        normals, offsets = self._facing[facing], self._offsets[facing]
        reaches = (offsets + self._across[:, None] * normals.imag) / (way * normals.real)
        return np.asarray(reaches.min(axis=1))


def _hull(points: list[complex]) -> Points:
    """Return the convex hull, counter-clockwise, by Andrew's monotone chain."""
    ordered = sorted(set(points), key=lambda point: (point.real, point.imag))
    hull: list[complex] = []
    for half in (ordered, ordered[::-1]):
        chain: list[complex] = []
        for point in half:
            while len(chain) > 1 and ((point - chain[-1]) / (chain[-1] - chain[-2])).imag <= 0:
                chain.pop()
            chain.append(point)
        hull += chain[:-1]
    return np.array(hull, complex)
