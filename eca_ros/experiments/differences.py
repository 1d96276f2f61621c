"""Whether a sweep's agents differ: each two in a world, run by run with the same seed."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eca_ros.analysis.statistics import Estimate, estimate, holm, paired_p
from eca_ros.experiments.results import ConditionSummary

MOST_FOR_ALL_PAIRS = 6
"""More agents than this in a world are each compared with the first alone."""


class Difference(NamedTuple):
    """One agent's score minus another's."""

    world: str
    agent: str
    other: str
    score: str
    pooled: Estimate
    p: float
    p_holm: float = math.nan
    """Adjusted for all the comparisons of this score in the sweep."""


def differences(summaries: Sequence[ConditionSummary], scores: Sequence[str]) -> list[Difference]:
    """Test each score of each pair of agents that share a world and some seeds."""
    worlds: dict[str, list[ConditionSummary]] = {}
    for each in summaries:
        worlds.setdefault(each.condition.world.title(), []).append(each)
    found = [
        difference
        for rivals in worlds.values()
        for one, other in _pairs(rivals)
        for difference in _compare(one, other, scores)
    ]
    for score in scores:
        family = [index for index, each in enumerate(found) if each.score == score]
        for index, p in zip(family, holm([found[index].p for index in family]), strict=True):
            found[index] = found[index]._replace(p_holm=p)
    return found


def _pairs(
    rivals: Sequence[ConditionSummary],
) -> Iterator[tuple[ConditionSummary, ConditionSummary]]:
    pairs = itertools.combinations(rivals, 2)
    return pairs if len(rivals) <= MOST_FOR_ALL_PAIRS else itertools.islice(pairs, len(rivals) - 1)


def _compare(
    one: ConditionSummary, other: ConditionSummary, scores: Sequence[str]
) -> Iterator[Difference]:
    ours, theirs = _by_seed(one), _by_seed(other)
    # Two runs that both only repeat earlier ones are no further evidence.
    fresh = set(one.counted), set(other.counted)
    runs = [
        (one.outcomes[own].scores, other.outcomes[theirs[key]].scores)
        for key, own in ours.items()
        if key in theirs and (own in fresh[0] or theirs[key] in fresh[1])
    ]
    names = one.condition.world.title(), one.condition.agent.title(), other.condition.agent.title()
    for score in scores:
        pairs = [(a.get(score, math.nan), b.get(score, math.nan)) for a, b in runs]
        # Leaving out the runs in which one agent never settled would flatter that agent.
        if any(math.isfinite(a) != math.isfinite(b) for a, b in pairs):
            continue
        if gaps := [a - b for a, b in pairs if math.isfinite(a)]:
            yield Difference(*names, score, estimate(gaps), paired_p(gaps))


def _by_seed(summary: ConditionSummary) -> dict[tuple[int, object], int]:
    """Return the index of each run that succeeded, by its seed and its start."""
    runs = enumerate(zip(summary.condition.trials, summary.outcomes, strict=True))
    return {
        (trial.seed, trial.world_parameters.get("start")): index
        for index, (trial, outcome) in reversed(list(runs))
        if not outcome.error
    }
