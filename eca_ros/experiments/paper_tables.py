"""A sweep's results and its tests, as tables for a paper."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path

from eca_ros.analysis.captions import score_title
from eca_ros.analysis.spreadsheet import csv_text
from eca_ros.analysis.statistics import Estimate
from eca_ros.analysis.tables import Table, figure, with_interval
from eca_ros.experiments.differences import Difference
from eca_ros.experiments.results import ConditionSummary, Row
from eca_ros.experiments.sweep_file import ScoreColumn
from eca_ros.storage.atomic import replace_file

_LEAST_P = 0.001


def write_paper_tables(
    summaries: Sequence[ConditionSummary],
    columns: Sequence[ScoreColumn],
    tests: Sequence[Difference],
    folder: Path,
) -> list[Path]:
    """Write the summary and the differences as LaTeX and Markdown, and those as CSV too."""
    tables = {"summary": _summary_table(summaries, columns)}
    texts = {}
    if tests:
        tables["differences"] = difference_table(tests)
        rows = difference_rows(tests)
        texts["differences.csv"] = csv_text(list(rows[0]), [list(row.values()) for row in rows])
    for stem, table in tables.items():
        texts |= {f"{stem}.{suffix}": text for suffix, text in table.texts().items()}
    for name, text in texts.items():
        replace_file(folder / name, text.encode(errors="backslashreplace"))
    return [folder / name for name in texts]


def difference_rows(tests: Sequence[Difference]) -> list[Row]:
    """Return the tests as plain data."""
    return [
        dict(zip(Difference._fields[:4], each, strict=False))
        | dict(zip(Estimate._fields[:4], each.pooled, strict=False))
        | {"p": each.p, "p_holm": each.p_holm}
        for each in tests
    ]


def difference_table(tests: Sequence[Difference]) -> Table:
    """Return a row for each test."""
    rows = [
        [
            each.world,
            f"{each.agent} − {each.other}",
            each.score,
            f"{each.pooled.n:,}",
            with_interval(each.pooled, each.pooled.n),
            f"< {_LEAST_P}" if each.p_holm < _LEAST_P else figure(round(each.p_holm, 3)),
        ]
        for each in tests
    ]
    return Table(["World", "Agents", "Score", "Pairs", "Difference [95%]", "p (Holm)"], rows, 3)


def _summary_table(summaries: Sequence[ConditionSummary], columns: Sequence[ScoreColumn]) -> Table:
    titles = [
        score_title(score) + (" [95%]" if statistic == "mean" else f", {statistic}")
        for score, statistic in columns
    ]
    rows = [
        [
            each.condition.world.title(),
            each.condition.agent.title(),
            f"{len(each.counted):,}",
            *(_cell(each, column) for column in columns),
        ]
        for each in summaries
    ]
    return Table(["World", "Agent", "Runs", *titles], rows, 2)


def _cell(summary: ConditionSummary, column: ScoreColumn) -> str:
    pooled = summary.scores.get(column.score, Estimate(0))
    if column.statistic == "mean":
        return with_interval(pooled, len(summary.counted))
    number = getattr(pooled, column.statistic)
    return "never" if number == math.inf else figure(number)
