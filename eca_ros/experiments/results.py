"""A sweep's results: by run, by condition and by step."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from eca_ros.analysis.runs.independence import independent
from eca_ros.analysis.spreadsheet import csv_text
from eca_ros.analysis.statistics import Estimate, score_estimate
from eca_ros.experiments.design import Design, SweepCondition
from eca_ros.experiments.sweep_file import ScoreColumn
from eca_ros.experiments.trial import TrialResult
from eca_ros.storage.atomic import replace_file

Row = dict[str, Any]
Curve = dict[int, Estimate]

WAITS = ("settled_step", "settled_since_swap")
"""The scores whose NaN means never, so that it ranks last for the median and the most."""


class ConditionSummary(NamedTuple):
    """What the runs of one condition say together."""

    condition: SweepCondition
    outcomes: list[TrialResult]
    scores: dict[str, Estimate]
    curves: dict[str, Curve]
    counted: list[int]
    """The indices of the outcomes that are pooled: those that succeeded, and are independent."""

    @property
    def failed(self) -> int:
        """How many of its runs failed."""
        return sum(bool(outcome.error) for outcome in self.outcomes)

    @property
    def identity(self) -> Row:
        """The columns that name the condition."""
        agent, world, _ = self.condition
        return {"agent": agent.label, "world": world.label, **self.condition.settings}


def summarise(design: Design, outcomes: Mapping[int, TrialResult]) -> list[ConditionSummary]:
    """Pool each condition's runs, in the file's order whatever the order in which they ended."""
    summaries, first = [], 0
    for condition in design.conditions:
        own = [outcomes[first + index] for index in range(len(condition.trials))]
        first += len(own)
        counted = _counted(condition, own)
        done = [own[index] for index in counted]
        names = _union(outcome.scores for outcome in done)
        scores = {
            name: _pool(name, [each.scores.get(name, math.nan) for each in done]) for name in names
        }
        if "settled" in scores and scores["settled"].n:  # They could have settled, and none did.
            missed = (name for name in WAITS if name in scores and not scores[name].n)
            scores |= dict.fromkeys(
                missed, Estimate(0, median=math.inf, least=math.inf, most=math.inf)
            )
        summaries.append(ConditionSummary(condition, own, scores, _curves(done), counted))
    return summaries


def shown_columns(design: Design, summaries: list[ConditionSummary]) -> list[ScoreColumn]:
    """Return the table's columns: those chosen, or else the mean of each score with a value."""
    present = _union([name for name, of in each.scores.items() if of.n] for each in summaries)
    known = _union(each.scores for each in summaries)
    return [each for each in design.scores if each.score in known] or [*map(ScoreColumn, present)]


def run_rows(summaries: list[ConditionSummary]) -> list[Row]:
    """Return one row for each run."""
    rows: list[Row] = []
    for summary in summaries:
        identity = summary.identity
        for trial, outcome in zip(summary.condition.trials, summary.outcomes, strict=True):
            row = {"run": len(rows), **identity, "seed": trial.seed}
            if "world.start" in row:
                row["world.start"] = trial.world_parameters["start"]
            row |= {"steps": max(outcome.steps, default=None), "error": outcome.error}
            scores = outcome.scores.items()
            rows.append(row | {f"score.{k}" if k in row else k: score for k, score in scores})
    return rows


def write_tables(summaries: list[ConditionSummary], folder: Path) -> list[Path]:
    """Write runs.csv, summary.csv and curves.csv, and return their paths."""
    by_condition = [
        {**summary.identity, "score": name, **pooled._asdict()}
        for summary in summaries
        for name, pooled in summary.scores.items()
    ]
    by_step = [
        {**summary.identity, "score": name, "step": step, **pooled._asdict()}
        for summary in summaries
        for name, curve in summary.curves.items()
        for step, pooled in curve.items()
    ]
    identity = _union(summary.identity for summary in summaries)
    tables = {
        "runs.csv": (["run", *identity, "seed", "steps"], run_rows(summaries)),
        "summary.csv": ([*identity, "score", *Estimate._fields], by_condition),
        "curves.csv": ([*identity, "score", "step", *Estimate._fields], by_step),
    }
    for name, (leading, rows) in tables.items():
        header = sorted(_union([leading, *rows]), key="error".__eq__)
        text = csv_text(header, ([row.get(column) for column in header] for row in rows))
        replace_file(folder / name, text.encode(errors="backslashreplace"))
    return [folder / name for name in tables]


def _counted(condition: SweepCondition, outcomes: list[TrialResult]) -> list[int]:
    done = [index for index, outcome in enumerate(outcomes) if not outcome.error]
    runs = [
        (
            condition.trials[index].world_parameters.get("start"),
            condition.trials[index].seed,
            hash(repr((outcomes[index].scores, outcomes[index].curves))),
        )
        for index in done
    ]
    return [done[index] for index in independent(runs)]


def _union(groups: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(name for group in groups for name in group))


def _pool(name: str, numbers: list[float]) -> Estimate:
    pooled = score_estimate(name, numbers)
    if name in WAITS and 0 < pooled.n < len(numbers):
        waits = [math.inf if math.isnan(number) else number for number in numbers]
        return pooled._replace(median=median(waits), most=math.inf)
    return pooled


def _curves(outcomes: list[TrialResult]) -> dict[str, Curve]:
    """Pool the curves at the steps that all runs share, since games differ in length."""
    grids = {outcome.steps for outcome in outcomes}
    shared = sorted(set.intersection(*map(set, grids))) if grids else []
    places = {grid: [grid.index(step) for step in shared] for grid in grids}
    pooled = {}
    for name in _union(outcome.curves for outcome in outcomes):
        runs = [(each.curves[name], places[each.steps]) for each in outcomes if name in each.curves]
        pooled[name] = {
            step: _pool(name, [curve[at[point]] for curve, at in runs])
            for point, step in enumerate(shared)
        }
    return pooled
