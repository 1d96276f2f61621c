"""Streams whose patterns or peaks are known, for the tests and benchmarks of discovery."""

import random

import numpy as np

from eca_ros.analysis.discovery.report import discover
from eca_ros.worlds.signal.lorenz import lorenz_z
from eca_ros.worlds.streams.stream import Stream
from eca_ros.worlds.streams.text import from_text
from eca_ros.worlds.stripes.stream import StripeParameters, draw_patterns, occurrences


def stripes(seed, **settings):
    """Return the stripe game's stream as a text, and each embedded (start, pattern)."""
    parameters, chance = StripeParameters(**settings), random.Random(f"stripes {seed}")
    text, truth = [], set()
    for pattern, gap, _ in occurrences(parameters, *draw_patterns(parameters, chance), chance):
        letters = [chr(ord("a") + colour) for colour in pattern + gap]
        truth.add((len(text), "".join(letters[: len(pattern)])))
        text += letters
    return "".join(text), truth


def bases(seed, size=50_000, lengths=(8, 10, 12), spacing=150):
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


def agreement(found, truth):
    """Return precision and recall in percent."""
    right = len(found & truth)
    return 100 * right / max(len(found), 1), 100 * right / len(truth)


def lorenz(seed, size=200_000):
    """Return z of the Lorenz system from a random start, and its peaks."""
    start = tuple(np.random.default_rng(seed).normal((0, 1, 20), 3).tolist())
    z = np.array(lorenz_z(start, [0.005] * size, sigma=10, rho=28, beta=8 / 3))
    return z, 1 + np.flatnonzero((z[:-2] < z[1:-1]) & (z[1:-1] >= z[2:]))


def pulse(seed, intervals=None, hump=0.5, noise=0.02):
    """The same for a pulse with a second hump, on a wandering baseline."""
    chance = np.random.default_rng(seed)
    if intervals is None:
        intervals = 100 + 5 * np.sin(np.arange(400) / 1.5) + chance.normal(0, 2, 400)
    peaks = np.cumsum(intervals).round().astype(int)
    times = np.arange(peaks[-1] + 60)
    signal = 0.3 * np.sin(times / 300) + chance.normal(0, noise, len(times))
    for peak in peaks:
        near = times[max(peak - 60, 0) : peak + 90]
        signal[near] += np.exp(-(((near - peak) / 9) ** 2))
        signal[near] += hump * np.exp(-(((near - peak - 32) / 12) ** 2))
    return signal, peaks


def ecg(folder, lead=0):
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


def as_stream(data):
    """Return a text or an array as `eca discover` would read it."""
    return from_text([data], "character") if isinstance(data, str) else Stream("signal", data)


def patterns_in(text, **parameters):
    """Return the patterns that `eel` finds, best first, and each (start, pattern)."""
    findings = discover(as_stream(text), **parameters)
    found = {(start, pattern) for pattern, start, *_ in findings.tables["occurrences"][1]}
    return [each["pattern"] for each in findings.summary["patterns"]], found


def cycles_in(signal, **parameters):
    """Return the summary of a signal."""
    return discover(as_stream(signal), **parameters).summary


def alarms(unexpected, abnormal, within=20):
    """Return how many abnormal peaks were flagged, and how many flags were false."""
    near = np.abs(np.subtract.outer(unexpected, abnormal)) <= within
    return int(near.any(axis=0).sum()), int((~near.any(axis=1)).sum())
