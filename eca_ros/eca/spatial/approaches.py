"""All that the body could do from where it stands: turn, feel a place, and act on it."""

from __future__ import annotations

import cmath
import heapq
import math
from dataclasses import dataclass
from typing import NamedTuple

from eca_ros.eca.spatial.body_schema import Schema
from eca_ros.enaction.motion import wrap
from eca_ros.enaction.repertoire import Repertoire

_LEAST_TURN = math.radians(5)
_MOST_HEADINGS = 48
_RICH = 0.75
"""The share of a move's value above which an interaction is worth stopping for."""
_STUCK = 3
"""A body is stuck if it stands for so many interactions for each way that it can face."""
_WAIT = 30
"""The interactions that the best outcome is taken to be worth, until time has a better price."""


class Heading(NamedTuple):
    """A direction that turns can make the body face."""

    facing: complex
    turns: tuple[int, ...]
    loss: float

    @property
    def onward(self) -> bool:
        """Whether it does not double back: it is within a right angle, or one sharp turn."""
        return self.facing.real > (-0.1 if len(self.turns) > 1 else -0.9)


class Probe(NamedTuple):
    """A way to feel a place: turns, and then a sensing action."""

    action: int
    turns: tuple[int, ...]
    time: int
    """The interactions that it adds to the approach that follows."""
    loss: float


@dataclass(frozen=True, slots=True, eq=False)
class Approach:
    """A way to act on a place: turns, and then an effector."""

    action: int
    heading: Heading
    target: complex
    probes: list[Probe]
    """Each feeler's best way to feel the target first, cheapest first."""


