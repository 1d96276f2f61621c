"""A set of bundles as a model of places: each place affords one bundle, and feelers may err."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from operator import mul
from typing import NamedTuple

from eca_ros.enaction.repertoire import Repertoire

Evidence = tuple[int, ...]
"""The interactions that were enacted at one place."""

FIRST_ERROR = 0.05
"""How often a feeler is taken to err until that has been measured."""

_SHARING = 0.1
"""The odds that a bundle affords an interaction that a rival bundle affords."""
_FIRMEST = 14.0


class Bundle(NamedTuple):
    """A kind of phenomenon: at most one outcome for each action."""

    members: dict[int, int]
    """By action."""
    votes: dict[int, float]
    """By interaction: how often it has overlapped the members of other actions."""
    share: float
    """The part of all places that are of this kind."""

    def rivals(self, members: Mapping[int, int]) -> bool:
        """Tell whether `members` holds another outcome of one of this bundle's actions."""
        return any(members.get(action, own) != own for action, own in self.members.items())


class Mixture:
    """Gives probabilities for each bundle and, last, for a phenomenon of no known kind."""

    def __init__(
        self, repertoire: Repertoire, bundles: Sequence[Bundle], errors: Mapping[int, float]
    ) -> None:
        self.repertoire, self.bundles = repertoire, bundles
        self.errors = errors
        """By action: how often it gives an outcome that its place does not afford."""
        self._affordances: dict[int, list[list[float]]] = {}
        self._facts: dict[Evidence, list[float]] = {}
        self._outcomes: dict[tuple[int, Evidence], list[list[float]]] = {}

    def affordances(self, action: int) -> list[list[float]]:
        """Return, for each kind, the chance that it affords each outcome of `action`."""
        rows = self._affordances.get(action)
        if rows is None:
            rows = [self._affordance(bundle, action) for bundle in (*self.bundles, None)]
            self._affordances[action] = rows
        return rows

    def outcomes(self, action: int, seen: Evidence) -> list[list[float]]:
        """Return, for each outcome, its chance at each kind of place where `action` gave `seen`."""
        columns = self._outcomes.get((action, seen))
        if columns is None:
            rows, error = self.affordances(action), self.errors.get(action, FIRST_ERROR)
            if seen:
                chances = self.chances(action, seen)
                rows = [normalised(list(map(mul, row, chances))) for row in rows]
            wrong = error / max(len(rows[0]) - 1, 1)
            columns = self._outcomes[action, seen] = [
                [p * (1 - error) + (1 - p) * wrong for p in column]
                for column in zip(*rows, strict=True)
            ]
        return columns

    def likelihoods(self, facts: Sequence[Evidence]) -> list[float]:
        """Return the chance of some evidence, which `split` has parted by action, for each kind."""
        product: list[float] = []
        for fact in facts:
            row = self._facts.get(fact)
            if row is None:
                action = self.repertoire.action_of[fact[0]]
                chances = self.chances(action, fact)
                row = [sum(map(mul, each, chances)) for each in self.affordances(action)]
                self._facts[fact] = row
            product = list(map(mul, product, row)) if product else row
        return product

    def chances(self, action: int, seen: Evidence) -> list[float]:
        """Return the chance of `seen` for each outcome that the place might truly afford."""
        outcomes, error = self.repertoire.outcomes[action], self.errors.get(action, FIRST_ERROR)
        right, wrong = 1 - error, error / max(len(outcomes) - 1, 1)
        return [right ** (n := seen.count(each)) * wrong ** (len(seen) - n) for each in outcomes]

    def _affordance(self, bundle: Bundle | None, action: int) -> list[float]:
        outcomes, error = self.repertoire.outcomes[action], self.errors.get(action, FIRST_ERROR)
        # An action that tells phenomena apart gives each of them an outcome of its own.
        odds = dict.fromkeys(outcomes, 1.0)
        for other in self.bundles:
            taken = other.members.get(action)
            if taken is not None and (bundle is None or bundle.rivals(other.members)):
                odds[taken] = _SHARING
        if bundle is not None and action in bundle.members:
            weight = math.log((1 - error) / error)
            votes = [bundle.votes.get(each, 0.0) for each in outcomes]
            most = max(votes)
            for each, vote in zip(outcomes, votes, strict=True):
                odds[each] *= math.exp(max(weight * (vote - most), -_FIRMEST))
        return normalised(list(odds.values()))


def split(evidence: Evidence, action_of: Sequence[int]) -> list[Evidence]:
    """Part evidence into facts, each of which holds the outcomes of one action."""
    facts: dict[int, Evidence] = {}
    for number in evidence:
        action = action_of[number]
        facts[action] = (*facts.get(action, ()), number)
    return list(facts.values())


def normalised(weights: list[float]) -> list[float]:
    """Scale weights to a sum of 1."""
    total = sum(weights)
    return [weight / total for weight in weights]
