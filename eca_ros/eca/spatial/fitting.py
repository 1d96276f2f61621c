"""Finds the few bundles that best explain what has overlapped."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from operator import mul
from typing import NamedTuple

from eca_ros.eca.spatial.mixture import FIRST_ERROR, Bundle, Evidence, Mixture, normalised, split

Effectors = Mapping[int, Sequence[int]]
"""By effector: the outcomes that are its successes."""

MOST_BUNDLES = 16
CERTAIN = 1e-6
"""The error of an effector. What an effector gives at a place is what that place affords."""

_LEAST_ERROR, _MOST_ERROR = 0.005, 0.3
_ERROR_PRIOR = 6.0
_NOVELTY = 0.3
"""The places' worth of weight that is kept for a kind that has no bundle yet."""
_CHANGE = 0.1
"""How often a place is allowed to have changed between a feeling and a success."""
_PRICE_OF_SHARING = 1.5
"""In nats, for each of the first two interactions that a bundle shares with others."""
_MOST_CANDIDATES = 3
_MOST_CHANGES = 3


class PlaceRecord(NamedTuple):
    """Evidence as fitting needs it."""

    facts: list[Evidence]
    outcomes: dict[int, int]
    """By action: the outcome that it gave more often than not."""
    size: int

    @classmethod
    def of(cls, evidence: Evidence, action_of: Sequence[int]) -> PlaceRecord:
        """Return the record of some evidence."""
        facts = split(evidence, action_of)
        outcomes = {action_of[n]: n for f in facts for n in f if 2 * f.count(n) > len(f)}
        return cls(facts, outcomes, len(evidence))

    def explained(self, bundles: Sequence[Bundle]) -> bool:
        """Tell whether one bundle holds every outcome."""
        return any(self.outcomes.items() <= bundle.members.items() for bundle in bundles)


