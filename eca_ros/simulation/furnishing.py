"""The things and doors in an arena as they are now, and the best round among them."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.world import Scene
from eca_ros.robot.geometry import Array
from eca_ros.robot.profile import Profile
from eca_ros.robot.things import Thing
from eca_ros.simulation.arena import Arena, painted
from eca_ros.simulation.floor import Floor, Routes
from eca_ros.simulation.layout import Change, Layout
from eca_ros.simulation.shapes import Box
from eca_ros.worlds.maze.maps import FOOD, HARM, WALL
from eca_ros.worlds.maze.optimum import MOST_FEEDERS

DRUM = 0.44
"""A cone is as wide as its foot for this share of its height: by default, to above the lidar."""

_TRIP = 23
"""Drawn things lie about this many interactions apart, where the arena is large enough."""
_TURNING_ROUND = 2
_FROM_A_ROBOT = 0.9


class Placed(NamedTuple):
    """One thing on the floor."""

    thing: Thing
    position: complex

    @property
    def box(self) -> Box:
        """A cone's foot, or a round mat."""
        across, height = (
            2 * self.thing.radius,
            0.002 if self.thing.flat else DRUM * self.thing.height,
        )
        return Box(self.position.real, self.position.imag, across, across, height, 0, "cylinder")


class Furnishing:
    """Places what the layout leaves open: cones a trip apart, and mats on the way between."""

    def __init__(self, arena: Arena, profile: Profile, layout: Layout, seed: int) -> None:
        self._arena, self._profile = arena, profile
        self._random = random.Random(f"things {seed}")
        self.doors = layout.doors
        self.shut: set[str] = set()
        self.placed = [Placed(thing, complex(*at)) for thing, at in layout.things if at]
        start = [complex(*arena.start[:2])]
        for each in self.placed:
            self._check(each)
        for thing, at in sorted(layout.things, key=lambda each: each[0].value <= 0):
            if at is None:
                self.placed.append(Placed(thing, self._draw(thing, start)))
                self._forget()

    @property
    def solids(self) -> list[Box | None]:
        """The cones and then the doors, with None for a door that is open."""
        cones = [each.box for each in self.placed if not each.thing.flat]
        return [*cones, *(box if name in self.shut else None for name, box in self.doors.items())]

    @cached_property
    def scene(self) -> Scene:
        """The picture, with good things as food and bad ones as harm."""
        marks = [(self.doors[name], WALL) for name in self.shut]
        marks += [(each.box, FOOD if each.thing.value > 0 else HARM) for each in self.placed]
        return painted(self._arena.scene, marks) if marks else self._arena.scene

    @cached_property
    def floor(self) -> Floor:
        """The floor between the walls, the cones and the shut doors."""
        return Floor(self._arena, self._profile, [box for box in self.solids if box])

    @cached_property
    def routes(self) -> Routes:
        """The trips that keep clear of bad things."""
        bad = [each for each in self.placed if each.thing.value < 0]
        reaches = [2 * each.thing.reach(self._profile.place_size) for each in bad]
        shunned = [each.box._replace(length=d) for each, d in zip(bad, reaches, strict=True)]
        return Routes(self.floor, shunned)

    @cached_property
    def best_rate(self) -> float:
        """The value of good things that the best round gains for each interaction.

        That is the round of a robot that knows the map and each thing's edge, moves along the
        walls' directions, keeps off bad things, and turns round at each stop.
        """
        good = self._good()
        if len(good) > MOST_FEEDERS:
            return math.nan
        zones = list(map(self._zone, good))
        trips = [
            [lengths[zone].min(initial=math.inf) + _TURNING_ROUND for zone in zones]
            for lengths in map(self.routes.trips, zones)
        ]
        best = 0.0
        for count in range(1, len(good) + 1):
            for order in itertools.permutations(range(len(good)), count):
                length = sum(trips[order[i - 1]][stop] for i, stop in enumerate(order))
                length = max(length, *(good[stop].thing.regrow + 1 for stop in order))
                best = max(best, sum(good[stop].thing.value for stop in order) / length)
        return float(best)

    def at(self, point: complex) -> list[Thing]:
        """Return the things that a robot at a point has reached."""
        return [
            thing
            for thing, position in self.placed
            if abs(way := point - position) < thing.reach(self._profile.place_size)
            and (
                thing.flat
                or self.floor.in_sight(point, position + way / abs(way) * (thing.radius + 0.08))
            )
        ]

    def settle(self, change: Change) -> Change:
        """Return a change with what it leaves open drawn."""
        if change.verb != "move":
            return change._replace(name=change.name or self._busiest_door())
        movable = [each.thing for each in self._good() or self.placed]
        if not (change.name or movable):
            raise InputError("there is no thing to move; set things too")
        name = change.name or movable[0].name
        spot = complex(*change.to) if change.to else self._draw(self._first(name).thing, [])
        self._check(Placed(self._first(name).thing, spot))
        return change._replace(name=name, to=(spot.real, spot.imag))

    def apply(self, change: Change, robots: Sequence[complex]) -> bool:
        """Make a settled change, unless a robot is in the way of it."""
        if change.verb == "open":
            self.shut.discard(change.name)
        else:
            moved = change.to and Placed(self._first(change.name).thing, complex(*change.to))
            box = moved.box if moved else self.doors[change.name]
            if box.distance(np.array(robots)).min() < _FROM_A_ROBOT:
                return False
            if moved:
                self.placed[self.placed.index(self._first(change.name))] = moved
            else:
                self.shut.add(change.name)
        self._arena = replace(
            self._arena, start=self._arena.start._replace(x=robots[0].real, y=robots[0].imag)
        )
        self._forget()
        return True

    def _forget(self) -> None:
        for name in ("scene", "floor", "routes", "best_rate"):
            vars(self).pop(name, None)

    def _first(self, name: str) -> Placed:
        return next(each for each in self.placed if each.thing.name == name)

    def _good(self) -> list[Placed]:
        return [each for each in self.placed if each.thing.value > 0]

    def _zone(self, placed: Placed) -> Array:
        zone = self.routes.near(placed.position, placed.thing.reach(self._profile.place_size))
        zone[zone] = [placed.thing in self.at(point) for point in self.routes.points[zone]]
        return zone

    def _check(self, placed: Placed) -> None:
        floor = self._bare_floor
        if floor.clearance[floor.pixels(placed.position)] <= 0:
            x, y = placed.position.real, placed.position.imag
            raise InputError(
                f"{placed.thing.name} at [{x:g}, {y:g}] is not on the map's free floor"
            )

    @cached_property
    def _bare_floor(self) -> Floor:
        return Floor(self._arena, self._profile)

    def _draw(self, thing: Thing, robots: Sequence[complex]) -> complex:
        """Draw a spot that is clear of robots and things, and leaves a way round if any does."""
        floor, good = self.floor, self._good()
        spots, gap = self.routes.points, _FROM_A_ROBOT + thing.radius
        free, clear = (
            np.abs(spots[:, None] - np.array(others)).min(axis=1, initial=np.inf) > gap
            for others in ([each.position for each in self.placed], robots)
        )
        if not (free & clear).any():
            raise InputError(
                f"the map has no room for {thing.name}; use a larger one, or give `at`"
            )
        room = np.where(free, floor.clearance[floor.pixels(spots)], 0)
        fits = room >= min(
            thing.radius + (2 - thing.flat) * self._profile.stopping_radius + 0.15, room.max()
        )
        misfit = np.zeros(len(spots))
        if thing.value > 0:
            # The first lies a trip from anywhere, which in a small arena is toward its edge.
            anywhere = np.arange(len(spots)) == self._random.randrange(len(spots))
            origins = list(map(self._zone, good)) or [anywhere]
            misfit = np.max([np.abs(self.routes.trips(each) - _TRIP) for each in origins], axis=0)
        elif len(good) > 1 and len(way := self.routes.way(*map(self._zone, good[:2]))):
            misfit = np.abs(spots[:, None] - way).min(axis=1) * 10
        # The robots come in last, so that another start seldom moves the things.
        rank = np.where(fits, np.maximum(np.minimum(misfit, 1e3) - 1, 0), 1e4 * (2 - room))
        rank += np.random.default_rng(self._random.getrandbits(63)).random(len(spots))
        return complex(spots[np.where(free & clear, rank, np.inf).argmin()])

    def _busiest_door(self) -> str:
        """Name the open door that lies nearest to the best way between the first two things."""
        names = [name for name in self.doors if name not in self.shut]
        if not names:
            raise InputError(
                "there is no door to shut; use random_flat, or list `doors` with the things"
            )
        good = self._good()
        way = self.routes.way(*map(self._zone, good[:2])) if len(good) > 1 else np.array([])
        if not len(way):
            return self._random.choice(names)
        return min(names, key=lambda name: self.doors[name].distance(way).min())
