"""A signal's rhythm: its period, and what tells a cycle's peak from a lesser one."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eca_ros.eel.discovery.parsing import Floats
from eca_ros.eel.discovery.periods import by_period, candidates, kernel, smooth, swing, typical
from eca_ros.noise import noise_level

_SLOPE_NOISE = 0.05
"""Smoothing aims to leave noise of this share of a cycle's steepest slope."""
_NOISE_BAND = 5.0
_RIVAL = 0.6
"""The shortest period wins whose contrast is this near the best."""
_LEAST_VARIATION = 0.1
_FEW_CYCLES = 8
"""So few can look alike by chance, and their contrast counts half."""


class Peak(NamedTuple):
    """A local maximum of the smoothed signal."""

    time: int
    steepness: float
    """The greatest slope of the rise to it."""


@dataclass
class Climb:
    """Finds peaks as samples arrive, by hysteresis."""

    rising: bool = False
    extreme: float | None = None
    time: int = 0
    steepness: float = 0.0
    level: float = 0.0

    def step(self, time: int, level: float, band: float) -> Peak | None:
        """Take a smoothed sample. Return a peak once the signal has fallen from it by `band`."""
        slope, self.level = level - self.level, level
        if self.extreme is None or (level < self.extreme and not self.rising):
            self.extreme, self.steepness = level, 0.0
            return None
        self.steepness = max(self.steepness, slope)
        if level > self.extreme + (0.0 if self.rising else band):
            self.rising, self.extreme, self.time = True, level, time
        elif self.rising and level < self.extreme - band:
            peak = Peak(self.time, self.steepness)
            self.rising, self.extreme, self.steepness = False, level, 0.0
            return peak
        return None


@dataclass(frozen=True)
class Rhythm:
    """What is needed to pick out the cycles."""

    period: int
    reach: int
    """Smoothing takes in this many samples on each side."""
    band: float
    """A smaller swing is noise."""
    steepness: float
    """That of a usual cycle."""
    lesser: float
    """That of the greatest other peak within a usual cycle."""
    contrast: float
    """By how much a weak cycle is steeper than that, over how much the peaks vary.

    Too short a period takes lesser peaks for cycles, and too long a one cycles for lesser peaks.
    """

    def admits(self, steepness: float, since: float) -> bool:
        """Say whether a peak starts a cycle. One that is due needs less to show than one early."""
        early = (self.steepness + self.lesser) / 2
        due = min(max(0.1 * self.steepness, 1.2 * self.lesser), self.steepness / 2)
        readiness = min(max((since / self.period - 0.5) / 0.3, 0.0), 1.0)
        return steepness > early + readiness * (due - early)


def measure(samples: Floats, *, given: int = 0, last: int = 0) -> Rhythm | None:
    """Return the rhythm of some samples, if they have one.

    A period that is `given` is taken as it is. The `last` one competes with those found now.
    """
    samples = (samples - np.median(samples)) / (unit := float(np.ptp(samples)) or 1.0)
    periods = [given] if given else candidates(samples)
    if periods and last and not any(0.8 < each / last < 1.25 for each in periods):
        periods = sorted([*periods, last])
    rhythms = [each for period in periods if (each := _rhythm(samples, period, unit))]
    best = max((each.contrast for each in rhythms), default=0.0)
    return next((each for each in rhythms if each.contrast >= min(_RIVAL * best, best)), None)


def _rhythm(samples: Floats, period: int, unit: float) -> Rhythm | None:
    from scipy.signal import find_peaks

    if 2 * period >= len(samples):
        return None
    noise, reach = noise_level(samples), period // 50
    while True:
        weights, levels = kernel(reach), smooth(samples, reach)
        steepest = typical(by_period(np.maximum(np.diff(levels), 0), period).max(axis=1))
        slope_noise = noise * np.linalg.norm(np.convolve(weights, [1, -1]))
        if slope_noise < _SLOPE_NOISE * steepest or reach >= period // 5:
            break
        reach += 1 + reach // 4
    # With few samples a cycle, the signal's own curvature passes for noise.
    band = float(min(_NOISE_BAND * noise * np.linalg.norm(weights), swing(levels, period) / 2))
    climb, steepness = Climb(), np.zeros(len(levels))
    for time, level in enumerate(levels.tolist()):
        if peak := climb.step(time, level, band):
            steepness[peak.time] = peak.steepness
    main = find_peaks(steepness, distance=math.ceil(0.6 * period))[0]
    if len(main) < 2:
        return None
    usual = typical(steepness[main])
    (weak, strong), (short, long) = _quartiles(steepness[main]), _quartiles(np.diff(main))
    steepness[main] = 0.0
    others = np.maximum.reduceat(steepness, main)[:-1]
    lesser, (least, most) = float(np.median(others)), _quartiles(others)
    variation = (strong - weak + most - least) / usual + (long - short) / period
    contrast = (weak - most) / usual / (variation + _LEAST_VARIATION)
    contrast *= len(main) / (len(main) + _FEW_CYCLES)
    return Rhythm(period, reach, band * unit, usual * unit, lesser * unit, contrast)


def _quartiles(numbers: NDArray[Any]) -> tuple[float, float]:
    ordered, quarter = np.sort(numbers), len(numbers) // 4
    return float(ordered[quarter]), float(ordered[-1 - quarter])
