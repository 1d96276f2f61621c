"""A map of places in one frame. Each place keeps traces of the attempts that were aimed at it."""

from __future__ import annotations

import cmath
import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from eca_ros.eca.spatial.ground import Ground
from eca_ros.eca.spatial.simulation import Belief
from eca_ros.eca.spatial.sources import NEAR, Source
from eca_ros.enaction.state import Transient

RADIUS = 0.7
"""The size of a place, in moves: wide enough that places one move apart leave no gaps."""
SAME = 0.03
"""Two attempts are one if their ends are this near, summed."""
NEVER = -(10**9)

_MOST_TRACES = 24
_CELLS_PER_MOVE = 4
_AROUND = [complex(x, y) for x in (0, -1, 1) for y in (0, -1, 1)]
_RING = [cmath.rect(1.2, eighth * math.tau / 8) for eighth in range(8)]


@dataclass(slots=True, eq=False)
class MemoryTrace:
    """What is believed of the way from `origin` to `target`."""

    origin: complex
    target: complex
    belief: Belief
    open: bool
    time: int

    def gap(self, origin: complex, target: complex) -> float:
        """Return how far another way is from this one."""
        return abs(self.target - target) + abs(self.origin - origin) / 2


@dataclass(slots=True, eq=False)
class MapPlace:
    """The ground within `RADIUS` of a point that no older place covers."""

    id: int
    point: complex
    since: int
    """When it was first met, or last changed."""
    traces: list[MemoryTrace] = field(default_factory=list)
    """Oldest first."""
    stops: list[complex] = field(default_factory=list)
    """The points in it at which the body has stood, to a quarter of a move."""
    entered: int = NEVER
    inspected: int = NEVER
    """When it was last entered or in view."""
    changes: int = 0
    """How often it has opened or closed."""
    novelty: float = 1.0
    """As in count-based exploration, it falls with each point of it that has proved closed."""

    @property
    def clear(self) -> bool:
        """Whether some way into it seems open."""
        return any(trace.open for trace in self.traces)


