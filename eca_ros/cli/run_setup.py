"""The options that `eca demo` and `eca run` share, checked and turned into a run."""

from __future__ import annotations

import argparse
import random
import re
import sys
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple, TextIO

from eca_ros import catalog
from eca_ros.cli.analyze import add_json_option
from eca_ros.enaction.agent import Agent
from eca_ros.enaction.errors import InputError, unknown
from eca_ros.enaction.loop import body_namespace
from eca_ros.enaction.parameters import Declaration
from eca_ros.enaction.world import World
from eca_ros.storage.atomic import new_folder

DEFAULT_STEPS = 1000
WATCH_SECONDS = 40.0
"""A run that is paced for the eye ends after this long."""

_AGENT_FILE = "agent.eca"
_RATES_FOR_THE_EYE = {"stripes": 150.0, "coverage": 600.0}
_RATE_FOR_THE_EYE = 12.0


def add_options(parser: argparse.ArgumentParser) -> None:
    """Declare the options of a run."""
    add = parser.add_argument
    add(
        "world",
        nargs="?",
        default="small_loop",
        metavar="WORLD",
        help=f"{', '.join(catalog.WORLDS)}; a map, CSV file or bag; gym:ID; file.py:Class "
        "(default: small_loop)",
    )
    add(
        "--agent",
        help=f"{', '.join(catalog.AGENTS)}; file.py:Class (default: eca, or eel in a game)",
    )
    add("--steps", metavar="N", help="how many interactions to enact")
    add("--seed", type=int, default=0, metavar="S", help="of the agent and the world (default: 0)")
    add(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="a parameter, as agent.KEY, world.KEY or a bare key that is unique; may be repeated",
    )
    add("--load", type=Path, metavar="FILE", help="go on from a saved agent, or a run's folder")
    add("--no-learning", action="store_true", help="evaluate the agent with learning off")
    add("--rate", metavar="HZ", help="interactions, or a signal's samples, a second; 0: full speed")
    add("--out", type=Path, metavar="DIR", help="where the bag and report go (default: runs/...)")
    add_json_option(parser)


class Member(NamedTuple):
    """One body of a run, with its agent."""

    world: World
    agent: Agent
    namespace: str
    agent_file: Path


@dataclass(frozen=True)
class RunSetup:
    """A run that is ready to start."""

    world: World
    agent: Agent
    resumed: bool
    steps: int | None
    """None runs until the world ends, or until `seconds` are over."""
    seconds: float | None
    rate: float
    folder: Path
    json: str
    """"brief" or "full", or empty to print for people."""
    played: bool
    """Whether a person at the keyboard sets the pace and ends the run."""
    others: Sequence[Agent] = ()
    """The agents of the world's further bodies."""

    @property
    def members(self) -> list[Member]:
        """Each body, the first too."""
        bodies = zip((self.world, *self.world.others), (self.agent, *self.others), strict=True)
        return [
            Member(
                world,
                agent,
                f"/{body_namespace(number)}" if self.others else "",
                _agent_file(self.folder, number),
            )
            for number, (world, agent) in enumerate(bodies)
        ]

    @property
    def title(self) -> str:
        """The run in a few words."""
        return f"{self.agent.name} in {self.world.name}"

    @property
    def stream(self) -> TextIO:
        """Where to show the run, so that JSON has stdout to itself."""
        return sys.stderr if self.json else sys.stdout

    @property
    def bag(self) -> Path:
        """The bag's folder."""
        return self.folder / "bag"

    @property
    def report(self) -> Path:
        """The report's file."""
        return self.folder / "report.html"

    @property
    def agent_file(self) -> Path:
        """Where the agent is saved at the end."""
        return self.folder / _AGENT_FILE


