"""Senses at a distance: what is in view, where things were seen, and what they proved to afford."""

from __future__ import annotations

import cmath
import math
from functools import lru_cache
from typing import NamedTuple

from eca_ros.eca.spatial.approaches import Approaches
from eca_ros.eca.spatial.localization import Localization
from eca_ros.eca.spatial.places import NEVER, RADIUS, MapPlace, PlaceMap

_FIRST_HALF_ANGLE = math.radians(45)
_BESIDE = 1.3
"""A thing may be met from this far off its centre, in moves."""
_MOST_SIGHTINGS = 16
_WINDOW = 50
_VAGUE = 9.0
"""The variance at which a sighting of a thing that moves says nothing any more."""
_FEW = 4


class SeenThing(NamedTuple):
    """A thing that was seen, from where, and when first and last."""

    number: int
    point: complex
    origin: complex
    first: int
    time: int


class Vision:
    """Tracks things as random walks, and learns the field of view from where they appear."""

    sightings: list[SeenThing]
    lost: int
    """When a sighting was last given up."""
    affordances: dict[tuple[int, bool, bool], tuple[float, dict[int, float]]]
    """By sight, whether it was only beside the target, and whether it had lately been taken: how
    many trials there were, and how many gave each outcome that is out of the ordinary."""
    _diffusion: dict[int, tuple[float, int]]
    """By sight: the variance that its thing gains in one interaction, and the samples of it."""
    _field: tuple[float, float, int]
    """The widest bearing and the longest range so far, and the number of sightings."""
    _looked: tuple[complex, complex]

    def __init__(self) -> None:
        self.affordances, self._diffusion, self._field = {}, {}, (0.0, 0.0, 0)
        self._cast = lru_cache(2048)(_cast)
        self.forget_situation(NEVER)

    @property
    def field(self) -> tuple[float, float]:
        """Half the angle of view, and the range. Their margins shrink with experience."""
        bearing, reach, count = self._field
        margin = 2 / (2 + count)
        return max(bearing * (1 + margin), _FIRST_HALF_ANGLE * margin) + 1e-6, reach * (1 + margin)

    def variance(self, sighting: SeenThing, time: int) -> float:
        """Return how far a thing may have strayed since it was seen, squared, on each axis."""
        return self._diffusion.get(sighting.number, (0.0, 0))[0] * (time - sighting.time)

    def expiry(self) -> float:
        """Return the time in which a thing may come into a place that was seen to be empty."""
        fastest = max((rate for rate, _ in self._diffusion.values()), default=0.0)
        return 2 * _VAGUE / fastest if fastest else math.inf

    def covers(self, offset: complex) -> bool:
        """Tell whether a point, as seen from the body, is in the field of view."""
        half_angle, reach = self.field
        return RADIUS < abs(offset) <= reach and abs(cmath.phase(offset)) <= half_angle

    def unseen(self, point: complex, facing: complex) -> bool:
        """Tell whether a pose shows other ground than that of the last look."""
        return abs(self._looked[0] - point) > 2 * _BESIDE or abs(self._looked[1] - facing) > 0.5

    def repeats(self, point: complex, facing: complex) -> bool:
        """Tell whether a pose is that of the last look."""
        return abs(self._looked[0] - point) < RADIUS and abs(self._looked[1] - facing) < 0.1

    def view(self, where: Localization, point: complex, facing: complex) -> list[MapPlace]:
        """Cast rays over the open places of the map, and return those in view from a pose."""
        half_angle, reach = self.field
        for each in self.sightings:
            # A look gives only the nearest thing, and says nothing of what is beyond.
            if not where.memory.lattice and self.covers(offset := (each.point - point) / facing):
                reach = min(reach, abs(offset) + RADIUS)
        if frame := where.frame:
            point, facing = frame.shift + frame.turn * point, frame.turn * facing
        pose = (
            complex(round(2 * point.real), round(2 * point.imag)) / 2,
            round(cmath.phase(facing), 2),
        )
        return self._cast(
            where.chart,
            where.chart.revision + where.chart.ground.size,
            *pose,
            round(half_angle, 1),
            round(reach),
        )

    def see(
        self, number: int, point: complex, facing: complex, offset: complex | None, time: int
    ) -> None:
        """Take in a look, which found a thing at `offset` from the body or nothing."""
        self._looked, new = (point, facing), []
        if offset:
            seen = SeenThing(number, point + facing * offset, point, time, time)
            new.append(self._track(seen))
            bearing, reach, count = self._field
            self._field = max(bearing, abs(cmath.phase(offset))), max(reach, abs(offset)), count + 1
        kept = []
        for old in self.sightings:
            distance = abs(old.point - point)
            # A wall may hide a thing that stands still, unless it is close or was seen from here.
            plain = min(abs(old.origin - point), distance) < 2 * _BESIDE or self.variance(old, time)
            if (
                plain
                and self.covers((old.point - point) / facing)
                and not (offset and abs(offset) < distance)
            ):
                self.lost = time
            else:
                kept.append(old)
        self.sightings = (kept + new)[-_MOST_SIGHTINGS:]

    def forget_situation(self, time: int) -> None:
        """Give up every sighting."""
        self.sightings, self.lost, self._looked = [], time, (0j, 0j)

    def age(self, time: int) -> None:
        """Give up the sightings of things that may be anywhere by now."""
        kept = [each for each in self.sightings if self.variance(each, time) < _VAGUE]
        if len(kept) < len(self.sightings):
            self.sightings, self.lost = kept, time

    def meet(
        self, target: complex, number: int | None, time: int, *, spent: bool, learning: bool
    ) -> None:
        """Learn what was met where things were seen; None is an ordinary move."""
        for sighting in list(self.sightings):
            distance = abs(sighting.point - target)
            if distance >= _BESIDE:
                continue
            key = sighting.number, distance >= RADIUS, spent
            if learning:
                trials, counts = self.affordances.get(key, (0.0, {}))
                chance, fading = 1 / (1 + math.tau * self.variance(sighting, time)), 1 - 1 / _WINDOW
                counts = {outcome: count * fading for outcome, count in counts.items()}
                if number is not None:
                    counts[number] = counts.get(number, 0.0) + 1
                self.affordances[key] = trials * fading + chance, counts
            if distance < RADIUS or number is not None:
                self.sightings.remove(sighting)
                self.lost = time

    def worth(self, sight: int, approaches: Approaches, *, beside: bool, spent: bool) -> float:
        """Return what a thing adds to the value of a move. One that was never met is the best."""
        trials, counts = self.affordances.get((sight, beside, spent), (0.0, {}))
        values, walk = approaches.values, approaches.walk
        best = max((values[number] - walk for number in approaches.valuable), default=0.0)
        total = sum(count * (values[number] - walk) for number, count in counts.items())
        prior = 0.3
        return (total + prior * best / (1 + trials)) / (
            max(trials, sum(counts.values())) + prior * (1 + beside)
        )

    def gain(self, target: complex, approaches: Approaches, *, spent: bool) -> float:
        """Return what the things that were seen add to the value of a move to `target`."""
        return sum(
            self.worth(each.number, approaches, beside=distance >= RADIUS, spent=spent)
            for each in self.sightings
            if (distance := abs(each.point - target)) < _BESIDE
        )

    def crossed(self, target: complex) -> bool:
        """Tell whether a line of sight has passed over a point, which must then be open."""
        for each in self.sightings:
            along = (target - each.origin) / (each.point - each.origin)
            if 0 < along.real < 1.01 and abs(along.imag * (each.point - each.origin)) < 1:
                return True
        return False

    def _track(self, new: SeenThing) -> SeenThing:
        """Let a sighting take the place of an earlier one of the same thing, if there is one."""
        rate, count = self._diffusion.get(new.number, (0.0, 0))
        alike = [each for each in self.sightings if each.number == new.number]
        old = min(alike, key=lambda each: abs(each.point - new.point), default=None)
        if old is None:
            return new
        distance, time = abs(new.point - old.point), new.time - old.time
        if distance > _BESIDE + min(time, _FEW) * (count < _FEW or rate > 0.02):
            return new
        sample = distance**2 / 2 / time if distance > RADIUS else 0.0
        self._diffusion[new.number] = rate + (sample - rate) / min(count + 1, _WINDOW), count + 1
        self.sightings.remove(old)
        return new._replace(first=old.first)


def _cast(
    chart: PlaceMap, _revision: int, point: complex, yaw: float, half_angle: float, reach: int
) -> list[MapPlace]:
    places: dict[MapPlace, None] = {}
    rays = math.ceil(half_angle * reach) + 1
    for ray in range(-rays, rays + 1):
        step = cmath.rect(RADIUS, yaw + half_angle * ray / rays)
        for count in range(1, int(reach / RADIUS) + 1):
            place = chart.find(point + count * step)
            if not (place and place.clear) or chart.ground.solid(point + count * step):
                break
            places[place] = None
    return list(places)
