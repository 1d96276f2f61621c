"""The valleys and peaks of a whole signal, as the coverage game's scorer sees them."""

from __future__ import annotations

import itertools
import math

import numpy as np
from numpy.typing import NDArray

from eca_ros.noise import noise_level

Signal = NDArray[np.float64]

_NOISE_BAND = 6.0
"""A swing of this many standard deviations is seldom noise alone."""
_RIPPLE = 0.15
"""A swing below this share of a typical one is a ripple, and no period."""
_ENOUGH = 6
"""Fewer swings than this are a drift, and the periods lie on a finer scale."""
_CLEAN = 0.03
"""Smoothing aims to leave noise of this share of the signal's standard deviation."""
_REACH = 4001
"""A peak's prominence is judged among this many local extrema, so that a trend costs no more."""


def rises(signal: Signal, prominence: float = 0.0) -> list[tuple[int, int]]:
    """Return the valley and the peak of each period whose peak has this prominence."""
    moving = np.flatnonzero(np.diff(signal))
    rising = signal[moving + 1] > signal[moving]
    turning = np.flatnonzero(rising[1:] != rising[:-1])
    places = np.concatenate([[0], moving[turning] + 1, [len(signal) - 1]])
    heights = signal[places]
    if prominence:
        from scipy.signal import find_peaks

        # Tilted, so that of two equal peaks only the first is prominent.
        tilted = heights - np.linspace(0, 1e-6 * prominence, len(heights))
        peaks = find_peaks(tilted, prominence=prominence, wlen=_REACH)[0]
    else:
        peaks = np.flatnonzero(rising[turning]) + 1
    valleys = [a + heights[a:b].argmin() for a, b in itertools.pairwise([0, *peaks])]
    found = zip(places[valleys].tolist(), places[peaks].tolist(), strict=True)
    # The first sample may be no more than where the recording began.
    return [(valley, peak) for valley, peak in found if valley]


def measured_rises(signal: Signal, smoothing: int, prominence: float) -> list[tuple[int, int]]:
    """Return the same for a signal that may be noisy. Settings of 0 are worked out from it."""
    noise = noise_level(signal)
    width = smoothing or _width(signal, noise)
    smooth = _smooth(signal, width)
    return rises(smooth, prominence or _prominence(smooth, _NOISE_BAND * noise / math.sqrt(width)))


def _width(signal: Signal, noise: float) -> int:
    if not noise:
        return 1
    spectrum = np.abs(np.fft.rfft(signal - signal.mean()))
    period = len(signal) / (1 + int(spectrum[1:].argmax()))
    return int(min((noise / (_CLEAN * float(signal.std()))) ** 2, period / 6)) | 1


def _smooth(signal: Signal, width: int) -> Signal:
    """Average around each sample, twice: the second pass steadies where a flat extreme lies."""
    width = min(width, len(signal))
    for _ in range(2 if width > 1 else 0):
        padded = np.pad(signal - signal[0], (width // 2 + 1, (width - 1) // 2), mode="edge")
        sums = padded.cumsum()
        signal = (sums[width:] - sums[:-width]) / width
    return signal


def _prominence(signal: Signal, least: float) -> float:
    """Return the largest threshold that leaves out only ripples, and none below `least`.

    It is sought from above: from below, ripples would cut every true swing into pieces.
    """
    prominence = _RIPPLE * float(np.ptp(signal))
    for _ in range(32):
        if prominence <= least:
            break
        swings = np.sort(np.abs(np.diff(signal[np.array(rises(signal, prominence), int).ravel()])))
        if len(swings) < _ENOUGH:
            prominence /= 2
            continue
        # The median by size, which neither many ripples nor one spike can move far.
        wanted = _RIPPLE * float(swings[np.searchsorted(swings.cumsum(), swings.sum() / 2)])
        if wanted > 0.9 * prominence:
            break
        prominence = wanted
    return max(prominence, least)