class Fit:
    """Expectation-maximisation, with bundles founded, merged and dropped by penalised likelihood.

    `records` gives each distinct record with the number of places that had it.
    """

    def __init__(self, records: Sequence[tuple[PlaceRecord, float]], effectors: Effectors) -> None:
        self._records, self._effectors = records, effectors
        self._places = sum(weight for _, weight in records)
        self._seen: dict[int, dict[int, float]] = {}
        """By action and outcome: the places that gave it."""
        for record, weight in records:
            for action, number in record.outcomes.items():
                seen = self._seen.setdefault(action, {})
                seen[number] = seen.get(number, 0.0) + weight

    def improve(self, mixture: Mixture) -> Mixture:
        """Return a mixture that explains the records better."""
        errors = {**mixture.errors, **dict.fromkeys(self._effectors, CERTAIN)}
        if errors != mixture.errors:
            mixture = Mixture(mixture.repertoire, mixture.bundles, errors)
        mixture = self._revise(self._found(mixture))
        for _ in range(_MOST_CHANGES):
            trials = list(self._alternatives(mixture))
            if not trials:
                break
            scored = [self._score(mixture, bundles) for bundles in (mixture.bundles, *trials)]
            best = max(scored, key=lambda each: each[0])
            if best is scored[0]:
                break
            mixture = self._revise(Mixture(mixture.repertoire, best[1], mixture.errors))
        return mixture

    def _found(self, mixture: Mixture) -> Mixture:
        """Give a bundle to interactions that overlap and belong to none, as Table 1 does."""
        bundles = list(mixture.bundles)
        for record, weight in self._records:
            outcomes = record.outcomes.items()
            if len(outcomes) > 1 and all(outcomes.isdisjoint(b.members.items()) for b in bundles):
                bundles.append(self._bundle(record.outcomes, weight))
        if len(bundles) == len(mixture.bundles):
            return mixture
        return Mixture(mixture.repertoire, bundles[:MOST_BUNDLES], mixture.errors)

    def _bundle(self, members: dict[int, int], places: float) -> Bundle:
        return Bundle(members, dict.fromkeys(members.values(), places + 1), places / self._places)

    def _revise(self, mixture: Mixture) -> Mixture:
        """Do one round of expectation-maximisation."""
        bundles, action_of = mixture.bundles, mixture.repertoire.action_of
        shares = [bundle.share for bundle in bundles] + [_NOVELTY / (self._places + 1)]
        places = [0.0] * len(bundles)
        votes: list[dict[int, float]] = [{} for _ in bundles]
        trials: dict[int, list[float]] = {}
        for record, weight in self._records:
            joint = list(map(mul, mixture.likelihoods(record.facts), shares))
            scale = weight / sum(joint)
            # A bundle that is silent on all of these actions takes no votes from the others.
            relevant = [not b.members.keys().isdisjoint(record.outcomes) for b in bundles]
            counted = weight / (sum(map(mul, joint, relevant)) + joint[-1])
            for index, bundle in enumerate(bundles):
                places[index] += joint[index] * scale
                claim = joint[index] * (counted if relevant[index] else scale)
                if claim > 0.01:
                    _vote(bundle, record, claim, votes[index])
                    if record.size > 1 or len(bundles) > 1:
                        _count_errors(bundle, record, claim, trials, action_of)
        revised = [
            Bundle(_elect(vote, action_of), vote, (count + 0.1) / (self._places + 0.1))
            for vote, count in zip(votes, places, strict=True)
        ]
        revised = _merged(revised)
        self._assign_unclaimed(revised)
        return Mixture(mixture.repertoire, revised, self._errors(trials))

    def _assign_unclaimed(self, bundles: list[Bundle]) -> None:
        """Give a common outcome that no bundle affords to the least sure of two that agree.

        A feeling that warns of a wall is seldom followed up, and one that errs is: so votes alone
        can keep the error.
        """
        for action, seen in self._seen.items():
            holders = [bundle for bundle in bundles if action in bundle.members]
            held = [bundle.members[action] for bundle in holders]
            for unclaimed, places in seen.items():
                if unclaimed in held or places < max(2, sum(seen.values()) / 6):
                    continue
                if sharers := [b for b in holders if held.count(b.members[action]) > 1]:
                    members, votes, _ = min(
                        sharers,
                        key=lambda b: b.votes[b.members[action]] - b.votes.get(unclaimed, 0),
                    )
                    members[action], votes[unclaimed] = unclaimed, votes[members[action]] + 0.5
                    break

    def _errors(self, trials: dict[int, list[float]]) -> dict[int, float]:
        """Estimate each feeler's error, drawn toward that of all feelers."""
        feelers = {action: pair for action, pair in trials.items() if action not in self._effectors}
        wrong, made = (sum(pair[i] for pair in feelers.values()) for i in (0, 1))
        pooled = (wrong + _ERROR_PRIOR * FIRST_ERROR) / (made + _ERROR_PRIOR)
        errors = dict.fromkeys(self._effectors, CERTAIN)
        for action, (wrong, made) in feelers.items():
            error = (wrong + 3 * _ERROR_PRIOR * pooled) / (made + 3 * _ERROR_PRIOR)
            errors[action] = min(max(error, _LEAST_ERROR), _MOST_ERROR)
        return errors

    def _alternatives(self, mixture: Mixture) -> Iterator[list[Bundle]]:
        """Yield the bundles less one that may be redundant, or with one for unexplained records."""
        bundles = mixture.bundles
        for bundle in bundles:
            others = [other for other in bundles if other is not bundle]
            if others and (len(bundle.members) == 1 or any(_overlap(bundle, o) for o in others)):
                yield others
        unexplained: dict[Evidence, tuple[dict[int, int], float]] = {}
        for record, weight in self._records:
            outcomes = record.outcomes
            if outcomes and bundles and all(bundle.rivals(outcomes) for bundle in bundles):
                key = tuple(sorted(outcomes.values()))
                unexplained[key] = outcomes, unexplained.get(key, (None, 0.0))[1] + weight
        ranked = sorted(unexplained.values(), key=lambda each: -each[1] * len(each[0]))
        for members, weight in ranked[: _MOST_CANDIDATES * (len(bundles) < MOST_BUNDLES)]:
            yield [*bundles, self._bundle(members, weight)]

    def _score(self, like: Mixture, bundles: Sequence[Bundle]) -> tuple[float, list[Bundle]]:
        """Return the log-likelihood of some bundles less their price, and them with new shares."""
        mixture = (
            like if bundles is like.bundles else Mixture(like.repertoire, bundles, like.errors)
        )
        shares = normalised([bundle.share for bundle in bundles])
        rows = [(self._likelihoods(mixture, r, shares), weight) for r, weight in self._records]
        for _ in range(2):
            scales = [weight / sum(map(mul, row, shares)) for row, weight in rows]
            columns = zip(*(row for row, _ in rows), strict=True)
            shares = [
                max(share * sum(map(mul, column, scales)) / self._places, 1e-9)
                for share, column in zip(shares, columns, strict=False)
            ]
        score = sum(weight * math.log(sum(map(mul, row, shares))) for row, weight in rows)
        taken: set[int] = set()
        for bundle in bundles:
            shared = len(taken.intersection(bundle.members.values()))
            score -= 0.5 * math.log(1 + self._places) + _PRICE_OF_SHARING * min(shared, 2)
            taken.update(bundle.members.values())
        return score, [b._replace(share=s) for b, s in zip(bundles, shares, strict=True)]

    def _likelihoods(
        self, mixture: Mixture, record: PlaceRecord, shares: list[float]
    ) -> list[float]:
        """Allow that a place changed between a feeling and a success, as nobody can check after."""
        likelihoods = mixture.likelihoods(record.facts)
        action_of = mixture.repertoire.action_of
        effectors = [f for f in record.facts if f[0] in self._effectors.get(action_of[f[0]], ())]
        if not 0 < len(effectors) < len(record.facts):
            return likelihoods
        parts = effectors, [fact for fact in record.facts if fact not in effectors]
        apart = math.prod(sum(map(mul, mixture.likelihoods(part), shares)) for part in parts)
        return [(1 - _CHANGE) * each + _CHANGE * apart for each in likelihoods]


