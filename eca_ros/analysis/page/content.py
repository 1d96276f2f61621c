"""What the page is told of a run."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

import numpy as np

from eca_ros.analysis.page import packing
from eca_ros.analysis.runs import reasons
from eca_ros.analysis.runs.scores import Scored
from eca_ros.analysis.runs.trace import LABEL_COLUMNS
from eca_ros.analysis.spreadsheet import csv_text
from eca_ros.analysis.summary import Summary

_ROOM_FOR_A_RUN = 9_300_000
"""Bytes of text for the steps and their reasons. With plotly.js, that stays under 15 MB."""


def run_content(scored: Scored, summary: Summary, share: float = 1.0) -> dict[str, Any]:
    """Return a run's data. `share` is its part of the room that the page has."""
    trace, stream = scored.trace, scored.stream
    columns = {name: packing.numbers(column) for name, column in trace.columns.items()}
    offered = trace.coupling.interactions if trace.coupling else ()
    content: dict[str, Any] = {
        "columns": columns,
        "reason": packing.numbers(np.diff(np.nan_to_num(trace.reason, nan=-1), prepend=0)),
        "stream": stream
        and {"items": packing.numbers(stream.items, 2), "reached": packing.numbers(stream.reached)},
        "facts": packing.packed(
            {
                "summary": summary,
                "labels": trace.labels,
                "cells": [csv_text([label], []).removesuffix("\r\n") for label in trace.labels],
                "labelColumns": LABEL_COLUMNS,
                "values": [[each.label, each.value] for each in offered],
                "placeSize": trace.coupling.place_size if trace.coupling else 1.0,
                "start": trace.start,
                "truePoses": trace.true_poses,
                "scenes": [{"step": step, **asdict(scene)} for step, scene in trace.scenes],
                "bundles": trace.reasons.bundles,
                "expects": trace.expects,
                "hasProposals": "proposals" not in trace.reasons.unused,
                "hasPlaces": "places" not in trace.reasons.unused,
                "interruptions": trace.interruptions,
                "unit": scored.unit,
                "curves": list(scored.curves.items()),
                "baselineCurves": list(scored.baseline_curves.items()),
            }
        ),
    }
    kept = trace.reasons
    room = _ROOM_FOR_A_RUN * share - len(packing.to_json(content))
    kept.thin(max(room * 3 / 4, reasons.MAX_BYTES * share / 8))
    content["reasons"] = {
        "block": reasons.BLOCK,
        "count": kept.count,
        "kept": kept.kept,
        "bundlesThinned": kept.bundles_thinned,
        "blocks": {number: packing.text(block) for number, block in kept.blocks.items()},
    }
    return content
