"""A user's own signal: a column of a CSV file, or a number in each message of a bag's topic."""

from __future__ import annotations

import itertools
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
    if path.is_dir() or path.suffix.lower() in _BAGS:
        from eca_ros.worlds.signal.bag import read_field

        if column:
            raise InputError(f"{path}: a bag has no columns; set topic and field")
        unit, readings = "message", read_field(path, topic, field)
    else:
        from eca_ros.worlds.signal.table import read_column

        if topic or field:
            raise InputError(f"{path}: a table has no topics or fields; set column")
        unit, readings = "line", read_column(path, column, decimal)
    samples = []
    for place, sample in itertools.islice(readings, MAX_SAMPLES + 1):
        if abs(sample) <= MAX_SAMPLE:
            samples.append(sample)
        elif not skip_missing:
            raise InputError(
                f"{path}: {unit} {place} has a blank or infinite sample, or one that is not a "
                "number; set missing=skip to leave such samples out"
            )
    if next(readings, None) or len(samples) > MAX_SAMPLES:
        raise InputError(f"{path}: a signal may have at most {MAX_SAMPLES:,} samples; shorten it")
    if not samples:
        raise InputError(f"{path}: there are no samples")
    return np.array(samples)