def _vote(bundle: Bundle, record: PlaceRecord, claim: float, votes: dict[int, float]) -> None:
    """Count each outcome that overlapped a member of another action: only overlap makes members."""
    members = bundle.members
    anchors = [
        action for action, number in record.outcomes.items() if members.get(action) == number
    ]
    if anchors:
        for action, number in record.outcomes.items():
            if anchors != [action] or len(members) == 1:
                votes[number] = votes.get(number, 0.0) + claim


def _count_errors(
    bundle: Bundle,
    record: PlaceRecord,
    claim: float,
    trials: dict[int, list[float]],
    action_of: Sequence[int],
) -> None:
    for fact in record.facts:
        action = action_of[fact[0]]
        if action in bundle.members:
            pair = trials.setdefault(action, [0.0, 0.0])
            pair[0] += claim * (len(fact) - fact.count(bundle.members[action]))
            pair[1] += claim * len(fact)


def _elect(votes: dict[int, float], action_of: Sequence[int]) -> dict[int, int]:
    """Return each action's outcome with the most votes, if it has half a place's worth."""
    ranked = sorted(votes, key=votes.__getitem__)
    return {action_of[number]: number for number in ranked if votes[number] >= 0.5}


def _overlap(first: Bundle, second: Bundle) -> bool:
    return not first.members.items().isdisjoint(second.members.items())


def _merged(bundles: list[Bundle]) -> list[Bundle]:
    """Merge bundles that share an interaction, as Table 1 does, unless they are rivals."""
    kept: list[Bundle] = []
    for bundle in bundles:
        for index, other in enumerate(kept):
            if _overlap(bundle, other) and not bundle.rivals(other.members):
                numbers = {**other.votes, **bundle.votes}
                votes = {n: other.votes.get(n, 0.0) + bundle.votes.get(n, 0.0) for n in numbers}
                members = {**other.members, **bundle.members}
                kept[index] = Bundle(members, votes, other.share + bundle.share)
                break
        else:
            if bundle.members:
                kept.append(bundle)
    return kept
