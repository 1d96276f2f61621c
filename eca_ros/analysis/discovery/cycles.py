"""The cycles of a signal, the forecast of each, and those that came out of time."""

from __future__ import annotations

import math
from array import array
from typing import Any, cast

import numpy as np

from eca_ros.analysis.discovery.findings import Findings
from eca_ros.analysis.page.packing import numbers
from eca_ros.eel.discovery.parsing import Floats
from eca_ros.eel.discovery.signal import NextPeak, RhythmLearner
from eca_ros.eel.learner import EelAgent
from eca_ros.enaction.loop import live
from eca_ros.worlds.streams.stream import Stream
from eca_ros.worlds.streams.world import StreamWorld

_MOST_DRAWN = 1_000_000
_UNFORESEEN = NextPeak(math.nan, math.nan)


def find_cycles(agent: EelAgent, stream: Stream) -> Findings:
    """Read the signal once. Each forecast rests on the cycles before it alone."""
    learner, rows, last = cast("RhythmLearner", agent.learner), array("d"), None
    for _ in live(agent, StreamWorld(stream)):
        for last in learner.found:
            rows.extend((last.time, *(last.expected or _UNFORESEEN), last.unexpected))
    times, expected, tolerances, flags = np.reshape(rows, (-1, 4)).T
    size, unexpected = len(stream.values), flags > 0
    events = times.round().astype(int)
    intervals, late = np.diff(times, prepend=math.nan), times - expected
    summary = {
        "samples": size,
        "period": _figure(np.median, intervals[1:]),
        "forecast_error": _figure(np.mean, np.abs(late[1:][len(late) // 2 :])),
        "forecast": last
        and {
            "sample": round(last.next.time, 1),
            "tolerance": round(last.next.tolerance, 1),
            "overdue": size > 2 * last.next.time - last.time,
        },
        "events": events.tolist(),
        "unexpected": events[unexpected].tolist(),
    }
    columns = (each.round(2) for each in (intervals, expected, tolerances, late))
    table = zip(map(int, events), *columns, map(bool, unexpected), strict=True)
    header = ["sample", "interval", "expected", "tolerance", "late", "unexpected"]
    stride, drawn = _thinned(stream.values)
    offset = float(drawn.min())
    scale = float(np.ptp(drawn)) or 1.0
    page = {
        "columns": {
            "signal": numbers((drawn - offset) / scale),
            "times": numbers(times, 2),
            "late": numbers(late, 2),
            "flags": numbers(flags),
        },
        "stride": stride,
        "offset": offset,
        "scale": scale,
    }
    return Findings(summary, {"events": (header, table)}, page)


def _figure(statistic: Any, sample: Floats) -> float | None:
    return round(float(statistic(sample)), 2) if len(sample) else None


def _thinned(signal: Floats) -> tuple[int, Floats]:
    """Return few enough samples to draw, as each stretch's least and greatest, and their stride."""
    stride = -(-len(signal) // _MOST_DRAWN)
    if stride == 1:
        return 1, signal
    starts = np.arange(0, len(signal), 2 * stride)
    extremes = np.minimum.reduceat(signal, starts), np.maximum.reduceat(signal, starts)
    return stride, np.column_stack(extremes).ravel()
