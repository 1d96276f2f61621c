"""Means with their 95% confidence intervals, and paired tests.

SciPy is imported where it is used, as that takes longer than most commands do.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cache
from statistics import median
from typing import NamedTuple

CONFIDENCE = 0.95
SHARES = ("settled",)
"""The scores that are 0 or 1 in each run."""

_BOUNDS = {
    **dict.fromkeys(("bumps", "tours", "settled_step", "surprises", "failures"), (0.0, math.inf)),
    **dict.fromkeys(("discovery", "recall", "precision", "efficiency", "accuracy"), (0.0, 100.0)),
    "visited": (0.0, 1.0),
}


class Estimate(NamedTuple):
    """What `n` numbers say of their mean. A field that needs more numbers is NaN."""

    n: int
    mean: float = math.nan
    low: float = math.nan
    high: float = math.nan
    median: float = math.nan
    least: float = math.nan
    most: float = math.nan


def estimate(numbers: Iterable[float]) -> Estimate:
    """Summarise the finite ones among `numbers`, with Student's interval for the mean."""
    sample = sorted(float(number) for number in numbers if math.isfinite(number))
    if not sample:
        return Estimate(0)
    n = len(sample)
    mean = sample[0] if sample[0] == sample[-1] else math.fsum(number / n for number in sample)
    margin = math.nan
    if n > 1:
        spread = math.hypot(*(number - mean for number in sample))
        margin = _student(n - 1) * spread / math.sqrt(n * (n - 1))
    return Estimate(n, mean, mean - margin, mean + margin, median(sample), sample[0], sample[-1])


def score_estimate(name: str, numbers: Sequence[float]) -> Estimate:
    """Return Student's interval, cut to what the score can be; for a share of runs, Wilson's."""
    found = estimate(numbers)
    if name in SHARES and numbers.count(0) + numbers.count(1) == found.n:
        low, high = proportion(numbers.count(1), found.n)
    else:
        least, most = _BOUNDS.get(name.removeprefix("second_half_"), (-math.inf, math.inf))
        # A user's world may give one of these names to a score of another range.
        if found.least < least or found.most > most:
            return found
        low, high = max(found.low, least), min(found.high, most)
    return found._replace(low=low, high=high)


@cache
def proportion(successes: int, trials: int) -> tuple[float, float]:
    """Return Wilson's interval for a share, which stays honest when all or none succeed."""
    from scipy.stats import binomtest

    if not trials:
        return math.nan, math.nan
    low, high = binomtest(successes, trials).proportion_ci(CONFIDENCE, method="wilson")
    return float(low), float(high)


def paired_p(differences: Sequence[float]) -> float:
    """Return the two-sided p of Student's paired test; NaN for fewer than two pairs.

    Where the differences that are not 0 all have one size, as for a score of 0 or 1, they are far
    from normal and may have no variance. The exact sign test, which is McNemar's, then applies.
    """
    from scipy.stats import binomtest, ttest_1samp

    if len(differences) < 2:
        return math.nan
    unequal = [each for each in differences if each]
    if not unequal:
        return 1.0
    if all(math.isclose(abs(each), abs(unequal[0])) for each in unequal):
        return float(binomtest(sum(each > 0 for each in unequal), len(unequal)).pvalue)
    return float(ttest_1samp(differences, 0).pvalue)


def holm(ps: Sequence[float]) -> list[float]:
    """Adjust the p of each of a family of tests by Holm's method. NaN stands for no test."""
    order = sorted((index for index, p in enumerate(ps) if not math.isnan(p)), key=ps.__getitem__)
    adjusted, highest = list(ps), 0.0
    for rank, index in enumerate(order):
        highest = adjusted[index] = max(highest, min(1.0, (len(order) - rank) * ps[index]))
    return adjusted


@cache
def _student(degrees: int) -> float:
    """Return the t that bounds the central 95% of Student's distribution."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees, (1 + CONFIDENCE) / 2))
