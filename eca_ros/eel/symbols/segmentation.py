"""Where the patterns lie in a text: forward-backward over every way to cut it up.

The model is that patterns and gaps alternate. Every figure is a likelihood ratio against symbols
drawn at random, so a gap or an unknown pattern costs only the chance of its length.
"""

from __future__ import annotations

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from operator import mul
from typing import NamedTuple

from eca_ros.eel.decision import draw
from eca_ros.eel.representation import Pattern


class Grammar(NamedTuple):
    """What is believed about the stream."""

    known: Sequence[tuple[Pattern, float]]
    """Each known pattern, with the chance that the next pattern is that one."""
    unknown: Sequence[float]
    """The chance that it is an unknown one, for each length from 0."""
    gaps: Sequence[float]
    """The chance of each length of gap from 0. The last stands for that many and then a new gap."""
    alphabet: int


@dataclass(slots=True)
class _Node:
    """A prefix: its ratio as a whole pattern, and as the start of a longer one."""

    whole: float = 0.0
    unfinished: float = 0.0
    children: dict[float, _Node] = field(default_factory=dict)


class Segmenter:
    """A grammar, indexed for matching."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self._root = _Node()
        for pattern, share in grammar.known:
            node, ratio = self._root, share
            for symbol in pattern:
                node.unfinished += ratio
                node = node.children.get(symbol) or node.children.setdefault(symbol, _Node())
                ratio *= grammar.alphabet
            node.whole = ratio

    def matches(self, text: Pattern, start: int) -> tuple[list[tuple[int, float]], float]:
        """Return the end and ratio of each known pattern at `start`; and that of any cut off."""
        found: list[tuple[int, float]] = []
        node, end = self._root, start
        for symbol in text[start:]:
            child = node.children.get(symbol)
            if child is None:
                return found, 0.0
            node = child
            end += 1
            if node.whole:
                found.append((end, node.whole))
        return found, node.unfinished


class Lattice:
    """Every segmentation of a text that begins where a pattern ended.

    It either runs on unseen, or is `closed`: a pattern is known to start right after it. `misses`
    are the spans, as (start, end), that are known to be no pattern.
    """

    def __init__(
        self,
        segmenter: Segmenter,
        text: Pattern,
        misses: Collection[tuple[int, int]],
        *,
        closed: bool = False,
    ) -> None:
        _, self._unknown, gaps, _ = segmenter.grammar
        *self._gaps, self._endless = gaps
        self._size = size = len(text)
        unknown, gaps, endless, bins = self._unknown, self._gaps, self._endless, len(self._gaps)
        reach = size + max(len(unknown), bins + 1)
        # The likelihood of the rest of the text, given that a pattern ends or starts at each place.
        self._ends = ends = [0.0 if closed else 1.0] * reach
        self._starts = starts = ends.copy()
        if closed:
            starts[size], ends[size] = 1.0, gaps[0]
        self._known: list[list[tuple[int, float]]] = [[]] * size
        for place in range(size - 1, -1, -1):
            known, cut_off = segmenter.matches(text, place)
            if misses:
                known = [match for match in known if (place, match[0]) not in misses]
            self._known[place] = known
            total = sum(map(mul, unknown, ends[place:]), 0.0 if closed else cut_off)
            for end, ratio in known:
                total += ratio * ends[end]
            starts[place] = total
            ends[place] = sum(map(mul, gaps, starts[place:]), endless * ends[place + bins])

    def odds(self, start: int) -> list[float]:
        """Return, for each length, the posterior of a pattern at `start` per unit of its ratio."""
        scale = self._forward(start) / (self._ends[0] or 1.0)
        return [scale * rest for rest in self._ends[start : start + len(self._unknown)]]

    def sample(self, chance: random.Random) -> tuple[list[int], list[tuple[int, int]]]:
        """Draw one segmentation of a closed text: its gaps' lengths and its known spans."""
        gaps: list[int] = []
        spans = []
        place, bins = 0, len(self._gaps)
        while self._ends[place]:
            weights = [*map(mul, self._gaps, self._starts[place:])]
            gaps.append(draw([*weights, self._endless * self._ends[place + bins]], chance))
            place += gaps[-1]
            if gaps[-1] == bins:
                continue
            if place == self._size:
                break
            known = self._known[place]
            weights = [*map(mul, self._unknown, self._ends[place:])]
            choice = draw(weights + [ratio * self._ends[end] for end, ratio in known], chance)
            if choice < len(weights):
                place += choice
            else:
                spans.append((place, known[choice - len(weights)][0]))
                place = spans[-1][1]
        return gaps, spans

    def _forward(self, until: int) -> float:
        """Return the likelihood of the text before `until`, with a pattern starting there."""
        bins = len(self._gaps)
        arrivals = [1.0] + [0.0] * (len(self._ends) - 1)
        # Newest first, so that an index is a length.
        ends: list[float] = []
        starts: list[float] = []
        for place in range(until + 1):
            starts.insert(0, 0.0)
            ends.insert(0, sum(map(mul, self._unknown, starts), arrivals[place]))
            starts[0] = sum(map(mul, self._gaps, ends))
            arrivals[place + bins] += self._endless * ends[0]
            for end, ratio in self._known[place]:
                arrivals[end] += starts[0] * ratio
        return starts[0]
