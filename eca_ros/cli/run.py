"""`eca run`: an agent and a world in this process, recorded as the nodes would record them."""

from __future__ import annotations

import argparse
import contextlib
import errno
import itertools
import math
import sys
import time
from collections import deque
from collections.abc import Collection, Generator, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from eca_ros import catalog
from eca_ros.cli.conclusion import conclude
from eca_ros.cli.output import complain
from eca_ros.cli.run_setup import RunSetup, add_options, set_up_run
from eca_ros.cli.stopping import StopRequest, stop_request
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.loop import Decision, together, trace
from eca_ros.enaction.text import printable
from eca_ros.storage.agents.checkpoints import Checkpoints

if TYPE_CHECKING:
    from eca_ros.storage.bags.run_writer import RunWriter

_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add_options(parser)
    parser.add_argument("--watch", action="store_true", help="show the live view of `eca demo`")


def execute(args: argparse.Namespace) -> int:
    """Run, record, save the agent and report."""
    setup = set_up_run(args, for_the_eye=args.watch)
    with stop_request() as stop:
        failure = _record(setup, stop, watch=args.watch)
    if isinstance(failure, OSError):
        raise InputError(f"the run stopped, as {setup.bag} cannot grow: {failure.strerror}")
    status = conclude(setup, interrupted=stop.is_set())
    if failure:
        raise failure
    return status


def _record(setup: RunSetup, stop: StopRequest, *, watch: bool) -> InputError | OSError | None:
    """Run to the end, or until the world gives up or the bag fails, and return why."""
    from eca_ros.storage.bags.run_writer import RunWriter
    from eca_ros.storage.bags.writer import BagWriter

    members, bag, ended = setup.members, BagWriter(setup.bag), False
    checkpoints: dict[Path, Checkpoints] = {}
    writers: list[RunWriter] = []
    try:
        with contextlib.ExitStack() as stack:
            stack.callback(bag.close)
            for world, agent, namespace, file in members:
                run = catalog.describe_run(agent, resumed=setup.resumed)
                writer = RunWriter(bag, run, agent, world, namespace=namespace)
                writers.append(stack.enter_context(writer))
                if agent.saveable:
                    checkpoints[file] = Checkpoints(file, partial(catalog.encode_agent, agent))
            recorded = _recorded(setup, stop, writers, checkpoints.values())
            shown = stack.enter_context(contextlib.closing(_shown(setup, recorded, watch=watch)))
            with contextlib.suppress(EOFError):  # A human player has quit.
                deque(shown, maxlen=0)
        ended = True
    except InputError as error:
        return error
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        return error
    finally:
        # Whatever ended the run, it must not cost what was learned.
        for file, each in checkpoints.items():
            if (saved := each.finish()) != file or not ended:
                complain(f"the agent is saved in {saved}")
    return None


def _recorded(
    setup: RunSetup,
    stop: StopRequest,
    writers: Sequence[RunWriter],
    checkpoints: Collection[Checkpoints],
) -> Iterator[Decision]:
    """Record every body's decisions, and yield the first body's, at the setup's rate.

    It ends when the time is over or the user asks.
    """
    alone = zip(itertools.repeat(0), trace(setup.agent, setup.world, setup.steps))
    in_turn = together([setup.agent, *setup.others], setup.world, setup.steps)
    now = due = save_at = time.monotonic()
    end, rate = now + (setup.seconds or math.inf), setup.rate
    by_sample = setup.world.coupling.senses == "signal"
    for number, decision in in_turn if setup.others else alone:
        writers[number].add(decision)
        if not number:
            yield decision
            if rate:
                due += (
                    len(decision.enacted.sensed) if by_sample and decision.enacted else 1
                ) / rate
                stop.wait(due - time.monotonic())
        if (now := time.monotonic()) > end or stop.is_set():
            return
        if now > save_at:
            for each in checkpoints:
                if now > each.due:
                    each.save()
            save_at = min((each.due for each in checkpoints), default=math.inf)


def _shown(
    setup: RunSetup, decisions: Iterator[Decision], *, watch: bool
) -> Generator[Decision, None, None]:
    if getattr(setup.agent.parameters, "blind", False):
        yield from decisions
    elif watch or (setup.played and setup.stream.isatty()):
        from eca_ros.cli.view.watching import watching

        with watching(setup.title, setup.world, setup.stream, every_step=setup.played) as show:
            for decision in decisions:
                show(decision, setup.world.truth())
                yield decision
    elif sys.stderr.isatty() and not setup.played:
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import track

        title = escape(printable(setup.title))
        yield from track(
            decisions, title, total=setup.steps, console=Console(stderr=True), transient=True
        )
    else:
        yield from decisions
