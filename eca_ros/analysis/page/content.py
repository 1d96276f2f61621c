"""What the page is told of a run."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from eca_ros.analysis.captions import score_title, styles
from eca_ros.analysis.page import packing
from eca_ros.analysis.runs import reasons
from eca_ros.analysis.runs.scores import Curve, Scored
from eca_ros.analysis.runs.trace import LABEL_COLUMNS, Trace
from eca_ros.analysis.spreadsheet import csv_text
from eca_ros.analysis.summary import Summary
from eca_ros.analysis.tables import Table, figure
from eca_ros.enaction.world import Scene

_ROOM_FOR_A_RUN = 9_200_000
"""Bytes of text for the steps and their reasons. With plotly.js, that stays under 15 MB."""
_ADDING_AGENTS = ("eca-paper", "eca-sequential")
"""These choose by the sum of what their parts give to a sequence. Others' proposals are rivals."""
_MOST_COMPANION_POSES = 20_000
_NOT_WALLS = re.compile("[^#g]")


def run_content(
    scored: Scored, summary: Summary, share: float = 1.0, others: Sequence[Trace] = ()
) -> dict[str, Any]:
    """Return a run's data. `share` is its part of the page's room, and `others` the bag's runs."""
    trace, stream = scored.trace, scored.stream
    scores = [[score_title(name), figure(value)] for name, value in scored.scores.items()]
    recorded = {
        "cells": [csv_text([label], []).removesuffix("\r\n") for label in trace.labels],
        "companions": [_companion(trace, each) for each in others if _same_world(trace, each)],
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
        "facts": packing.packed(run_facts(scored, summary) | recorded),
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


def _same_world(trace: Trace, other: Trace) -> bool:
    parameters = trace.settings.get("parameters")
    shared = isinstance(parameters, dict) and parameters.get("bodies", 1) != 1
    return shared and other.namespace != trace.namespace and other.settings == trace.settings


def _companion(trace: Trace, other: Trace) -> dict[str, Any]:
    """Return where another body was after each of this run's steps, or an even sample of them."""
    stride = 1 + len(trace) // _MOST_COMPANION_POSES
    steps, times = (trace.columns[name][::stride] for name in ("step", "time"))
    done = np.searchsorted(other.columns["time"], times + (trace.began - other.began) / 1e9)
    ends = np.column_stack([other.columns[name] for name in ("x", "y", "yaw")])
    return {
        "name": other.namespace or "/",
        "steps": np.append(steps[0] - 1, steps),
        "poses": np.vstack([other.start, ends])[np.append(0, done)],
    }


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
