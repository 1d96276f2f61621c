"""`eca replay`: run the agent again on a bag, and name the first decision that differs."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eca_ros import __version__, save_agent
from eca_ros.cli.output import print_json, print_table
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.text import printable

if TYPE_CHECKING:
    from eca_ros.analysis.replay import Choice, Replay

DIFFERS = 1


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add = parser.add_argument
    add("bag", type=Path, metavar="BAG", help="a bag's folder or file, or a run's folder")
    add("--until", type=int, metavar="STEP", help="stop once this step is learned")
    add("--save", type=Path, metavar="FILE.eca", help="save the agent as it is when it stops")
    add("--run", metavar="RUN", help="one of several runs: its number, namespace or id")
    add("--agent", metavar="FILE.py:CLASS", help="the code of a recorded agent that is your own")
    add("--json", action="store_true", help="print the results as JSON")


def execute(args: argparse.Namespace) -> int:
    """Exit with 0 only if every recorded decision came out the same, and with 1 if one differs."""
    from eca_ros.analysis.replay import replay

    if args.until is not None and args.until < 0:
        raise InputError(f"--until takes a step from 0 on, not {args.until}")
    if args.save and args.save.exists():
        raise InputError(f"{args.save} exists already; name a new file")
    replays, losses = replay(
        args.bag, run=args.run, until=args.until, agent=args.agent, rebuild=bool(args.save)
    )
    # A body that was driven by hand has no decisions to check.
    checked = [each for each in replays if each.decided or each.exchange.run] or replays
    differs = any(each.difference and not (each.watching or each.lacks) for each in checked)
    lacking = next((each for each in checked if each.lacks), None)
    saved = None
    if args.save and len(checked) > 1:
        raise InputError(f"the bag holds {len(replays)} runs; choose one to save, as in --run 1")
    if args.save and checked[0].agent and not (differs or lacking):
        save_agent(checked[0].agent, saved := args.save)
    if args.json:
        identical = not (lacking or any(each.difference for each in checked))
        runs = list(map(_summary, replays))
        print_json({"identical": identical, "runs": runs, "losses": losses, "saved": saved})
    elif len(replays) > 1 or replays[0].steps or not lacking:
        for number, each in enumerate(replays, 1):
            _print_replay(each, f"Run {number}: " if len(replays) > 1 else "")
        for line in [*losses, *([f"Saved: {saved}"] if saved else [])]:
            print(printable(line))
    if lacking and not differs:
        which = f"run {replays.index(lacking) + 1}" if len(replays) > 1 else str(args.bag)
        past = f" past step {lacking.steps:,}" if lacking.steps else ""
        raise InputError(f"cannot replay {which}{past}: {lacking.lacks}")
    return DIFFERS if differs else 0


def _summary(each: Replay) -> dict[str, Any]:
    run, difference = each.exchange.run, each.difference
    return {
        "run_id": each.exchange.run_id,
        "namespace": each.exchange.namespace or "/",
        "agent": run and run.agent,
        "version": run and run.version,
        "other_version": bool(each.other_version),
        "steps": each.steps,
        "lacks": each.lacks or None,
        "difference": difference
        and {
            "step": difference.step,
            "what": difference.what,
            "recorded": _choice(difference.recorded),
            "replayed": _choice(difference.replayed),
        },
    }


def _choice(choice: Choice) -> dict[str, Any]:
    proposals = choice.explanation.proposals if choice.explanation else ()
    return {**choice.intended._asdict(), "proposals": [each._asdict() for each in proposals]}


def _print_replay(each: Replay, prefix: str) -> None:
    from eca_ros.analysis.replay import describe

    run, namespace, difference = each.exchange.run, each.exchange.namespace, each.difference
    name = prefix + (run.agent if run else "an unknown agent")
    name += f" in {namespace}" if namespace else ""
    if each.other_version:
        versions = f"Recorded by eca_ros {each.other_version}; this is {__version__}"
        print(printable(f"{prefix}{versions}, whose agents may decide otherwise."))
    if difference is None:
        result = f"{each.steps:,} decisions replayed with no difference"
        if each.lacks:
            result = f"{result}, then stopped" if each.steps else "not replayed"
        print(printable(f"{name}: {result}{': ' if each.lacks else ''}{each.lacks}."))
        return
    print(printable(f"{name}: step {difference.step} differs: {difference.what}."))
    for side, choice in (("Recorded", difference.recorded), ("Replayed", difference.replayed)):
        print(printable(f"{side}: intended {describe(choice.intended)}"))
        if proposals := choice.explanation and choice.explanation.proposals:
            rows = (["", " ".join(map(str, p.labels)), p.source, str(p.weight)] for p in proposals)
            print_table(rows, ["", "proposal", "source", "weight"])
    if each.watching:
        print(f"It learned from the recorded interactions, up to step {each.steps:,}.")
    elif each.other_version and not each.lacks:
        print("With --save, it goes on learning from the recorded interactions.")
