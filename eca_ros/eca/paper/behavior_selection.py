"""Behavior Selection: the scheme with the highest cumulative proposition weight is intended."""

from __future__ import annotations

from collections.abc import Iterable

from eca_ros.eca.composites import Composites, Scheme

Proposition = tuple[Scheme, str, float]
"""A scheme, the part of the agent that proposes it, and a weight."""


class BehaviorSelection:
    """Scores belong to actions: scored apart, an outcome would never pay for its alternatives."""

    def __init__(self, composites: Composites) -> None:
        self.composites = composites
        self._best_outcomes: list[Scheme] = []
        self.accommodate()

    def accommodate(self) -> None:
        """Let each action stand as its most valued outcome."""
        repertoire, primitives = self.composites.repertoire, self.composites.primitives
        value = repertoire.values.__getitem__
        self._best_outcomes = [
            primitives[max(outcomes, key=value)] for outcomes in repertoire.outcomes
        ]

    def candidate(self, scheme: Scheme) -> Scheme:
        """Return the scheme whose score a proposition of `scheme` adds to."""
        if scheme.pre:
            return scheme
        return self._best_outcomes[self.composites.repertoire.action_of[scheme.steps[0]]]

    def select(self, propositions: Iterable[Proposition]) -> Scheme:
        """Step 3 of Figure 5. Ties go to the coupling's first action."""
        scores = dict.fromkeys(self._best_outcomes, 0.0)
        for scheme, _, weight in propositions:
            candidate = self.candidate(scheme)
            scores[candidate] = scores.get(candidate, 0.0) + weight
        return max(scores, key=scores.__getitem__)
