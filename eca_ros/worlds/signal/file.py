"""A user's own signal: a column of a CSV file, or a number in each message of a bag's topic."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from eca_ros.enaction.errors import InputError
from eca_ros.worlds.signal.periods import Signal

MAX_SAMPLES = 5_000_000
MAX_SAMPLE = 1e50
_BAGS = {".mcap", ".db3", ".zstd", ".yaml", ".bag"}


def read_signal(
    path: Path, *, column: str, decimal: str, topic: str, field: str, skip_missing: bool
) -> Signal:
    """Return the samples in the order of the file."""
    if is_bag(path):
        from eca_ros.storage.bags.reader import Bag
        from eca_ros.worlds.signal.bag import read_values

        if column:
            raise InputError(f"{path}: a bag has no columns; set topic and field")
        values = itertools.islice(read_values(Bag(path), topic, field), MAX_SAMPLES + 1)
        return usable(path, np.fromiter(values, float), skip_missing=skip_missing)
    from eca_ros.worlds.signal.table import read_column

    if topic or field:
        raise InputError(f"{path}: a table has no topics or fields; set column")
    lines, samples = read_column(path, column, decimal)
    return usable(path, np.asarray(samples), lines, skip_missing=skip_missing)


def is_bag(path: Path) -> bool:
    """Say whether a path names a bag, or a part of one."""
    return path.is_dir() or path.suffix.lower() in _BAGS


def usable(path: Path, signal: Signal, lines: Sequence[int] = (), *, skip_missing: bool) -> Signal:
    """Check the samples, which come from these lines of a table or else from a bag's messages."""
    unit, places = ("line", lines) if len(lines) else ("message", range(1, len(signal) + 1))
    if len(signal) > MAX_SAMPLES:
        raise InputError(f"{path}: a signal may have at most {MAX_SAMPLES:,} samples; shorten it")
    finite = np.abs(signal) <= MAX_SAMPLE
    if not (skip_missing or finite.all()):
        raise InputError(
            f"{path}: {unit} {places[int(finite.argmin())]} has a blank or infinite sample, or one "
            "that is not a number; set missing=skip to leave such samples out"
        )
    if not finite.any():
        raise InputError(f"{path}: there are no samples")
    return np.asarray(signal[finite])