@dataclass(eq=False)
class PlaceMap:
    """Places whose positions relative to one another are known."""

    places: dict[int, MapPlace] = field(default_factory=dict)
    sources: dict[int, Source] = field(default_factory=dict)
    """By place."""
    frontier: set[int] = field(default_factory=set)
    """The places that seem open and were never entered."""
    starts: list[tuple[complex, complex, int]] = field(default_factory=list)
    """The points and directions at which episodes have begun, and how often."""
    landmarks: dict[int, list[complex]] = field(default_factory=dict)
    """Off a lattice: where each sight has lately been seen."""
    harms: list[tuple[int, complex]] = field(default_factory=list)
    """Off a lattice: the harmful moves, and where they ended."""
    next_id: int = 0
    grown: int = 0
    """When the body last came to wholly new ground."""
    ground: Ground = field(default_factory=Ground)
    revision: Transient[int] = 0
    """Grows whenever a line of sight may have opened or closed."""
    _distances: Transient[dict[complex, dict[tuple[int, int], tuple[float, float]]]] = field(
        default_factory=dict
    )
    _targets: Transient[dict[int, tuple[list[complex], list[complex]]]] = field(
        default_factory=dict
    )
    _buckets: Transient[dict[complex, list[MapPlace]]] = field(default_factory=dict)
    """By unit square: the places in it and in the eight around it."""
    _cells: Transient[dict[tuple[int, int], MapPlace | None]] = field(default_factory=dict)

    def restored(self) -> None:
        """Rebuild the spatial index."""
        self._buckets, self._cells, self._targets, self._distances = {}, {}, {}, {}
        self.revision += 1
        for place in self.places.values():
            self._index(place)

    def find(self, point: complex) -> MapPlace | None:
        """Return the place that covers a point."""
        cell = round(point.real * _CELLS_PER_MOVE), round(point.imag * _CELLS_PER_MOVE)
        found = self._cells.get(cell)
        if found is None:
            centre = complex(*cell) / _CELLS_PER_MOVE
            for place in self._around(centre):
                if abs(place.point - centre) < RADIUS and (not found or place.id < found.id):
                    found = self._cells[cell] = place
        return found

    def sources_near(self, point: complex) -> list[Source]:
        """Return the sources that may be sides of a thing at a point."""
        return [s for key, s in self.sources.items() if abs(self.places[key].point - point) < NEAR]

    def spent(self, place: MapPlace | None, time: int) -> bool:
        """Tell whether a place holds a source that is unlikely to be ready."""
        source = self.sources.get(place.id) if place else None
        return source is not None and source.chance(time) < 0.5

    def settle(self, point: complex, time: int) -> MapPlace:
        """Return the place that covers a point, making one if there is none."""
        place = self.find(point)
        if place is None:
            place = self.places[self.next_id] = MapPlace(self.next_id, point, time)
            self._index(place)
            self.next_id += 1
        return place

    def centre(self, place: MapPlace, point: complex) -> None:
        """Move a place to where the body first enters it, so that it stands for trodden ground."""
        for offset in _AROUND:
            self._buckets[_bucket(place.point) + offset].remove(place)
        place.point, self._cells, self._targets = point, {}, {}
        self._index(place)
        self.revision += 1

    def store(self, place: MapPlace, new: MemoryTrace) -> None:
        """Give a place a trace, instead of any of the same way."""
        same = [each for each in place.traces if each.gap(new.origin, new.target) < SAME]
        was_clear = place.clear
        place.traces = [each for each in place.traces if each not in same][1 - _MOST_TRACES :]
        place.traces.append(new)
        if len(same) != 1 or same[0].open != new.open or abs(same[0].target - new.target) > 1e-9:
            self.revision += place.clear != was_clear
            closed = {_bucket(each.target / SAME) for each in place.traces if not each.open}
            place.novelty = max(len(closed), 1) ** -2
            if closed or same:
                self._forget_distances(new.target)
            for each in self._around(place.point) if self._targets else ():
                self._targets.pop(each.id, None)

    def tread(self, place: MapPlace, point: complex, time: int) -> None:
        """Note that the body has stood at a point of a place."""
        distance = self.distances(point)[0]
        if distance == 1:
            self.grown = time
        if distance > 1 / _CELLS_PER_MOVE:
            place.stops.append(point)
            self._forget_distances(point)

    def distances(self, point: complex) -> tuple[float, float]:
        """Return how far a point is from the nearest stop, and from any other closed target.

        Both are in moves, rounded, and at most 1.
        """
        known = self._distances.setdefault(_bucket(point), {})
        cell = round(20 * point.real), round(20 * point.imag)
        if cell not in known:
            centre = complex(*cell) / 20
            around = self._around(centre)
            stops = [abs(stop - centre) for place in around for stop in place.stops]
            closed = [abs(t.target - centre) for p in around for t in p.traces if not t.open]
            others = [distance for distance in closed if distance > 2 * SAME]
            known[cell] = round(min([1.0, *stops]), 1), round(min([1.0, *others]), 1)
        return known[cell]

    def _forget_distances(self, point: complex) -> None:
        bucket = _bucket(point)
        for offset in _AROUND:
            self._distances.pop(bucket + offset, None)

    def mark(self, number: int, point: complex) -> float:
        """Note a landmark, and return its distance from the nearest of its kind."""
        known = self.landmarks.get(number, [])
        others = [each for each in known if abs(each - point) > 1 / _CELLS_PER_MOVE]
        self.landmarks[number] = [*others[1 - _MOST_TRACES :], point]
        return min((abs(each - point) for each in known), default=math.inf)

    def unexplored(self, point: complex) -> float:
        """Return the share of a point and its surroundings that is neither trodden nor closed."""
        around = (self.find(point + offset) for offset in _RING)
        known = sum(place.entered != NEVER or not place.clear for place in around if place)
        return min(1 + (1 - known) / len(_RING), 1)

    def targets_near(self, place: MapPlace) -> tuple[list[complex], list[complex]]:
        """Return the closed and the open targets in and around a place, to a quarter of a move."""
        targets = self._targets.get(place.id)
        if targets is None:
            cells = {
                (trace.open, _bucket(trace.target * _CELLS_PER_MOVE) / _CELLS_PER_MOVE)
                for each in self._around(place.point)
                for trace in each.traces
            }
            targets = self._targets[place.id] = [], []
            for is_open, cell in cells:
                if abs(cell - place.point) < 2 * RADIUS:
                    targets[is_open].append(cell)
        return targets

    def _index(self, place: MapPlace) -> None:
        bucket = _bucket(place.point)
        for offset in _AROUND:
            self._buckets.setdefault(bucket + offset, []).append(place)

    def _around(self, point: complex) -> Sequence[MapPlace]:
        return self._buckets.get(_bucket(point), ())

    def keep(self, count: int) -> None:
        """Forget all but the places that were met last, and those that hold a source."""
        kept = heapq.nlargest(
            count,
            self.places.values(),
            key=lambda place: math.inf if place.id in self.sources else place.traces[-1].time,
        )
        self.places = {place.id: place for place in sorted(kept, key=lambda place: place.id)}
        self.sources = {key: each for key, each in self.sources.items() if key in self.places}
        self.frontier &= self.places.keys()
        self.restored()


def _bucket(point: complex) -> complex:
    return complex(round(point.real), round(point.imag))
