"""Localization: dead reckoning, and multiple-hypothesis tracking while the pose is in doubt.

Poses and observations are in the frame of odometry. A hypothesis lays that frame on a map. While
none is certain, observations go to a local map, and the lasting maps stay as they are.
"""

from __future__ import annotations

import cmath
import heapq
import itertools
import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from eca_ros.eca.spatial.matching import Clue, Field
from eca_ros.eca.spatial.memory import Observation, PlaceMemory
from eca_ros.eca.spatial.mixture import Evidence
from eca_ros.eca.spatial.places import NEVER, MapPlace, PlaceMap
from eca_ros.eca.spatial.simulation import Belief, doubted
from eca_ros.eca.spatial.sources import NEAR
from eca_ros.enaction.state import Transient

_FIRST_CAUSES = {
    "surprise": {"same": 300.0, "slip": 3.0, "skip": 1.0, "anywhere": 0.3, "new": 0.5},
    "episode": {"same": 0.05, "start": 0.5, "anywhere": 0.15, "new": 0.03},
    "interruption": {"same": 0.5, "start": 0.1, "anywhere": 0.3, "new": 0.2},
    "novelty": {"same": 1.0, "new": 1e-4},
}
"""For each event that puts the pose in doubt: pseudo-counts of where the body then proves to be."""
_SLIPS = {"slip": -1, "skip": 1}
_LIKELY, _CERTAIN = 0.97, 0.999
_MISMATCH = 0.03
"""The chance that a map misleads a pose that is right to the nearest place."""
_CHANGE = 0.004
"""The chance that it misleads one that is exactly right."""
_FADING = 0.05
_TEMPER = 0.6
_NEGLIGIBLE = 1e-5
_LONGEST_TRAIL = 400
_RECENT = 24
_NEAR = 0.2
_MOST_SEEDS = 2000
_MOST_MIXED = 12
_MOST_STARTS = 16


@dataclass(slots=True, eq=False)
class Hypothesis:
    """That, from `since` on, a point p of odometry lies at `shift + turn * p` in a map."""

    chart: PlaceMap
    shift: complex = 0j
    turn: complex = 1 + 0j
    weight: float = 1.0
    cause: str = "same"
    since: int = NEVER

    def lay(self, seen: Observation) -> Observation:
        """Return an observation in the frame of the map."""
        shift, turn = self.shift, self.turn
        if turn == 1 and not shift:
            return seen
        return Observation(shift + turn * seen.origin, shift + turn * seen.target, *seen[2:])


