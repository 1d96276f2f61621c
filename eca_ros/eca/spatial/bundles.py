"""The Bundle System: bundles that follow the evidence, and what they say of a place."""

from __future__ import annotations

import heapq
from collections.abc import Mapping, Sequence
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from eca_ros.eca.spatial.fitting import CERTAIN, Effectors, Fit, PlaceRecord
from eca_ros.eca.spatial.mixture import Bundle, Evidence, Mixture, normalised, split
from eca_ros.enaction.repertoire import Repertoire
from eca_ros.enaction.state import Transient

_MOST_PLACES = 2000
_MOST_RECORDS = 200
_MOST_CACHED = 2000
_SETTLED = 20
_HEDGE = 0.2
_FIRST_UNKNOWN_KIND = 0.25


class Prediction(NamedTuple):
    """The chance of each outcome of an action at a place."""

    chances: list[float]
    by_kind: list[list[float]]
    """The same, if the place were of each kind."""


class Bundles:
    """Counts what is enacted together at each place, and refits the bundles when that is due."""

    _counts: dict[Evidence, float]
    _places: float
    _unfitted: int
    _surprised: bool
    _bundles: Sequence[Bundle]
    _errors: Mapping[int, float]
    _prior: list[float]
    _kinds: Transient[dict[Evidence, list[float]]]
    _predictions: Transient[dict[tuple[Evidence, int], Prediction]]

    def __init__(self, repertoire: Repertoire, *, bundling: bool) -> None:
        self._repertoire, self._bundling = repertoire, bundling
        self._counts = {}
        self._records: dict[Evidence, PlaceRecord] = {}
        self._places = 0.0
        self._unfitted = 0
        self._surprised = False
        self.evoked = lru_cache(_MOST_CACHED)(self._evoked)
        self._adopt(Mixture(repertoire, [], {}))

    def count(self, before: Evidence, number: int, effectors: Effectors) -> None:
        """Learn that `number` was enacted at a place whose evidence was `before`."""
        action = self._repertoire.action_of[number]
        if not self._bundling:
            if action in effectors and action not in self.mixture.errors:
                self._adopt(Mixture(self._repertoire, [], dict.fromkeys(effectors, CERTAIN)))
            return
        counts, earlier, evidence = self._counts, tuple(sorted(before)), (*before, number)
        if counts.get(earlier, 0) > 1:
            counts[earlier] -= 1
        else:
            self._places += 1 - counts.pop(earlier, 0)
        evidence = tuple(sorted(evidence))
        counts[evidence] = counts.get(evidence, 0) + 1
        self._unfitted += 1
        bundles = self.mixture.bundles
        failed = action in effectors and number not in effectors[action]
        unexplained = not self._record(evidence).explained(bundles)
        if failed or unexplained:
            self._surprised = True
            # What an effector has shown must count before the next one is chosen.
            if action in effectors and (
                self._places < 100
                or (failed and unexplained)
                or any(action not in b.members for b in bundles)
            ):
                self._unfitted += _MOST_PLACES
        # Fits grow rarer as evidence mounts, so that their cost for each step stays small.
        if self._unfitted > (self._places / 8 - 2 if self._surprised else 4 + self._places):
            self._refit(effectors)

    def kinds(self, evidence: Evidence) -> list[float]:
        """Return the chance that a place is of each kind: each bundle, and last an unknown one."""
        kinds = self._kinds.get(evidence)
        if kinds is None:
            if len(self._kinds) > _MOST_CACHED:
                self._kinds = {(): self._prior}
            likelihoods = self.mixture.likelihoods(split(evidence, self._repertoire.action_of))
            kinds = self._kinds[evidence] = normalised(list(map(mul, likelihoods, self._prior)))
        return kinds

    def foretell(self, evidence: Evidence, action: int) -> Prediction:
        """Return what an action would give at a place."""
        prediction = self._predictions.get((evidence, action))
        if prediction is None:
            if len(self._predictions) > _MOST_CACHED:
                self._predictions = {}
            kinds, action_of = self.kinds(evidence), self._repertoire.action_of
            seen = tuple([number for number in evidence if action_of[number] == action])
            by_kind = self.mixture.outcomes(action, seen)
            chances = [sum(map(mul, kinds, column)) for column in by_kind]
            prediction = self._predictions[evidence, action] = Prediction(chances, by_kind)
        return prediction

    def untried(self, evidence: Evidence, action: int) -> bool:
        """Tell whether no likely bundle holds both some evidence and an outcome of `action`."""
        if action in self._unsettled:
            return True
        record = self._record(evidence)
        known = sum(
            chance
            for chance, bundle in zip(self.kinds(evidence), self._bundles, strict=False)
            if action in bundle.members and record.explained([bundle])
        )
        return self._bundling and known < 0.5

    def _evoked(self, evidence: Evidence) -> int:
        """Return the index of the bundle that some evidence evokes (the paper's Table 2), or -1."""
        kinds = self.kinds(evidence)
        index = kinds.index(max(kinds))
        return index if index < len(self.mixture.bundles) else -1

    def accommodate(self) -> None:
        """Follow a repertoire that has grown."""
        self._adopt(Mixture(self._repertoire, self.mixture.bundles, self.mixture.errors))

    def restored(self) -> None:
        """Rebuild the mixture."""
        prior = self._prior
        self._adopt(Mixture(self._repertoire, self._bundles, self._errors))
        self._prior = self._kinds[()] = prior

    def _record(self, evidence: Evidence) -> PlaceRecord:
        record = self._records.get(evidence)
        if record is None:
            if len(self._records) > _MOST_CACHED:
                self._records.clear()
            record = self._records[evidence] = PlaceRecord.of(evidence, self._repertoire.action_of)
        return record

    def _refit(self, effectors: Effectors) -> None:
        if self._places > _MOST_PLACES or len(self._counts) > _MOST_RECORDS:
            # Old evidence fades, so that a phenomenon that is no longer met loses its bundle.
            fading = 0.5 if self._places > _MOST_PLACES else 1.0
            kept = heapq.nlargest(_MOST_RECORDS, self._counts.items(), key=lambda each: each[1])
            self._counts = {e: count * fading for e, count in kept if count * fading > 0.1}
            self._places = sum(self._counts.values())
        records = [(self._record(evidence), count) for evidence, count in self._counts.items()]
        self._adopt(Fit(records, effectors).improve(self.mixture))
        self._unfitted, self._surprised = 0, False

    def _unsettled_feelers(self) -> set[int]:
        """Return those that seem to tell no bundles apart, as one early error may make it seem."""
        held = {number for bundle in self._bundles for number in bundle.members.values()}
        return {
            action
            for action, outcomes in enumerate(self._repertoire.outcomes)
            if self._errors.get(action) != CERTAIN
            and sum(action in bundle.members for bundle in self._bundles) > 1
            and len(held.intersection(outcomes)) == 1
            and sum(b.votes.get(n, 0) for b in self._bundles for n in outcomes) < _SETTLED
        }

    def _adopt(self, mixture: Mixture) -> None:
        self.mixture = mixture
        bundles = self._bundles = mixture.bundles
        self._errors = mixture.errors
        # The next place need not be like those so far: every kind keeps a fair chance.
        shares = [(1 - _HEDGE) * bundle.share + _HEDGE / len(bundles) for bundle in bundles]
        unknown = _FIRST_UNKNOWN_KIND / (10 + self._places if len(bundles) > 1 else 1)
        self._prior = normalised([*shares, unknown])
        self._kinds, self._predictions = {(): self._prior}, {}
        self.evoked.cache_clear()
        self._unsettled = self._unsettled_feelers()
        labels = self._repertoire.labels
        self.described = tuple(
            tuple(labels[n] for n in sorted(b.members.values())) for b in bundles
        )
        """Each bundle's members, by label."""
