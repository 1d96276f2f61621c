"""Simulation: what each action would give at a place, from what is believed of that place.

A belief is a mixture of histories, as in Bayesian online change-point detection. Each history is
the evidence since the place last changed, and the bundles say what that evidence foretells.
"""

from __future__ import annotations

import math
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from eca_ros.eca.spatial.approaches import Approaches
from eca_ros.eca.spatial.bundles import Bundles
from eca_ros.eca.spatial.mixture import Evidence
from eca_ros.enaction.repertoire import Repertoire

Belief = tuple[tuple[Evidence, float], ...]
"""Histories with their probabilities."""

UNKNOWN: Belief = (((), 1.0),)

_CACHED = 4096
_MOST_HISTORIES = 3
_MOST_FEELINGS = 4
_NEGLIGIBLE = 0.003
_KNOWN_HARM = 0.9


class Forecast(NamedTuple):
    """What an effector would do at a place. Values are expectations, measured from idling."""

    likeliest: int
    """The success that is most likely."""
    walks: bool
    success: float
    passing: float
    """The chance that the body moves on, harmed or not."""
    bonus: float
    """The value beyond that of an ordinary move."""
    loss: float
    """The cost of the failures that a feeling could avoid."""
    toll: float
    """The cost of a known harm on the way."""


@lru_cache(_CACHED)
def doubted(belief: Belief, error: float, instead: Evidence = ()) -> Belief:
    """Return `belief`, given the chance that it does not hold here and now."""
    weights = {evidence: weight * (1 - error) for evidence, weight in belief}
    weights[instead] = weights.get(instead, 0.0) + error
    return tuple(weights.items())