class Localization:
    """Follows the body, finds where it is, and decides which map an observation goes to."""

    point: complex
    yaw: float
    frame: Hypothesis | None
    """The hypothesis to act on, if one is likelier than not."""
    local: PlaceMap | None
    """None while the pose is certain."""
    trail: deque[Observation]
    _clues: deque[Observation]
    """What has been met for the first time since the doubt began."""
    _hypotheses: list[Hypothesis]
    _unplaced: dict[str, float]
    """The probability of new ground, and of known ground on which no pose is laid out yet."""
    _event: tuple[str, int, complex, complex]
    """What began the doubt, when, and at which point and direction."""
    _seeded: int
    _causes: dict[str, dict[str, float]]
    shifted: bool
    """Whether the last observation changed the hypothesis to act on."""
    shown: PlaceMap
    """The map that the body was last known or believed to be in."""
    facing: Transient[complex]
    _fields: Transient[dict[PlaceMap, Field]]

    def __init__(self, memory: PlaceMemory) -> None:
        self.memory = memory
        self.point, self.yaw, self.facing = 0j, 0.0, 1 + 0j
        self.frame, self.local = Hypothesis(memory.maps[-1]), None
        self.shifted, self.shown = False, memory.maps[-1]
        self.trail, self._clues = deque(maxlen=_LONGEST_TRAIL), deque(maxlen=_LONGEST_TRAIL)
        self._hypotheses, self._unplaced, self._seeded = [], {}, 0
        self._event, self._fields = ("", 0, 0j, 1 + 0j), {}
        self._causes = {event: dict(counts) for event, counts in _FIRST_CAUSES.items()}

    def restored(self) -> None:
        """Face the way of the yaw."""
        self.facing, self._fields = _facing(self.yaw), {}

    @property
    def chart(self) -> PlaceMap:
        """The map to act on."""
        return self.frame.chart if self.frame else self.local or self.shown

    @property
    def charts(self) -> list[PlaceMap]:
        """The lasting map that the body is believed to be in, and the local one, if they exist."""
        return [chart for chart in (self.frame and self.frame.chart, self.local) if chart]

    @property
    def strangeness(self) -> float:
        """The probability, while the pose is in doubt, that the body is on new ground."""
        return self._unplaced["new"]

    def knows(self, point: complex) -> bool:
        """Tell whether that map has a place at a point."""
        return bool(self.chart.find(self.laid(self.chart, point)))

    def trodden(self, point: complex) -> bool:
        """Tell whether the body has surely been in the place at a point."""
        chart = self.local or self.chart
        place = chart.find(self.laid(chart, point))
        return place is not None and place.entered != NEVER

    def tried(self, point: complex) -> bool:
        """Tell whether an attempt has surely been aimed at a point, or very near it."""
        chart = self.local or self.chart
        place = chart.find(point := self.laid(chart, point))
        return place is not None and any(abs(t.target - point) < _NEAR for t in place.traces)

    def laid(self, chart: PlaceMap, point: complex) -> complex:
        """Return where a point lies in the map to act on, or in the local one."""
        frame = self.frame
        return frame.shift + frame.turn * point if frame and chart is frame.chart else point

    def move(self, shift: complex, yaw: float) -> None:
        """Follow a motion of the body."""
        self.point += self.facing * shift
        if yaw:
            self.yaw = math.remainder(self.yaw + yaw, math.tau)
            self.facing = _facing(self.yaw)

    def recall(
        self, origin: complex, target: complex, time: int
    ) -> tuple[PlaceMap, MapPlace | None, Belief]:
        """Return a map, its place at `target` and the belief, as if `frame` were right."""
        frame, local, recall = self.frame, self.local, self.memory.recall
        if frame is None:
            return self.chart, *recall(self.chart, origin, target, time)
        shift, turn = frame.shift, frame.turn
        place, belief = recall(frame.chart, shift + turn * origin, shift + turn * target, time)
        if local:
            near, fresh = recall(local, origin, target, time)
            if near and near.traces[-1].time >= frame.since:
                # The lasting map does not learn that a source was found empty, so the local one
                # speaks for it for a while.
                since = time - _RECENT if place and place.id in frame.chart.sources else NEVER
                if not place or near.entered > since or near.id in local.sources:
                    return local, near, fresh
                belief = doubted(belief, _MISMATCH)
                for number in fresh[0][0]:
                    belief = self.memory.simulation.observed(belief, number)[0]
        return frame.chart, place, belief

    def hedged(self, origin: complex, target: complex, time: int, belief: Belief) -> Belief:
        """Return in place of a recalled belief the mean over the hypotheses."""
        if not self.local or self.local.find(target):
            return belief
        weights: dict[Evidence, float] = {}
        frame = self.frame
        rivals = [each for each in self._hypotheses if not frame or each.chart is frame.chart]
        scale = self._confidence(frame) / frame.weight if frame else 1.0
        for each in rivals[:_MOST_MIXED]:
            points = each.shift + each.turn * origin, each.shift + each.turn * target
            for evidence, weight in self.memory.recall(each.chart, *points, time)[1]:
                weights[evidence] = weights.get(evidence, 0.0) + weight * each.weight * scale
        known = [
            (e, round(weight, 2)) for e, weight in sorted(weights.items()) if e and weight > 0.01
        ]
        return (*known, ((), max(round(1 - sum(weight for _, weight in known), 2), 0.002)))

    def confirm(self, seen: Observation) -> bool:
        """Write a move that surely went just as it did before, and return False for any other."""
        frame = self.frame
        if frame and not self.local and self.memory.confirm(frame.chart, frame.lay(seen)):
            self.trail.append(seen)
            self.shifted = False
            return True
        return False

    def observe(self, seen: Observation, *, learning: bool) -> None:
        """Write an observation where it belongs, or let it weigh the hypotheses."""
        memory, frame = self.memory, self.frame
        if learning and self.confirm(seen):
            return
        if frame and not self.local:
            laid = frame.lay(seen)
            if memory.contradicts(frame.chart, laid):
                self.doubt("surprise", seen.time, learning=learning)
            elif learning:
                memory.write(frame.chart, laid)
            elif not memory.pass_through(frame.chart, laid):
                self.doubt("novelty", seen.time, learning=learning)
        elif frame and self.local and self._astray(frame, self.local, seen):
            self._slip_again(frame, seen.time)
        self.trail.append(seen)
        if self.local:
            if seen.before or self._new(seen) or memory.valuable(seen.number):
                self._weigh(seen)
            memory.write(self.local, seen, learning=False)
            self._conclude(learning=learning)
            if learning:
                self.shown = self.chart
        self.shifted = self.frame is not frame

    def see(self, seen: Observation, *, learning: bool) -> None:
        """Take in a thing that was seen from afar, which off a lattice serves as a landmark."""
        frame = self.frame
        if self.memory.lattice:
            return
        if self.local:
            if self.local.mark(seen.number, seen.target) > NEAR:
                self._weigh(seen)
        elif frame and learning:
            frame.chart.mark(seen.number, frame.lay(seen).target)

    def doubt(self, event: str, time: int, *, learning: bool) -> None:
        """Begin a local map, with a hypothesis for each way in which `event` may have come."""
        if self.local and learning and self._clues:
            if not self.frame:
                (self._seed if self.memory.lattice else self._match)()
            self._conclude(learning=learning, final=True)
        frame, counts = self.frame, self._causes[event]
        self._event, self._seeded = (event, time, self.point, self.facing), 0
        self._unplaced = {cause: counts.get(cause, 0.0) for cause in ("anywhere", "new")}
        self._hypotheses = list(self._starts(counts.get("start", 0.0)))
        if frame:
            self._hypotheses.append(
                Hypothesis(frame.chart, frame.shift, frame.turn, counts["same"])
            )
            if event == "surprise":
                self._hypotheses += self._slips(self._hypotheses[-1], time)
        self.local, self._fields = PlaceMap(), {}
        self._clues.clear()
        if event in {"episode", "interruption"}:
            self.trail.clear()
        self._normalise()

    def _astray(self, frame: Hypothesis, local: PlaceMap, seen: Observation) -> bool:
        """Tell whether the body may have slipped again since the doubt began."""
        known = not local.find(seen.target) or self.memory.contradicts(local, seen)
        return (
            known
            and self._event[0] == "surprise"
            and self.memory.contradicts(frame.chart, frame.lay(seen))
        )

    def _slip_again(self, frame: Hypothesis, time: int) -> None:
        held = {self._key(each): each for each in self._hypotheses}
        for slipped in self._slips(frame, time):
            if twin := held.get(self._key(slipped)):
                twin.weight, twin.since = twin.weight + slipped.weight, time
            else:
                self._hypotheses.append(slipped)
        self.local = PlaceMap()  # It holds both sides of the slip.

    def _new(self, seen: Observation) -> bool:
        return not (self.local and self.local.find(seen.target))

    def _starts(self, weight: float) -> Iterator[Hypothesis]:
        starts = [(chart, *start) for chart in self.memory.maps for start in chart.starts]
        total = sum(start[-1] for start in starts)
        for chart, point, facing, count in starts if weight else ():
            turn = facing / self.facing
            yield Hypothesis(
                chart, point - turn * self.point, turn, weight * count / total, "start"
            )

    def _slips(self, frame: Hypothesis, time: int) -> Iterator[Hypothesis]:
        """Suppose that one recent move was not made, or that the map holds one too many."""
        moves = self.memory.simulation.approaches.schema.moves
        counts, recent = (
            self._causes["surprise"],
            list(itertools.islice(reversed(self.trail), _RECENT)),
        )
        steps = [_rounded(seen.target - seen.origin, 1) * moves[seen.number] for seen in recent]
        for step, (cause, sign) in itertools.product(
            dict.fromkeys(filter(None, steps)), _SLIPS.items()
        ):
            offset = next(
                s.target - s.origin for s, each in zip(recent, steps, strict=True) if each == step
            )
            slipped = Hypothesis(
                frame.chart, frame.shift + sign * frame.turn * offset, frame.turn, 0.0, cause, time
            )
            odds = frame.weight * counts[cause] / counts["same"]
            for seen, each in zip(recent, steps, strict=True):
                if seen.time < frame.since:
                    break
                slipped.weight += odds * (each == step)
                odds *= min(self._ratio(slipped, seen) / self._ratio(frame, seen), 1 / _MISMATCH)
            yield slipped

    def _ratio(self, hypothesis: Hypothesis, seen: Observation) -> float:
        if not self.memory.lattice:
            field, shift, turn = self._field(hypothesis.chart), hypothesis.shift, hypothesis.turn
            return math.exp(sum(field.evidence(clue, shift, turn) for clue in self._read([seen])))
        laid = hypothesis.lay(seen)
        error = _MISMATCH if hypothesis.cause == "anywhere" else _CHANGE
        here, anywhere = self.memory.likelihood(hypothesis.chart, laid, error)
        # Agreement counts for less, since one corridor is more like another than chance has it.
        return float((here / anywhere) ** (_TEMPER if here > anywhere else 1))

    def _weigh(self, seen: Observation) -> None:
        self._clues.append(seen)
        for hypothesis in self._hypotheses:
            hypothesis.weight *= self._ratio(hypothesis, seen)
        self._normalise()
        if not self.memory.lattice:
            if len(self._clues) > 1.1 * self._seeded:
                self._match()
        elif sum(self._unplaced.values()) > 0.5 and len(self._clues) > 1.3 * self._seeded:
            self._seed()

    def _field(self, chart: PlaceMap) -> Field:
        if chart not in self._fields:
            self._fields[chart] = Field(chart, len(self.memory.simulation.approaches.headings))
        return self._fields[chart]

    def _read(self, observations: Iterable[Observation]) -> Iterator[Clue]:
        """Yield what observations show of a map. A way that was just felt shows nothing more."""
        simulation = self.memory.simulation
        approaches = simulation.approaches
        for origin, target, number, _, before in observations:
            if approaches.action_of[number] in approaches.distal or self.memory.valuable(number):
                yield Clue(origin, target, open=True, landmark=number)
                continue
            if not before:
                yield Clue(origin, target, simulation.opens(number))
            # A thing that is not where a pose expects it tells against that pose, unless spent.
            if approaches.schema.moves[number] and not (self.local and self.local.sources):
                for prize in approaches.valuable:
                    yield Clue(origin, target, open=False, landmark=prize)

    def _match(self) -> None:
        """Off a lattice, put the modes of the pose in each map in place of the earlier ones."""
        self._seeded, counts = len(self._clues), self._causes[self._event[0]]
        prior = self._unplaced["new"] * counts.get("anywhere", 0) / counts["new"]
        clues, charts = list(self._read(self._clues)), [m for m in self.memory.maps if m.places]
        kept = [each for each in self._hypotheses if each.cause != "anywhere"]
        self._unplaced["anywhere"] = 0.0
        for chart in charts:
            modes, rest = self._field(chart).modes(clues, self.point, self.facing)
            self._unplaced["anywhere"] += prior * rest / len(charts)
            for mode in modes:
                turn, weight = mode.facing / self.facing, prior * mode.odds / len(charts)
                found = Hypothesis(chart, mode.point - turn * self.point, turn, weight, "anywhere")
                twins = [
                    each
                    for each in kept
                    if each.chart is chart
                    and mode.near(each.shift + each.turn * self.point, each.turn * self.facing)
                ]
                kept = [each for each in kept if each not in twins]
                kept.append(max([found, *twins], key=lambda each: each.weight))
                kept[-1].weight = weight + sum(t.weight for t in twins if t.cause != "anywhere")
        self._hypotheses = kept
        self._normalise()

    def _seed(self) -> None:
        """Lay the present pose on each place that was entered, and weigh it by the latest clues."""
        self._seeded, counts = len(self._clues), self._causes[self._event[0]]
        headings = self.memory.simulation.approaches.headings
        traces = (
            (chart, trace)
            for chart in reversed(self.memory.maps)
            for place in reversed(chart.places.values())
            if place.entered != NEVER
            for trace in [
                each for each in place.traces if each.open and each.origin != each.target
            ][:1]
        )
        poses = [
            (chart, trace.target, heading.facing * _direction(trace.target - trace.origin))
            for chart, trace in itertools.islice(traces, _MOST_SEEDS // len(headings))
            for heading in headings
        ]
        prior = (
            self._unplaced["new"] * counts.get("anywhere", 0) / counts["new"] / max(len(poses), 1)
        )
        held = {self._key(each) for each in self._hypotheses}
        for chart, point, facing in poses:
            turn = facing / self.facing
            seed = Hypothesis(chart, point - turn * self.point, turn, 0.0, "anywhere")
            if self._key(seed) not in held:
                self._fit(seed, prior)
                self._hypotheses.append(seed)
        self._unplaced["anywhere"] = 0.0
        self._normalise()

    def _fit(self, seed: Hypothesis, prior: float) -> None:
        """Weigh a seed by all the clues, or by the last of them if the body may have slipped."""
        # The longer no map has fitted, the less a slip explains it.
        odds, slip = 1.0, _MISMATCH ** max(len(self._clues) / _RECENT, 1)
        for seen in reversed(self._clues):
            odds *= self._ratio(seed, seen)
            if prior * odds * slip > seed.weight:
                seed.weight, seed.since = prior * odds * slip, seen.time
            if odds < _MISMATCH**1.5 * max(seed.weight / prior, 1):
                return
        if prior * odds > seed.weight:
            seed.weight, seed.since = prior * odds, NEVER

    def _key(self, each: Hypothesis) -> tuple[PlaceMap, complex, complex]:
        point = each.shift + each.turn * self.point
        return each.chart, complex(round(point.real), round(point.imag)), _rounded(each.turn, 1)

    def _normalise(self) -> None:
        total = sum(each.weight for each in self._hypotheses) + sum(self._unplaced.values())
        self._unplaced = {cause: weight / total for cause, weight in self._unplaced.items()}
        self._unplaced["new"] = max(self._unplaced["new"], _NEGLIGIBLE**2)
        for each in self._hypotheses:
            each.weight /= total
        kept = (each for each in self._hypotheses if each.weight > _NEGLIGIBLE)
        self._hypotheses = sorted(kept, key=lambda each: -each.weight)
        best = next(iter(self._hypotheses), None)
        self.frame = best if best and self._confidence(best) > 0.5 else None

    def _confidence(self, hypothesis: Hypothesis) -> float:
        """Poses in other maps are no rivals, since two maps may show the same ground."""
        rivals = sum(each.weight for each in self._hypotheses if each.chart is hypothesis.chart)
        return hypothesis.weight / (rivals + sum(self._unplaced.values()))

    def _conclude(self, *, learning: bool, final: bool = False) -> None:
        """End the doubt if one hypothesis is certain, or if there is no more time."""
        assert self.local  # noqa: S101
        frame, memory, (event, began, point, facing) = self.frame, self.memory, self._event
        certain = frame and self._confidence(frame) > (
            _LIKELY if frame.cause in _SLIPS else _CERTAIN
        )
        if not learning:
            # The local map is all that holds what the lasting one lacks.
            moved = memory.simulation.approaches.schema.moves[self.trail[-1].number]
            if frame and certain and moved and all(self._ratio(frame, c) > 1 for c in self._clues):
                self.local = None
            return
        overdue = len(self.trail) == _LONGEST_TRAIL and self.trail[0].time >= began
        if not (certain or final or overdue):
            return
        # Some stretch of any map fits the last few clues, so such a fit counts only if certain.
        unfit = overdue and not certain and (not frame or frame.cause == "anywhere")
        if unfit or sum(self._unplaced.values()) > 0.5:
            frame = Hypothesis(self.local, cause="new")
        elif frame:
            self._merge(frame)
        else:
            return
        memory.use(frame.chart)
        kind = "surprise" if frame.cause in _SLIPS else event
        counts = self._causes[kind]
        for cause, first in _FIRST_CAUSES[kind].items():
            counts[cause] += (cause == frame.cause) + _FADING * (first - counts[cause])
        if event == "episode" and frame.since == NEVER:
            _count_start(frame.chart, frame.shift + frame.turn * point, frame.turn * facing)
        self.frame, self.local, self._hypotheses = frame, None, []

    def _merge(self, frame: Hypothesis) -> None:
        """Write what was met in doubt to a lasting map, and drop smaller maps of its ground."""
        memory, approaches = self.memory, self.memory.simulation.approaches
        for seen in self.trail:
            if seen.time >= max(self._event[1], frame.since):
                # Only a failure or success where the body surely was tells how often places change.
                effector = approaches.action_of[seen.number] in approaches.successes
                memory.write(
                    frame.chart, frame.lay(seen), learning=effector and frame.cause == "same"
                )
        same = {h.chart for h in self._hypotheses[:_MOST_MIXED] if self._confidence(h) > 0.99}
        size = len(frame.chart.places)
        memory.maps = [m for m in memory.maps if m not in same or len(m.places) >= size]


def _count_start(chart: PlaceMap, point: complex, facing: complex) -> None:
    same = [each for each in chart.starts if abs(each[0] - point) + abs(each[1] - facing) < 0.3]
    others = [each for each in chart.starts if each not in same]
    kept = heapq.nlargest(_MOST_STARTS - 1, others, key=lambda each: each[2])
    chart.starts = [(point, facing, 1 + sum(each[2] for each in same)), *kept]


def _rounded(point: complex, digits: int = 6) -> complex:
    return complex(round(point.real, digits), round(point.imag, digits))


@lru_cache(256)
def _facing(yaw: float) -> complex:
    """Right angles come out exact, so that a tour ends at the very point where it began."""
    return _rounded(cmath.rect(1, yaw), 15)


def _direction(vector: complex) -> complex:
    return vector / abs(vector)
