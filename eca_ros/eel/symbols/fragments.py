"""Substrings that no known pattern explains. What recurs in them may be an unknown one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from eca_ros.eel.representation import Pattern
from eca_ros.eel.symbols.representation import substrings

_RECURRENCE = 0.75
"""A true pattern's count among the fragments is taken to be geometric, with this ratio."""
_MISS_DISCOUNT = 0.3
_CERTAIN = 1e30


def bayes_factor(count: int, by_chance: float) -> float:
    """Return how much likelier `count` repeats are for a true pattern than for a random string."""
    term = total = 1.0
    for left in range(count, 0, -1):
        term *= _RECURRENCE * left / by_chance
        total += term
        if total > _CERTAIN:
            break
    return (1 - _RECURRENCE) * total


class Fragments:
    """An index of the substrings within some patterns of the pattern memory, and nothing more."""

    _weights: dict[Pattern, int]
    _discounts: dict[Pattern, float]

    def __init__(self, lengths: range) -> None:
        self._shortest, self._longest = lengths[0], lengths[-1]
        self._weights, self._discounts = {}, {}
        self.restored()

    def restored(self) -> None:
        """Rebuild the index."""
        self._counts: dict[Pattern, int] = {}
        self._totals = Counter[int]()
        weights, self._weights = self._weights, {}
        for fragment, weight in weights.items():
            self.weigh(fragment, weight)

    def weigh(self, fragment: Pattern, weight: int) -> None:
        """Count a fragment this many times from now on."""
        change = weight - self._weights.pop(fragment, 0)
        if weight:
            self._weights[fragment] = weight
        if not change:
            return
        counts = self._counts
        for substring in substrings(fragment, self._shortest, self._longest + 2):
            self._totals[len(substring)] += change
            if count := counts.get(substring, 0) + change:
                counts[substring] = count
            else:
                del counts[substring]

    def missed(self, guess: Pattern) -> None:
        """Lower the evidence for a guess that was a miss."""
        self._discounts[guess] = self._discounts.get(guess, 1.0) * _MISS_DISCOUNT

    def forget(self, pattern: Pattern) -> None:
        """Drop a fragment or a guess."""
        self.weigh(pattern, 0)
        self._discounts.pop(pattern, None)

    def evidence(self, text: Pattern, start: int, alphabet: int) -> Iterator[tuple[int, float]]:
        """Yield each length with the evidence that the substring at `start` is a true pattern.

        Part of a pattern recurs as often as the whole, but always with the same neighbour. So only
        the repeats count whose neighbours both differ from those here.
        """
        count = self._counts.get
        for length in range(self._shortest, min(self._longest, len(text) - start) + 1):
            end = start + length
            substring = text[start:end]
            if repeats := count(substring, 0):
                if end < len(text):
                    repeats -= count(text[start : end + 1], 0)
                if start:
                    repeats -= count(text[start - 1 : end], 0)
                if start and end < len(text):
                    repeats += count(text[start - 1 : end + 1], 0)
            factor = bayes_factor(repeats, (self._totals[length] + 1) / alphabet**length)
            yield length, factor * self._discounts.get(substring, 1.0)
