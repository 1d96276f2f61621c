"""EEL's optimal coverage selection game: cover each peak of a signal once, and well."""

from __future__ import annotations

import itertools
import math
import random
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import MAX_SENSED, Enacted, Intended, Interaction
from eca_ros.enaction.parameters import Parameters, parameter
from eca_ros.enaction.world import Scene, World
from eca_ros.worlds.signal.file import MAX_SAMPLE, MAX_SAMPLES, read_signal
from eca_ros.worlds.signal.lorenz import lorenz_z
from eca_ros.worlds.signal.periods import Signal, measured_rises, rises

_WAIT = Intended("wait")


@dataclass(frozen=True)
class CoverageParameters(Parameters):
    """The constants of the coverage game, and where its signal comes from."""

    samples: int = parameter(
        200_000, "Samples of the Lorenz system, the paper's T_L.", low=2, high=MAX_SAMPLES
    )
    dt: float = parameter(0.005, "Lorenz time between samples.", low=1e-6, high=1)
    sigma: float = parameter(10.0, "The Lorenz system's σ.")
    rho: float = parameter(28.0, "The Lorenz system's ρ.")
    beta: float = parameter(8 / 3, "The Lorenz system's β.")
    x: float = parameter(0.0, "Where the Lorenz system starts.")
    y: float = parameter(1.0, "Where the Lorenz system starts.")
    z: float = parameter(1.05, "Where the Lorenz system starts.")
    cover_length: int = parameter(50, "Samples in an effective cover.", low=1, high=MAX_SENSED)
    failure_length: int = parameter(10, "Samples lost to a failure.", low=1, high=MAX_SENSED)
    noise: float = parameter(
        0.0, "Standard deviation of Gaussian noise on what is sensed.", low=0, high=MAX_SAMPLE
    )
    time_scale: float = parameter(
        1.0, "How many times faster the signal runs after `change_at`.", low=0.01, high=100
    )
    change_at: float = parameter(
        0.5,
        "Share of the game after which it changes and the second half is scored.",
        low=0,
        high=1,
    )
    file: str = parameter("", "A CSV file or a bag to play on, in place of the Lorenz system.")
    column: str = parameter("", "The CSV column's name, or its number from 1.")
    decimal: str = parameter("auto", "The CSV's decimal mark.", choices=("auto", "point", "comma"))
    topic: str = parameter("", "The bag's topic.")
    field: str = parameter("", "The number in that topic's messages, such as `ranges[0]`.")
    missing: str = parameter(
        "refuse",
        "What to do with a sample that is blank or not finite.",
        choices=("refuse", "skip"),
    )
    smoothing: int = parameter(
        0, "Samples averaged to find a file's valleys; 0 suits it to the noise.", low=0
    )
    prominence: float = parameter(
        0.0, "The least swing that makes a period in a file; 0 suits it to the signal.", low=0
    )


@dataclass
class _Tally:
    ideal: float = 0.0
    gained: float = 0.0
    effective: int = 0
    failures: int = 0

    def scores(self, prefix: str) -> dict[str, float]:
        selections = self.effective + self.failures
        return {
            f"{prefix}efficiency": 100 * self.gained / (self.ideal or math.nan),
            f"{prefix}accuracy": 100 * self.effective / (selections or math.nan),
            f"{prefix}failures": self.failures,
        }


