"""One run of a sweep, from plain data to plain data, so that any process can do it."""

from __future__ import annotations

import contextlib
import math
import os
import random
import sys
import traceback
from array import array
from collections import deque
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eca_ros.catalog import make_agent, make_world
from eca_ros.enaction.agent import Agent
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.loop import live
from eca_ros.enaction.parameters import Value
from eca_ros.enaction.world import World
from eca_ros.experiments.inputs import files_read, is_library
from eca_ros.worlds.relabelled import Relabelled

CURVE_POINTS = 50
MAX_EPISODE_STEPS = 10_000
"""On average, in an evaluation that gives no bound on its steps."""
_PACKAGE = f"{Path(__file__).parents[1]}{os.sep}"


class Evaluation(NamedTuple):
    """How long an agent goes on with learning off; 0 where there is no such bound."""

    steps: int = 0
    episodes: int = 0


class Trial(NamedTuple):
    """An agent in a world. With `steps` 0 it lasts as long as the world's game."""

    agent: str
    agent_parameters: Mapping[str, Value]
    world: str
    world_parameters: Mapping[str, Value]
    seed: int
    steps: int
    shuffle: bool = False
    evaluate: Evaluation | None = None


class TrialResult(NamedTuple):
    """A trial's final scores and their history, or why it failed."""

    scores: Mapping[str, float] = {}
    steps: tuple[int, ...] = ()
    """When each point of the curves was taken. The last is the length of the run."""
    curves: Mapping[str, Sequence[float]] = {}
    error: str = ""
    files: Sequence[str] = ()
    """What the run read."""


def attempt(trial: Trial) -> TrialResult:
    """Run a trial. Whatever its agent or its world raises becomes its error."""
    try:
        # Users' code may print, and stdout is kept for the results.
        with contextlib.redirect_stdout(sys.stderr), files_read() as files:
            outcome = _run(trial)
    except InputError as error:
        return TrialResult(error=f"{error}{_where(error, ours=False)}")
    except (Exception, SystemExit) as error:  # noqa: BLE001
        return TrialResult(error=f"{error!r:.500}{_where(error, ours=True)}")
    return outcome._replace(files=files)


def _where(error: BaseException, *, ours: bool) -> str:
    """Name the innermost line of the user's own code that led to an error; failing that, ours."""
    frames = traceback.extract_tb(error.__traceback__)
    outside = [f for f in frames if not f.filename.startswith((_PACKAGE, "<"))]
    own = [frame for frame in outside if not is_library(frame.filename)]
    # Where the user's package is installed, theirs is the first code that we called.
    found = own[-1:] or ((outside[:1] or frames[-1:]) if ours else [])
    return "".join(f" at {frame.filename}, line {frame.lineno}" for frame in found)


def _run(trial: Trial) -> TrialResult:
    # Users' code that draws from the global generators must not depend on the runs before it.
    random.seed(trial.seed)
    np.random.seed(trial.seed % 2**32)  # noqa: NPY002
    world = make_world(trial.world, seed=trial.seed, **trial.world_parameters)
    if world.others:
        raise InputError("a sweep runs one agent in each world; use `eca run` for several bodies")
    if trial.shuffle:
        world = Relabelled(world, trial.seed)
    agent = make_agent(trial.agent, world.coupling, seed=trial.seed, **trial.agent_parameters)
    history, in_episode = _train(agent, world, trial.steps)
    scores = {name: float(score) for name, score in world.scores().items()}
    curves = {
        name: array("d", (then.get(name, math.nan) for then in history.values())) for name in scores
    }
    if trial.evaluate:
        scores |= _evaluate(agent, world, trial.evaluate, in_episode=in_episode)
    return TrialResult(scores, tuple(history), curves)


def _train(agent: Agent, world: World, steps: int) -> tuple[dict[int, dict[str, float]], bool]:
    """Return the scores by step, and whether the last step left an episode unfinished."""
    history: dict[int, dict[str, float]] = {}
    interval, in_episode = math.ceil(steps / CURVE_POINTS) or 1, False
    while not world.finished and (not steps or agent.age < steps):
        stretch = min(interval, steps - agent.age) if steps else interval
        in_episode = not deque(live(agent, world, stretch), maxlen=1)[0].episode_ended
        history[agent.age] = dict(world.scores())
        if len(history) == 2 * CURVE_POINTS and not world.finished:
            # A game's length is not known beforehand, so its curve is thinned as it grows.
            interval *= 2
            history = {step: scores for step, scores in history.items() if step % interval == 0}
    return history, in_episode


def _evaluate(
    agent: Agent, world: World, bounds: Evaluation, *, in_episode: bool
) -> dict[str, float]:
    """Go on in the same world with learning off. Only whole episodes count toward the return."""
    if world.finished:
        raise InputError("the game was over before the evaluation; lower steps")
    agent.learning = False
    began, bumps = agent.age, world.scores().get("bumps")
    total = earned = returns = 0.0
    episodes = 0
    for enacted in live(agent, world, bounds.steps or MAX_EPISODE_STEPS * bounds.episodes):
        reward = agent.repertoire.reward(agent.repertoire.numbers[enacted.label], enacted)
        total, earned = total + reward, earned + reward
        if enacted.episode_ended:
            if not in_episode:
                episodes, returns = episodes + 1, returns + earned
            earned, in_episode = 0.0, False
            if 0 < bounds.episodes == episodes:
                break
    scores = {"eval_valence": total / (agent.age - began)}
    if "trivial_valence" in (known := world.scores()):
        least, most = known["trivial_valence"], known["best_valence"]
        scores["eval_share"] = (scores["eval_valence"] - least) / (most - least)
    if episodes or bounds.episodes:
        scores |= {
            "eval_episodes": float(episodes),
            "eval_return": returns / (episodes or math.nan),
        }
    if bumps is not None:
        scores["eval_bumps"] = float(world.scores()["bumps"] - bumps)
    return scores
