"""`eca analyze`: a bag's scores and report, or a comparison of several."""

from __future__ import annotations

import argparse
import math
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from eca_ros.cli.output import cell, print_json, print_table
from eca_ros.enaction.text import printable
from eca_ros.storage.atomic import fresh_path

if TYPE_CHECKING:
    from eca_ros.analysis.summary import Summary

_BRIEF = 20


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add = parser.add_argument
    add(
        "bags",
        nargs="+",
        type=Path,
        metavar="BAG",
        help="a bag's folder, .mcap or .db3 file, or a run's folder; several give a comparison",
    )
    add("--out", type=Path, metavar="FILE.html", help="the report (default: a new file here)")
    add("--csv", type=Path, metavar="FILE.csv", help="also write a row for each step or scan")
    add(
        "--focus",
        type=int,
        metavar="STEP",
        help="open the report at this step, and keep its reasons however long the run",
    )
    add("--robot", help="the profile to feel an ordinary bag with (default: the likeliest)")
    add_json_option(parser)


def add_json_option(parser: argparse.ArgumentParser) -> None:
    """Declare how a summary is printed."""
    add, shared = parser.add_argument, {"dest": "json", "action": "store_const", "default": ""}
    add("--json", const="brief", help="print the results as JSON", **shared)  # type: ignore[arg-type]
    add("--json-full", const="full", help="the same, with all that the agent knows", **shared)  # type: ignore[arg-type]


def execute(args: argparse.Namespace) -> int:
    """Write the report and print the summary."""
    from eca_ros.analysis.report import write_report

    out = args.out or _default_report(args.bags)
    summary = write_report(args.bags, out, csv=args.csv, focus=args.focus, robot=args.robot)
    print_summary(summary, args.json)
    return 0


def print_summary(summary: Summary, json: str = "") -> None:
    """Print what `write_report` returned: for people, or as "brief" or "full" JSON."""
    if json:
        print_json(summary if json == "full" else _brief(summary))
        return
    if "comparison" in summary:
        _print_comparison(summary["comparison"])
        for bag in summary["bags"]:
            for sentence in filter(None, [*bag["losses"], *bag["notes"], bag["nothing"]]):
                _say(f"{bag['bag']}: {sentence}")
    else:
        _print_bag(summary)
    if summary["nothing"]:
        _say(summary["nothing"])
    for kind, name in (("report", "Report"), ("csv", "Steps")):
        if summary.get(kind):
            _say(f"{name}: {summary[kind]}")


def _brief(summary: Summary) -> Summary:
    """Cut each long list of what an agent knows, and say how long it was."""
    brief = summary | {k: [*map(_brief, summary[k])] for k in ("runs", "bags") if k in summary}
    if "knowledge" in summary:
        lists = {k: v for k, v in summary["knowledge"].items() if isinstance(v, list)}
        cut = {name: items[:_BRIEF] for name, items in lists.items() if name != "bundles"}
        brief["knowledge"] = summary["knowledge"] | cut
        brief["knowledge_sizes"] = {name: len(items) for name, items in lists.items()}
    return brief


def _default_report(bags: Sequence[Path]) -> Path:
    """Name a new file in this folder, unless that would write into a bag or cannot be done."""
    bag = bags[0].resolve()
    if bag.name == "metadata.yaml":
        bag = bag.parent
    name = bag.parent.name if bag.name == "bag" else bag.name if bag.is_dir() else bag.stem
    name = f"{name if len(bags) == 1 else 'comparison'}.html"
    in_bag = Path("metadata.yaml").exists() or (bag.is_dir() and Path.cwd() == bag)
    if in_bag or not os.access(".", os.W_OK):
        return Path(tempfile.mkdtemp(prefix="eca_ros."), name)
    return fresh_path(Path(name))


def _say(text: str) -> None:
    print(printable(text))


def _print_bag(bag: Summary) -> None:
    for run in bag["runs"]:
        _print_run(run)
    for drive in bag["drives"]:
        _print_drive(drive)
    for sentence in [*bag["losses"], *bag["notes"]]:
        # Where there is nothing to analyse, missing metadata is beside the point.
        if not (bag["nothing"] and sentence.startswith("metadata.yaml")):
            _say(sentence)


def _print_run(run: Summary) -> None:
    title = run["agent"] or "An unknown agent"
    title += f" on {run['world']}" if run["world"] else ""
    title += f" in {run['namespace']}" if run["namespace"] != "/" else ""
    title += f": {run['interactions']:,} interactions"
    if run["agent"]:
        began = "resumed" if run["resumed"] else "fresh"
        title += f" (seed {run['seed']}, {began}, eca_ros {run['version']})"
    _say(title)
    baselines = run["baselines"]
    print_table(
        (
            ["", name, value, *(scores.get(name) for scores in baselines.values())]
            for name, value in run["scores"].items()
            if baselines or not (math.isnan(value) and name.startswith("second_half"))
        ),
        ["", "", run["agent"] or "agent", *baselines] if baselines else (),
    )
    _print_knowledge(run["knowledge"])
    for fault, steps in run["faults"].items():
        _say(f"Fault, at {steps:,} of the steps: {fault}")
    for note in run["notes"]:
        _say(note)


def _print_drive(drive: Summary) -> None:
    where = f" in {drive['namespace']}" if drive["namespace"] != "/" else ""
    metres = "" if drive["metres"] is None else f"{drive['metres']:,.2f} m in "
    _say(f"A drive{where} with no agent: {metres}{drive['seconds']:,.0f} s")
    if drive["felt"]:
        _say(f"What a {drive['robot']} would have felt in {drive['scans_felt']:,} of its scans:")
        print_table(["", label, count] for label, count in drive["felt"].items())
    _print_knowledge({"bundles": drive["bundles"]})
    _say("What eca check finds:")
    print_table(
        ["", each["level"], each["subject"], "; ".join(filter(None, [each["text"], each["fix"]]))]
        for each in drive["findings"]
    )


def _print_knowledge(knowledge: Summary) -> None:
    held = {name: items for name, items in knowledge.items() if isinstance(items, list) and items}
    bundles = held.pop("bundles", [])
    for bundle in bundles[:8]:
        members = list(map(str, bundle)) if isinstance(bundle, list) else [str(bundle)]
        _say(f"Bundle: {', '.join(members[:8])}{', ...' if len(members) > 8 else ''}")
    if held:
        _say(f"In the report: {', '.join(f'{n} ({len(items):,})' for n, items in held.items())}")


def _print_comparison(groups: Sequence[Summary]) -> None:
    for group in groups:
        _say(f"{group['name']}: {group['runs']} {'run' if group['runs'] == 1 else 'runs'}")
        print_table(
            (
                ["", name, score["mean"], _interval(score), score["median"], score["n"]]
                for name, score in group["scores"].items()
                if score["n"]
            ),
            ["", "score", "mean", "95% interval", "median", "runs"],
        )


def _interval(score: Summary) -> str:
    return f"{cell(score['low'])} to {cell(score['high'])}" if score["n"] > 1 else "-"
