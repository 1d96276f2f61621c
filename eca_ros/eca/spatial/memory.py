"""The lasting memory of places: how it is written, how it is read, and how far it is trusted."""

from __future__ import annotations

import bisect
import math
from dataclasses import replace
from typing import NamedTuple

from eca_ros.eca.spatial.mixture import Evidence
from eca_ros.eca.spatial.places import NEVER, SAME, MapPlace, MemoryTrace, PlaceMap
from eca_ros.eca.spatial.simulation import UNKNOWN, Belief, Simulation, doubted
from eca_ros.eca.spatial.sources import Source
from eca_ros.enaction.repertoire import Repertoire
from eca_ros.enaction.state import Transient

_FITS = (SAME, 0.25, 0.6)
"""The bounds of the classes of fit between an attempt and a trace: how far apart their ends are."""
_MARGINS = (0.3, 0.55, 0.85)
"""The bounds of the classes of distance from its target to one that turned out the other way."""
_EXACT, _OTHER_SIDE, _GROUND = 0, len(_FITS) + 1, len(_FITS) + 2
_FIRST_ERRORS = (0.002, 0.1, 0.2, 0.3, 0.1)
"""By fit. Each wider margin halves it."""
_PRIOR_WEIGHT = 4.0
_WINDOW = 500
_SURPRISE = 0.1
_HAZARD = 1 / 100_000
"""The chance, for each interaction, that a place which has never changed does so."""
_HAZARD_WHEN_STUCK = 1 / 250
"""A body that cannot move has nothing to lose by doubting its memory."""
_DOUBTS = [2.0**power for power in range(-10, 1)]
_PRIOR_TIME = 60
_FRESH = 50
_FEW = 5
_MOST_HARMS = 32
_MOST_SOURCES = 32
_MOST_MAPS = 8
_MOST_TRIGGERS = 500

Kind = tuple[int, bool, int]
"""A class of recall: its fit, whether the trace is open, and its margin."""


class Observation(NamedTuple):
    """An interaction, with where the body stood and the point that it tried."""

    origin: complex
    target: complex
    number: int
    time: int
    before: Evidence = ()
    """What was met at the same target earlier in the same stop."""


