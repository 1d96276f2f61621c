"""State perception for a signal: its valleys and peaks, by hysteresis as the samples arrive."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from eca_ros.eel.representation import Pattern
from eca_ros.noise import noise_level

_BLOCK = 32
"""Samples from which the noise is measured at a time."""
_BLOCKS_AVERAGED = 8
_BLOCKS_SKIPPED = 63
"""Between two measurements, once the noise is known."""
_NOISE_BAND = 5.0
"""A swing of this many standard deviations is seldom noise alone."""
_CLEAN = 0.008
"""Smoothing aims to leave noise of this share of a typical swing."""
_RIPPLE = 0.15
_PATIENCE = 0.4
_SMOOTH = 0.25


@dataclass
class Extrema:
    """Takes every local extremum as a turning point, as the paper does.

    A subclass may smooth the signal, and ask more of a turning point: that the signal has come back
    by more than `band`, and either by more than `ripple` or for longer than `patience`.
    """

    gain: float = 1.0
    """That of the exponential mean which smooths the signal."""
    band: float = 0.0
    ripple: float = 0.0
    patience: float = 0.0
    now: int = 0
    """How many samples have been seen."""
    level: float = 0.0
    """The smoothed signal."""
    direction: int = -1
    """1 on a rise and -1 on a fall. The first turning point puts a wrong guess right."""
    extreme: float = 0.0
    """The farthest that this rise or fall has gone."""
    extreme_time: int = 0
    turn: float = 0.0
    """Where it began."""
    turn_time: int = 0
    """0 if that was not seen."""
    inspect_at: int = 0
    """From this time on, `inspect` sees the samples first."""

    def reset(self) -> None:
        """Lose track of the signal."""
        self.now = self.extreme_time = self.turn_time = self.inspect_at = 0
        self.direction = -1

    def inspect(self, samples: Sequence[float]) -> None:
        """Start from the first sample."""
        if samples and not self.now:
            self.level = self.extreme = samples[0]

    def follow(self, samples: Sequence[float]) -> list[list[Pattern]]:
        """Take in samples, and return the half-periods of each instant that they complete."""
        if self.now >= self.inspect_at:
            self.inspect(samples)
        completed: list[list[Pattern]] = []
        for sample in samples:
            self.now = now = self.now + 1
            level = sample if self.gain == 1.0 else self.level + self.gain * (sample - self.level)
            self.level = level
            back = self.extreme - level if self.direction > 0 else level - self.extreme
            if back < 0.0:
                self.extreme = level
                self.extreme_time = now
            elif back > self.band and (
                back > self.ripple or now - self.extreme_time > self.patience
            ):
                if self.turn_time:
                    completed += self.complete()
                self.turn, self.turn_time = self.extreme, self.extreme_time
                self.extreme, self.extreme_time = level, now
                self.direction = -self.direction
        return completed

    def complete(self) -> list[list[Pattern]]:
        """End the present half-period, and with it an instant."""
        return [[self.half_period()]]

    def half_period(self) -> Pattern:
        """Return the slope and the duration of the present rise or fall, as far as it has gone."""
        duration = self.extreme_time - self.turn_time
        return (self.extreme - self.turn) / duration, float(duration)


@dataclass
class NoisyExtrema(Extrema):
    """Suits the smoothing and the thresholds to the noise and to a typical half-period.

    An instant is a whole period, from peak to peak.
    """

    band: float = math.inf
    """Until the noise is known, nothing is a turning point."""
    noise: float = 0.0
    swing: float = 0.0
    duration: float = 0.0
    blocks: int = 0
    block: list[float] = field(default_factory=list)
    fall: list[Pattern] = field(default_factory=list)
    """That of the present period, once it is over."""

    def reset(self) -> None:
        """Lose track of the signal."""
        super().reset()
        self.block, self.fall = [], []

    def complete(self) -> list[list[Pattern]]:
        """Hold a fall back until the rise after it has peaked."""
        period, self.fall = [*self.fall, self.half_period()], []
        if self.direction > 0:
            return [period]
        self.fall = period
        return []

    def inspect(self, samples: Sequence[float]) -> None:
        """Measure the noise: at first in every block of samples, then now and again."""
        if not self.now:
            super().inspect(samples)
        self.block += samples[:_BLOCK]
        if len(self.block) >= _BLOCK:
            self.blocks += 1
            noise, self.block = noise_level(self.block), []
            self.noise += (noise - self.noise) / min(self.blocks, _BLOCKS_AVERAGED)
            if self.blocks >= _BLOCKS_AVERAGED:
                self.inspect_at = self.now + _BLOCKS_SKIPPED * _BLOCK
            self.expect(self.swing, self.duration)

    def expect(self, swing: float, duration: float) -> None:
        """Take the size of a typical half-period."""
        self.swing, self.duration = swing, duration
        # An exponential mean with this gain leaves gain / (2 - gain) of white noise's variance.
        clean = _CLEAN * swing
        left = (clean / self.noise) ** 2 if 0 < clean < self.noise else 1.0
        self.gain = max(2 * left / (1 + left), 1 / (1 + _SMOOTH * duration))
        self.band = _NOISE_BAND * self.noise * math.sqrt(self.gain / (2 - self.gain))
        self.ripple, self.patience = _RIPPLE * swing, _PATIENCE * duration
