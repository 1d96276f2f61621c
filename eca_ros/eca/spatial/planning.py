"""Planning: Dijkstra's search over imagined poses, for the route that gains most for its time."""

from __future__ import annotations

import cmath
import heapq
import itertools
import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from eca_ros.eca.spatial.approaches import Approaches, Heading
from eca_ros.eca.spatial.motivation import Motivation
from eca_ros.eca.spatial.sources import NEAR, Source

HORIZON = 5
"""Interactions added to a route's time, so that one good move cannot lead into a corner."""
_TOUR_HORIZON = 25
NEARBY = 150
"""The poses that any search may imagine. It goes farther only for something that it knows of."""

_JITTER = 0.002
"""Breaks ties at random."""
_FAILURE = 3
"""The interactions that a failed move is taken to cost, in ranking the ways to a pose."""
_MOST_PLANS = 4
_KEPT = 0.6

_Met = tuple[complex, float] | None


class Leg(NamedTuple):
    """A part of a route: turn to face some way, and enact an effector or a look."""

    action: int
    facing: complex
    target: complex


class Plan(NamedTuple):
    """A route, its gain for each interaction, and the source of the largest part of that gain."""

    rate: float
    route: list[Leg]
    source: str


@dataclass(slots=True)
class _Node:
    """The end of a route."""

    action: int
    facing: complex
    point: complex
    parent: _Node | None = None
    branch: int = 0
    """Which option the route began with."""
    time: int = 0
    gain: float = 0.0
    visited: int = 1
    """A bit for each place on the route, which enters none twice."""
    bit: int = 1
    sighted: float = 0.0
    """The most that a sighting has added, since a thing is met only once."""
    tolls: float = 0.0
    largest: tuple[float, str] = 0.0, "habituation"
    sure: bool = True
    """Whether its last leg is known to be open. Such a node is not closed by one that is not."""
    met: _Met = None
    """Where the route last met a source, and its gain. Another side of it adds nothing."""


