"""From bags to their summary and their page."""

from __future__ import annotations

import hashlib
import html
import os
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from eca_ros import __version__
from eca_ros.analysis.drives.drive import find_drives
from eca_ros.analysis.page.comparison_content import comparison_content
from eca_ros.analysis.page.content import run_content
from eca_ros.analysis.page.document import render
from eca_ros.analysis.page.drive_content import drive_content
from eca_ros.analysis.page.packing import packed
from eca_ros.analysis.recording import Recording, read_recording
from eca_ros.analysis.runs import comparison
from eca_ros.analysis.runs.scores import score
from eca_ros.analysis.steps import scans_csv, steps_csv
from eca_ros.analysis.summary import Summary, summarize_bag, summarize_drive, summarize_run
from eca_ros.enaction.errors import InputError
from eca_ros.storage.atomic import replace_file
from eca_ros.storage.bags.reader import Bag

FOCUS = 2000
"""How many steps from `focus` on keep their explanations in a run that is too long for all."""
_MOST_RUNS_SHOWN = 100
_NOT_PAGES = {".png", ".svg", ".pdf", ".jpg", ".csv"}

Pathlike = str | os.PathLike[str]


def write_report(
    bags: Pathlike | Sequence[Pathlike],
    out: Pathlike,
    *,
    csv: Pathlike | None = None,
    focus: int | None = None,
    robot: str | None = None,
) -> Summary:
    """Analyse a bag, or compare several; write the page at `out`, and return the summary.

    Where there is nothing to analyse, nothing is written and `summary["report"]` is None.
    No file is replaced, except an earlier report of the very same bags.
    """
    paths = [Path(bags)] if isinstance(bags, str | os.PathLike) else [Path(bag) for bag in bags]
    paths = list({path.resolve(): path for path in paths}.values())
    if Path(out).suffix.lower() in _NOT_PAGES:
        raise InputError(f"{out}: a report is a page, so name it .html; its buttons save figures")
    source = _fingerprint(paths)
    _check_free(Path(out), source)
    if csv is not None:
        _check_free(Path(csv))
        if Path(csv).resolve() == Path(out).resolve():
            raise InputError(f"{csv} cannot be both the report and the CSV")
    with np.errstate(all="ignore"):  # A bag's numbers may be anything.
        if len(paths) == 1:
            kept = range(0) if focus is None else range(focus, focus + FOCUS)
            summary, page, table = _one(read_recording(paths[0], focus=kept), robot)
        else:
            summary, page, table = _several(paths, keep_steps=csv is not None)
        summary["report"] = None
        if not summary["nothing"]:
            page |= {"version": __version__, "focus": focus}
            replace_file(Path(out), render(_title(paths), source, page))
            summary["report"] = str(out)
            if csv is not None:
                replace_file(Path(csv), table().encode("utf-8-sig"))
                summary["csv"] = str(csv)
    return summary


class InlineReport(NamedTuple):
    """A report that a notebook shows when it is a cell's last value."""

    page: str
    height: int

    def __repr__(self) -> str:
        return "<a report, which a notebook shows>"

    def _repr_html_(self) -> str:
        # A frame keeps the report's style and keys apart from the notebook's.
        style = f"width: 100%; height: {int(self.height)}px; border: 0"
        return f'<iframe title="Report" style="{style}" srcdoc="{html.escape(self.page)}"></iframe>'


def show_report(bags: Pathlike | Sequence[Pathlike], *, height: int = 900) -> InlineReport:
    """Return the report of a bag, or the comparison of several, for a notebook to show."""
    with tempfile.TemporaryDirectory() as folder:
        if nothing := write_report(bags, page := Path(folder, "report.html"))["nothing"]:
            raise InputError(nothing)
        return InlineReport(page.read_text("utf-8"), height)


class _Analysis(NamedTuple):
    summary: Summary
    page: dict[str, Any]
    table: Callable[[], str]


def _one(recording: Recording, robot: str | None) -> _Analysis:
    traces, drives = recording.traces, find_drives(recording, robot)
    shown = sorted(range(len(traces)), key=lambda index: -len(traces[index]))[:_MOST_RUNS_SHOWN]
    runs, contents = [], {}
    for index, trace in enumerate(traces):
        runs.append(summarize_run(scored := score(trace)))
        if index in shown:
            share = len(trace) / recording.interactions
            contents[index] = run_content(scored, runs[-1], share, traces)
    summary = summarize_bag(recording, runs, list(map(summarize_drive, drives)))
    if len(shown) < len(traces):
        summary["notes"].append(
            f"The report shows the {len(shown)} longest of {len(traces):,} runs."
        )
    driven = list(map(drive_content, drives, summary["drives"]))
    page = {"bags": packed([_outline(summary)]), "runs": contents, "drives": driven}
    return _Analysis(summary, page, lambda: steps_csv(traces) if traces else scans_csv(drives))


def _several(paths: Sequence[Path], *, keep_steps: bool) -> _Analysis:
    """Read the bags one at a time, and keep of each only what the comparison needs."""
    bags, entries, traces, topics = [], [], [], Counter[str]()
    for path in paths:
        recording, runs = read_recording(path), []
        for trace in recording.traces:
            runs.append(summarize_run(scored := score(trace)))
            entries += comparison.entries(scored, runs[-1])
        traces += recording.traces if keep_steps else []
        bags.append(summarize_bag(recording, runs, []))
        if not runs:
            bags[-1]["nothing"] = "It holds no agent's run, and is left out of the comparison."
        topics.update(recording.bag.counts)
    groups = comparison.compare(entries)
    nothing = "There is nothing to compare: no bag holds an agent's run; analyse each by itself."
    summary = {
        "interactions": sum(bag["interactions"] for bag in bags),
        "topics": dict(topics),
        "nothing": None if groups else nothing,
        "comparison": [{k: v for k, v in group.items() if k != "curves"} for group in groups],
        "bags": bags,
    }
    page = {"bags": packed(list(map(_outline, bags))), "groups": comparison_content(groups)}
    return _Analysis(summary, page, lambda: steps_csv(traces))


def _outline(bag: Summary) -> Summary:
    """Return a bag's summary without the bulk of what its agents know."""
    runs = [run | {"knowledge": {}} for run in bag["runs"]]
    return bag | {"knowledge": {}, "runs": runs, "topics": list(bag["topics"].items())}


def _title(paths: Sequence[Path]) -> str:
    return f"{len(paths)} bags" if len(paths) > 1 else "/".join(paths[0].resolve().parts[-2:])


def _fingerprint(paths: Sequence[Path]) -> str:
    """Tell these bags from others by their sizes and how they begin, wherever they lie."""
    digest = hashlib.sha256()
    for path in paths:
        parts = Bag(path).parts
        with parts[0].open("rb") as file:
            digest.update(file.read(2**16) + str([part.stat().st_size for part in parts]).encode())
    return digest.hexdigest()


def _check_free(path: Path, source: str = "") -> None:
    if source and path.is_file():
        with path.open("rb") as file:
            if source.encode() in file.read(1024):
                return
    if path.exists():
        raise InputError(f"{path} exists already; name a new file")
