"""`eca lab`: watch an agent in the browser, and edit its world while it runs."""

from __future__ import annotations

import argparse
import shlex
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from eca_ros import catalog
from eca_ros.cli.output import print_json
from eca_ros.cli.run_setup import RunSetup, add_options, set_up_run
from eca_ros.cli.stopping import stop_request
from eca_ros.enaction.agent import Agent
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.parameters import Declaration
from eca_ros.enaction.text import printable
from eca_ros.enaction.world import World

if TYPE_CHECKING:
    from eca_ros.lab.backend import Backend

_OF_A_RUN = ("agent", "versus", "steps", "set", "load", "no_learning", "rate", "out", "paused")


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add_options(parser)
    add = parser.add_argument
    add("--versus", metavar="AGENT", help="a second agent or FILE.eca, in a copy of the world")
    add("--paused", action="store_true", help="wait before the first step")
    add(
        "--ros",
        nargs="?",
        const="/",
        metavar="NAMESPACE",
        help="watch the running nodes of a namespace instead (default: /)",
    )
    add("--port", default="0", metavar="N", help="on 127.0.0.1 (default: any that is free)")
    add("--no-browser", action="store_true", help="only print the page's address")


def execute(args: argparse.Namespace) -> int:
    """Serve the page until Ctrl-C."""
    port = int(Declaration(0, "", 0, 65535).read("--port", args.port))
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}") from error
    with listener, stop_request() as stop, ExitStack() as stack:
        announce = partial(_announce, f"http://127.0.0.1:{listener.getsockname()[1]}/", args)
        setup = None if args.ros is not None else _plan(args)
        backend = (
            _session(setup, args, stack, announce) if setup else _attach(args, stack, announce)
        )
        from eca_ros.lab.server import serving

        with serving(backend, listener, setup.title if setup else f"ROS {args.ros}"):
            backend.run(stop.is_set)
    if setup and not args.json:
        print(printable(f"For the report, type: eca analyze {shlex.quote(str(setup.folder))}"))
    return 0


def _plan(args: argparse.Namespace) -> RunSetup:
    if "human" in {args.agent, args.versus}:
        raise InputError("to play in the lab, leave out that agent and press 'Take the controls'")
    # --steps only pauses the lab, so it leaves the pace as it is for the eye.
    setup = set_up_run(argparse.Namespace(**vars(args) | {"steps": None}), for_the_eye=True)
    if setup.world.others:
        raise InputError("the lab runs one body in a world; for several, use eca run, or --versus")
    return setup


def _rival(name: str, setup: RunSetup) -> tuple[Agent, World]:
    own = setup.world.settings()
    world = catalog.make_world(own["world"], seed=own["seed"], **own["parameters"])
    if name.endswith(".eca"):
        agent = catalog.load_agent(Path(name), world.coupling)
        agent.interrupt()  # The world is new to it.
    else:
        agent = catalog.make_agent(name, world.coupling, seed=world.seed)
    agent.learning = setup.agent.learning
    return agent, world


def _session(
    setup: RunSetup, args: argparse.Namespace, stack: ExitStack, announce: Callable[[], None]
) -> Backend:
    steps = args.steps and int(Declaration(0, "", 1).read("--steps", args.steps))
    rival = args.versus and _rival(args.versus, setup)
    announce()  # The options are good, so the browser can start while the rest is imported.
    from eca_ros.lab.session import Session
    from eca_ros.lab.subject import Subject
    from eca_ros.storage.bags.writer import BagWriter

    bag = stack.enter_context(closing(BagWriter(setup.bag)))
    sides = [(setup.agent, setup.world, "", setup.agent_file, setup.resumed)]
    if rival:
        resumed = args.versus.endswith(".eca")
        sides.append((*rival, "/versus", setup.folder / "versus.eca", resumed))
    subjects = []
    for agent, world, namespace, file, resumed in sides:
        subject = Subject(agent, world, bag, namespace, file, resumed=resumed)
        subjects.append(stack.enter_context(closing(subject)))
    return Session(subjects, bag, setup.bag, rate=setup.rate, pause_at=steps, paused=args.paused)


def _attach(args: argparse.Namespace, stack: ExitStack, announce: Callable[[], None]) -> Backend:
    given = [f"--{name.replace('_', '-')}" for name in _OF_A_RUN if getattr(args, name)]
    if given or args.world != "small_loop":
        raise InputError(f"--ros only watches; leave out {', '.join(given) or args.world}")
    try:
        from eca_ros.nodes.display.lab_link import LabLink
    except ImportError as error:
        raise InputError(f"--ros needs ROS 2 and the messages of eca_ros: {error}") from error
    link = stack.enter_context(closing(LabLink(args.ros)))
    announce()
    return link


def _announce(url: str, args: argparse.Namespace) -> None:
    if args.json:
        print_json({"url": url})
    else:
        print(f"The lab is at {url}\nCtrl-C ends it.")
    sys.stdout.flush()
    if not args.no_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
