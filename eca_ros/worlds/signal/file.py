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
    places: Sequence[int]
    if path.is_dir() or path.suffix.lower() in _BAGS:
        from eca_ros.worlds.signal.bag import read_field

        if column:
            raise InputError(f"{path}: a bag has no columns; set topic and field")
        readings = itertools.islice(read_field(path, topic, field), MAX_SAMPLES + 1)
        signal = np.fromiter(readings, float)
        unit, places = "message", range(1, len(signal) + 1)
    else:
        from eca_ros.worlds.signal.table import read_column

        if topic or field:
            raise InputError(f"{path}: a table has no topics or fields; set column")
        places, samples = read_column(path, column, decimal)
        unit, signal = "line", np.asarray(samples)
    if len(signal) > MAX_SAMPLES:
        raise InputError(f"{path}: a signal may have at most {MAX_SAMPLES:,} samples; shorten it")
    usable = np.abs(signal) <= MAX_SAMPLE
    if not (skip_missing or usable.all()):
        raise InputError(
            f"{path}: {unit} {places[int(usable.argmin())]} has a blank or infinite sample, or one "
            "that is not a number; set missing=skip to leave such samples out"
        )
    if not usable.any():
        raise InputError(f"{path}: there are no samples")
    return np.asarray(signal[usable])