class Approaches:
    """Sorts a body's actions by what they do, and lists the approaches that they allow.

    An effector is an action that is done for its own sake: it moves the body on, or may bring much
    value. A feeler is a sensing action that tells of the target of an effector. Values here are
    measured from that of idling, the best that the body can be sure of where it stands.
    """

    def __init__(self, repertoire: Repertoire, schema: Schema) -> None:
        self.schema, self.action_of = schema, repertoire.action_of
        self._outcomes, usual = repertoire.outcomes, schema.usual
        self.worst = [min(outcomes, key=self._value) for outcomes in self._outcomes]
        """By action: its worst outcome."""
        tried = [action for action, number in enumerate(usual) if number >= 0]
        self.untried = [action for action, number in enumerate(usual) if number < 0]
        walks = [schema.values[usual[action]] for action in tried if schema.moves[usual[action]]]
        rich = max(_RICH * max(walks or schema.values), 0)
        self.successes = {a: wanted for a in tried if (wanted := self._successes(a, rich))}
        """By effector: the outcomes for which it is done."""
        others = [action for action in tried if action not in self.successes]
        self._appraise(others)
        turns = [usual[action] for action in others if self._turns(usual[action])]
        self.headings = self._headings(turns)
        self.patience = _STUCK * max(len(self.headings), 4)
        """The interactions without a move after which the body is stuck."""
        least_turn = min((abs(schema.yaws[turn]) for turn in turns), default=math.pi)
        self.overlap = min(0.5, math.sin(least_turn / 2))
        """The distance within which two points that are met at one stop are one."""
        senses = [a for a in others if len(self._outcomes[a]) > 1 and usual[a] not in turns]
        self._place(senses)
        self.all = {
            (action, heading.turns): self._approach(action, heading)
            for heading in self.headings
            for action in self.successes
            if self.loci[action] or not heading.turns
        }
        """By effector and turns."""
        self.at_hand: list[tuple[Approach, Probe | None]] = []
        """What needs no move: feeling the target of one without a turn, or any other effector."""
        for approach in self.all.values():
            if not self.walks(approach.action):
                self.at_hand.append((approach, None))
            elif probes := [probe for probe in approach.probes if not probe.turns]:
                self.at_hand.append((approach, probes[0]))
        placed = any(schema.loci[action] is not None for action in senses)
        self.mobile = bool(self.successes and (turns or walks) and (placed or not senses or walks))
        """Whether space can guide this body."""

    def _appraise(self, others: list[int]) -> None:
        """Measure the values from idling, and put a price on time."""
        schema = self.schema
        self.idle = max((self.worst[action] for action in others), key=self._value, default=None)
        self.baseline = 0.0 if self.idle is None else schema.values[self.idle]
        values = self.values = [value - self.baseline for value in schema.values]
        self.plain = {
            action: min(moves, key=self._value)
            for action, successes in self.successes.items()
            if (moves := [number for number in successes if schema.moves[number]])
        }
        """By effector that moves the body: its ordinary move."""
        self.walk = max((values[number] for number in self.plain.values()), default=0.0)
        self.valuable = {
            number
            for action, successes in self.successes.items()
            for number in successes
            if action not in self.plain or values[number] > values[self.plain[action]]
        }
        """The outcomes that are worth going to."""
        self.harmful = {
            action
            for action in self.successes
            for number in self._outcomes[action]
            if schema.moves[number] and values[number] < values[self.bare(action)]
        }
        """The effectors that may move the body on to something worse than bare ground."""
        top = max((values[n] for each in self.successes.values() for n in each), default=0.0)
        hoped, span = self.walk if self.plain else top, max(values) - min(values)
        self.price = max(hoped / 2, top / _WAIT, span / _WAIT**1.5) or 1.0
        """What the time of one interaction is worth."""
        self.best_by_moving = max(hoped, self.price)
        walkers = [
            a
            for a in self.successes
            if a in self.plain or (schema.loci[a] and not schema.met[self.successes[a][0]])
        ]
        walkers = walkers or list(self.successes)
        self.best_otherwise = max(
            (value for value, a in zip(values, self.action_of, strict=True) if a not in walkers),
            default=0.0,
        )

    def _place(self, senses: list[int]) -> None:
        """Find which target of an effector each sense tells of."""
        self.distal = [action for action in senses if action in self.schema.distal]
        self.loci = {action: self._locus(action) for action in self.successes}
        """By effector and feeler: the place that it acts on or tells of."""
        targets = [heading.facing * at for heading in self.headings for at in self.loci.values()]
        self.feelers = []
        for action in senses:
            if (locus := self.schema.loci[action]) is not None and action not in self.distal:
                near = [each for each in targets if abs(each - locus) < self.overlap]
                if near:
                    self.loci[action] = near[0]
                    self.feelers.append(action)
        self.unplaced = [a for a in senses if a not in self.loci and a not in self.distal]
        """The sensing actions that have not shown what they tell of."""

    def passes(self, number: int, action: int) -> bool:
        """Tell whether an outcome moves the body on. One never met may, if it is a success."""
        if self.schema.met[number]:
            return self.schema.moves[number]
        return number in self.successes[action] and self.walks(action)

    def walks(self, action: int) -> bool:
        """Tell whether an effector moves the body, or has yet to show what its success does."""
        schema = self.schema
        untold = self.loci[action] and not any(schema.met[n] for n in self.successes[action])
        return bool(schema.moves[schema.usual[action]] or untold)

    def bare(self, action: int) -> int:
        """Return what an effector gives where there is nothing to be had."""
        return self.plain.get(action, self.worst[action])

    def toward(self, facing: complex) -> Heading:
        """Return the heading that is nearest to a direction."""
        nearest, least = self.headings[0], math.inf
        for heading in self.headings:
            if (distance := abs(heading.facing - facing)) < least:
                nearest, least = heading, distance
        return nearest

    def _value(self, number: int) -> float:
        return self.schema.values[number]

    def _turns(self, number: int) -> bool:
        return abs(self.schema.yaws[number]) >= _LEAST_TURN and not self.schema.moves[number]

    def _successes(self, action: int, rich: float) -> list[int]:
        schema, outcomes = self.schema, self._outcomes[action]
        values, usual = schema.values, schema.usual[action]
        if schema.moves[usual]:
            return [n for n in outcomes if values[n] > values[usual] or self._like(n, usual)]
        if self._turns(usual):
            return []
        # An outcome that was never met, and is much the best of its action, may be a move.
        hopeful = min(rich, values[usual] + (max(values) - min(values)) / 4)
        return [n for n in outcomes if values[n] > (rich if schema.met[n] else hopeful)]

    def _like(self, number: int, usual: int) -> bool:
        """Tell whether an outcome is a move that is no worse than usual, or than doing nothing."""
        return self.schema.moves[number] and self._value(number) >= min(self._value(usual), 0)

    def _locus(self, action: int) -> complex:
        """Without sigma, an effector that has yet to succeed may lead ahead; others act here."""
        schema = self.schema
        if (locus := schema.loci[action]) is not None:
            return locus
        return 0j if any(schema.met[n] for n in self.successes[action]) else 1 + 0j

    def _headings(self, turns: list[int]) -> list[Heading]:
        """Find the cheapest turns to each direction, going no farther round than is needed."""
        yaws = self.schema.yaws
        least = min((abs(yaws[turn]) for turn in turns), default=0.0)
        both_ways = len({yaws[turn] > 0 for turn in turns}) == 2
        farthest = math.pi + least / 2 if both_ways else math.tau - least / 2
        headings: dict[float, Heading] = {}
        frontier: list[tuple[float, tuple[int, ...], float, float]] = [(0.0, (), 0.0, 0.0)]
        while frontier and len(headings) < _MOST_HEADINGS:
            _, steps, yaw, loss = heapq.heappop(frontier)
            if any(abs(wrap(yaw - known)) < least / 4 for known in headings):
                continue
            headings[yaw] = Heading(cmath.rect(1, yaw), steps, loss)
            for turn in turns:
                if abs(yaw + yaws[turn]) <= farthest and yaw * yaws[turn] >= 0:
                    more = loss - min(self.values[turn], 0)
                    cost = more + self.price * (len(steps) + 1)
                    heapq.heappush(frontier, (cost, (*steps, turn), yaw + yaws[turn], more))
        return list(headings.values())

    def _approach(self, action: int, heading: Heading) -> Approach:
        target, probes = heading.facing * self.loci[action], []
        for feeler in self.feelers:
            values = [self.values[number] for number in self._outcomes[feeler]]
            for first in self.headings:
                if abs(first.facing * self.loci[feeler] - target) < self.overlap:
                    onward = self.toward(heading.facing / first.facing)
                    time = 1 + len(first.turns) + len(onward.turns) - len(heading.turns)
                    loss = first.loss + onward.loss - heading.loss - sum(values) / len(values)
                    probes.append(Probe(feeler, first.turns, time, max(loss, 0)))
                    break
        probes.sort(key=lambda each: (each.loss + self.price * each.time, len(each.turns)))
        return Approach(action, heading, target, probes)
