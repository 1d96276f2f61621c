"""Strings of symbols as patterns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from eca_ros.eel.representation import Pattern, Representation
from eca_ros.enaction.interaction import Enacted


def substrings(text: Pattern, shortest: int, longest: int) -> Iterator[Pattern]:
    """Yield every substring of `text` with a length from `shortest` to `longest`."""
    size = len(text)
    return (
        text[start:end]
        for start in range(size)
        for end in range(start + shortest, min(start + longest, size) + 1)
    )


class Symbols(Representation):
    """What is perceived is the view. A pattern is a string, and matches only itself."""

    def ground(self, number: int, enacted: Enacted) -> Iterable[Pattern]:
        """Return the view."""
        return [enacted.sensed]

    def combine(self, grounds: Sequence[Pattern]) -> Iterable[Pattern]:
        """Return the view whole: each learner takes from it only the stretches that it needs."""
        return grounds

    def describe(self, pattern: Pattern) -> Any:
        """Return the symbols, as whole numbers where they are."""
        return [symbol if symbol % 1 else int(symbol) for symbol in pattern]
