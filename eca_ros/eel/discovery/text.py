"""The learner for a text: a pattern's reward is the description length that it saves."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eca_ros.eel.discovery.candidates import costs, nominate
from eca_ros.eel.discovery.parsing import LONGEST, Floats, Gaps, Integers, Parse, Text
from eca_ros.eel.learner import Credit, EelAgent, Experience, Instant
from eca_ros.eel.policies import Policy
from eca_ros.eel.representation import Pattern
from eca_ros.eel.symbols.strings import StringLearner
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.state import Transient
from eca_ros.enaction.stream import BREAK

WINDOW = 65_536
"""The latest symbols, which are parsed together."""
_FIRST = 1_024
"""It first learns from this many, then whenever they have doubled, then once a window."""
_MARGIN = 2 * LONGEST
"""Matches this near the end of a window wait for the next."""
_ROUNDS = 8


class Occurrences(NamedTuple):
    """Where patterns lie in a part of the stream, in order."""

    patterns: list[Pattern]
    indices: Integers
    """Of each occurrence's pattern."""
    starts: Integers
    """In symbols from 0."""
    savings: Floats
    """The nats that each pattern saves in this part."""


class TextLearner(StringLearner):
    """Online expectation maximisation, a window at a time. An instant is a window.

    A policy predicts its pattern. Its reward is the nats that one occurrence saves, and its utility
    their sum. A pattern is held while that exceeds the cost of spelling it out.
    """

    policy_share = 0.5
    pattern_forgetting = 0.9
    policy_forgetting = 1 - 1e-6

    found: Transient[list[Occurrences]]
    """What the latest interaction brought to light."""
    _window: list[float]
    _now: int
    _located: int
    """Every occurrence that starts before this has been reported."""
    _learned: float
    """How many symbols the utilities rest on, discounted as they are."""
    _gaps: Gaps

    def __init__(self, agent: EelAgent) -> None:
        super().__init__(agent)
        self.found, self._learned, self._gaps = [], 0.0, Gaps()
        self.forget_situation()

    def decide(self) -> Intended:
        """Read on."""
        return self.agent.repertoire.intentions[0]

    def perceive(self, number: int, enacted: Enacted) -> Iterator[list[Pattern]]:
        """Fill the window. At the end of an episode, parse whatever is left."""
        self.found, symbols = [], enacted.sensed
        while symbols:
            step = max(self._located, _FIRST) if self.agent.learning else WINDOW
            room = self._located + min(step, WINDOW - _MARGIN) - self._now
            self._take(symbols[: max(room, 0)])
            if len(symbols) >= room:
                self._until = self._now - _MARGIN
                yield []
            symbols = symbols[max(room, 0) :]
        if enacted.episode_ended and self._now > self._located:
            self._take((BREAK,))
            self._until = self._now
            yield []

    def credit(self, instant: Instant) -> Credit:
        """Revise the patterns on the window, and reward each by what it saves in the new part."""
        elapsed = self._until - self._located
        self._learned = self._learned * self.policy_forgetting**elapsed + elapsed
        parse = self._parse = self._revise()
        self._gaps, held = parse.gaps, set(parse.patterns)
        for policy in [policy for policy in self.policies if policy.pattern not in held]:
            self.policies.discard(policy)
        unknown = np.array([not self.policy(pattern) for pattern in parse.patterns], bool)
        counted = self._fresh(parse) | unknown[parse.indices]
        counts = parse.by_pattern(parse.posteriors * counted).tolist()
        savings = parse.by_pattern(parse.savings() * counted).tolist()
        seen = [each for each in zip(parse.patterns, counts, savings, strict=True) if each[1] > 0.5]
        return Credit(
            {pattern: count for pattern, count, _ in seen},
            [Experience(pattern, 0, saved / count, saved) for pattern, count, saved in seen],
            elapsed,
        )

    def refine(self, policy: Policy, experience: Experience) -> None:
        """Keep its pattern."""
        self.keep(policy.pattern)

    def prepare(self, instant: Instant) -> None:
        """Report each match in the new part that is more likely than not an occurrence."""
        if self.agent.learning:
            parse = self._parse
        else:
            parse = self._fit(Text(self._window), self._counts(1.0), self._gaps, steps=3)
        fresh = self._fresh(parse)
        likely = np.flatnonzero(fresh & (parse.posteriors > 0.5))
        likely = likely[np.argsort(parse.starts[likely])]
        starts = parse.starts[likely] + (self._now - len(self._window))
        savings = parse.by_pattern(parse.savings() * fresh)
        self.found.append(Occurrences(parse.patterns, parse.indices[likely], starts, savings))
        self._located = self._until

    def forget_situation(self) -> None:
        """Start a new stream."""
        self._window, self._now, self._located = [], 0, 0

    def describe(self, policy: Policy) -> dict[str, Any]:
        """Add about how often its pattern has occurred, the older times discounted."""
        return {"count": round(self._count(policy))}

    def _take(self, symbols: Pattern) -> None:
        self._window += symbols
        self._now += len(symbols)
        del self._window[:-WINDOW]

    def _fresh(self, parse: Parse) -> NDArray[np.bool_]:
        starts = parse.starts + (self._now - len(self._window))
        return (self._located <= starts) & (starts < self._until)

    def _older(self) -> float:
        """Return the share of the utilities that was earned before the window."""
        return max(0.0, 1 - len(self._window) / max(self._learned, 1.0))

    def _counts(self, share: float) -> dict[Pattern, float]:
        return {policy.pattern: share * self._count(policy) for policy in self.policies}

    def _count(self, policy: Policy) -> float:
        return self.policies.utility(policy) / (policy.expected_reward or 1.0)

    def _fit(self, text: Text, counts: Mapping[Pattern, float], gaps: Gaps, steps: int) -> Parse:
        """Take steps of expectation maximisation, with what came before the window as a prior."""
        prior, parse = self._counts(self._older()), Parse(text, counts)
        for _ in range(steps):
            parse.infer(counts, gaps)
            counts, gaps = parse.counts(prior), parse.gaps
        return parse

    def _revise(self) -> Parse:
        """In rounds, drop the patterns that cost more than they save, and add those that pay."""
        text, older = Text(self._window), self._older()
        prior = self._counts(older)
        earned = {policy.pattern: older * self.policies.utility(policy) for policy in self.policies}
        parse = self._fit(text, self._counts(1.0), self._gaps, steps=2)
        for _ in range(_ROUNDS):
            utilities = parse.by_pattern(parse.savings()) + [
                earned.get(pattern, 0.0) for pattern in parse.patterns
            ]
            pays = utilities > costs(text, parse.patterns)
            counts = dict(itertools.compress(parse.counts(prior).items(), pays))
            new = dict(itertools.islice(nominate(parse), self.policies.capacity))
            if pays.all() and not new:
                break
            added = {pattern: float(each.posteriors.sum()) for pattern, each in new.items()}
            parse = self._fit(text, counts | added, parse.gaps.with_more(sum(added.values())), 3)
        return parse
