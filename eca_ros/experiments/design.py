"""A sweep's design: its conditions, and the trials that repeat each."""

from __future__ import annotations

import contextlib
import itertools
import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from eca_ros import catalog
from eca_ros.enaction.errors import InputError, unknown, within
from eca_ros.enaction.parameters import Parameters, Value
from eca_ros.enaction.world import World
from eca_ros.experiments.inputs import files_read
from eca_ros.experiments.sweep_file import (
    MAX_RUNS,
    Axis,
    Entry,
    ScoreColumn,
    SweepFile,
    WorldEntry,
    at_line,
    read_sweep,
)
from eca_ros.experiments.trial import Evaluation, Trial
from eca_ros.worlds.maze.generators import GENERATED, make_maze

MAX_CONDITIONS = 1000
DEFAULT_STEPS = 1000
EVERY_START = "all"


class Variant(NamedTuple):
    """An agent or a world, with one value for each parameter that the file sets."""

    label: str
    name: str
    """For the catalog, with a file's whole path."""
    settings: Mapping[str, Value]
    """As the file gives them."""
    parameters: Mapping[str, Value]
    """The same, with files' whole paths."""
    varied: tuple[str, ...]
    """The settings that tell it from the other variants of its entry."""

    def title(self, without: str = "") -> str:
        """Return the label, followed by the values that vary."""
        shown = (_assignment(key, self.settings[key]) for key in self.varied if key != without)
        return " ".join([self.label, *shown])


class SweepCondition(NamedTuple):
    """One row of the table, and the trials that it pools."""

    agent: Variant
    world: Variant
    trials: list[Trial]

    @property
    def settings(self) -> dict[str, Value]:
        """Every parameter that the file sets, as `agent.KEY` or `world.KEY`."""
        sides = ("agent", self.agent), ("world", self.world)
        return {f"{side}.{key}": v for side, each in sides for key, v in each.settings.items()}


@dataclass(frozen=True)
class Design:
    """A sweep that is checked and ready to run."""

    conditions: list[SweepCondition]
    scores: list[ScoreColumn]
    """Those to show in the table and the plots; empty for all."""
    files: Sequence[str] = ()
    """What was read to check it. A run may find these in a cache, and not open them again."""

    @property
    def trials(self) -> list[Trial]:
        """Every trial. Its place here is its run's number."""
        return [trial for condition in self.conditions for trial in condition.trials]


def load_design(path: Path) -> Design:
    """Read and check a sweep file. Files that it names are looked for beside it first."""
    with within(path), contextlib.redirect_stdout(sys.stderr):
        sweep = read_sweep(path)
        with files_read() as files:
            design = make_design(sweep, path.parent)
    return replace(design, files=files)


def make_design(sweep: SweepFile, folder: Path) -> Design:
    """Cross the agents, the worlds, the parameters' values and the seeds."""
    expansion = _Expansion(sweep, folder)
    conditions: dict[tuple[str, str], SweepCondition] = {}
    runs = 0
    for entry in sweep.worlds:
        with at_line(entry.line):
            for condition in expansion.conditions(entry):
                key = condition.agent.title(), condition.world.title()
                if key in conditions:
                    raise InputError(f"{key[0]} meets {key[1]} twice; give one of them a label")
                conditions[key] = condition
                runs += len(condition.trials)
                _check_size(len(conditions), runs)
    expansion.check_all_used()
    return Design(list(conditions.values()), sweep.scores)


def _check_size(conditions: int, runs: int = 0) -> None:
    if conditions > MAX_CONDITIONS or runs > MAX_RUNS:
        raise InputError(
            f"a sweep may have at most {MAX_CONDITIONS:,} conditions and {MAX_RUNS:,} runs; "
            "split this one into several files"
        )


def _assignment(key: str, value: Value) -> str:
    if isinstance(value, bool):
        return f"{key}={str(value).lower()}"
    return f"{key}={str(value).removesuffix('.0') if isinstance(value, float) else value}"