class Search:
    """One search, from the body's present pose."""

    def __init__(self, motivation: Motivation, time: int, random: Random) -> None:
        motivation.prepare(time)
        self._motivation, self._now, approaches = motivation, time, motivation.approaches
        self._options = list(approaches.all.values())
        self._onward = [each for each in self._options if each.heading.onward]
        branches = len(self._options) + len(approaches.headings)
        self._jitter = [1 + _JITTER * random.random() for _ in range(branches)]
        self._best: dict[int, tuple[float, _Node]] = {}
        where = motivation.localization
        exact = approaches.walk <= 0 and where.memory.lattice
        self._top, self._horizon = -math.inf, 1 if exact else HORIZON
        self._bits: dict[Hashable, int] = {where.recall(where.point, where.point, time)[1]: 1}
        self._queue = [(0.0, 0, _Node(-1, where.facing, where.point))]
        self._pushed = self.imagined = 0
        self._most = motivation.novelty + max(approaches.values)
        """The most that one leg could gain."""
        looking = approaches.distal and motivation.searching
        self._sweeps = list(_sweeps(approaches, 2 * motivation.vision.field[0])) if looking else []

    def run(self, budget: int) -> list[Plan]:
        """Return the best plan for each way to begin, best first."""
        motivation, approaches = self._motivation, self._motivation.approaches
        closed: dict[tuple[int, int, int, bool], _Node] = {}
        sectors = len(approaches.headings) / math.pi
        most, looking = self._most, bool(self._sweeps)
        while self._queue and len(closed) < budget:
            rank, _, node = heapq.heappop(self._queue)
            point, top, time = node.point, self._top, node.time + self._horizon
            key = (
                round(2 * point.real),
                round(2 * point.imag),
                round(cmath.phase(node.facing + 1e-6j) * sectors),
                node.sure,
            )
            if key in closed or (node.gain + most < top * (time + 1) and not looking):
                continue
            # Moves earn about the same on any route, so only a prize can make up for a long one.
            if (
                len(closed) >= NEARBY
                and motivation.prize < (top - 0.8 * min(approaches.walk, top)) * time
            ):
                break
            closed[key] = node
            if looking:
                if node.gain + motivation.most_in_view < top * (time + 1):
                    continue
                self._look(node)
            self._expand(node, rank)
        self.imagined = len(closed)
        plans = self._plans()
        if plans and plans[0].source == "habituation" and approaches.walk > 0:
            return self._tours(list(closed.values())[1:]) or plans
        return plans

    def _plans(self) -> list[Plan]:
        ranked = sorted(self._best.values(), key=lambda each: -each[0])[:_MOST_PLANS]
        return [Plan(rate, _route(node), node.largest[1]) for rate, node in ranked]

    def _tours(self, nodes: list[_Node]) -> list[Plan]:
        """With nothing to do but move on, prefer the routes that put off turning back."""
        self._best, self._horizon = {}, _TOUR_HORIZON
        onward = {index for index, each in enumerate(self._options) if each.heading.onward}
        # A way on whose end the search did not reach is no reason to turn back.
        endless = any(node.branch in onward for *_, node in self._queue)
        for node in nodes:
            if node.largest[1] == "habituation" and (node.branch in onward or not endless):
                self._offer(node)
        plans = self._plans()
        if self._queue and plans:
            # The end of a route that the search cut short may lead into a corner.
            del plans[0].route[math.ceil(_KEPT * len(plans[0].route)) :]
        return plans

    def _expand(self, node: _Node, rank: float) -> None:
        motivation, bits, point, facing = self._motivation, self._bits, node.point, node.facing
        recall = motivation.recall if node.parent else motivation.expect
        now, approaches, vision = self._now + node.time, motivation.approaches, motivation.vision
        price, unsure = approaches.price, max(approaches.walk, 0) / 2
        memory = motivation.localization.memory
        for index, approach in enumerate(self._onward if node.parent else self._options):
            target = point + facing * approach.target
            chart, place, belief = recall(point, target, now)
            name = place or (round(target.real), round(target.imag))
            bit = bits.get(name) or bits.setdefault(name, 1 << len(bits))
            if node.visited & bit and bit != node.bit:
                continue
            forecast, _, delay, loss, risk = motivation.attempt(belief, approach)
            time = node.time + delay
            thing = chart.sources.get(place.id) if place else None
            # Most ways are walls, and even the best behind them would not repay a try.
            wall = forecast.passing <= 0.5 and node.parent and not (thing or vision.sightings)
            bound = node.gain + forecast.success * self._most - loss
            if wall and bound < self._top * (time + self._horizon):
                continue
            # Of two walks, the surer is the better, and leads to tours that need no feeling.
            loss += risk * unsure * (forecast.success > 0.5 and place is not None)
            walk, bonus, source = motivation.gain(chart, place, target, forecast, now + delay)
            # A move within one place finds nothing new, but may be the only way out.
            if bit == node.bit and forecast.walks and not memory.stuck:
                bonus = 0.0
            bonus, met = _once(thing if bonus > price else None, target, bonus, node.met)
            sighted, tolls = node.sighted, node.tolls + forecast.toll
            spent = bool(vision.sightings) and chart.spent(place, now + delay)
            worth = (
                forecast.passing * vision.gain(target, approaches, spent=spent)
                if vision.sightings
                else 0
            )
            if worth < 0:
                # Off a lattice, the ground beside a harm may be the only way past it.
                loss, tolls = loss - worth, tolls - worth * memory.lattice
            elif worth and worth - sighted > (known := bonus * (source == "phenomenon")):
                bonus, sighted, source = bonus - known + worth - sighted, worth, "sight"
            if tolls and source == "curiosity":
                bonus = max(bonus - motivation.aversion * tolls, 0.0)
            branch, gain = node.branch if node.parent else index, node.gain + walk + bonus - loss
            onward = forecast.passing > 0.5 and (place or vision.crossed(target))
            onward = onward and not (
                memory.endings and motivation.ends(chart, place, forecast, now + delay)
            )
            if onward or self._improves(branch, gain, time):
                largest = (bonus, source) if bonus > max(node.largest[0], price) else node.largest
                child = _Node(
                    approach.action, facing * approach.heading.facing, target, node, branch,
                    time, gain, node.visited | bit, bit, sighted, tolls, largest,
                    not risk, met,
                )  # fmt: skip
                self._offer(child)
                if onward:
                    cost = delay + (loss - min(walk, 0)) / price + _FAILURE * (1 - forecast.passing)
                    self._pushed += 1
                    heapq.heappush(self._queue, (rank + cost, self._pushed, child))

    def _look(self, node: _Node) -> None:
        """Offer each look from a pose, at the rate of the best sweep round that it begins."""
        motivation, headings = self._motivation, self._motivation.approaches.headings
        action = motivation.approaches.distal[0]
        views = [
            motivation.looking(node.point, node.facing * h.facing, self._now) for h in headings
        ]
        for first, sweep in self._sweeps:
            if views[first] <= 0:
                continue
            branch = node.branch if node.parent else len(self._options) + first
            gain, time, facing = node.gain, node.time, node.facing * headings[first].facing
            for index, turn in sweep:
                gain, time = gain + views[index] - turn.loss, time + len(turn.turns) + 1
                if self._improves(branch, gain, time):
                    largest = gain, "curiosity"
                    self._offer(
                        _Node(action, facing, node.point, node, branch, time, gain, largest=largest)
                    )

    def _improves(self, branch: int, gain: float, time: int) -> bool:
        best = self._best.get(branch)
        return not best or gain / (time + self._horizon) * self._jitter[branch] > best[0]

    def _offer(self, node: _Node) -> None:
        if self._improves(node.branch, node.gain, node.time):
            rate = node.gain / (node.time + self._horizon) * self._jitter[node.branch]
            self._best[node.branch], self._top = (rate, node), max(self._top, rate)


def _sweeps(
    approaches: Approaches, width: float
) -> Iterator[tuple[int, list[tuple[int, Heading]]]]:
    """Yield each first heading with a round of looks: their headings, and the turn before each."""
    headings = approaches.headings
    for (first, heading), side in itertools.product(enumerate(headings), (1, -1)):
        turn, sweep = approaches.toward(cmath.rect(1, side * width)), [(first, heading)]
        for _ in range(1, round(math.tau / max(width, abs(cmath.phase(turn.facing))))):
            onward = approaches.toward(headings[sweep[-1][0]].facing * turn.facing)
            sweep += [(headings.index(onward), turn)] * bool(turn.turns)
        yield first, sweep


def _once(source: Source | None, target: complex, gain: float, met: _Met) -> tuple[float, _Met]:
    """Return what a source adds to a route, which may have met another side of it."""
    if source is None:
        return gain, met
    if met and abs(met[0] - target) < NEAR and source.wide:
        return max(gain - met[1], 0.0), (target, max(gain, met[1]))
    return gain, (target, gain)


def _route(node: _Node) -> list[Leg]:
    route = []
    while node.parent:
        route.append(Leg(node.action, node.facing, node.point))
        node = node.parent
    return route[::-1]
