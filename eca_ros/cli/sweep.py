"""`eca sweep`: many runs, one table."""

from __future__ import annotations

import argparse
import math
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from eca_ros.cli.output import cell, complain, print_json, print_table
from eca_ros.cli.stopping import interruptible
from eca_ros.enaction.errors import InputError, unknown
from eca_ros.enaction.parameters import Declaration
from eca_ros.enaction.text import printable
from eca_ros.resources import resource

if TYPE_CHECKING:
    from eca_ros.analysis.statistics import Estimate
    from eca_ros.experiments.design import Design
    from eca_ros.experiments.differences import Difference
    from eca_ros.experiments.journal import Journal
    from eca_ros.experiments.results import ConditionSummary, Row
    from eca_ros.experiments.sweep_file import ScoreColumn
    from eca_ros.experiments.trial import TrialResult

_MAX_JOBS = 1024
_ERRORS_SHOWN = 5
_TESTS_SHOWN = 30


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add = parser.add_argument
    shipped = ", ".join(_shipped())
    add("file", type=Path, metavar="FILE.yaml", help=f"a sweep file, or one of {shipped}")
    add("--out", type=Path, metavar="DIR", help="where the results go (default: runs/FILE)")
    add("--jobs", "-j", metavar="N", help="processes on this machine (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="run on a Dask cluster, such as tcp://HOST:8786")
    add("--no-plots", action="store_true", help="write only the tables")
    add("--dry-run", action="store_true", help="check the file and list its conditions")
    add("--json", action="store_true", help="print the results as JSON")


def execute(args: argparse.Namespace) -> int:
    """Run what is left of the sweep, and report on all of it. Exit 1 if a run failed."""
    from eca_ros.experiments.design import load_design
    from eca_ros.experiments.differences import differences
    from eca_ros.experiments.journal import Journal
    from eca_ros.experiments.paper_tables import difference_rows, write_paper_tables
    from eca_ros.experiments.results import shown_columns, summarise, write_tables

    if args.jobs and args.scheduler:
        raise InputError("--jobs is for this machine; a cluster uses all its workers")
    jobs = int(Declaration(1, "", 1, _MAX_JOBS).read("--jobs", args.jobs)) if args.jobs else 0
    design = load_design(_locate(args.file))
    if args.dry_run:
        _list_conditions(design, as_json=args.json)
        return 0
    journal = Journal.find(design, args.out or Path("runs", args.file.stem), numbered=not args.out)
    summaries = summarise(design, _complete(design, journal, jobs, args.scheduler))
    files = write_tables(summaries, journal.folder)
    columns = shown_columns(design, summaries)
    scores = list(dict.fromkeys(column.score for column in columns))
    tests = differences(summaries, scores)
    files += write_paper_tables(summaries, columns, tests, journal.folder)
    if not args.no_plots:
        from eca_ros.experiments.plots import write_plots

        files += write_plots(summaries, scores, journal.folder)
    if args.json:
        _print_data(summaries, journal.folder, files, difference_rows(tests))
    else:
        _print_summaries(summaries, columns)
        _print_differences(tests)
        names = ", ".join(path.name for path in files)
        print(f"\nIn {printable(str(journal.folder))}: {names}")
    return _warn(design, summaries)


def _shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted(resource("config", "sweeps").glob("*.yaml"))}


def _locate(file: Path) -> Path:
    """A bare name that is no file stands for one of our own sweeps."""
    if file.is_file() or file.stem != str(file):
        return file
    if file.name not in (shipped := _shipped()):
        raise unknown("sweep", file.name, [*map(str, Path().glob("*.yaml")), *shipped])
    return shipped[file.name]


