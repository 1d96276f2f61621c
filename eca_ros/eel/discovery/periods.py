"""The periods that a signal may have, by autocorrelation at several scales."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator

import numpy as np

from eca_ros.eel.discovery.parsing import Floats

_CLEAR = 0.25
"""The least autocorrelation of a rhythm."""
_SIGNIFICANT = 4.5
"""The same in standard errors, by Bartlett's formula."""
_FUNDAMENTAL = 0.7
"""The period is the first lag whose autocorrelation is this near the best: multiples echo it."""
_RIPPLE = 0.3
"""A rhythm that swings by less than this share of a slower one is only a ripple on it."""
_LEAST_SWING = 0.05
"""So is one below this share of the signal's whole range, such as mains hum."""
_SHORTEST = 4
"""Sensor noise that alternates in sign echoes at shorter lags."""
_ALIKE = 1.2


@functools.lru_cache(16)
def kernel(reach: int) -> Floats:
    """Return a Hann window that adds up to 1."""
    window: Floats = np.hanning(2 * reach + 3)[1:-1].astype(np.float64)
    return window / float(window.sum())


def smooth(samples: Floats, reach: int) -> Floats:
    """Average over `reach` samples on each side."""
    from scipy.signal import convolve

    smoothed: Floats = convolve(np.pad(samples, reach, "edge"), kernel(reach), "valid")
    return smoothed


def by_period(samples: Floats, period: int) -> Floats:
    """Return a row for each whole period."""
    return samples[: len(samples) // period * period].reshape(-1, period)


def typical(sizes: Floats) -> float:
    """Return the median by size, which a quiet stretch does not pull down."""
    sizes = np.sort(sizes)
    weights = np.minimum(sizes, sizes[int(0.9 * (len(sizes) - 1))]).cumsum()
    return float(sizes[np.searchsorted(weights, weights[-1] / 2)])


def swing(levels: Floats, period: int) -> float:
    """Return the typical range of a period."""
    return typical(np.ptp(by_period(levels, period), axis=1))


def candidates(samples: Floats) -> list[int]:
    """Return the distinct periods that are more than a ripple, the shortest first."""
    found = sorted(each for each in _echoes(samples) if each[0] >= _SHORTEST)
    greatest = max((size for _, size in found), default=0.0)
    least = max(_RIPPLE * greatest, _LEAST_SWING * float(np.ptp(samples)))
    periods: list[int] = []
    for period, size in found:
        if size >= least and not (periods and period < _ALIKE * periods[-1]):
            periods.append(period)
    return periods


def _echoes(samples: Floats) -> Iterator[tuple[int, float]]:
    """Yield periods with their swings, under smoothings an octave apart."""
    reach = 0
    while 32 * (reach + 1) <= len(samples):
        levels = smooth(samples, reach)
        # Rising slopes, unlike levels, are blind to drift.
        slopes = np.maximum(np.diff(levels), 0)
        ordered = np.sort(slopes[slopes > 0])
        # Squared, they stress a sharp beat; clipped, they let a weak cycle count in full.
        for power, quantile in ((2, 0.98), (1, 0.8)) if len(ordered) else ():
            clipped = np.minimum(slopes, ordered[int(quantile * len(ordered))])
            if period := _first_echo(smooth(clipped**power, 2 * reach)):
                yield period, swing(levels, period)
        reach = 2 * reach + 1


def _first_echo(series: Floats) -> int:
    """Return the first lag at which the autocorrelation has a strong peak, or 0."""
    from scipy.signal import fftconvolve, find_peaks

    size, series = len(series), series - series.mean()
    sums = fftconvolve(series, series[::-1])[size - 1 :][: size // 3]
    if sums[0] < 1e-24 or sums.min() >= 0:
        return 0
    correlations = sums / sums[0]
    crossing = int(np.argmax(correlations < 0))
    error = math.sqrt((2 * (correlations[:crossing] ** 2).sum() - 1) / size)
    lags = crossing + find_peaks(correlations[crossing:])[0]
    best = correlations[lags].max(initial=0.0)
    if best < max(_CLEAR, _SIGNIFICANT * error):
        return 0
    return int(lags[np.argmax(correlations[lags] >= _FUNDAMENTAL * best)])
