"""Squaring and centring on the walls in view, so that drift does not build up."""

from __future__ import annotations

import numpy as np

from eca_ros.robot.geometry import Points

MOST_SQUARING = 0.35
"""The most that squaring changes a heading at once, in radians."""

_PARALLEL = 0.95
_LEAST_WALL = 0.35
_MOST_SHIFT = 0.25


def squared(points: Points, normals: Points, place: float) -> float:
    """Return the turn that lines the robot up with the near walls; 0 if they agree on no grid."""
    near = np.abs(points) < 2 * place
    # A fourth power makes normals that differ by right angles the same.
    votes = normals[near] ** 4
    if len(votes) < 12 or abs(votes.mean()) < 0.5:
        return 0.0
    rough = np.angle(votes.mean()) / 4
    points, normals = points[near] * np.exp(-1j * rough), normals[near] * np.exp(-1j * rough)
    slant, weight = 0.0, 0.0
    for quarter in (1, 1j):
        facing = np.abs((normals * quarter).imag) > 0.9
        wall = (points * quarter)[facing]
        wall = wall[np.argsort(wall.imag)]
        for line in np.split(wall, np.flatnonzero(np.diff(wall.imag) > 0.03) + 1):
            if len(line) > 5 and np.ptp(line.real) > _LEAST_WALL * place:
                offsets = line - line.mean()
                slant += float(offsets.real @ offsets.imag)
                weight += float(offsets.real @ offsets.real)
    if not weight:
        return 0.0
    return float(np.clip(rough + np.arctan(slant / weight), -MOST_SQUARING, MOST_SQUARING))


def next_place(points: Points, normals: Points, place: float) -> complex:
    """Return the centre of the place along x: midway between walls, or half a place from one."""
    sideways = points[np.abs(normals.imag) > _PARALLEL]
    beside = _side_walls(sideways, place, 0.5 * place, 1.5 * place)
    here = _side_walls(sideways, place, -0.5 * place, 0.5 * place)
    shift = float(np.mean(beside)) if beside else 0.0
    shift = min(max(shift, -_MOST_SHIFT * place), _MOST_SHIFT * place)
    facing = points[(np.abs(normals.real) > _PARALLEL) & (points.real > place)]
    ahead = facing[np.abs(facing.imag - shift) < 0.35 * place]
    length = 1.0
    if len(ahead) > 2 and np.ptp(ahead.real) < 0.2 * place and np.ptp(ahead.imag) > 0.3 * place:
        places = float(ahead.real.mean()) / place - 0.5
        if len(here) == 2 or len(beside) == 2:
            # A corridor one place wide is part of a grid: share the error among the steps left.
            length = min(max(places / max(round(places), 1), 0.75), 1.25)
        elif places < 1.15:
            length = max(places, 0.85)
    return complex(length * place, shift)


def _side_walls(points: Points, place: float, start: float, end: float) -> list[float]:
    """Return, for each wall beside a stretch of the way, the offset half a place from it."""
    points = points[(points.real > start) & (points.real < end)]
    offsets = []
    for side in (1, -1):
        wall = points[np.abs(side * points.imag - 0.52 * place) < 0.3 * place]
        if len(wall) > 2 and np.ptp(wall.real) > _LEAST_WALL * place:
            offsets.append(float(wall.imag.mean()) - side * place / 2)
    return offsets
