"""`eca discover`: the patterns in a text, or the cycles in a signal, with no answer key."""

from __future__ import annotations

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from eca_ros.analysis.discovery.patterns import as_text
from eca_ros.analysis.discovery.report import FILES, discover, write_findings
from eca_ros.cli.output import cell, complain, print_json, print_table
from eca_ros.cli.run_setup import default_folder, read_settings
from eca_ros.eel.parameters import DiscoveryParameters
from eca_ros.enaction.errors import InputError, unknown
from eca_ros.enaction.text import printable
from eca_ros.worlds.streams.file import StreamParameters, read_stream

_LISTED = 20
_FOR_AGENT = DiscoveryParameters.declarations()
_SHORTHANDS = ("column", "topic", "field")


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add, declarations = parser.add_argument, StreamParameters.declarations()
    add("file", type=Path, metavar="FILE", help="a text or FASTA file, a table, or a bag")
    for name in _SHORTHANDS:
        add(f"--{name}", help=declarations[name].description)
    others = [name for name in (*declarations, *_FOR_AGENT) if name not in _SHORTHANDS]
    add(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help=f"{', '.join(others)}; may be repeated",
    )
    add("--seed", type=int, default=0, metavar="S", help="of the agent (default: 0)")
    add("--out", type=Path, metavar="DIR", help="where the report and CSV go (default: runs/...)")
    add("--json", action="store_true", help="print the findings as JSON")


def execute(args: argparse.Namespace) -> int:
    """Read the stream, write the findings and print them."""
    given = {key: value for part in read_settings(args.set).values() for key, value in part.items()}
    given |= {name: value for name in _SHORTHANDS if (value := getattr(args, name)) is not None}
    known = [*StreamParameters.declarations(), *_FOR_AGENT]
    if stranger := next((key for key in given if key not in known), None):
        raise unknown("parameter", stranger, known)
    for_agent = {key: given.pop(key) for key in _FOR_AGENT if key in given}
    DiscoveryParameters.of(for_agent)
    if args.out and args.out.is_file():
        raise InputError(f"{args.out} is a file; give --out a folder")
    if args.out and (taken := next((n for n in FILES if (args.out / n).exists()), None)):
        raise InputError(f"{args.out} holds a {taken} already; give --out another folder")
    stream = read_stream(args.file, StreamParameters.of(given))
    findings = discover(stream, seed=args.seed, **for_agent)
    chosen = [given[name] for name in _SHORTHANDS if given.get(name)]
    title = " ".join([args.file.resolve().name, *chosen])
    paths = write_findings(findings, title, args.out or default_folder(args.file.stem, "discover"))
    for note in stream.notes:
        complain(note)
    if args.json:
        print_json(findings.summary | paths)
    else:
        (_print_patterns if stream.senses == "symbols" else _print_cycles)(findings.summary)
        print(printable(f"Report: {paths['report']}"))
        print(printable(f"CSV: {', '.join(paths['csv'])}"))
    return 0


def _print_patterns(summary: Mapping[str, Any]) -> None:
    patterns, size = summary["patterns"], summary["symbols"]
    if not patterns:
        print(f"Nothing recurs in these {size:,} symbols more often than chance would have it.")
        return
    print(f"Patterns: {len(patterns):,}, which cover {summary['covered']:.0%} of {size:,} symbols")
    rows = [
        [each["count"], round(each["bits_saved"]), f'"{as_text(each["pattern"])}"']
        for each in patterns[:_LISTED]
    ]
    print_table(rows, ["count", "bits saved", "pattern"])


def _print_cycles(summary: Mapping[str, Any]) -> None:
    forecast, unexpected = summary["forecast"], summary["unexpected"]
    if not forecast:
        print(
            f"These {summary['samples']:,} samples have no clear rhythm. "
            "If you know of one, give its length in samples as --set period=N."
        )
        return
    listed = " ".join(map(str, unexpected[:_LISTED])) + " ..." * (len(unexpected) > _LISTED)
    next_peak = f"{forecast['sample']:.0f}" + " (it never came)" * forecast["overdue"]
    print_table(
        [
            ["samples", summary["samples"]],
            ["cycles", len(summary["events"])],
            ["period", f"{cell(summary['period'])} samples"],
            ["forecast error", f"{cell(summary['forecast_error'])} samples, in the second half"],
            ["next peak", f"at sample {next_peak}"],
            ["out of time", f"{len(unexpected):,}" + f", at samples {listed}" * bool(unexpected)],
        ]
    )
