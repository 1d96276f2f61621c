"""State perception for a rhythmic signal: each cycle's peak and shape, as the samples arrive."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from eca_ros.eel.discovery.periods import kernel
from eca_ros.eel.discovery.rhythm import Climb, Peak, Rhythm, measure

HISTORY = 65_536
"""The samples that are kept, at least."""
LAG = 0.3
"""A peak is a cycle's once this share of a period has brought no steeper one."""
SHAPE = np.linspace(-LAG, LAG, 13)
"""Where a cycle's shape is sampled, in periods from its peak."""

_CYCLES_MEASURED = 24
_FIRST_CYCLES = 16
_FIRST_MEASURED = 500
_LEAST_MEASURED = 1_000


class Cycle(NamedTuple):
    """One beat of a rhythm."""

    time: float
    """Of its peak, in samples from 0, interpolated."""
    shape: list[float]


@dataclass
class CycleFinder:
    """Measures the rhythm from time to time, and picks peaks by it in between.

    Nothing depends on how many samples arrive at once. When it first finds a rhythm, it goes back
    over the samples that it has kept.
    """

    period: int = 0
    """The period, if the user gave one."""
    due: int = _FIRST_MEASURED
    """How many samples will have come when the rhythm is next measured."""
    now: int = 0
    samples: list[float] = field(default_factory=list)
    scanned: int = 0
    rhythm: Rhythm | None = None
    span: int = 0
    """The period by which shapes are sampled. It moves only with a clear change of rhythm."""
    climb: Climb = field(default_factory=Climb)
    best: Peak | None = None
    last: int | None = None

    def follow(self, samples: Sequence[float], *, last: bool = False) -> Iterator[Cycle]:
        """Take in samples, and yield the cycles that they complete; after the `last`, all."""
        taken = 0
        while taken < len(samples):
            part = samples[taken : taken + self.due - self.now]
            taken += len(part)
            self.samples += part
            self.now += len(part)
            yield from self._scan()
            if self.now >= self.due:
                self._measure()
                yield from self._scan()
        if last:
            yield from self._finish()

    def clear_until(self) -> int:
        """Return the time before which no further cycle can have peaked."""
        if self.best:
            return self.best.time
        return self.climb.time if self.climb.rising else self.scanned

    def _finish(self) -> Iterator[Cycle]:
        """Yield the cycles that were waiting for samples which will not come."""
        if self.rhythm is None and self.samples:
            self._measure(final=True)
        if self.rhythm:
            yield from self._scan(self.rhythm.reach)
        if self.best:
            yield self._close(self.best)

    def _measure(self, *, final: bool = False) -> None:
        del self.samples[:-HISTORY]
        self.scanned = max(self.scanned, self.now - len(self.samples))
        recent, last = self._recent(), self.rhythm.period if self.rhythm else 0
        rhythm = measure(np.array(self.samples[-recent:]), given=self.period, last=last)
        if rhythm is None and recent < len(self.samples):  # It may have become much slower.
            rhythm = measure(np.array(self.samples[-8 * recent :]), given=self.period, last=last)
        # A few cycles cannot yet tell their period from its half.
        if rhythm and (last or final or min(_FIRST_CYCLES * rhythm.period, HISTORY) <= self.now):
            self.rhythm = rhythm
            if not 0.75 < self.span / rhythm.period < 1.33:
                self.span = rhythm.period
        self.due = self.now + max(min(self._recent(), len(self.samples)) // 2, 1)

    def _recent(self) -> int:
        if self.rhythm is None:
            return HISTORY
        return max(_CYCLES_MEASURED * self.rhythm.period, _LEAST_MEASURED)

    def _levels(self, start: int, end: int, reach: int) -> list[float]:
        """Return the smoothed signal. The first and the last sample stand in for those beyond."""
        first = self.now - len(self.samples)
        low, high = start - reach - first, end + reach - first
        samples = self.samples[max(low, 0) : high]
        samples = samples[:1] * -low + samples + samples[-1:] * (high - len(self.samples))
        levels: list[float] = np.convolve(samples, kernel(reach), "valid").tolist()
        return levels

    def _scan(self, beyond: int = 0) -> Iterator[Cycle]:
        rhythm = self.rhythm
        if rhythm is None or (end := self.now - rhythm.reach + beyond) <= self.scanned:
            return
        step, band, lag = self.climb.step, rhythm.band, LAG * max(rhythm.period, self.span) + 1
        start, self.scanned = self.scanned, end
        for time, level in enumerate(self._levels(start, end, rhythm.reach), start):
            if peak := step(time, level, band):
                since = math.inf if self.last is None else peak.time - self.last
                rival = self.best.steepness if self.best else 0.0
                if peak.steepness > rival and rhythm.admits(peak.steepness, since):
                    self.best = peak
            if self.best and time >= self.best.time + lag:
                yield self._close(self.best)

    def _close(self, peak: Peak) -> Cycle:
        self.best, self.last = None, peak.time
        side = math.ceil(LAG * self.span)
        time = max(peak.time, self.now - len(self.samples))
        levels = self._levels(time - side, time + side + 1, self.rhythm.reach if self.rhythm else 0)
        # The top of a parabola through three samples.
        before, top, after = levels[side - 1 : side + 2]
        bend = before + after - 2 * top
        offset = min(max((before - after) / (2 * bend), -0.49), 0.49) if bend < 0 else 0.0
        shape = np.interp(side + offset + SHAPE * self.span, range(len(levels)), levels)
        return Cycle(peak.time + offset, shape.tolist())
