"""What the page is told of a comparison."""

from __future__ import annotations

from collections.abc import Sequence

from eca_ros.analysis.captions import score_title, styles
from eca_ros.analysis.page import packing
from eca_ros.analysis.statistics import Estimate
from eca_ros.analysis.summary import Summary
from eca_ros.analysis.tables import Table, with_interval

_NOT_COMPARED = ("best_valence", "second_half_failures")


def comparison_content(groups: Sequence[Summary]) -> dict[str, str]:
    """Return the groups with their styles, and the table of their scores."""
    known = {name: None for group in groups for name, of in group["scores"].items() if of["n"]}
    scores = [name for name in known if name not in _NOT_COMPARED]
    cells = [
        ["", "Runs", *map(score_title, scores)],
        *([g["name"], f"{g['runs']:,}", *(_cell(g, name) for name in scores)] for g in groups),
    ]
    # A page has more room down than across.
    header, *rows = cells if len(groups) > len(scores) else zip(*cells, strict=True)
    table = Table(header, rows)
    drawn = [
        {**group, **style._asdict(), "curves": _bands(group)}
        for group, style in zip(
            groups, styles([g["settings"]["agent"] for g in groups]), strict=True
        )
    ]
    return packing.packed(
        {"groups": drawn, "scores": scores, **table._asdict(), "texts": table.texts()}
    )


def _cell(group: Summary, score: str) -> str:
    found = group["scores"].get(score)
    pooled = Estimate(*(found[field] for field in Estimate._fields)) if found else Estimate(0)
    return with_interval(pooled, group["runs"])


def _bands(group: Summary) -> Summary:
    return {
        name: {part: packing.significant(numbers) for part, numbers in band.items()}
        for name, band in group["curves"].items()
    }