def _complete(
    design: Design, journal: Journal, jobs: int, scheduler: str | None
) -> dict[int, TrialResult]:
    from rich import progress
    from rich.console import Console

    from eca_ros.experiments.workers import on_cluster, on_cores

    trials, outcomes = design.trials, dict(journal.read())
    left = {number: trial for number, trial in enumerate(trials) if number not in outcomes}
    if outcomes:
        complain(f"{len(outcomes):,} of {len(trials):,} runs are already in {journal.folder}")
    results = on_cluster(left, scheduler) if scheduler and left else on_cores(left, jobs)
    bar = progress.Progress(
        *progress.Progress.get_default_columns(),
        progress.MofNCompleteColumn(),
        console=Console(file=sys.stderr),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
        disable=not sys.stderr.isatty(),
    )
    task = bar.add_task("runs", total=len(trials), completed=len(outcomes))
    errors: set[str] = set()
    try:
        with interruptible(), bar, closing(results):
            for number, outcome in results:
                journal.add(number, outcome)
                outcomes[number] = outcome
                bar.advance(task)
                if outcome.error and outcome.error not in errors and len(errors) < _ERRORS_SHOWN:
                    errors.add(outcome.error)
                    complain(f"run {number} failed: {outcome.error}")
    except KeyboardInterrupt:
        complain(f"stopped after {len(outcomes):,} of {len(trials):,} runs; run again to resume")
        raise
    return outcomes


def _list_conditions(design: Design, *, as_json: bool) -> None:
    header = "world", "agent", "runs"
    rows = [(world.title(), agent.title(), len(runs)) for agent, world, runs in design.conditions]
    if as_json:
        print_json({"conditions": [dict(zip(header, row, strict=True)) for row in rows]})
    else:
        print_table(rows, header)


def _print_data(
    summaries: list[ConditionSummary], folder: Path, files: list[Path], tests: list[Row]
) -> None:
    conditions = [
        {
            **each.identity,
            "runs": len(each.outcomes),
            "failed": each.failed,
            "counted": len(each.counted),
            "scores": {name: pooled._asdict() for name, pooled in each.scores.items()},
        }
        for each in summaries
    ]
    totals = {key: sum(each[key] for each in conditions) for key in ("runs", "failed")}
    print_json(
        {**totals, "folder": folder, "files": files, "conditions": conditions, "differences": tests}
    )


def _print_summaries(summaries: list[ConditionSummary], columns: list[ScoreColumn]) -> None:
    rows = []
    for each in summaries:
        done = len(each.counted)
        runs = f"{done:,} of {len(each.outcomes):,}" if done < len(each.outcomes) else done
        cells = [_pooled(column, each.scores.get(column.score), done) for column in columns]
        rows.append([each.condition.world.title(), each.condition.agent.title(), runs, *cells])
    print_table(rows, ["world", "agent", "runs", *map(str, columns)])
    print("\nMean ± 95% interval; (n) where only n runs have the score.")
    if any(len(each.counted) + each.failed < len(each.outcomes) for each in summaries):
        print("Where the seed changed nothing, the identical runs count as one.")


def _print_differences(tests: list[Difference]) -> None:
    from eca_ros.experiments.paper_tables import difference_table

    if 0 < len(tests) <= _TESTS_SHOWN:
        table = difference_table(tests)
        print("\nDifferences, paired by seed:\n")
        print_table(table.rows, table.header)


def _pooled(column: ScoreColumn, pooled: Estimate | None, runs: int) -> str:
    from eca_ros.analysis.statistics import SHARES

    if pooled is not None and column.statistic != "mean":
        number = getattr(pooled, column.statistic)
        return "never" if number == math.inf else cell(number)
    if pooled is None or not pooled.n:
        return "-"
    if column.score in SHARES:
        return f"{pooled.mean * pooled.n:,.0f}/{pooled.n:,} [{pooled.low:.0%}, {pooled.high:.0%}]"
    text = cell(pooled.mean)
    if not math.isnan(pooled.high):
        text += f" ± {cell(max(pooled.high - pooled.mean, pooled.mean - pooled.low))}"
    return text if pooled.n == runs else f"{text} ({pooled.n:,})"


def _warn(design: Design, summaries: list[ConditionSummary]) -> int:
    known = {name: None for each in summaries for name in each.scores}
    for name, _ in design.scores:
        if known and name not in known:
            complain(str(unknown("score", name, known)))
    if failed := sum(each.failed for each in summaries):
        complain(f"{failed:,} of the runs failed (see runs.csv); run again to retry only those")
    return int(bool(failed))
