"""Streams whose patterns or peaks are known, for the tests and benchmarks of discovery."""

from __future__ import annotations

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eca_ros.analysis.discovery.report import discover
from eca_ros.worlds.signal.lorenz import lorenz_z
from eca_ros.worlds.streams.stream import Stream
from eca_ros.worlds.streams.text import from_text
from eca_ros.worlds.stripes.stream import StripeParameters, draw_patterns, occurrences

Array = NDArray[Any]
Found = set[tuple[int, str]]
"""The start and the pattern of each occurrence."""


def stripes(seed: int, **settings: float) -> tuple[str, Found]:
    """Return the stripe game's stream as a text, and what is embedded in it."""
    parameters, chance = StripeParameters.of(settings), random.Random(f"stripes {seed}")
    text, truth = [], set()
    for pattern, gap, _ in occurrences(parameters, *draw_patterns(parameters, chance), chance):
        letters = [chr(ord("a") + colour) for colour in pattern + gap]
        truth.add((len(text), "".join(letters[: len(pattern)])))
        text += letters
    return "".join(text), truth


def bases(
    seed: int, size: int = 50_000, lengths: Sequence[int] = (8, 10, 12), spacing: int = 150
) -> tuple[str, Found]:
    """The same for random bases, with one of some motifs about every `spacing`."""
    chance = random.Random(f"bases {seed}")
    motifs = ["".join(chance.choices("ACGT", k=length)) for length in lengths]
    text, truth = [], set()
    while len(text) < size:
        if motifs and chance.random() < 1 / spacing:
            truth.add((len(text), motif := chance.choice(motifs)))
            text += motif
        else:
            text += chance.choice("ACGT")
    return "".join(text), truth


def lorenz(seed: int, size: int = 200_000) -> tuple[Array, Array]:
    """Return z of the Lorenz system from a random start, and its peaks."""
    x, y, z = np.random.default_rng(seed).normal((0, 1, 20), 3).tolist()
    signal = np.array(lorenz_z((x, y, z), [0.005] * size, sigma=10, rho=28, beta=8 / 3))
    middle = signal[1:-1]
    return signal, 1 + np.flatnonzero((signal[:-2] < middle) & (middle >= signal[2:]))


def pulse(seed: int, intervals: ArrayLike | None = None, hump: float = 0.5) -> tuple[Array, Array]:
    """The same for a noisy pulse with a second hump, on a wandering baseline."""
    chance = np.random.default_rng(seed)
    if intervals is None:
        intervals = 100 + 5 * np.sin(np.arange(400) / 1.5) + chance.normal(0, 2, 400)
    peaks = np.cumsum(intervals).round().astype(int)
    times = np.arange(peaks[-1] + 60)
    signal = 0.3 * np.sin(times / 300) + chance.normal(0, 0.02, len(times))
    for peak in peaks:
        near = times[max(peak - 60, 0) : peak + 90]
        signal[near] += np.exp(-(((near - peak) / 9) ** 2))
        signal[near] += hump * np.exp(-(((near - peak - 32) / 12) ** 2))
    return signal, peaks


def ecg(folder: Path, lead: int = 0) -> tuple[Array, Array, Array]:
    """Return a lead of MIT-BIH record 100 (format 212), its beats, and the abnormal ones."""
    a, b, c = np.fromfile(folder / "100.dat", np.uint8).reshape(-1, 3).astype(int).T
    signal = (a + 256 * (b % 16), c + 256 * (b // 16))[lead]
    words, time, beats = iter(np.fromfile(folder / "100.atr", "<u2").tolist()), 0, {}
    for word in words:
        code, amount = divmod(word, 1024)
        if code == 63:  # A note of so many bytes.
            for _ in range((amount + 1) // 2):
                next(words)
        elif code < 59:
            time += amount
            if 0 < code < 14:
                beats[time] = code
    abnormal = [time for time, code in beats.items() if code != 1]
    return signal.astype(float), np.array(list(beats)), np.array(abnormal)


def patterns_in(text: str, **parameters: Any) -> tuple[list[str], Found]:
    """Return the patterns that `eel` finds, best first, and their occurrences."""
    findings = discover(from_text([text], "character"), **parameters)
    found = {(start, pattern) for pattern, start, *_ in findings.tables["occurrences"][1]}
    return [each["pattern"] for each in findings.summary["patterns"]], found


def cycles_in(signal: Array, **parameters: Any) -> dict[str, Any]:
    """Return what `eca discover --json` says of a signal."""
    return discover(Stream("signal", signal), **parameters).summary


def agreement(found: Found, truth: Found) -> tuple[float, float]:
    """Return precision and recall in percent."""
    right = len(found & truth)
    return 100 * right / max(len(found), 1), 100 * right / len(truth)


def scores(ranked: list[str], found: Found, truth: Found, top: int) -> tuple[float, float, float]:
    """Put the percentage of true patterns among the `top` before those two."""
    true = {pattern for _, pattern in truth}
    return 100 * len(true & set(ranked[:top])) / len(true), *agreement(found, truth)


def alarms(unexpected: ArrayLike, abnormal: ArrayLike, within: int = 20) -> tuple[int, int]:
    """Return how many abnormal peaks were flagged, and how many flags were false."""
    near = np.abs(np.subtract.outer(unexpected, abnormal)) <= within
    return int(near.any(axis=0).sum()), int((~near.any(axis=1)).sum())
