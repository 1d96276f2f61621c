"""Half-periods of a signal as patterns."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any

from eca_ros.eel.representation import Pattern, Representation
from eca_ros.eel.signal.extrema import Extrema
from eca_ros.enaction.interaction import Enacted


def relative_distance(one: Pattern, other: Pattern) -> float:
    """Eq. 15, over as many numbers as both patterns have."""
    largest = 0.0
    for a, b in zip(one, other):  # noqa: B905  Naming `strict` costs a quarter of the time.
        if a != b and (each := abs(a - b) / (abs(a) + abs(b))) > largest:
            largest = each
    return largest


class HalfPeriods(Representation):
    """A ground pattern is a rise or a fall, as (slope, duration). Three in a row make a pattern."""

    span = 3
    extrema: Extrema

    def __init__(self, extrema: Extrema, epsilon: float) -> None:
        self.extrema = extrema
        self.epsilon = epsilon

    def ground(self, number: int, enacted: Enacted) -> Iterable[Pattern]:
        """Return the half-periods that these samples complete."""
        return [ground for instant in self.extrema.follow(enacted.sensed) for ground in instant]

    def distance(self, one: Pattern, other: Pattern) -> float:
        """Eq. 15. Patterns of different numbers of half-periods are as far apart as any can be."""
        return relative_distance(one, other) if len(one) == len(other) else 1.0

    def describe(self, pattern: Pattern) -> Any:
        """Return each half-period's slope and duration."""
        return [
            {"slope": float(f"{slope:.4g}"), "duration": round(duration, 1)}
            for slope, duration in zip(pattern[::2], pattern[1::2], strict=True)
        ]

    def reset(self) -> None:
        """Lose track of the signal."""
        self.extrema.reset()


class LogHalfPeriods(HalfPeriods):
    """In a pattern, each half-period is its direction and the logarithms of those two numbers.

    Euclidean distance then measures ratios, as eq. 15 does, in a tenth of the time.
    """

    distance = staticmethod(math.dist)  # type: ignore[assignment]

    def combine(self, grounds: Sequence[Pattern]) -> Iterable[Pattern]:
        """Return the one pattern that joins them."""
        return [logarithms(grounds)]

    def describe(self, pattern: Pattern) -> Any:
        """Return each half-period's slope and duration."""
        plain: list[float] = []
        for direction, slope, duration in zip(*[iter(pattern)] * 3, strict=True):
            plain += direction * math.exp(slope), round(math.exp(duration), 9)
        return super().describe(tuple(plain))


def logarithms(half_periods: Iterable[Sequence[float]]) -> Pattern:
    """Return half-periods as `LogHalfPeriods` joins them."""
    pattern: Pattern = ()
    for slope, duration in half_periods:
        pattern += math.copysign(1.0, slope), math.log(abs(slope) or 1e-300), math.log(duration)
    return pattern