class PlaceMemory:
    """Holds the maps, and learns for each class of trace how often it misleads."""

    maps: list[PlaceMap]
    """The one that was used last comes last."""
    _errors: dict[Kind, tuple[float, float]]
    """By class: the rate of error, and the weight of the evidence for it."""
    _strays: dict[int, float]
    """By valuable outcome: the share lately met on known ground that had held no source."""
    endings: set[int]
    """The interactions that ended an episode when they were last enacted."""
    stuck: bool
    irregular: float
    """The share of the latest moves that were not quite the usual one."""
    lattice: Transient[bool]
    """Whether moves repeat exactly, rather than as they are measured."""
    simulation: Transient[Simulation]

    def __init__(self, repertoire: Repertoire, capacity: int) -> None:
        self._action_of, self._capacity = repertoire.action_of, capacity
        self._strays, self.endings, self.stuck = {}, set(), False
        self.irregular, self.lattice = 0.0, True
        self.maps, self._errors = [PlaceMap(starts=[(0j, 1 + 0j, 1)])], {}

    def restored(self) -> None:
        """Judge the moves again."""
        self.lattice = self.irregular < 0.5

    def count_move(self, *, usual: bool) -> None:
        """Learn whether the body keeps to a lattice. Once it does not, the ground is needed."""
        if usual and not self.irregular:
            return
        before = self.lattice
        self.irregular += (1 - usual - self.irregular) / _FEW
        self.restored()
        for chart in self.maps if before and not self.lattice else ():
            for place in chart.places.values():
                for trace in place.traces:
                    chart.ground.note(trace.origin, trace.target, trace.time, is_open=trace.open)

    def recall(
        self, chart: PlaceMap, origin: complex, target: complex, time: int
    ) -> tuple[MapPlace | None, Belief]:
        """Return the place at `target`, and what to believe of the way there from `origin`."""
        place = chart.find(target)
        if place is None:
            return None, UNKNOWN
        return place, self._recall(chart, place, origin, target, time)[2]

    def contradicts(self, chart: PlaceMap, seen: Observation) -> bool:
        """Tell whether an observation is one that the map all but rules out."""
        place = chart.find(seen.target)
        # A move that is measured cannot slip unnoticed, so then it is the place that has changed.
        if place is None or seen.before or not self.lattice:
            return False
        source = chart.sources.get(place.id)
        if source and self._action_of[source.outcome] == self._action_of[seen.number]:
            due = source.exact(seen.target) and source.chance(seen.time) > 1 - _SURPRISE
            return due and seen.number != source.outcome
        kind = self._recall(chart, place, seen.origin, seen.target, seen.time)[1]
        if kind[0] and self._error(kind)[0] > _SURPRISE / 3:
            return False
        here, anywhere = self.likelihood(chart, seen, 0.0)
        return here < _SURPRISE * min(2 * anywhere, 1)

    def likelihood(self, chart: PlaceMap, seen: Observation, error: float) -> tuple[float, float]:
        """Return the chance of an observation by a map that errs so often, and by no map."""
        origin, target, number, time, before = seen
        simulation, place = self.simulation, chart.find(target)
        anywhere = simulation.after(UNKNOWN, before, number)
        if place is None:
            return anywhere, anywhere
        belief = self._recall(chart, place, origin, target, time)[2]
        if source := chart.sources.get(place.id):
            chance = round(min(max(source.chance(time), 0.2), 0.8), 1)
            belief = doubted(belief, chance, (source.outcome,))
        elif self._strays and place.clear:
            # A thing that turns up anywhere is no landmark.
            for stray, share in self._strays.items():
                chance = round(share * simulation.chance(UNKNOWN, stray), 2)
                belief = doubted(belief, chance, (stray,))
        return simulation.after(doubted(belief, error), before, number), anywhere

    def confirm(self, chart: PlaceMap, seen: Observation) -> bool:
        """Write a move that went just as it did before, and return False for any other."""
        origin, target, number, time, _ = seen
        place = self.simulation.approaches.schema.moves[number] and chart.find(target)
        if place and place.id not in chart.sources:
            for trace in reversed(place.traces):
                same = abs(trace.origin - origin) + abs(trace.target - target) < 1e-9
                if same and trace.open and trace.belief == (((number,), 1.0),):
                    place.traces.remove(trace)
                    place.traces.append(trace)
                    trace.time = time
                    self._learn_error((_EXACT, False, 0), 0.0)
                    self.enter(chart, place, seen)
                    return True
        return False

    def pass_through(self, chart: PlaceMap, seen: Observation) -> bool:
        """Note the time of a move that the map foresaw. Return False for any other observation."""
        place, moves = chart.find(seen.target), self.simulation.approaches.schema.moves
        if place and moves[seen.number] and self.likelihood(chart, seen, 0.0)[0] > 0.19:
            self.enter(chart, place, seen)
            return True
        return False

    def write(self, chart: PlaceMap, seen: Observation, *, learning: bool = True) -> MapPlace:
        """Put an observation in a map. Only with `learning` does it tell how far to trust maps."""
        origin, target, number, time, _ = seen
        simulation, place = self.simulation, chart.settle(target, time)
        approaches, action = simulation.approaches, self._action_of[number]
        valuable, moved = self.valuable(number), approaches.schema.moves[number]
        if valuable:
            # Taking a thing leaves bare ground, whichever side it is met from.
            belief: Belief = (((approaches.bare(action),), 1.0),)
            place.traces = [
                replace(t, belief=belief) if t.open and moved else t for t in place.traces
            ]
        elif place.traces:
            belief = self._revise(chart, place, seen, learning=learning)
        else:
            belief = simulation.observed(UNKNOWN, number)[0]
        chart.store(place, MemoryTrace(origin, target, belief, simulation.is_open(belief), time))
        if valuable and learning and (place.entered != NEVER or place.id in chart.sources):
            self._count_stray(chart, place, number)
        if valuable or place.id in chart.sources:
            self._visit(chart, place, seen)
        if not self.lattice:
            self._supersede(chart, seen)
        if moved:
            if place.entered == NEVER and abs(place.point - target) > _FITS[1]:
                chart.centre(place, target)
            chart.tread(place, target, time)
            self.enter(chart, place, seen)
            self._write_back(chart, seen)
        elif place.entered == NEVER:
            (chart.frontier.add if place.traces[-1].open else chart.frontier.discard)(place.id)
        if len(chart.places) > self._capacity:
            chart.keep(self._capacity * 3 // 4)
        return place

    def _count_stray(self, chart: PlaceMap, place: MapPlace, number: int) -> None:
        """Learn whether a thing keeps to its sources. If not, a second find at one is chance."""
        share = self._strays.get(number, 0.0)
        self._strays[number] = share + ((place.id not in chart.sources) - share) / _FEW
        if self._strays[number] > 0.5 and self.lattice:  # Off one, a thing has many sides.
            chart.sources.pop(place.id, None)

    def _supersede(self, chart: PlaceMap, seen: Observation) -> None:
        """Let an observation speak for the ways beside it, since none is tried twice."""
        approaches, number = self.simulation.approaches, seen.number
        if approaches.schema.moves[number]:
            chart.harms = [each for each in chart.harms if abs(each[1] - seen.target) > 2 * SAME]
            if approaches.values[number] < min(approaches.walk, 0) - approaches.price:
                chart.harms = [*chart.harms[1 - _MOST_HARMS :], (number, seen.target)]
                chart.ground.changed = seen.time
        is_open = approaches.schema.moves[number] or self.simulation.opens(number)
        chart.ground.note(seen.origin, seen.target, seen.time, is_open=is_open)

    def _write_back(self, chart: PlaceMap, seen: Observation) -> None:
        """Suppose that a move can be made backward too, if nothing is known of that."""
        place = chart.settle(seen.origin, seen.time)
        if not any(trace.gap(seen.target, seen.origin) < SAME for trace in place.traces):
            bare = (((self.simulation.approaches.bare(self._action_of[seen.number]),), 1.0),)
            belief = next((each.belief for each in reversed(place.traces) if each.open), bare)
            chart.store(place, MemoryTrace(seen.target, seen.origin, belief, True, seen.time))
            place.entered = max(place.entered, seen.time - 1)
            chart.frontier.discard(place.id)

    def enter(self, chart: PlaceMap, place: MapPlace, seen: Observation) -> None:
        """Note the time of a move. That is the situation, and not knowledge."""
        place.entered = place.inspected = seen.time
        chart.frontier.discard(place.id)
        for key, source in chart.sources.items():
            source.enter(place.id)
            if source.outcome == seen.number and key == place.id:
                source.take(seen.time)

    def use(self, chart: PlaceMap) -> None:
        """Keep a map as the latest, and drop the earliest while there are too many places."""
        self.maps = [*(each for each in self.maps[1 - _MOST_MAPS :] if each is not chart), chart]
        while sum(len(each.places) for each in self.maps) > self._capacity and self.maps[1:]:
            del self.maps[0]

    def valuable(self, number: int) -> bool:
        """Tell whether an outcome is worth more than an ordinary move, and so may be used up."""
        return number in self.simulation.approaches.valuable

    def _recall(
        self, chart: PlaceMap, place: MapPlace, origin: complex, target: complex, time: int
    ) -> tuple[MemoryTrace, Kind, Belief]:
        """Return the nearest trace, its class, and its belief less the doubt that is due."""
        nearest, least = place.traces[0], math.inf
        for trace in place.traces:
            if (gap := abs(trace.target - target) + abs(trace.origin - origin) / 2) <= least:
                nearest, least = trace, gap
        kind = _EXACT, False, 0
        if not self.lattice and least >= (SAME if nearest.open else _FITS[1] / 2):
            chance = chart.ground.chance(origin, target, time)
            return nearest, (_GROUND, chance > 0.5, 0), self.simulation.way(chance)
        if least >= SAME and abs(nearest.target - target) < SAME:
            kind = _OTHER_SIDE, nearest.open, 0
        elif least >= SAME:
            others = chart.targets_near(place)[not nearest.open]
            margin = min([abs(each - target) for each in others], default=1.0)
            kind = bisect.bisect(_FITS, least), nearest.open, bisect.bisect(_MARGINS, margin)
        age = max(time - nearest.time, 1)
        error, weight = self._error(kind)
        if kind[0] == _EXACT:
            error *= min(age / _FRESH, 1)
        elif kind[0] != _OTHER_SIDE:
            error = (
                2 * error + 0.5 / weight
            )  # Ways beside a trace are many, so err on the safe side.
        error += age * (_HAZARD_WHEN_STUCK if self.stuck else _HAZARD)
        if place.changes:
            # What has just changed may soon change back, so it is checked at doubling intervals.
            error += place.changes * (age / (time - place.since + _PRIOR_TIME)) ** 2 / 2
        # Errors are rounded to few values, so that the simulation's answers can be reused.
        return nearest, kind, doubted(nearest.belief, _DOUBTS[bisect.bisect(_DOUBTS, error, 1) - 1])

    def _error(self, kind: Kind) -> tuple[float, float]:
        known = self._errors.get(kind)
        if known is None:
            first = _FIRST_ERRORS[kind[0]] / 2 ** kind[2]
            known = first, _PRIOR_WEIGHT if kind[0] else _FRESH
        return known

    def _learn_error(self, kind: Kind, changed: float) -> None:
        error, weight = self._error(kind)
        self._errors[kind] = error + (changed - error) / (weight + 1), weight + (weight < _WINDOW)

    def _revise(
        self, chart: PlaceMap, place: MapPlace, seen: Observation, *, learning: bool
    ) -> Belief:
        """Return the belief after an observation, and learn whether the place has changed."""
        simulation = self.simulation
        trace, kind, belief = self._recall(chart, place, seen.origin, seen.target, seen.time)
        belief, changed = simulation.observed(belief, seen.number)
        if learning and not seen.before and kind[0] != _GROUND:
            self._learn_error(kind, changed)
        exact = kind[0] == _EXACT
        if (
            exact
            and changed > 0.5
            and simulation.is_open(belief) != simulation.is_open(trace.belief)
        ):
            place.traces, place.entered = [trace], NEVER
            chart.store(place, replace(trace, open=not trace.open))
            place.changes, place.since = place.changes + 1, seen.time
        return belief

    def _visit(self, chart: PlaceMap, place: MapPlace, seen: Observation) -> None:
        """Learn whether a place is a source, and when it is ready."""
        number, time, source = seen.number, seen.time, chart.sources.get(place.id)
        if not self.valuable(number):
            if source and self.simulation.chance((((number,), 1.0),), source.outcome) < _SURPRISE:
                source.observe(time, seen.target, ready=False)
                for side in _sides(chart, place):
                    side.follow(source)
            return
        if source is None or source.outcome != number:
            others = [s for m in self.maps for s in m.sources.values() if s.outcome == number]
            kept = [each for each in others if each.wide and each.returns]
            if len(chart.sources) >= _MOST_SOURCES:
                del chart.sources[min(chart.sources, key=lambda key: chart.sources[key].taken[0])]
            source = chart.sources[place.id] = Source.like(kept or others, number, time)
            if known := next((each for each in _sides(chart, place) if each.wide), None):
                source.follow(known)
                source.taken, source.found = [NEVER, known.taken[1]], known.found
                source.observe(time, seen.target, ready=True)
            else:
                source.succeed(others)
            if not others:
                source.suspect(
                    [p.id for p in chart.places.values() if p.entered != NEVER][:_MOST_TRIGGERS]
                )
        else:
            failed = time if source.failed is None else source.failed
            entered = (
                []
                if failed == time
                else [p.id for p in chart.places.values() if p.entered > failed]
            )
            source.observe(
                time, seen.target, ready=True, entered=entered * (len(entered) <= _MOST_TRIGGERS)
            )
        source.take(time)
        source.give(seen.target, _sides(chart, place))
        for side in _sides(chart, place):
            side.follow(source)
            side.taken[1], side.sought = time, False


def _sides(chart: PlaceMap, place: MapPlace) -> list[Source]:
    """Return the other sources that may be the same thing as that of a place."""
    source = chart.sources[place.id]
    near = chart.sources_near(place.point)
    return [other for other in near if other is not source and other.outcome == source.outcome]
