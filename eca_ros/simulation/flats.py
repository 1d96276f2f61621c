"""Flats drawn from a seed: four furnished rooms with a door between neighbours, set askew."""

from __future__ import annotations

import itertools
import math
import random
from typing import NamedTuple

from eca_ros.enaction.motion import Point
from eca_ros.simulation.shapes import WALL_THICKNESS, Box

AREA = 44.0

_DOOR = 0.95
_PASSAGE = 0.9
"""The metres that furniture leaves free before a door, and between itself and other furniture."""


class Flat(NamedTuple):
    """Its solids, and where a door could shut."""

    outline: Box
    walls: list[Box]
    doorways: list[Box]


def random_flat(seed: int) -> Flat:
    """Return a flat of `AREA` square metres. Any one door can shut and leave every room open."""
    rng = random.Random(f"flat {seed}")
    length = rng.uniform(6.8, 8.2)
    width = AREA / length
    x = length * rng.uniform(0.42, 0.58)
    left, right = (width * rng.uniform(0.42, 0.58) for _ in range(2))
    corners = [(0.0, 0.0), (length, 0.0), (length, width), (0.0, width), (0.0, 0.0)]
    walls = [Box.between(*pair) for pair in itertools.pairwise(corners)]
    walls = [wall._replace(length=wall.length + WALL_THICKNESS) for wall in walls]
    low, high = sorted((left, right))
    walls.append(Box.between((x, low - WALL_THICKNESS / 2), (x, high + WALL_THICKNESS / 2)))
    doorways = []
    for first, last in (
        ((x, 0.0), (x, low)),
        ((x, high), (x, width)),
        ((0.0, left), (x, left)),
        ((x, right), (length, right)),
    ):
        hinge, latch = _doorway(first, last, rng)
        walls += [Box.between(first, hinge), Box.between(latch, last)]
        doorways.append(Box.between(hinge, latch))
    furniture: list[Box] = []
    for room in (
        (0, 0, x, left),
        (0, left, x, width),
        (x, 0, length, right),
        (x, right, length, width),
    ):
        for _ in range(3):
            piece = _furniture(room, rng)
            if all(_gap(piece, other) > _PASSAGE for other in (*doorways, *furniture)):
                furniture.append(piece)
    angle = math.radians(rng.uniform(8, 82))
    return Flat(
        Box(length / 2, width / 2, length, width).turned(angle),
        [box.turned(angle) for box in (*walls, *furniture)],
        [box.turned(angle) for box in doorways],
    )


def _doorway(first: Point, last: Point, rng: random.Random) -> tuple[Point, Point]:
    span = math.dist(first, last)
    start = rng.uniform(0.3, span - _DOOR - 0.3)
    hinge, latch = (
        (first[0] + (last[0] - first[0]) * at / span, first[1] + (last[1] - first[1]) * at / span)
        for at in (start, start + _DOOR)
    )
    return hinge, latch


def _furniture(room: tuple[float, float, float, float], rng: random.Random) -> Box:
    """Return a cupboard or a sofa against one of a room's walls."""
    left, bottom, right, top = room
    length, width = rng.uniform(0.6, 1.5), rng.uniform(0.4, 0.7)
    if not (along_x := rng.random() < 0.5):
        length, width = width, length
    xs, ys = (left + length / 2, right - length / 2), (bottom + width / 2, top - width / 2)
    x, y = (rng.uniform(*xs), rng.choice(ys)) if along_x else (rng.choice(xs), rng.uniform(*ys))
    return Box(x, y, length, width)


def _gap(piece: Box, other: Box) -> float:
    """Return the distance between two blocks that lie along the axes."""
    length, width = (other.width, other.length) if other.yaw else (other.length, other.width)
    return math.hypot(
        max(abs(piece.x - other.x) - (piece.length + length) / 2, 0),
        max(abs(piece.y - other.y) - (piece.width + width) / 2, 0),
    )
