"""From a stream to its findings, their CSV files and their page."""

from __future__ import annotations

from pathlib import Path
from typing import Any, cast

from eca_ros import __version__, catalog
from eca_ros.analysis.discovery.cycles import find_cycles
from eca_ros.analysis.discovery.findings import Findings
from eca_ros.analysis.discovery.patterns import find_patterns
from eca_ros.analysis.page.document import render
from eca_ros.analysis.page.packing import packed
from eca_ros.analysis.spreadsheet import csv_text
from eca_ros.eel.learner import EelAgent
from eca_ros.storage.atomic import replace_file
from eca_ros.worlds.streams.stream import Stream
from eca_ros.worlds.streams.world import reading

FILES = ("report.html", "patterns.csv", "occurrences.csv", "events.csv")
"""All that `write_findings` may write."""


def discover(stream: Stream, *, seed: int = 0, **parameters: Any) -> Findings:
    """Let a fresh `eel` read a stream. Further keywords are its parameters."""
    agent = catalog.make_agent("eel", reading(stream.senses), seed=seed, **parameters)
    find = find_patterns if stream.senses == "symbols" else find_cycles
    findings = find(cast("EelAgent", agent), stream)
    summary = {"kind": stream.senses, **findings.summary, "notes": stream.notes}
    return findings._replace(summary=summary)


def write_findings(findings: Findings, title: str, folder: Path) -> dict[str, Any]:
    """Write the CSV files and the report, and return their paths."""
    tables = {folder / f"{name}.csv": table for name, table in findings.tables.items()}
    for path, table in tables.items():
        replace_file(path, csv_text(*table).encode("utf-8-sig"))
    content = packed({**findings.summary, **findings.page, "title": title})
    page = render(title, "", {"findings": content, "version": __version__}, "discovery")
    replace_file(folder / FILES[0], page)
    return {"report": str(folder / FILES[0]), "csv": list(map(str, tables))}
