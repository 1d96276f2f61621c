"""Discovery beside SentencePiece and an echo state network, both with settings from hindsight."""

from __future__ import annotations

import io
import itertools
import math
import statistics
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks import _streams as streams
from benchmarks._streams import Array, Found
from eca_ros.cli.output import print_table

SEEDS = range(1000, 1003)
ECG = Path(__file__).resolve().parents[2] / "shared/data/ecg"
TEXTS = [
    ("stripes", streams.stripes, 60, (40, 45, 60)),
    ("motifs", streams.bases, 5, (5, 100, 300)),
]
"""Each with how many of the best patterns are scored, and the vocabularies that are tried."""
RESERVOIRS = list(itertools.product((0.1, 0.3, 0.9), (0.5, 0.95)))
"""The leak rates and spectral radii that are tried."""
_LINE, _STEPS_A_CYCLE, _ORDER = 4000, 30, 6


def sentencepiece(text: str, size: int, top: int) -> tuple[list[str], Found]:
    """Return the `top` pieces of a unigram model by the nats that they save, and their places."""
    import sentencepiece as spm

    lines, model = [text[at : at + _LINE] for at in range(0, len(text), _LINE)], io.BytesIO()
    spm.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        vocab_size=size + len(set(text)) + 1,
        add_dummy_prefix=False,
        bos_id=-1,
        eos_id=-1,
        num_threads=1,
        minloglevel=2,
    )
    encoded = spm.SentencePieceProcessor(model_proto=model.getvalue()).encode(lines, out_type=str)
    pieces = list(itertools.chain(*encoded))
    starts = itertools.accumulate(map(len, pieces), initial=0)
    counts, symbol = Counter(pieces), math.log(len(set(text)))

    def saved(piece: str) -> float:
        return counts[piece] * (len(piece) * symbol + math.log(counts[piece] / len(pieces)))

    best = sorted((piece for piece in counts if len(piece) > 1), key=saved, reverse=True)[:top]
    return best, {(at, piece) for at, piece in zip(starts, pieces, strict=False) if piece in best}


def _error(inputs: Array, intervals: Array, ridge: float) -> float:
    """Fit a ridge regression on the first half, and return its mean error on the second."""
    from reservoirpy.nodes import Ridge

    half = len(intervals) // 2
    readout = Ridge(ridge=ridge).fit(inputs[:half], intervals[:half, None])
    return float(np.abs(readout.run(inputs[half:])[:, 0] - intervals[half:]).mean())


def autoregression(peaks: Array) -> float:
    """Return the error of forecasting each interval from those before it."""
    windows = np.lib.stride_tricks.sliding_window_view(np.diff(peaks).astype(float), _ORDER + 1)
    return _error(windows[:, :-1], windows[:, -1], 1e-6)


def echo_state(signal: Array, peaks: Array, seed: int) -> float:
    """Return the least error of a reservoir that is read, as `eel` is, 0.3 periods after a peak."""
    from reservoirpy.nodes import Reservoir
    from scipy.signal import resample_poly

    period = np.median(np.diff(peaks))
    stride = max(round(period / _STEPS_A_CYCLE), 1)
    inputs = resample_poly((signal - signal.mean()) / signal.std(), 1, stride)[:, None]
    moments = ((peaks[:-1] + 0.3 * period) // stride).astype(int)
    errors = []
    for leak, radius in RESERVOIRS:
        states = Reservoir(200, lr=leak, sr=radius, seed=seed).run(inputs)[moments]
        errors += [_error(states, np.diff(peaks).astype(float), r) for r in (1e-6, 1e-3, 1.0)]
    return min(errors)


def _texts() -> None:
    rows = []
    for name, make, top, sizes in TEXTS:
        data = [make(seed) for seed in SEEDS]
        ours = [streams.scores(*streams.patterns_in(text), truth, top) for text, truth in data]
        peers = [
            np.mean(
                [streams.scores(*sentencepiece(t, size, top), truth, top) for t, truth in data], 0
            )
            for size in sizes
        ]
        best = max(peers, key=lambda each: statistics.harmonic_mean(each[1:].tolist()))
        rows += [[name, "eel", *np.mean(ours, 0)], [name, "SentencePiece", *best]]
    print_table(rows, ["text", "method", "true patterns at the top %", "precision %", "recall %"])


def _signals() -> None:
    signals = [(f"Lorenz {seed}, samples", *streams.lorenz(seed), 1.0) for seed in SEEDS]
    if ECG.is_dir():
        signals.append(("ECG, ms", *streams.ecg(ECG)[:2], 1000 / 360))
    rows = []
    for name, signal, peaks, unit in signals:
        found = streams.cycles_in(signal)
        errors = found["forecast_error"], autoregression(peaks), echo_state(signal, peaks, SEEDS[0])
        rows.append([name, len(peaks), len(found["events"]), *(unit * each for each in errors)])
    print_table(rows, ["signal", "peaks", "found", "eel's error", "autoregression", "echo state"])


def main() -> None:
    """Print the scores on texts, and the error in the time of the next peak."""
    _texts()
    print()
    _signals()
