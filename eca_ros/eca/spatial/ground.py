"""The ground, for a body that keeps to no lattice: where it can stand, as a fine grid.

Such a body never tries a way twice. A new way is judged by whether its points lie nearer to ways
that were open than to the ends of those that were closed.
"""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass, field
from typing import NamedTuple

from eca_ros.enaction.state import Transient

CELLS_PER_MOVE = 6

_REACH = 0.65
"""How far a way speaks for the ground around it, in moves. A wall closes over twice that."""
_SOFTNESS = 0.08
_ON = 0.2
"""A point lies on a way that is this near."""
_END = 0.9
"""The point of a closed way that is taken to be closed."""
_SAMPLES = (0.35, 0.65, _END)
_FIRST_WAIT, _BACK_OFF = 40, 4
_MOST_BARRIERS = 16
_STENCIL = sorted(
    (math.hypot(x, y) / CELLS_PER_MOVE, x, y)
    for x, y in itertools.product(range(-CELLS_PER_MOVE, CELLS_PER_MOVE + 1), repeat=2)
    if math.hypot(x, y) < (_REACH + _ON) * CELLS_PER_MOVE
)

Cell = tuple[int, int]


class Barrier(NamedTuple):
    """Something that has closed open ground. It may be a door, or may only be passing."""

    point: complex
    since: int
    wait: int
    """How long it is believed in. Each time that it is met again, that grows."""


@dataclass(eq=False)
class Ground:
    """Points are in the frame of a map."""

    free: set[Cell] = field(default_factory=set)
    closed: set[Cell] = field(default_factory=set)
    barriers: list[Barrier] = field(default_factory=list)
    changed: int = 0
    """When a barrier last proved to last."""
    _margins: Transient[dict[Cell, float]] = field(default_factory=dict)

    def restored(self) -> None:
        """Drop the cache."""
        self._margins = {}

    def chance(self, origin: complex, target: complex, time: int) -> float:
        """Return the chance that a way is open."""
        points = _along(origin, target)
        for centre, since, wait in self.barriers:
            if time < since + wait and any(abs(each - centre) < _REACH for each in points):
                return 0.0
        return 1 / (1 + math.exp(-min(map(self._margin, points)) / _SOFTNESS))

    @property
    def size(self) -> int:
        """How many cells are known."""
        return len(self.free) + len(self.closed)

    def solid(self, point: complex) -> bool:
        """Tell whether a point is likelier closed than open; never, if nothing is known."""
        return bool(self.free) and self._margin(point) < 0

    def note(self, origin: complex, target: complex, time: int, *, is_open: bool) -> None:
        """Take in a way that was tried."""
        if is_open:
            self._open(origin, target)
        else:
            self._close(origin, target, time)

    def _open(self, origin: complex, target: complex) -> None:
        points = _along(origin, target)
        for cell in map(_cell, (origin, *points)):
            if cell not in self.free or cell in self.closed:
                self.free.add(cell)
                self.closed.discard(cell)
                self._forget(cell)
        self.barriers = [each for each in self.barriers if abs(each.point - target) > 2 * _ON]

    def _close(self, origin: complex, target: complex, time: int) -> None:
        points, beyond = _along(origin, target), target + _ON * (target - origin)
        if any(_distance(_cell(each), self.free) > _ON for each in (*points, beyond)):
            self.closed.add(cell := _cell(points[-1]))
            self._forget(cell)
            return
        earlier = [each for each in self.barriers if abs(each.point - target) < 2 * _REACH]
        wait = max((each.wait for each in earlier), default=_FIRST_WAIT)
        if earlier and all(time >= each.since + each.wait for each in earlier):
            self.changed, wait = time, _BACK_OFF * wait
        others = [each for each in self.barriers if each not in earlier]
        renewed = [Barrier(each.point, time, wait) for each in earlier]
        self.barriers = [*others, *renewed, Barrier(target, time, wait)][-_MOST_BARRIERS:]

    def _margin(self, point: complex) -> float:
        cell = _cell(point)
        margin = self._margins.get(cell)
        if margin is None:
            closed = min(_distance(cell, self.closed), _REACH)
            margin = self._margins[cell] = closed - _distance(cell, self.free)
        return margin

    def _forget(self, cell: Cell) -> None:
        for _, x, y in _STENCIL:
            self._margins.pop((cell[0] + x, cell[1] + y), None)


def _along(origin: complex, target: complex) -> list[complex]:
    return [origin + share * (target - origin) for share in _SAMPLES]


def _cell(point: complex) -> Cell:
    return round(point.real * CELLS_PER_MOVE), round(point.imag * CELLS_PER_MOVE)


def _distance(cell: Cell, cells: set[Cell]) -> float:
    row, column = cell
    return next((far for far, x, y in _STENCIL if (row + x, column + y) in cells), _REACH + _ON)
