"""Where known patterns lie in a text: forward-backward on a hidden semi-Markov model.

A text is patterns with gaps between them. The symbols of a gap are independent, and the chance that
a pattern starts depends on how long the gap has lasted. The text is cut into overlapping rows,
which NumPy works through side by side.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from eca_ros.eel.representation import Pattern
from eca_ros.enaction.stream import BREAK

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

LONGEST = 32
GAP_STATES = 7
"""Gaps of this many symbols less one, or more, are alike."""

_BEFORE, _CORE, _AFTER = LONGEST, 96, LONGEST + 16
_ROW = _BEFORE + _CORE + _AFTER
_RAREST = 1 / 500
"""Rarer symbols count as this common. With `_ROW`, it keeps every likelihood within a float."""


@dataclass
class Gaps:
    """What lies between patterns, as expected counts."""

    symbols: dict[float, float] = field(default_factory=dict)
    reached: list[float] = field(default_factory=lambda: [0.0] * GAP_STATES)
    """How often a gap has reached each length."""
    ended: list[float] = field(default_factory=lambda: [0.0] * GAP_STATES)
    """How often a pattern has started there."""

    def with_more(self, patterns: float) -> Gaps:
        """Return these gaps with room for so many more occurrences, spread evenly."""
        share = patterns / (sum(self.reached) or 1.0)
        ended = [end + share * reach for end, reach in zip(self.ended, self.reached, strict=True)]
        return Gaps(self.symbols, self.reached, ended)

    def hazards(self) -> Floats:
        """Return the chance that a pattern starts after each length of gap."""
        overall = (sum(self.ended) + 1) / (sum(self.reached) + 2)
        hazards = (np.array(self.ended) + 10 * overall) / (np.array(self.reached) + 10)
        bounded: Floats = np.minimum(hazards, [0.98] * (GAP_STATES - 1) + [0.5])
        return bounded


class Text:
    """Symbols, numbered from 0."""

    def __init__(self, symbols: Sequence[float]) -> None:
        self.symbols = symbols
        self.alphabet, self.codes, counts = np.unique(
            np.array(symbols), return_inverse=True, return_counts=True
        )
        self.real = self.alphabet != BREAK
        self.frequencies = counts / (counts[self.real].sum() or 1)

    def __len__(self) -> int:
        return len(self.codes)

    def find(self, patterns: Sequence[Pattern]) -> tuple[Integers, Integers]:
        """Return the start of every match, and the index of its pattern, by walking a trie."""
        size = len(self.alphabet)
        code = {symbol: number for number, symbol in enumerate(self.alphabet.tolist())}
        edges: dict[int, int] = {}
        ends: dict[int, int] = {}
        for index, pattern in enumerate(patterns):
            if all(symbol in code for symbol in pattern):
                node = 0
                for symbol in pattern:
                    node = edges.setdefault(node * size + code[symbol], len(edges) + 1)
                ends[node] = index
        keys, children = np.array([*sorted(edges.items()), (np.iinfo(np.int64).max, 0)]).T
        ending = np.full(len(edges) + 1, -1)
        ending[list(ends)] = list(ends.values())
        starts: Integers = np.arange(len(self))
        nodes = np.zeros_like(starts)
        found = []
        for depth in range(LONGEST):
            inside = starts + depth < len(self)
            starts = starts[inside]
            wanted = nodes[inside] * size + self.codes[starts + depth]
            places = np.searchsorted(keys, wanted)
            held = keys[places] == wanted
            starts, nodes = starts[held], children[places[held]]
            whole = ending[nodes] >= 0
            found.append((starts[whole], ending[nodes[whole]]))
            if not len(starts):
                break
        starts, indices = map(np.concatenate, zip(*found, strict=True))
        return starts, indices


class Parse:
    """The matches of some patterns in a text. `infer` gives each its posterior."""

    def __init__(self, text: Text, patterns: Iterable[Pattern]) -> None:
        self.text = text
        self.patterns = list(patterns)
        self.starts, self.indices = text.find(self.patterns)
        self.lengths = np.array([*map(len, self.patterns)], np.int64)[self.indices]

    def infer(self, counts: Mapping[Pattern, float], gaps: Gaps) -> None:
        """Sum over every way to cut up the text, given how common each pattern and gap is."""
        text = self.text
        seen = np.array([gaps.symbols.get(symbol, 0.0) for symbol in text.alphabet.tolist()])
        prior = 10 * len(seen)
        chances = (seen + prior * text.frequencies) / (seen.sum() + prior)
        # Every likelihood is divided by the root of that of a gap, so that it stays near 1.
        halves = np.where(text.real, -0.5 * np.log(np.maximum(chances, _RAREST)), 0.0)[text.codes]
        self._halves = np.concatenate([[0.0], halves.cumsum()])
        shares = np.array([*counts.values()])[self.indices] / (sum(counts.values()) + 1)
        weights = shares * np.exp(self._scale(self.starts, self.lengths))
        self._forward_backward(weights, np.exp(-halves), gaps.hazards())
        self.posteriors = np.minimum(shares * self.odds(self.starts, self.lengths), 1.0)
        """Of each match."""

    def odds(self, starts: Integers, lengths: Integers | int) -> Floats:
        """Return the posterior of a pattern on each stretch, per unit of its share of patterns."""
        rows, columns = starts // _CORE, starts % _CORE + _BEFORE
        both = self._log_starts[columns, rows] + self._log_rests[columns + lengths, rows]
        odds: Floats = np.exp(np.minimum(both + self._scale(starts, lengths), 200.0))
        return odds

    def counts(self, prior: Mapping[Pattern, float]) -> dict[Pattern, float]:
        """Return each pattern's expected count in the text, added to its prior count."""
        found = zip(self.patterns, self.by_pattern(self.posteriors).tolist(), strict=True)
        return {pattern: count + prior.get(pattern, 0.0) for pattern, count in found}

    def savings(self) -> Floats:
        """Return the nats by which each match shortens the text's description."""
        savings: Floats = -np.log(np.maximum(1 - self.posteriors, 1e-12)) - self.posteriors
        return savings

    def by_pattern(self, amounts: Floats) -> Floats:
        """Add up an amount for each match."""
        return np.bincount(self.indices, amounts, len(self.patterns)).astype(float)

    def _scale(self, starts: Integers, lengths: Integers | int) -> Floats:
        scale: Floats = self._halves[starts + lengths] - self._halves[starts]
        return scale

    def _forward_backward(self, weights: Floats, singles: Floats, hazards: Floats) -> None:
        size, rows = len(self.text), -(-len(self.text) // _CORE)
        longest = int(self.lengths.max(initial=1))
        places = np.arange(_ROW)[:, None] + _CORE * np.arange(rows)
        by_length = np.zeros((longest, rows * _CORE + _ROW))
        by_length[self.lengths - 1, self.starts + _BEFORE] = weights
        single = np.pad(singles, (_BEFORE, _ROW), constant_values=1.0)[places]
        goes_on = (1 - hazards)[:, None]
        following = np.minimum(np.arange(GAP_STATES) + 1, GAP_STATES - 1)

        # The likelihood of a row up to each place, and from it on, by the length of the gap there.
        before = np.zeros((_ROW + LONGEST, GAP_STATES, rows))
        before[0] = 1.0
        starting = np.empty((_ROW, rows))
        for t in range(_ROW):
            starting[t] = hazards @ before[t]
            before[t + 1 : t + 1 + longest, 0] += starting[t] * by_length[:, t::_CORE][:, :rows]
            longer = before[t] * goes_on * single[t]
            before[t + 1, 1:] = longer[:-1]
            before[t + 1, -1] += longer[-1]
        after = np.ones_like(before)
        begun = np.empty((_ROW, rows))
        for t in reversed(range(_ROW)):
            matches = by_length[:, t::_CORE][:, :rows]
            begun[t] = np.einsum("ij,ij->j", matches, after[t + 1 : t + 1 + longest, 0])
            after[t] = hazards[:, None] * begun[t] + goes_on * single[t] * after[t + 1, following]
        likelihood = after[0].sum(axis=0)

        with np.errstate(divide="ignore"):
            self._log_starts = np.log(starting) - np.log(likelihood)
            self._log_rests = np.log(after[:, 0])
        core = slice(_BEFORE, _BEFORE + _CORE)
        inside = (places[core] < size + _BEFORE)[:, None] / likelihood
        reached = before[core] * after[core] * inside
        ended = before[core] * hazards[:, None] * begun[core, None] * inside
        in_gap = np.maximum(reached - ended, 0).sum(axis=1).T.ravel()[:size]
        text = self.text
        symbols = np.bincount(text.codes, in_gap)[text.real].tolist()
        self.gaps = Gaps(
            dict(zip(text.alphabet[text.real].tolist(), symbols, strict=True)),
            reached.sum(axis=(0, 2)).tolist(),
            ended.sum(axis=(0, 2)).tolist(),
        )
        """The expected counts under this parse: the next step of expectation maximisation."""
        self.chances = float(reached.sum(axis=(0, 2)) @ hazards)
        """How many patterns the model expected to start."""
