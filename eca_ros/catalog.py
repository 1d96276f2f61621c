"""Agents and worlds by name: ours, those of installed packages, and a user's own."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import eca_ros
from eca_ros.enaction.agent import Agent
from eca_ros.enaction.errors import InputError, unknown
from eca_ros.enaction.loop import Run
from eca_ros.enaction.world import World
from eca_ros.storage.agents import saved_agent
from eca_ros.storage.atomic import replace_file
from eca_ros.storage.user_code import import_source

if TYPE_CHECKING:
    from eca_ros.enaction.coupling import Coupling

T = TypeVar("T")
MAX_SEED = 2**63 - 1
GYM = "gym:"


class Preset(NamedTuple):
    """A world's class, as `module:Class`, with the parameters that its name stands for."""

    target: str
    parameters: Mapping[str, Any] = {}


AGENTS = {
    "eca": "eca_ros.eca.agent:Eca",
    "eca-paper": "eca_ros.eca.paper:PaperEca",
    "eca-sequential": "eca_ros.eca.paper:SequentialEca",
    "eel": "eca_ros.eel.agent:Eel",
    "eel-paper": "eca_ros.eel.paper:PaperEel",
    "random": "eca_ros.baselines.chance:RandomAgent",
    "grc": "eca_ros.baselines.stripes:Grc",
    "brc": "eca_ros.baselines.stripes:Brc",
    "rsa": "eca_ros.baselines.coverage:Rsa",
    "fixed-delay": "eca_ros.baselines.coverage:FixedDelay",
    "bump-and-turn": "eca_ros.baselines.reactive:BumpAndTurn",
    "wall-following": "eca_ros.baselines.reactive:WallFollowing",
    "frontier": "eca_ros.baselines.frontier:Frontier",
    "human": "eca_ros.baselines.human:Human",
}

_GRID = "eca_ros.worlds.maze.grid:GridWorld"
_GOAL = "eca_ros.worlds.maze.tasks:GoalWorld"
_FEEDERS = "eca_ros.worlds.maze.tasks:FeederWorld"
_PREY = "eca_ros.worlds.maze.tasks:PreyWorld"
_LESSON = "eca_ros.worlds.lessons:Lesson"
_COVERAGE = "eca_ros.worlds.signal.coverage:CoverageGame"
_TURTLEBOT = "eca_ros.simulation.world:TurtleBotWorld"
_GYM = "eca_ros.worlds.gym:GymWorld"

_EFFORT = {"step_value": -1.0, "turn_left_value": -1.0, "turn_right_value": -1.0}
_FORAGING = {"map": "random_maze", **_EFFORT, "eat_value": 100.0}

