"""A sweep's plots: each score by condition, and its learning curves."""

from __future__ import annotations

import io
import math
import re
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eca_ros.analysis.captions import Style, score_title, styles
from eca_ros.analysis.statistics import Estimate
from eca_ros.experiments.results import ConditionSummary
from eca_ros.storage.atomic import replace_file

MAX_PANELS = 12
MAX_LINES = 20
MAX_ROWS = 60
MAX_CURVE_FIGURES = 24

_COLUMNS = 3
_FORMATS: dict[str, Any] = {"png": None, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
"""Without dates, the same results give the same files."""
_DASHES = {"solid": "-", "dash": "--", "dot": ":", "dashdot": "-."}
_STYLE: Any = {
    "text.parse_math": False,  # A label is a user's text.
    "text.usetex": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.3,
    "font.size": 9,
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
    "svg.fonttype": "none",  # Text stays text, so that it can be edited.
    "svg.hashsalt": "eca_ros",
}
Line = Mapping[Any, Estimate]
Lines = Mapping[str, Mapping[str, Line]]
"""For each series and each score, the estimate at each x."""


Styles = Mapping[str, Style]


def write_plots(
    summaries: list[ConditionSummary], scores: Sequence[str], folder: Path
) -> list[Path]:
    """Write the scores and each world's learning curves in each format, and return their paths."""
    scores = scores[:MAX_PANELS]
    if not scores:
        return []
    by_world: dict[str, dict[str, Mapping[str, Line]]] = defaultdict(dict)
    agents = {}
    for each in summaries:
        agent, world, _ = each.condition
        name = agent.title() + world.title().removeprefix(world.label)
        by_world[world.label][name], agents[name] = each.curves, agent.label
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # A glyph that the font lacks.
        figures = {"scores": _comparison(summaries, scores)}
        for label, lines in list(by_world.items())[:MAX_CURVE_FIGURES]:
            if figure := _line_figure(lines, _styles(agents), scores, "Interactions", label):
                stem = "curves-" + re.sub(r"[^a-z0-9_]+", "-", label.lower()).strip("-")[:60]
                figures[f"{stem}.{len(figures)}" if stem in figures else stem] = figure
        return [path for stem, each in figures.items() for path in _save(each, folder, stem)]


def _styles(agents: Mapping[str, str]) -> Styles:
    """Return the style of each series, from the agent of each."""
    return dict(zip(agents, styles(list(agents.values())), strict=True))


def _comparison(summaries: list[ConditionSummary], scores: Sequence[str]) -> Figure:
    """Draw the scores against a numeric parameter if one is swept, and otherwise by condition."""
    one_world = len({each.condition.world.label for each in summaries}) == 1
    side, key = _numeric_axis(summaries)
    lines: dict[str, dict[str, dict[Any, Estimate]]] = defaultdict(lambda: defaultdict(dict))
    agents = {}
    for each in summaries:
        agent, world, _ = each.condition
        where = world.title(key if side == "world" else "")
        name = agent.title(key if side == "agent" else "")
        name += where.removeprefix(world.label) if one_world else f" in {where}"
        agents[name] = agent.label
        for score in scores:
            x = each.condition.settings.get(f"{side}.{key}")
            lines[name][score][x] = each.scores.get(score, Estimate(0))
    title, drawn = summaries[0].condition.world.label if one_world else "", _styles(agents)
    by_value = key and _line_figure(lines, drawn, scores, key, title, "o")
    return by_value or _dots(lines, drawn, scores, title)


def _numeric_axis(summaries: list[ConditionSummary]) -> tuple[str, str]:
    for side in ("world", "agent"):
        variants = [getattr(each.condition, side) for each in summaries]
        for key in variants[0].varied:
            values = {each.settings[key] if key in each.varied else None for each in variants}
            if len(values) > 2 and all(type(value) in {int, float} for value in values):
                return side, key
    return "", ""


def _dots(lines: Lines, drawn: Styles, scores: Sequence[str], title: str) -> Figure:
    names = list(lines)[:MAX_ROWS]
    title = _title(title, len(names), len(lines))
    figure, panels = _panels(scores, title, height=1.1 + 0.24 * len(names), margin=2, sharey=True)
    for score, panel in panels.items():
        for row, name in enumerate(names):
            for pooled in lines[name][score].values():
                panel.plot([pooled.low, pooled.high], [row, row], color=drawn[name].color)
                panel.plot(pooled.mean, row, "o", color=drawn[name].color, markersize=4)
        panel.set_yticks(range(len(names)), [_short(name) for name in names])
        panel.set_xlabel(_short(score_title(score)))
        panel.set_ylim(len(names) - 0.5, -0.5)
    return figure


def _line_figure(
    lines: Lines, drawn: Styles, scores: Sequence[str], x_label: str, title: str, marker: str = ""
) -> Figure | None:
    names = list(lines)[:MAX_LINES]
    scores = [s for s in scores if any(p.n for n in names for p in lines[n].get(s, {}).values())]
    if not scores:
        return None
    figure, panels = _panels(scores, _title(title, len(names), len(lines)), height=2.7, margin=2)
    handles = []
    for name in names:
        colour, dash = drawn[name]
        for score, panel in panels.items():
            line = dict(sorted(lines[name].get(score, {}).items()))
            x, points = list(line), line.values()
            low, high = [p.low for p in points], [p.high for p in points]
            panel.fill_between(x, low, high, color=colour, alpha=0.2, linewidth=0)
            means = [p.mean for p in points]
            (handle,) = panel.plot(x, means, _DASHES[dash] + marker, color=colour, markersize=3)
            panel.set_xlabel(x_label)
            panel.set_ylabel(textwrap.fill(score_title(score), 30))
            panel.locator_params("x", nbins=4)
        handles.append(handle)
    figure.legend(handles, map(_short, names), loc="outside right center", frameon=False)
    return figure


def _panels(
    scores: Sequence[str], title: str, *, height: float, margin: float, sharey: bool = False
) -> tuple[Figure, dict[str, Axes]]:
    rows = math.ceil(len(scores) / _COLUMNS)
    columns = math.ceil(len(scores) / rows)
    figure = Figure((3.2 * columns + margin, height * rows + 0.4), layout="constrained")
    figure.suptitle(title)
    axes = list(figure.subplots(rows, columns, squeeze=False, sharey=sharey).flat)
    for spare in axes[len(scores) :]:
        spare.remove()
    panels = dict(zip(scores, axes, strict=False))
    for score, panel in panels.items():
        panel.set_title(_short(score))
    return figure, panels


def _title(subject: str, drawn: int, total: int) -> str:
    cut = f" (the first {drawn} of {total} conditions)" if drawn < total else ""
    return f"{_short(subject)}{': m' if subject else 'M'}eans with 95% intervals{cut}"


def _short(text: str) -> str:
    return textwrap.fill(text, 44, max_lines=6, placeholder="…")


def _save(figure: Figure, folder: Path, stem: str) -> Iterator[Path]:
    for suffix, metadata in _FORMATS.items():
        content = io.BytesIO()
        figure.savefig(content, format=suffix, dpi=120, metadata=metadata)
        figure.set_layout_engine("none")  # It is laid out now, and that is half of the work.
        replace_file(path := folder / f"{stem}.{suffix}", content.getvalue())
        yield path