class _Expansion:
    def __init__(self, sweep: SweepFile, folder: Path) -> None:
        self._sweep, self._folder = sweep, folder
        self._takers: dict[str, str] = {}
        """For each of the sweep's own parameters, the side that has taken it."""
        self._known: dict[str, None] = {}

    def conditions(self, entry: WorldEntry) -> Iterator[SweepCondition]:
        sweep = self._sweep
        samples: dict[tuple[Value, ...], World] = {}
        for world in self._variants("world", entry):
            seeds = entry.seeds or sweep.seeds
            repeats = _repeats(world, seeds)
            kind, preset = catalog.world_class(world.name)
            kind.Parameters.of({**preset, **repeats[0][1]})
            # Making a world may be slow, and is needed only to check the files that text names.
            texts = tuple(each for each in world.parameters.values() if isinstance(each, str))
            if texts not in samples:
                samples = {
                    texts: catalog.make_world(world.name, seed=repeats[0][0], **repeats[0][1])
                }
            sample = samples[texts]
            steps = entry.steps or sweep.steps or (DEFAULT_STEPS if sample.endless else 0)
            for agent in self._agents(entry, sample):
                evaluate = Evaluation(sweep.evaluate.steps, sweep.evaluate.episodes)
                shared = steps, sweep.shuffle, evaluate if any(evaluate) else None
                trials = [
                    Trial(agent.name, agent.parameters, world.name, parameters, seed, *shared)
                    for seed, parameters in repeats
                ]
                yield SweepCondition(agent, world, trials)

    def check_all_used(self) -> None:
        for key, axis in self._sweep.parameters.items():
            if key not in self._takers:
                with at_line(axis.line):
                    raise unknown("parameter", key, self._known)

    def _agents(self, world: WorldEntry, sample: World) -> Iterator[Variant]:
        default = Entry(line=world.line, name=catalog.default_agent(sample.coupling))
        for entry in world.agents or self._sweep.agents or [default]:
            with at_line(entry.line):
                if entry.name == "human":
                    raise InputError("a sweep has no keyboard; use `eca run --agent human`")
                variants = self._variants("agent", entry)
                for each in variants:
                    catalog.agent_class(each.name).Parameters.of(each.parameters)
            yield from variants

    def _variants(self, side: str, entry: Entry) -> list[Variant]:
        name = entry.name if entry.name in catalog.WORLDS else self._locate(entry.name)
        kind = catalog.agent_class(name) if side == "agent" else catalog.world_class(name)[0]
        axes = self._inherited(side, kind.Parameters) | entry.parameters
        values = {key: _read(key, axis, kind.Parameters) for key, axis in axes.items()}
        _check_size(math.prod(map(len, values.values())))
        varied = tuple(key for key in values if len(values[key]) > 1)
        own = (_assignment(key, values[key][0]) for key in entry.parameters if key not in varied)
        label = entry.label or " ".join([entry.name, *own])
        variants = []
        for combination in itertools.product(*values.values()):
            settings = dict(zip(values, combination, strict=True))
            located = {k: self._locate(v) if isinstance(v, str) else v for k, v in settings.items()}
            variants.append(Variant(label, name, settings, located, varied))
        return variants

    def _inherited(self, side: str, kind: type[Parameters]) -> dict[str, Axis]:
        """Return those of the sweep's own parameters that an agent or a world has."""
        self._known |= dict.fromkeys(kind.declarations())
        axes: dict[str, Axis] = {}
        for given, axis in self._sweep.parameters.items():
            key = given.removeprefix(f"{side}.")
            if kind.knows(key):
                with at_line(axis.line):
                    if self._takers.setdefault(given, side) != side:
                        raise InputError(f"both have {key!r}; say agent.{key} or world.{key}")
                    if axes.setdefault(key, axis) is not axis:
                        raise InputError(f"{key!r} is given twice")
        return axes

    def _locate(self, text: str) -> str:
        """Give a file's name its whole path, since a worker may run in another folder."""
        if text.startswith(catalog.GYM) and ".py:" in text:
            return catalog.GYM + self._locate(text.removeprefix(catalog.GYM))
        source, colon, attribute = text.rpartition(":")
        if not source.endswith(".py"):
            source, colon, attribute = text, "", ""
        # A bare word may be a built-in name, even where a file happens to be called so.
        if source.strip(".") and (set(source) & set("./\\")):
            for folder in (self._folder, Path()):
                with contextlib.suppress(OSError, RuntimeError):
                    path = (folder / Path(source).expanduser()).resolve(strict=True)
                    return f"{path}{colon}{attribute}"
        return text


def _read(key: str, axis: Axis, kind: type[Parameters]) -> list[Value]:
    with at_line(axis.line):
        declaration = kind.declarations()[kind.present_name(key)]
        values = [declaration.read(key, text) for text in axis.values]
        if len(set(values)) < len(values):
            raise InputError(f"{key} has the same value twice")
        return values


def _repeats(world: Variant, seeds: list[int]) -> list[tuple[int, Mapping[str, Value]]]:
    """Return the seed and the world's parameters for each run of a condition."""
    if str(world.parameters.get("start")).lower() != EVERY_START:
        return [(seed, world.parameters) for seed in seeds]
    kind, preset = catalog.world_class(world.name)
    source = getattr(kind.Parameters.of({**preset, **world.parameters, "start": ""}), "map", None)
    if source is None:
        raise InputError(f"start: all needs a map, and {world.label} has none")
    repeats: list[tuple[int, Mapping[str, Value]]] = []
    drawn = None if source in GENERATED else make_maze(source, 0).starts()
    for seed in seeds:
        starts = drawn or make_maze(source, seed).starts()
        _check_size(1, len(repeats) + len(starts))
        for index, start in enumerate(starts):
            # Each pose has a seed of its own, so that the runs are independent. A generated map
            # would change with it.
            own = seed * len(starts) + index if drawn else seed
            repeats.append((own, {**world.parameters, "start": str(start)}))
    return repeats
