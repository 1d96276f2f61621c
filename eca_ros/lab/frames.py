"""A stretch of a history, as the report's panels take a run."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from eca_ros.analysis.page.content import run_facts
from eca_ros.analysis.runs.games import stream_of
from eca_ros.analysis.runs.scores import Scored, curves_of
from eca_ros.analysis.runs.trace import Trace
from eca_ros.lab.history import History, Row

_TRAIL = 25
_TRACE = 300
_SIGNAL = 2000
_AHEAD = 4
"""A stretch goes on past the step that is shown, by this part of its length."""
_MOST_EVENTS = 3
_MOST_CHANGES = 100
_NOWHERE = (math.nan,) * 3


def moment(history: History, step: int | None) -> dict[str, Any] | None:
    """Return a step with the few before it; by default the newest. None before there is any."""
    with history.lock:
        pending = history.pending if step is None or step > history.step else None
        step = history.step if step is None else max(step, history.first_step)
        # Without a scene, the walls are drawn from what was felt.
        rows = list(history.rows(step, _TRAIL if history.true_poses else _TRACE))
        rows += [pending] if pending else []
        if not rows:
            return None
        step = rows[-1].step
        run = _run(history, rows, Scored(_trace(history, rows), None))
        run["reasons"] = [None] * (len(rows) - 1) + [rows[-1].explanation]
        run["facts"]["summary"]["scores"] = history.scores if pending else rows[-1].scores
        run["facts"] |= {
            "scenes": [
                {"step": at, "since": since, **asdict(scene)}
                for at, (since, scene) in history.notes("scene", step - 1)
            ],
            "placeMaps": [places for _, places in history.notes("places", step - 1)],
            "events": history.notes("event", step - 1, _MOST_EVENTS),
        }
        return run


def stretch(history: History, step: int | None) -> dict[str, Any] | None:
    """Return the steps around one, with the curves, and the knowledge as it was then."""
    with history.lock:
        step = history.step if step is None else step
        length = _SIGNAL if history.coupling.senses == "signal" else _TRACE
        # Moving by a step or two then leaves the stretch where it is.
        end = step + length // _AHEAD - step % (length // _AHEAD // 2)
        if not (rows := history.rows(end, length)):
            return None
        trace = _trace(history, rows)
        trace.reasons.bundles = history.notes("bundles", end, _MOST_CHANGES)
        scored = Scored(trace, stream := stream_of(trace))
        latest = [] if stream else [(history.step, history.scores)]
        scored.curves = curves_of(history.samples + latest)
        run = _run(history, rows, scored)
        run["reasons"] = [row.explanation if history.has_places else None for row in rows]
        ((at, knowledge),) = history.notes("knowledge", step) or [(0, dict[str, Any]())]
        run["facts"]["summary"] |= {"knowledge": knowledge, "knowledge_step": at}
        if stream:
            first = rows[1].passed if stream.unit == "stripes" and len(rows) > 1 else rows[0].passed
            items, reached = stream.items.tolist(), stream.reached.tolist()
            run["stream"] = {"first": first, "items": items, "reached": reached}
        return run


def _run(history: History, rows: Sequence[Row], scored: Scored) -> dict[str, Any]:
    facts = run_facts(scored, {**history.summary, "scores": history.scores}) | {
        "live": True,
        "hasProposals": history.has_proposals,
        "hasPlaces": history.has_places,
        "steered": [row.step for row in rows if row.steered],
    }
    columns = {name: column.tolist() for name, column in scored.trace.columns.items()}
    return {"facts": facts, "columns": columns, "stream": None}


def _trace(history: History, rows: Sequence[Row]) -> Trace:
    codes = {label: code for code, label in enumerate(history.coupling.by_label)}

    def code(label: str) -> int:
        return codes.setdefault(label, len(codes))

    # A row ends where the next was chosen.
    ends = [row.pose or _NOWHERE for row in (*rows[1:], rows[-1])]
    table = [
        (
            row.step,
            code(row.intended.label),
            code(row.enacted.label) if row.enacted else math.nan,
            row.value,
            row.level,
            *((row.enacted and row.enacted.position) or _NOWHERE[:2]),
            *end,
        )
        for row, end in zip(rows, ends, strict=True)
    ]
    names = "step intended enacted value level position_x position_y x y yaw"
    columns = dict(zip(names.split(), np.array(table, float).T, strict=True))
    for n in range(max(len(each.arguments) for each in history.coupling.interactions)):
        numbers = [(*row.intended.arguments[n:], math.nan)[0] for row in rows]
        columns[f"argument_{n + 1}"] = np.array(numbers, float)
    sensed = [row.enacted.sensed if row.enacted else () for row in rows]
    counts = np.array(list(map(len, sensed)))
    return Trace(
        "",
        "",
        coupling=history.coupling,
        labels=list(codes),
        columns=columns,
        sensed=np.array([number for each in sensed for number in each], np.float32),
        sensed_spans=np.column_stack([np.cumsum(counts) - counts, counts]),
        start=rows[0].pose or _NOWHERE,
        true_poses=history.true_poses,
    )
