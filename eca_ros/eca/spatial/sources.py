"""Sources of value, and a Bayesian model of what makes each come back once it has been taken."""

from __future__ import annotations

import bisect
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from eca_ros.enaction.state import Transient

DELAYS = (0, *(round(4 * 2 ** (half / 2)) for half in range(22)), math.inf)
"""The times that a source may take to come back, in interactions."""

NEAR = 2.5
"""Sources within this many moves may be sides of one thing."""

_NEVER = 0.15
_SHORT = [1 / (4 + index) for index in range(len(DELAYS) - 1)]
_PRIOR = [*((1 - _NEVER) * each / sum(_SHORT) for each in _SHORT), _NEVER]
_LONG = bisect.bisect(DELAYS, 256)
_MISS = 0.05
"""How often a source that is ready gives nothing, as when the body is not where it believes."""
_AT_THE_EDGE = 0.15
"""The same for a wide thing, which is mostly met at its edge."""
_EDGE = 0.7
"""A thing has an edge: this many moves from every point where it has given, it seldom gives."""
_EXACT = 0.03
_MOST_POINTS = 8
_SURPRISE = 0.005
_RETURNS = 0.8
_CHANGE = 0.01
"""The chance, at each visit, that a source has begun to follow another rule."""
_CONCENTRATION = 0.25
"""The weight of the prior, in sources, as in a Dirichlet process."""
_TRIGGERED = 0.3
"""The prior chance that a source is brought back by a visit to some other place."""