class Simulation:
    """Answers questions on beliefs, and keeps the answers until `revise`, which must come first."""

    def __init__(self, repertoire: Repertoire, bundles: Bundles) -> None:
        self.bundles = bundles
        self._outcomes, self._action_of = repertoire.outcomes, repertoire.action_of
        self.forecast = lru_cache(_CACHED)(self._forecast)
        self.chance = lru_cache(_CACHED)(self._chance)
        self.after = lru_cache(_CACHED)(self._after)
        self.observed = lru_cache(_CACHED)(self._observed)
        self.untried = lru_cache(_CACHED)(self._untried)
        self.likeliest = lru_cache(_CACHED)(self._likeliest)
        self.is_open = lru_cache(_CACHED)(self._is_open)
        self.information = lru_cache(_CACHED)(self._information)

    def revise(self, approaches: Approaches) -> None:
        """Follow a change of the bundles or of the body."""
        self.mixture, self.approaches = self.bundles.mixture, approaches
        self._walker = next(filter(approaches.walks, approaches.successes), None)
        for answers in (
            self.forecast, self.chance, self.observed, self.untried, self.likeliest, self.is_open,
            self.information, self.after,
        ):  # fmt: skip
            answers.cache_clear()

    def opens(self, number: int) -> bool:
        """Tell whether an interaction on its own shows a place to be open."""
        return self.is_open((((number,), 1.0),))

    def saturated(self, belief: Belief) -> bool:
        """Tell whether a belief is fresh, and holds so many feelings that one more adds nothing."""
        return len(belief[0][0]) >= _MOST_FEELINGS and dict(belief).get((), 0.0) < _NEGLIGIBLE

    def way(self, chance: float) -> Belief:
        """Return the belief in a way that is open by some chance, to one of few values."""
        if self._walker is None:
            return UNKNOWN
        approaches, action = self.approaches, self._walker
        stop = next((n for n in self._outcomes[action] if not approaches.passes(n, action)), None)
        error = 2.0 ** max(math.frexp(max(min(chance, 1 - chance), 0.01))[1] - 1, -6)
        both = (approaches.bare(action),), () if stop is None else (stop,)
        return doubted(((both[chance < 0.5], 1.0),), min(error, 0.25), both[chance >= 0.5])

    def _untried(self, evidence: Evidence) -> list[int]:
        """Return the actions that could teach the bundles something at a place."""
        done = {self._action_of[number] for number in evidence}
        return [
            a for a in self.approaches.loci if a not in done and self.bundles.untried(evidence, a)
        ]

    def _likeliest(self, belief: Belief, action: int) -> int:
        """Return the outcome of an action that is most likely."""
        return max(self._outcomes[action], key=lambda number: self.chance(belief, number))

    def _is_open(self, belief: Belief) -> bool:
        """Tell whether the body could more likely than not move into a place."""
        return self._walker is None or self.forecast(belief, self._walker).passing > 0.5

    def _chance(self, belief: Belief, number: int) -> float:
        action = self._action_of[number]
        index, chance = self._outcomes[action].index(number), 0.0
        for evidence, weight in belief:
            chance += weight * self.bundles.foretell(evidence, action).chances[index]
        return chance

    def _after(self, belief: Belief, before: Evidence, number: int) -> float:
        """Return the chance of an interaction at a place where others have just been enacted."""
        for each in before:
            belief = self.observed(belief, each)[0]
        return self.chance(belief, number)

    def _observed(self, belief: Belief, number: int) -> tuple[Belief, float]:
        """Apply Bayes' rule. Also return the chance that nothing of the old belief held."""
        effectors, action_of = self.approaches.successes, self._action_of
        action = action_of[number]
        weights: dict[Evidence, float] = {}
        total, changed = self.chance(belief, number), 0.0
        for evidence, prior in belief:
            weight = prior * self.chance(((evidence, 1.0),), number) / total
            changed += weight * (not evidence)
            # An effector does not err, so its outcome makes the feelings before it needless.
            kept = [n for n in evidence if action_of[n] in effectors and action_of[n] != action]
            if action not in effectors:
                kept += [n for n in evidence if action_of[n] not in effectors][1 - _MOST_FEELINGS :]
            history = (*kept, number)
            weights[history] = weights.get(history, 0.0) + weight
        ranked = sorted(weights.items(), key=lambda each: -each[1])[:_MOST_HISTORIES]
        ranked = [each for each in ranked if each[1] > _NEGLIGIBLE]
        total = sum(weight for _, weight in ranked)
        return tuple((history, round(weight / total, 3)) for history, weight in ranked), changed

    def _forecast(self, belief: Belief, action: int) -> Forecast:
        approaches = self.approaches
        successes = approaches.successes[action]
        success = passing = bonus = loss = toll = most = 0.0
        walks = approaches.walks(action)
        likeliest, walk = successes[0], approaches.walk * walks
        for number in self._outcomes[action]:
            chance, value = self._chance(belief, number), approaches.values[number]
            passes = approaches.passes(number, action)
            passing += chance * passes
            if number in successes:
                success += chance
                bonus += chance * (value - walk)
                if chance > most:
                    likeliest, most = number, chance
            elif passes and chance > _KNOWN_HARM:
                likeliest, most, toll = number, chance, -chance * value
            else:
                loss -= chance * min(value, 0)
        return Forecast(likeliest, walks, success, passing, bonus, loss, toll)

    def _information(self, belief: Belief, action: int, feeler: int) -> float:
        """Return how well a feeler tells success from failure: their total variation distance."""
        bundles, outcomes = self.bundles, self._outcomes[action]
        # The chance of each feeling, and of each together with a success.
        felt, good = [0.0] * len(self._outcomes[feeler]), [0.0] * len(self._outcomes[feeler])
        for evidence, weight in belief:
            acting, feeling = bundles.foretell(evidence, action), bundles.foretell(evidence, feeler)
            for success in self.approaches.successes[action]:
                kinds = list(
                    map(mul, bundles.kinds(evidence), acting.by_kind[outcomes.index(success)])
                )
                for index, column in enumerate(feeling.by_kind):
                    good[index] += weight * sum(map(mul, kinds, column))
            for index, chance in enumerate(feeling.chances):
                felt[index] += weight * chance
        successes, failures = sum(good) + 1e-12, sum(felt) - sum(good) + 1e-12
        return sum(
            [max(g / successes - (f - g) / failures, 0) for f, g in zip(felt, good, strict=True)]
        )

    def unfelt(self, belief: Belief, action: int, feeler: int) -> float:
        """Return the loss from harms underfoot that a feeler is not known to tell from floor."""
        approaches, bundles = self.approaches, self.mixture.bundles
        if action not in approaches.harmful:
            return 0.0
        bare = approaches.bare(action)
        floors = [each.members.get(feeler) for each in bundles if each.members.get(action) == bare]
        loss = 0.0
        for index, bundle in enumerate(bundles):
            outcome = bundle.members.get(action, bare)
            if approaches.passes(outcome, action) and bundle.members.get(feeler) in (None, *floors):
                chance = sum(weight * self.bundles.kinds(e)[index] for e, weight in belief)
                loss -= chance * min(approaches.values[outcome] - approaches.values[bare], 0)
        return loss
