"""`eca run`: an agent and a world in this process, recorded as the nodes would record them."""

from __future__ import annotations

import argparse
import contextlib
import math
import sys
import threading
import time
from collections.abc import Generator, Iterator

from eca_ros import catalog
from eca_ros.cli.conclusion import conclude
from eca_ros.cli.plan import Plan, add_options, make_plan
from eca_ros.cli.stopping import stop_request
from eca_ros.enaction.loop import Decision, trace
from eca_ros.enaction.text import printable


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add_options(parser)
    parser.add_argument("--watch", action="store_true", help="show the live view of `eca demo`")


def execute(args: argparse.Namespace) -> int:
    """Run, record, save the agent and report."""
    plan = make_plan(args, for_the_eye=args.watch)
    with stop_request() as stop:
        try:
            _record(plan, stop, watch=args.watch)
        finally:
            # A world that fails, or a full bag, must not cost what was learned.
            if plan.agent.saveable and plan.agent.age:
                catalog.save_agent(plan.agent, plan.agent_file)
    return conclude(plan, interrupted=stop.is_set())


def _record(plan: Plan, stop: threading.Event, *, watch: bool) -> None:
    from eca_ros.storage.bags.run_writer import RunWriter

    run = catalog.describe_run(plan.agent, resumed=plan.resumed)
    decisions = _paced(plan, trace(plan.agent, plan.world, plan.steps), stop)
    with (
        RunWriter(plan.bag, run, plan.agent, plan.world) as writer,
        contextlib.closing(_shown(plan, decisions, watch=watch)) as shown,
        contextlib.suppress(EOFError),  # A human player has quit.
    ):
        for decision in shown:
            writer.add(decision)


def _paced(plan: Plan, decisions: Iterator[Decision], stop: threading.Event) -> Iterator[Decision]:
    """Keep the plan's rate, and end when its time is over or the user asks."""
    due = time.monotonic()
    end = due + (plan.seconds or math.inf)
    by_sample = plan.world.coupling.senses == "signal"
    for decision in decisions:
        yield decision
        if plan.rate:
            beats = len(decision.enacted.sensed) if by_sample and decision.enacted else 1
            due += beats / plan.rate
            stop.wait(due - time.monotonic())
        if stop.is_set() or time.monotonic() > end:
            return


def _shown(
    plan: Plan, decisions: Iterator[Decision], *, watch: bool
) -> Generator[Decision, None, None]:
    if getattr(plan.agent.parameters, "blind", False):
        yield from decisions
    elif watch or (plan.played and plan.stream.isatty()):
        from eca_ros.cli.view.watching import watching

        with watching(plan.title, plan.world, plan.stream, every_step=plan.played) as show:
            for decision in decisions:
                show(decision, plan.world.truth())
                yield decision
    elif sys.stderr.isatty() and not plan.played:
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import track

        title = escape(printable(plan.title))
        yield from track(
            decisions, title, total=plan.steps, console=Console(stderr=True), transient=True
        )
    else:
        yield from decisions