class CoverageGame(World):
    """`wait` lets one sample pass. `cover` starts a selection at the current one.

    It is `covered` if it starts from a valley on and before the peak, in a period not yet covered,
    and earns the sum of the samples that it spans (eq. 11). Otherwise it has `failed`. A signal
    that goes below 0 earns by its height above its lowest sample.
    """

    Parameters = CoverageParameters
    parameters: CoverageParameters
    scene = Scene("coverage")
    endless = False
    coupling = Coupling(
        [
            Interaction("wait", "wait", 0),
            Interaction("covered", "cover", 0),
            Interaction("failed", "cover", 0),
        ],
        senses="signal",
    )

    def __init__(self, *, seed: int = 0, parameters: CoverageParameters | None = None) -> None:
        super().__init__(seed=seed, parameters=parameters)
        settings = self.parameters
        self.signal, self._change = _from_file(settings) if settings.file else _lorenz(settings)
        if settings.file:
            self.rises = measured_rises(self.signal, settings.smoothing, settings.prominence)
        else:
            self.rises = rises(self.signal)
        if not self.rises:
            raise InputError(
                f"{settings.file or 'the Lorenz system'}: no valley is followed by a peak in these "
                f"{len(self.signal):,} samples; the game needs a signal that rises and falls"
            )
        sums = np.concatenate([[0.0], (self.signal - min(0.0, self.signal.min())).cumsum()])
        ends = np.minimum(np.arange(len(self.signal)) + settings.cover_length, len(self.signal))
        self._rewards = sums[ends] - sums[:-1]
        bounds = list(itertools.chain(*self.rises))
        self._ideals = np.maximum.reduceat(self._rewards, bounds)[::2].tolist()
        self._sensed: list[float] = self.signal.tolist()
        if settings.noise:
            gauss = random.Random(f"coverage {seed}").gauss
            self._sensed = [gauss(sample, settings.noise) for sample in self._sensed]
        self._last = len(self.signal) - 1
        self._whole, self._second_half = _Tally(), _Tally()
        self._now = 0
        self._period = 0
        """The first period that can still be covered."""

    def enact(self, intended: Intended) -> Enacted:
        """Wait or cover, and show the samples that passed."""
        waiting = intended == _WAIT or self.coupling.resolve(intended).action == "wait"
        if self.finished:
            raise InputError("the coverage game is over; start a new one")
        if not waiting:
            return self._cover()
        self._now = now = self._now + 1
        self.finished = now == self._last
        # Nearly every step ends here, and the class's own constructor takes twice as long.
        return tuple.__new__(Enacted, ("wait", None, None, None, (self._sensed[now],), False))

    def scores(self) -> dict[str, float]:
        """Return the paper's two ratios in percent, and the failures; also for the second half."""
        self._close_periods()
        return self._whole.scores("") | self._second_half.scores("second_half_")

    def _cover(self) -> Enacted:
        self._close_periods()
        start = self._now
        if self._period < len(self.rises) and self.rises[self._period][0] <= start:
            label, length = "covered", self.parameters.cover_length
            reward = float(self._rewards[start])
            for tally in self._close_period():
                tally.effective += 1
                tally.gained += reward
        else:
            label, length, reward = "failed", self.parameters.failure_length, 0.0
            for tally in self._tallies(start):
                tally.failures += 1
        self._now = min(start + length, self._last)
        self.finished = self._now == self._last
        return Enacted(label, reward=reward, sensed=tuple(self._sensed[start + 1 : self._now + 1]))

    def _close_periods(self) -> None:
        while self._period < len(self.rises) and self.rises[self._period][1] <= self._now:
            self._close_period()

    def _close_period(self) -> list[_Tally]:
        tallies = self._tallies(self.rises[self._period][0])
        for tally in tallies:
            tally.ideal += self._ideals[self._period]
        self._period += 1
        return tallies

    def _tallies(self, time: int) -> list[_Tally]:
        return [self._whole, self._second_half] if time >= self._change else [self._whole]


@lru_cache(maxsize=1)  # A run's baseline, and each seed of a sweep, play on the same signal.
def _lorenz(settings: CoverageParameters) -> tuple[Signal, int]:
    """Return the signal, and the sample at which its second half begins."""
    if settings.column or settings.topic or settings.field:
        raise InputError("column, topic and field choose from a file; set file too")
    change = round(settings.change_at * settings.samples)
    steps = itertools.chain(
        itertools.repeat(settings.dt, change),
        itertools.repeat(settings.dt * settings.time_scale, settings.samples - change),
    )
    start = settings.x, settings.y, settings.z
    constants = {"sigma": settings.sigma, "rho": settings.rho, "beta": settings.beta}
    signal = np.array(lorenz_z(start, steps, **constants))
    if not (np.abs(signal) <= MAX_SAMPLE).all():
        raise InputError("the Lorenz system diverges with these constants; lower dt or time_scale")
    signal.flags.writeable = False
    return signal, change


def _from_file(settings: CoverageParameters) -> tuple[Signal, int]:
    """Return the same for a user's own signal, which is resampled where its time scale changes."""
    signal = read_signal(
        Path(settings.file),
        column=settings.column,
        decimal=settings.decimal,
        topic=settings.topic,
        field=settings.field,
        skip_missing=settings.missing == "skip",
    )
    change = round(settings.change_at * len(signal))
    if settings.time_scale != 1:
        if (len(signal) - change) / settings.time_scale > MAX_SAMPLES:
            raise InputError(f"that would give over {MAX_SAMPLES:,} samples; raise time_scale")
        times = np.arange(change, len(signal), settings.time_scale)
        signal = np.concatenate([signal[:change], np.interp(times, range(len(signal)), signal)])
    return signal, change