@dataclass
class Source:
    """A place that has given an outcome of more than usual value.

    Each hypothesis is a delay or a trigger. A delay runs on one of two clocks: from when this
    source was last taken, or from when any source near it was. A trigger is a place to be entered.
    """

    outcome: int
    taken: list[int]
    """The start of each clock."""
    delays: list[list[float]]
    """For each clock, the probability of each of `DELAYS`."""
    failed: int | None = None
    """When it last gave nothing, if that was after it was taken."""
    sought: bool = True
    """Whether it may have gone to a place where it has not been found yet."""
    triggers: dict[int, float] = field(default_factory=dict)
    """By place, for those that have not been entered since it was taken."""
    fired: dict[int, float] = field(default_factory=dict)
    wide: bool = False
    """Whether it is one side of a thing that is spent from all sides at once."""
    found: int = 0
    """When the thing was first met, from any side."""
    points: list[complex] = field(default_factory=list)
    """Where it has lately given."""
    misses: list[complex] = field(default_factory=list)
    """Where it has lately given nothing though it was due."""
    when_taken: list[list[float]] | None = None
    """`delays`, as they were before those misses."""
    _cumulative: Transient[list[list[float]]] = field(init=False)

    def __post_init__(self) -> None:
        self.restored()

    def restored(self) -> None:
        """Sum the delays' probabilities."""
        self._cumulative = [list(itertools.accumulate(each)) for each in self.delays]

    @classmethod
    def like(cls, others: Sequence[Source], outcome: int, time: int) -> Source:
        """Return a new source, which is expected to behave as the others of its outcome do."""
        share = 1 / (len(others) + _CONCENTRATION)
        delays = [
            [
                prior / 2 * (1 - share * len(others))
                + share * sum(other.delays[clock][index] for other in others)
                for index, prior in enumerate(_PRIOR)
            ]
            for clock in (0, 1)
        ]
        total = sum(map(sum, delays))
        return cls(
            outcome, [time, time], [[each / total for each in row] for row in delays], found=time
        )

    @property
    def missing(self) -> float:
        """How much likelier it is to be gone for long than to come back; 0 if it is not."""
        gone = sum(each[-1] - each[_LONG - 1] for each in self._cumulative)
        return max(2 * gone - 1, 0) * self.sought

    @property
    def returns(self) -> bool:
        """Whether it is far likelier to come back soon than to stay away."""
        return sum(each[_LONG - 1] for each in self._cumulative) > _RETURNS

    def chance(self, time: int) -> float:
        """Return the chance that it is ready at some time."""
        (own, shared), (first, second) = self._cumulative, self.taken
        return (
            own[bisect.bisect(DELAYS, time - first) - 1]
            + shared[bisect.bisect(DELAYS, time - second) - 1]
            + sum(self.fired.values())
        )

    def cover(self, point: complex) -> float:
        """Return how far a point counts as one at which it gives."""
        distance = min((abs(point - each) for each in self.points), default=0.0)
        if any(abs(point - each) < distance for each in self.misses):
            return 0.1
        return 1.0 if distance < _EXACT else max(1 - distance / _EDGE, 0.1)

    def exact(self, point: complex) -> bool:
        """Tell whether it has always given at this very point, as a cell of a lattice does."""
        return all(abs(point - each) < _EXACT for each in self.points)

    def give(self, point: complex, sides: Sequence[Source]) -> None:
        """Note a point at which it gave. Two that are under a move apart show one wide thing."""
        known = (each for source in (self, *sides) for each in source.points)
        self.wide |= any(_EXACT < abs(point - each) < 0.9 for each in known)
        self.wide |= any(side.wide for side in sides)
        self.points = [*self.points[1 - _MOST_POINTS :], point]
        if self.wide:
            own, shared = self.delays
            merged = [first + second for first, second in zip(own, shared, strict=True)]
            self.delays = [[0.0] * len(DELAYS), [p / sum(merged) for p in merged]]
            self.triggers, self.fired = {}, {}
            self.restored()

    def suspect(self, places: Sequence[int]) -> None:
        """Add the hypotheses that a visit to one of these places brings it back."""
        if places:
            self.triggers = dict.fromkeys(places, _TRIGGERED / len(places))
            self.delays = [[p * (1 - _TRIGGERED) for p in row] for row in self.delays]
            self.restored()

    def enter(self, place: int) -> None:
        """Note that the body has entered a place."""
        if place in self.triggers:
            self.fired[place] = self.triggers.pop(place)

    def observe(
        self, time: int, point: complex, *, ready: bool, entered: Sequence[int] = ()
    ) -> None:
        """Learn from a visit. `entered` are the places that may have brought it back."""
        miss = 1 - (1 - (_AT_THE_EDGE if self.wide else _MISS)) * self.cover(point)
        if self.wide and not ready and miss > 2 * _AT_THE_EDGE and self.chance(time) > 0.5:
            self.misses = [*self.misses[1 - _MOST_POINTS :], point]
        if_ready, if_not = (1 - _MISS, _SURPRISE) if ready else (miss, 1 - _SURPRISE)
        delays = [
            [
                p * (if_ready if delay <= time - start else if_not)
                for p, delay in zip(row, DELAYS, strict=True)
            ]
            for row, start in zip(self.delays, self.taken, strict=True)
        ]
        fired = {place: p * if_ready for place, p in self.fired.items()}
        waiting = {place: p * if_not for place, p in self.triggers.items()}
        # Triggers join the hypotheses only as far as the others failed to foresee a return.
        surprise = _TRIGGERED * (1 - self.chance(time)) / max(len(entered), 1)
        for place in entered:
            fired[place] = fired.get(place, 0.0) + surprise
        scale = (1 - _CHANGE) / (
            sum(map(sum, delays)) + sum(fired.values()) + sum(waiting.values())
        )
        self.delays = [
            [p * scale + _CHANGE * prior / 2 for p, prior in zip(row, _PRIOR, strict=True)]
            for row in delays
        ]
        self.fired, self.triggers = (
            {place: p * scale for place, p in each.items() if p * scale > 1e-4}
            for each in (fired, waiting)
        )
        self.restored()
        if not ready:
            self.failed = time

    def follow(self, side: Source) -> None:
        """Take over what another side of the same thing has shown of its delay."""
        if side.wide:
            self.wide, self.triggers, self.fired = True, {}, {}
            self.delays, self.when_taken = [list(row) for row in side.delays], side.when_taken
            self.restored()

    def succeed(self, others: Sequence[Source]) -> None:
        """End the search for others of its kind. One that had gone missing has moved here."""
        for other in others:
            if other.wide and other.missing:
                self.found = other.found
                other.delays = [[0.0] * len(DELAYS), [*[0.0] * (len(DELAYS) - 1), 1.0]]
                other.when_taken = None
                other.restored()
            other.sought = False

    def reprieve(self) -> None:
        """Blame the latest misses on its edge, since it has been seen to be still there."""
        if self.wide and self.when_taken and self.missing:
            self.delays = self.when_taken
            self.restored()

    def take(self, time: int) -> None:
        """Start its clocks and its triggers again."""
        self.taken, self.failed, self.sought = [time, time], None, True
        self.triggers, self.fired = self.triggers | self.fired, {}
        self.when_taken = self.delays if self.wide else None
