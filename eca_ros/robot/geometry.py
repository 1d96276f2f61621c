"""Many points at once. A point is a complex number, x + iy, so that a rotation is one product."""

from __future__ import annotations

import cmath
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from eca_ros.enaction.motion import Motion

Array = NDArray[Any]
Points = Array

P = TypeVar("P", complex, Points)

NO_POINTS: Points = np.empty(0, complex)

_CHORD = 0.06
_CROOKED = 0.012


def position(pose: Motion) -> complex:
    """Return where a pose is."""
    return complex(pose.x, pose.y)


def to_start(motion: Motion, points: P) -> P:
    """Express points seen from the end of a motion as seen from its start."""
    return points * cmath.rect(1, motion.yaw) + position(motion)


def to_end(motion: Motion, points: P) -> P:
    """Express points seen from the start of a motion as seen from its end."""
    return (points - position(motion)) * cmath.rect(1, -motion.yaw)


def thinned(points: Points, spacing: float) -> Points:
    """Keep one point in each square of side `spacing`, in their order."""
    _, first = np.unique(np.round(points / spacing), return_index=True)
    return points[np.sort(first)]


def surfaces(points: Points) -> tuple[Points, Points]:
    """Return the points of a scan that lie on something flat, and a unit normal for each."""
    points = thinned(points, _CHORD / 3)
    if len(points) < 3:
        return NO_POINTS, NO_POINTS
    along = np.concatenate(([0.0], np.cumsum(np.abs(np.diff(points)))))
    last = len(points) - 1
    before = points[np.maximum(np.searchsorted(along, along - _CHORD) - 1, 0)]
    after = points[np.minimum(np.searchsorted(along, along + _CHORD), last)]
    length = np.abs(after - before)
    direction = (after - before) / length
    offset = (points - before) / direction
    # A chord across a jump in range is no surface, however straight.
    joined = np.maximum(offset.real, length - offset.real) < 3 * _CHORD + 0.05 * np.abs(points)
    flat = joined & (np.abs(offset.imag) < _CROOKED)
    flat[[0, last]] = False
    return points[flat], 1j * direction[flat]
