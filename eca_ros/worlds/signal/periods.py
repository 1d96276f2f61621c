"""The valleys and peaks of a whole signal, as the coverage game's scorer sees them."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

Signal = NDArray[np.float64]

_NOISE_BAND = 6.0
"""A swing of this many standard deviations is seldom noise alone."""
_RIPPLE = 0.15
"""A swing below this share of a typical one is a ripple, and no period."""
_ENOUGH = 6
"""Fewer swings than this are a drift, and the periods lie on a finer scale."""
_CLEAN = 0.03
"""Smoothing aims to leave noise of this share of the signal's standard deviation."""


def turns(signal: Signal, prominence: float = 0.0) -> list[int]:
    """Return where the signal turns and then moves by more than `prominence`, in order."""
    moving = np.flatnonzero(np.diff(signal))
    rising = signal[moving + 1] > signal[moving]
    corners = moving[:-1][rising[1:] != rising[:-1]] + 1
    places = [0, *corners.tolist(), len(signal) - 1]
    found = []
    direction, low, high = 0, (0, signal[0]), (0, signal[0])
    for place, value in zip(places, signal[places].tolist(), strict=True):
        if value > high[1]:
            high = place, value
        if value < low[1]:
            low = place, value
        if direction <= 0 and value - low[1] > prominence:
            found.append(low[0])
            direction, high = 1, (place, value)
        elif direction >= 0 and high[1] - value > prominence:
            found.append(high[0])
            direction, low = -1, (place, value)
    # The first extreme may be no more than where the recording began.
    return found[1:]


def rises(signal: Signal, prominence: float = 0.0) -> list[tuple[int, int]]:
    """Return the valley and the peak of each period."""
    found = turns(signal, prominence)
    if len(found) > 1 and signal[found[0]] > signal[found[1]]:
        del found[0]
    return list(zip(found[::2], found[1::2], strict=False))


def measured_rises(signal: Signal, smoothing: int, prominence: float) -> list[tuple[int, int]]:
    """Return the same for a signal that may be noisy. Settings of 0 are worked out from it."""
    noise = _noise(signal)
    width = smoothing or _width(signal, noise)
    smooth = _smooth(signal, width)
    return rises(smooth, prominence or _prominence(smooth, _NOISE_BAND * noise / math.sqrt(width)))


def _noise(signal: Signal) -> float:
    """Estimate white noise from fourth differences, in which a smooth signal all but vanishes."""
    if len(signal) < 5:
        return 0.0
    return float(np.median(np.abs(np.diff(signal, 4)))) / 0.6745 / math.sqrt(70)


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
        swings = np.sort(np.abs(np.diff(signal[turns(signal, prominence)])))
        if len(swings) < _ENOUGH:
            prominence /= 2
            continue
        # The median by size, which neither many ripples nor one spike can move far.
        wanted = _RIPPLE * float(swings[np.searchsorted(swings.cumsum(), swings.sum() / 2)])
        if wanted > 0.9 * prominence:
            break
        prominence = wanted
    return max(prominence, least)
