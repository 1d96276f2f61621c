"""New patterns for a text, by minimum description length.

As in the paper, a candidate is built from a shorter one and one more symbol. It is worth holding if
it would shorten the text's description by more than it costs to spell out.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from eca_ros.eel.discovery.parsing import LONGEST, Floats, Integers, Parse, Text
from eca_ros.eel.representation import Pattern

EVIDENCE = 10.0
"""Nats that a pattern must save beyond its spelling. Noise does so about once in e^this tries."""

_REPEATS = 3
_MOST_OF_A_LENGTH = 60
_OVERLAP = 0.2
"""A candidate waits for the next parse if a better one has claimed this share of its text."""


class Candidate(NamedTuple):
    """A string that would pay for itself."""

    profit: float
    """The nats that it would save, less its cost."""
    starts: Integers
    posteriors: Floats
    length: int


def costs(text: Text, patterns: list[Pattern]) -> Floats:
    """Return the nats that each pattern costs to hold."""
    spelling = dict(zip(text.alphabet.tolist(), (-np.log(text.frequencies)).tolist(), strict=True))
    return np.array([EVIDENCE + sum(spelling.get(s, 0.0) for s in each) for each in patterns])


def nominate(parse: Parse) -> Iterator[tuple[Pattern, Candidate]]:
    """Yield the strings that are worth adding together, the best first."""
    text, known = parse.text, set(parse.patterns)
    claimed = np.zeros(len(text))
    for candidate in sorted(_candidates(parse), key=lambda each: -each.profit):
        _, starts, posteriors, length = candidate
        pattern = tuple(text.symbols[starts[0] : starts[0] + length])
        covered = starts[:, None] + np.arange(length)
        taken = claimed[covered].max(axis=1) @ posteriors
        if pattern not in known and taken < _OVERLAP * posteriors.sum():
            claimed[covered] += posteriors[:, None]
            yield pattern, candidate


def _candidates(parse: Parse) -> Iterator[Candidate]:
    text = parse.text
    spelling = np.concatenate([[0.0], -np.log(text.frequencies)[text.codes].cumsum()])
    for length, starts, strings in _repeats(text):
        odds = parse.odds(starts, length) / parse.chances
        first = np.flatnonzero(np.diff(strings, prepend=-1))
        sizes = np.diff(first, append=len(starts))
        cost = EVIDENCE + spelling[starts[first] + length] - spelling[starts[first]]
        # Expectation maximisation of each string's count, with all else held still.
        counts = sizes.astype(float)
        for _ in range(4):
            ratios = np.repeat(counts, sizes) * odds
            posteriors = ratios / (1 + ratios)
            tried, counts = counts, np.add.reduceat(posteriors, first)
        profits = np.add.reduceat(np.log1p(ratios), first) - tried - cost
        best = np.argsort(-profits, kind="stable")[:_MOST_OF_A_LENGTH]
        for each in best[profits[best] > 0]:
            own = slice(first[each], first[each] + sizes[each])
            yield Candidate(float(profits[each]), starts[own], posteriors[own], length)


def _repeats(text: Text) -> Iterator[tuple[int, Integers, Integers]]:
    """Yield each length with the starts of the strings that recur, grouped by a number for each."""
    starts = np.flatnonzero(text.real[text.codes])
    strings = text.codes[starts]
    for length in range(2, LONGEST + 1):
        inside = starts + length <= len(text)
        starts, strings = starts[inside], strings[inside]
        last = text.codes[starts + length - 1]
        real = text.real[last]
        starts, keys = starts[real], (strings * len(text.alphabet) + last)[real]
        order = np.argsort(keys, kind="stable")
        starts, strings = starts[order], np.diff(keys[order], prepend=-1).astype(bool).cumsum()
        common = np.bincount(strings)[strings] >= _REPEATS
        starts, strings = starts[common], strings[common]
        if not len(starts):
            return
        # Of two matches that overlap, only one can be an occurrence.
        apart = (np.diff(strings, prepend=-1) != 0) | (np.diff(starts, prepend=0) >= length)
        yield length, starts[apart], strings[apart]