def set_up_run(args: argparse.Namespace, *, for_the_eye: bool) -> RunSetup:
    """Check the options, and make the world and the agent. Only a default folder is made."""
    steps = None if args.steps is None else int(Declaration(0, "", 1).read("--steps", args.steps))
    world, agent = _make_both(args)
    agent.learning = not args.no_learning
    played = agent.name == "human"
    others = [_make_other(args, agent, number + 1) for number in range(len(world.others))]
    paced = for_the_eye and steps is None and not played
    if args.rate is not None:
        rate = float(Declaration(0.0, "", 0).read("--rate", args.rate))
    else:
        rate = _RATES_FOR_THE_EYE.get(world.scene.kind, _RATE_FOR_THE_EYE) if paced else 0.0
    if steps is None and world.endless and not (paced or played):
        steps = DEFAULT_STEPS
    setup = RunSetup(
        world=world,
        agent=agent,
        resumed=args.load is not None,
        steps=steps,
        seconds=WATCH_SECONDS if paced else None,
        rate=rate,
        folder=args.out or default_folder(Path(world.name).stem, Path(agent.name).stem),
        json=args.json,
        played=played,
        others=others,
    )
    if setup.folder.is_file():
        raise InputError(f"{setup.folder} is a file; give --out a folder")
    if any(path.exists() for path in (setup.bag, setup.report, setup.agent_file)):
        raise InputError(f"{setup.folder} holds an earlier run; give --out another folder")
    return setup


def _make_both(args: argparse.Namespace) -> tuple[World, Agent]:
    settings = read_settings(args.set)
    of_world = catalog.world_class(args.world)[0].Parameters
    bare = settings[""]
    for_world = {key: value for key, value in bare.items() if of_world.knows(key)}
    world = catalog.make_world(args.world, seed=args.seed, **{**for_world, **settings["world"]})
    saved = args.load and (args.load / _AGENT_FILE if args.load.is_dir() else args.load)
    loaded = saved and catalog.load_agent(saved, world.coupling, agent=args.agent)
    name = loaded.name if loaded else args.agent or catalog.default_agent(world.coupling)
    of_agent = catalog.agent_class(name).Parameters
    for key in bare:
        if of_agent.knows(key) and key in for_world:
            raise InputError(f"both have a parameter {key!r}; say agent.{key} or world.{key}")
        if not of_agent.knows(key) and key not in for_world:
            raise unknown("parameter", key, [*of_world.declarations(), *of_agent.declarations()])
    for_agent = {key: bare[key] for key in bare if key not in for_world} | settings["agent"]
    if loaded and for_agent:
        raise InputError(f"a saved agent keeps its parameters; leave out {', '.join(for_agent)}")
    if loaded:
        loaded.interrupt()  # The world is new to it.
    return world, loaded or catalog.make_agent(name, world.coupling, seed=args.seed, **for_agent)


def _make_other(args: argparse.Namespace, first: Agent, number: int) -> Agent:
    """Make the agent of a further body: like the first, or its own from an earlier run's folder."""
    if args.load:
        own = _agent_file(args.load, number)
        saved = (
            own if own.is_file() else _agent_file(args.load, 0) if args.load.is_dir() else args.load
        )
        agent = catalog.load_agent(saved, first.coupling, agent=args.agent)
        agent.interrupt()
    else:
        seed = random.Random(f"{args.seed} {number}").getrandbits(63)
        agent = catalog.make_agent(
            first.name, first.coupling, seed=seed, **asdict(first.parameters)
        )
    agent.learning = first.learning
    return agent


def _agent_file(folder: Path, number: int) -> Path:
    return folder / (f"{body_namespace(number)}.eca" if number else _AGENT_FILE)


def read_settings(assignments: Sequence[str]) -> dict[str, dict[str, str]]:
    """Return what `--set` gave for the "agent", for the "world", and for neither by name."""
    settings: dict[str, dict[str, str]] = {"": {}, "agent": {}, "world": {}}
    for assignment in assignments:
        name, equals, value = (part.strip() for part in assignment.partition("="))
        owner, _, key = name.rpartition(".")
        if not (equals and key) or owner not in settings:
            raise InputError(
                f"--set takes KEY=VALUE, agent.KEY=VALUE or world.KEY=VALUE, not {assignment!r}"
            )
        if key == "seed":
            raise InputError("give the seed with --seed")
        # As in ROS, KEY:=VALUE is read too.
        settings[owner][key.removesuffix(":")] = value
    return settings


def default_folder(*names: str) -> Path:
    """Make a new folder under runs/, named by the time and these words."""
    words = " ".join([time.strftime("%Y%m%d-%H%M%S"), *names])
    return new_folder(Path("runs", re.sub(r"[^\w-]+", "-", words)))
