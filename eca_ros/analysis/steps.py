"""A run's steps, or a drive's scans, as CSV."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from eca_ros.analysis.drives.drive import RecordedDrive
from eca_ros.analysis.runs.trace import LABEL_COLUMNS, Trace
from eca_ros.analysis.spreadsheet import csv_text
from eca_ros.enaction.motion import Motion
from eca_ros.robot.perception import FEELS


def steps_csv(traces: Sequence[Trace]) -> str:
    """Return a row for each enacted interaction of each run."""
    names = list(dict.fromkeys(name for trace in traces for name in trace.columns))
    rows = (row for trace in traces for row in _rows(trace, names))
    return csv_text([*names, "run_id"], rows)


def scans_csv(drives: Sequence[RecordedDrive]) -> str:
    """Return a row for each scan of each drive: where it was taken, and what it felt."""
    rows = (
        [
            *(round(number, 6) for number in (time, *pose)),
            *(feelings[action].label(action) if feelings else None for action in FEELS),
            drive.sensors.scan and drive.sensors.scan.name,
        ]
        for drive in drives
        for time, pose, _, feelings in drive.frames
    )
    return csv_text(["time", *Motion._fields, *FEELS, "topic"], rows)


def _rows(trace: Trace, names: Sequence[str]) -> Iterator[tuple[object, ...]]:
    return zip(*(_cells(trace, name) for name in names), [trace.run_id] * len(trace), strict=True)


def _cells(trace: Trace, name: str) -> Sequence[object]:
    if name not in trace.columns:
        return [None] * len(trace)
    numbers: list[float] = trace.columns[name].round(6).tolist()
    if name in LABEL_COLUMNS:
        return [None if math.isnan(code) else trace.labels[int(code)] for code in numbers]
    return numbers
