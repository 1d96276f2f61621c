"""What the symbol learner believes about the stream as a whole, and how boldly it guesses."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

from eca_ros.eel.policies import Policy, PolicyMemory
from eca_ros.eel.representation import Pattern
from eca_ros.eel.symbols.segmentation import Grammar

SEEN, MISSED = range(2)
"""A policy's vector: the hits before it was last seen, and its misses' weight since."""

GUESS_THRESHOLD = 0.12
"""The posterior at which a guess is worth a miss, since a discovery pays for life."""
_NOVELTY = 0.02, 0.9
_LEARNING_RATE = 0.5
"""How fast the outcomes of guesses correct the novelty."""
_PER_HIT, _PER_DISCOVERY, _MOST_BUDGET = 0.005, 10.0, 30.0
"""The guesses earned by a hit and by a discovery, and the most that can be saved up."""
_PRIOR_HITS = 10
_VANISHING = 0.002
"""The prior odds that a pattern has left the stream."""
_GAP_FORGETTING = 0.95
_LARGEST_ALPHABET = 16
"""Larger ones are taken as this: a match is all but certain anyway, and floats stay finite."""


@dataclass
class Beliefs:
    """Counts that, with the two memories, give the grammar."""

    gaps: list[float]
    """How often each length of gap has lately been met."""
    hits: int = 0
    novelty: float = _NOVELTY[1]
    """The share of the stream's patterns that are still unknown."""
    budget: float = 0.0
    """Guesses that it can afford, and so makes at a lower posterior."""

    @property
    def threshold(self) -> float:
        """The posterior that a guess needs now."""
        return GUESS_THRESHOLD / (1 + self.budget)

    def hit(self) -> None:
        """Count a hit, known or guessed."""
        self.hits += 1
        self.budget = min(self.budget + _PER_HIT, _MOST_BUDGET)

    def guessed(self, posterior: float, *, right: bool) -> None:
        """Move the novelty so that guesses come true as often as their posteriors say."""
        earned = _PER_DISCOVERY * (1 - self.novelty) if right else -1.0
        self.budget = min(max(self.budget + earned, 0.0), _MOST_BUDGET)
        self.novelty += _LEARNING_RATE * (right - posterior) * self.novelty * (1 - self.novelty)
        self.novelty = min(max(self.novelty, _NOVELTY[0]), _NOVELTY[1])

    def undiscovered(self, known: int) -> float:
        """Return how many patterns are likely to remain, if they are as common as the known."""
        return max(1.0, (known + 2) * self.novelty / (1 - self.novelty))

    def revise(
        self, patterns: Iterable[Pattern], policies: PolicyMemory, lengths: range
    ) -> Grammar:
        """Return the grammar as it now stands, and let the counts of gaps fade."""
        known = [policy.pattern for policy in policies]
        frequencies = [self._frequency(policy, policies) for policy in policies]
        unknown = [4.0 * (length in lengths) for length in range(lengths[-1] + 1)]
        for pattern in known:
            if len(pattern) in lengths:
                unknown[len(pattern)] += 1
        gaps = [count + 0.5 / (1 + length) for length, count in enumerate(self.gaps)]
        self.gaps = [count * _GAP_FORGETTING for count in self.gaps]
        alphabet = len(set().union(*patterns))
        return Grammar(
            list(zip(known, _shares(frequencies, 1 - self.novelty), strict=True)),
            _shares(unknown, self.novelty),
            _shares(gaps, 1.0),
            min(max(alphabet, 2), _LARGEST_ALPHABET),
        )

    def _frequency(self, policy: Policy, policies: PolicyMemory) -> float:
        """Return a pattern's share of the stream since it was found; less if it went missing."""
        seen, missed = policy.vector
        frequency = (policies.utility(policy) + _PRIOR_HITS) / (
            policies.watched(policy) + _PRIOR_HITS * len(policies)
        )
        overdue = min(frequency * (self.hits - seen) + missed, 50.0)
        return frequency * max(1 / (1 + _VANISHING * math.exp(overdue)), 0.02)


def _shares(counts: list[float], total: float) -> list[float]:
    scale = total / (sum(counts) or 1.0)
    return [count * scale for count in counts]