WORLDS = {
    "small_loop": Preset(_GRID, {"map": "small_loop"}),
    "large_loop": Preset(_GRID, {"map": "large_loop"}),
    "random_loop": Preset(_GRID, {"map": "random_loop"}),
    "room": Preset(_GRID, {"map": "room"}),
    "dead_ends": Preset(_GRID, {"map": "dead_ends"}),
    "glass": Preset(_GRID, {"map": "glass"}),
    "food": Preset(_GRID, {"map": "food"}),
    "hex_loop": Preset(_GRID, {"map": "hex_loop"}),
    "random_hex_loop": Preset(_GRID, {"map": "random_hex_loop"}),
    "free_loop": Preset(_GRID, {"map": "small_loop", "turn": 72.0}),
    "swapped_loop": Preset(_GRID, {"map": "small_loop", "swap_map": "large_loop"}),
    "changing_loops": Preset(
        _GRID, {"map": "random_loop", "swap_map": "random_loop", "swap_every": 1000}
    ),
    "corridors": Preset(_GRID, {"map": "corridors"}),
    "four_rooms": Preset(_GRID, {"map": "four_rooms"}),
    "goal": Preset(_GOAL, _FORAGING),
    "detour": Preset(_GOAL, {**_FORAGING, "change": "detour"}),
    "moved_goal": Preset(_GOAL, {**_FORAGING, "change": "move"}),
    "carried": Preset(_GOAL, {**_FORAGING, "carried": True}),
    "feeders": Preset(_FEEDERS, _FORAGING),
    "slip": Preset(_FEEDERS, {**_FORAGING, "feel_error": 0.05, "slip": 0.02}),
    "sight": Preset(_PREY, {**_FORAGING, "map": "pillars", "prey_moves": 0.0}),
    "prey": Preset(_PREY, {"map": "pillars", "step_value": 5.0, "eat_value": 50.0}),
    "harm": Preset("eca_ros.worlds.maze.tasks:HarmWorld", {"map": "hall", "cells": 64}),
    "labyrinth": Preset(
        "eca_ros.worlds.maze.labyrinth:LabyrinthWorld", {"map": "labyrinth", "eat_value": 1000.0}
    ),
    "two_eyes": Preset(
        "eca_ros.worlds.maze.two_eyes:TwoEyesWorld",
        {"map": "ernest_room", **_EFFORT, "prey_moves": 0.0},
    ),
    "lock": Preset("eca_ros.worlds.maze.lock:LockWorld"),
    "lesson_constant": Preset(_LESSON, {"rule": "constant"}),
    "lesson_alternate": Preset(_LESSON, {"rule": "alternate"}),
    "lesson_second": Preset(_LESSON, {"rule": "second"}),
    "cheese": Preset("eca_ros.worlds.classic.mazes:Cheese"),
    "woods101": Preset("eca_ros.worlds.classic.mazes:Woods101"),
    "maze6": Preset("eca_ros.worlds.classic.mazes:Maze6"),
    "blind_grid": Preset("eca_ros.worlds.classic.mazes:BlindGrid"),
    "coloured_room": Preset("eca_ros.worlds.classic.mazes:ColouredRoom"),
    "t_maze": Preset("eca_ros.worlds.classic.mazes:TMaze"),
    "load_unload": Preset("eca_ros.worlds.classic.trips:LoadUnload"),
    "heaven_hell": Preset("eca_ros.worlds.classic.trips:HeavenHell"),
    "tiger": Preset("eca_ros.worlds.classic.games:Tiger"),
    "rock_paper_scissors": Preset("eca_ros.worlds.classic.games:RockPaperScissors"),
    "kuhn_poker": Preset("eca_ros.worlds.classic.games:KuhnPoker"),
    "stripes": Preset("eca_ros.worlds.stripes.game:StripeGame"),
    "lorenz": Preset(_COVERAGE),
    "turtlebot": Preset(_TURTLEBOT),
    "flat": Preset(_TURTLEBOT, {"map": "random_flat"}),
    "cones": Preset(_TURTLEBOT, {"map": "random_flat", "things": "cones", **_EFFORT}),
}


def default_agent(coupling: Coupling) -> str:
    """Name the agent that suits a body: EEL where it senses a stream, otherwise ECA."""
    return "eel" if coupling.senses else "eca"


def agent_class(name: str) -> type[Agent]:
    """Return the class for a listed name, an installed entry point, or `file.py:Class`."""
    target = AGENTS.get(name) or _installed("agents").get(name)
    if target is None and ":" not in name:
        _refuse_bare_file(name)
        raise unknown("agent", name, [*AGENTS, *_installed("agents")])
    return _load(target or name, Agent)  # type: ignore[type-abstract]


def world_class(name: str) -> tuple[type[World], Mapping[str, Any]]:
    """Return the class that a world's name stands for, and the parameters that it implies."""
    target, parameters = _preset(name)
    return _load(target, World), parameters  # type: ignore[type-abstract]


def make_agent(name: str, coupling: Coupling, /, *, seed: int = 0, **parameters: Any) -> Agent:
    """Make a fresh agent for a body. Further keywords are the agent's parameters."""
    kind = agent_class(name)
    agent = kind(coupling, seed=_checked(seed), parameters=kind.Parameters.of(parameters))
    agent.name = name
    return agent


def make_world(name: str | os.PathLike[str], /, *, seed: int = 0, **parameters: Any) -> World:
    """Make a world from its name or its file. Further keywords are the world's parameters."""
    name = os.fspath(name)
    kind, preset = world_class(name)
    world = kind(seed=_checked(seed), parameters=kind.Parameters.of({**preset, **parameters}))
    for body in (world, *world.others):
        body.name = name
    return world


def save_agent(agent: Agent, path: str | os.PathLike[str]) -> None:
    """Save the whole agent, replacing exactly that file."""
    replace_file(Path(path), encode_agent(agent))


def load_agent(
    path: str | os.PathLike[str], coupling: Coupling | None = None, *, agent: str | None = None
) -> Agent:
    """Load a saved agent, for its own body or for the one that `coupling` describes.

    A file never chooses code to import: one saved from `file.py:Class` needs that name as `agent`.
    """
    try:
        with Path(path).open("rb") as file:
            content = file.read(saved_agent.MAX_BYTES + 1)
        loaded = decode_agent(content, agent=agent)
        if coupling is not None:
            loaded.adopt(coupling)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return loaded


def encode_agent(agent: Agent) -> bytes:
    """Return what `save_agent` writes."""
    return saved_agent.encode(agent, eca_ros.__version__)


