"""What the page is told of a run."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from eca_ros.analysis.captions import score_title, styles
from eca_ros.analysis.page import packing
from eca_ros.analysis.runs import reasons
from eca_ros.analysis.runs.scores import Curve, Scored
from eca_ros.analysis.runs.trace import LABEL_COLUMNS
from eca_ros.analysis.spreadsheet import csv_text
from eca_ros.analysis.summary import Summary
from eca_ros.analysis.tables import Table, figure
from eca_ros.enaction.world import Scene

_ROOM_FOR_A_RUN = 9_200_000
"""Bytes of text for the steps and their reasons. With plotly.js, that stays under 15 MB."""
_ADDING_AGENTS = ("eca-paper", "eca-sequential")
"""These choose by the sum of what their parts give to a sequence. Others' proposals are rivals."""
_NOT_WALLS = re.compile("[^#g]")


def run_content(scored: Scored, summary: Summary, share: float = 1.0) -> dict[str, Any]:
    """Return a run's data. `share` is its part of the room that the page has."""
    trace, stream = scored.trace, scored.stream
    scores = [[score_title(name), figure(value)] for name, value in scored.scores.items()]
    exports = {
        "cells": [csv_text([label], []).removesuffix("\r\n") for label in trace.labels],
        "labelColumns": LABEL_COLUMNS,
        "scoreTables": Table(["Score", "Value"], scores).texts(),
    }
    content: dict[str, Any] = {
        "columns": {
            # A user's values and signal may be of any scale, so they are not rounded.
            name: packing.numbers(column, None if name == "value" else 4)
            for name, column in trace.columns.items()
        },
        "reason": packing.numbers(np.diff(np.nan_to_num(trace.reason, nan=-1), prepend=0)),
        "stream": stream
        and {
            "items": packing.numbers(stream.items, None),
            "reached": packing.numbers(stream.reached),
        },
        "facts": packing.packed(run_facts(scored, summary) | exports),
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


def run_facts(scored: Scored, summary: Summary) -> dict[str, Any]:
    """Return what the panels need besides the rows and their reasons."""
    trace = scored.trace
    offered = trace.coupling.interactions if trace.coupling else ()
    return {
        "summary": summary,
        "color": styles([summary["agent"] or ""])[0].color,
        "labels": trace.labels,
        "values": [[each.label, each.value] for each in offered],
        "placeSize": trace.coupling.place_size if trace.coupling else 1.0,
        "start": trace.start,
        "truePoses": trace.true_poses,
        "scenes": _scenes(trace.scenes),
        "placeMaps": trace.place_maps,
        "bundles": trace.reasons.bundles,
        "expects": trace.expects,
        "hasProposals": "proposals" not in trace.reasons.unused,
        "proposalsAddUp": summary["agent"] in _ADDING_AGENTS,
        "hasPlaces": "places" not in trace.reasons.unused,
        "interruptions": trace.interruptions,
        "unit": scored.unit,
        "curves": _curves(scored.curves),
        "baselineCurves": _curves(scored.baseline_curves),
    }


def same_walls(one: Scene, other: Scene) -> bool:
    """Say whether a path in one scene can be drawn in the other."""
    return len(one.rows) == len(other.rows) and all(
        row == again or _NOT_WALLS.sub(".", row) == _NOT_WALLS.sub(".", again)
        for row, again in zip(one.rows, other.rows, strict=True)
    )


def _scenes(scenes: Iterable[tuple[int, Scene]]) -> list[dict[str, Any]]:
    described: list[dict[str, Any]] = []
    since, before = -1, None
    for step, scene in scenes:
        if before and not same_walls(before, scene):
            since = step
        described.append({"step": step, "since": since, **asdict(scene)})
        before = scene
    return described


def _curves(curves: Mapping[str, Curve]) -> list[Any]:
    return [(name, [x, packing.significant(y)]) for name, (x, y) in curves.items()]
