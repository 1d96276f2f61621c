"""One run of a sweep, from plain data to plain data, so that any process can do it."""

from __future__ import annotations

import contextlib
import math
import random
import sys
import traceback
from array import array
from collections import deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from eca_ros.catalog import make_agent, make_world
from eca_ros.enaction.agent import Agent
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.loop import live
from eca_ros.enaction.parameters import Value
from eca_ros.enaction.world import World
from eca_ros.worlds.relabelled import Relabelled

CURVE_POINTS = 50
MAX_EPISODE_STEPS = 10_000
"""On average, in an evaluation that gives no bound on its steps."""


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


class Outcome(NamedTuple):
    """A trial's final scores and their history, or why it failed."""

    scores: Mapping[str, float] = {}
    steps: tuple[int, ...] = ()
    """When each point of the curves was taken. The last is the length of the run."""
    curves: Mapping[str, Sequence[float]] = {}
    error: str = ""


def attempt(trial: Trial) -> Outcome:
    """Run a trial. Whatever its agent or its world raises becomes its error."""
    try:
        # Users' code may print, and stdout is kept for the results.
        with contextlib.redirect_stdout(sys.stderr):
            return _run(trial)
    except InputError as error:
        return Outcome(error=str(error))
    except (Exception, SystemExit) as error:  # noqa: BLE001
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return Outcome(error=f"{error!r:.500} at {frame.filename}, line {frame.lineno}")


def _run(trial: Trial) -> Outcome:
    # Users' code that draws from the global generators must not depend on the runs before it.
    random.seed(trial.seed)
    np.random.seed(trial.seed % 2**32)  # noqa: NPY002
    world = make_world(trial.world, seed=trial.seed, **trial.world_parameters)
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
    return Outcome(scores, tuple(history), curves)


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
    if episodes or bounds.episodes:
        scores |= {
            "eval_episodes": float(episodes),
            "eval_return": returns / (episodes or math.nan),
        }
    if bumps is not None:
        scores["eval_bumps"] = float(world.scores()["bumps"] - bumps)
    return scores