def decode_agent(content: bytes, *, agent: str | None = None) -> Agent:
    """Return the agent that `encode_agent` gave."""

    def make(name: str, coupling: Coupling, seed: int, parameters: Mapping[str, Any]) -> Agent:
        return _remake(_trusted_name(name, agent), coupling, seed, parameters)

    return saved_agent.decode(content, make)


def describe_run(agent: Agent, *, resumed: bool = False) -> Run:
    """Return the record from which `restart_run` makes this agent again as it is now."""
    return Run(
        eca_ros.__version__,
        agent.name,
        agent.seed,
        asdict(agent.parameters),
        agent.coupling,
        encode_agent(agent) if resumed or agent.age else b"",
        agent.learning,
    )


def restart_run(run: Run, *, agent: str | None = None) -> Agent:
    """Return the agent as it was at the start of a recorded run. `agent` is as for `load_agent`."""
    if run.state:
        restarted = decode_agent(run.state, agent=agent)
    else:
        restarted = _remake(_trusted_name(run.agent, agent), run.coupling, run.seed, run.parameters)
    restarted.learning = run.learning
    return restarted


def _remake(name: str, coupling: Coupling, seed: int, saved: Mapping[str, Any]) -> Agent:
    return make_agent(name, coupling, seed=seed, **agent_class(name).Parameters.migrate(saved))


def _trusted_name(recorded: str, requested: str | None) -> str:
    """Name the agent to make for a file that says `recorded`, which alone may not load code."""
    if recorded in AGENTS or recorded in _installed("agents"):
        if requested not in (None, recorded):
            raise InputError(f"it holds the agent {recorded!r}, not {requested!r}")
        return recorded
    if requested is None:
        raise InputError(
            f"it was made by {recorded!r:.80}, which is not an installed agent; "
            "if you trust that code, name it yourself as the agent (file.py:Class)"
        )
    return requested


def _checked(seed: int) -> int:
    if not 0 <= seed <= MAX_SEED or seed % 1:
        raise InputError(f"a seed must be a whole number from 0 to 2**63 - 1, not {seed}")
    return int(seed)


def _preset(name: str) -> Preset:
    if name in WORLDS:
        return WORLDS[name]
    if name.startswith(GYM):
        return Preset(_GYM, {"id": name.removeprefix(GYM)})
    _refuse_bare_file(name)
    path = Path(name)
    if path.suffix.lower() in {".xlsx", ".xls", ".ods"}:
        raise InputError(f"{name} is a workbook; save its sheet as CSV")
    if name and _holds_a_signal(path):
        return Preset(_COVERAGE, {"file": name})
    if path.is_file():
        return Preset(_GRID, {"map": name})
    if ":" in name or name in _installed("worlds"):
        return Preset(_installed("worlds").get(name, name))
    if re.search(r"-v\d+$", name):
        raise InputError(f"unknown world {name!r}; for a Gymnasium environment, write {GYM}{name}")
    if path.suffix or path.name != name:
        raise InputError(f"{name}: no such file")
    raise unknown("world", name, [*WORLDS, *_installed("worlds")])


def _holds_a_signal(path: Path) -> bool:
    """Tell a table or a bag from a text map, most of whose lines have a wall or no digit."""
    if path.suffix.lower() in {".csv", ".tsv", ".mcap", ".db3"} or path.is_dir():
        return True
    if path.suffix.lower() in {".yaml", ".yml"} or not path.is_file():
        return False
    with path.open("rb") as file:
        lines = [line for line in file.read(2**14).replace(b"\0", b"").splitlines() if line.strip()]
    return 2 * sum(bool(re.match(rb"[^#]*\d[^#]*$", line[:200])) for line in lines) > len(lines)


def _refuse_bare_file(name: str) -> None:
    if name.endswith(".py"):
        raise InputError(f"{name} does not say which class to use; write {name}:Class")


def _installed(kind: str) -> dict[str, str]:
    from importlib.metadata import entry_points  # Slow to import, and seldom needed.

    return {point.name: point.value for point in entry_points(group=f"eca_ros.{kind}")}


def _load(target: str, base: type[T]) -> type[T]:
    source, _, attribute = target.rpartition(":")
    found = getattr(import_source(source), attribute, None)
    if not (isinstance(found, type) and issubclass(found, base)):
        raise InputError(f"{source} has no subclass of eca_ros.{base.__name__} named {attribute!r}")
    if missing := sorted(getattr(found, "__abstractmethods__", ())):
        raise InputError(f"{target} must define {' and '.join(missing)}")
    return found
