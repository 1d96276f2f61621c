"""What it costs to learn the Small Loop: our agents, Stable-Baselines3's PPO and tabular Q.

The goal is to have settled into tours at a valence of 2.0. Our agents must meet it while they
learn. A peer only has to meet it with its greedy policy, in a separate run whose bumps are free.
"""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

import gymnasium
from gymnasium.wrappers import FlattenObservation, FrameStackObservation

from eca_ros import live, make_agent, make_world
from eca_ros.cli.output import print_table
from eca_ros.experiments.environments import environment_id
from eca_ros.worlds.relabelled import Relabelled

GOAL_VALENCE = 2.0
BUDGET = 102_400
CHECK_EVERY = 2048
"""One rollout of PPO, whose settings are the library's defaults."""
PPO_HISTORY, Q_HISTORY = 8, 4
Q_RATE, Q_DISCOUNT, Q_EXPLORATION = 0.1, 0.95, 0.1
SEEDS, Q_SEEDS, PPO_SEEDS = range(1000, 1020), range(1000, 1008), range(1000, 1003)

Progress = Iterator[tuple[int, int, Mapping[str, float]]]
"""The steps and the bumps of learning so far, and the scores that they have bought."""


class Cost(NamedTuple):
    """What was spent until a goal was met, or else the whole budget."""

    steps: int
    bumps: int
    met: bool


class Counted(gymnasium.Wrapper):
    """The Small Loop, counting steps and bumps across episodes."""

    def __init__(self) -> None:
        super().__init__(gymnasium.make(environment_id("small_loop")))
        self.steps = self.bumps = 0

    def step(self, action: Any) -> Any:
        """Step and count."""
        result = self.env.step(action)
        self.steps += 1
        self.bumps += result[-1]["label"] == "bump"
        return result


def ours(name: str, seed: int) -> Progress:
    """Live with shuffled, opaque labels."""
    world = Relabelled(make_world("small_loop", seed=seed), seed)
    agent = make_agent(name, world.coupling, seed=seed)
    for _ in live(agent, world, BUDGET):
        scores = world.scores()
        yield agent.age, int(scores["bumps"]), scores


def ppo(seed: int) -> Progress:
    """Train PPO on the last 8 interactions, one-hot."""
    import torch
    from stable_baselines3 import PPO

    def stacked(env: gymnasium.Env) -> gymnasium.Env:
        return FlattenObservation(FrameStackObservation(FlattenObservation(env), PPO_HISTORY))

    torch.set_num_threads(1)
    counted = Counted()
    model = PPO("MlpPolicy", stacked(counted), seed=seed, device="cpu")
    while counted.steps < BUDGET:
        model.learn(CHECK_EVERY, reset_num_timesteps=False)
        scores = greedy(stacked(Counted()), lambda seen: model.predict(seen, deterministic=True)[0])
        yield counted.steps, counted.bumps, scores


def tabular_q(seed: int) -> Progress:
    """Train epsilon-greedy Q-learning on the last 4 interactions."""
    counted, chance = Counted(), random.Random(seed)
    env, actions = FrameStackObservation(counted, Q_HISTORY), range(counted.action_space.n)
    table: dict[bytes, list[float]] = defaultdict(lambda: [0.0] * len(actions))

    def best(seen: Any) -> int:
        values = table[seen.tobytes()]
        return chance.choice([action for action in actions if values[action] == max(values)])

    seen, _ = env.reset(seed=seed)
    while counted.steps < BUDGET:
        action = chance.choice(actions) if chance.random() < Q_EXPLORATION else best(seen)
        values = table[seen.tobytes()]
        seen, reward, _, truncated, _ = env.step(action)
        target = reward + Q_DISCOUNT * max(table[seen.tobytes()])
        values[action] += Q_RATE * (target - values[action])
        if truncated:
            seen, _ = env.reset()
        if counted.steps % CHECK_EVERY == 0:
            scores = greedy(FrameStackObservation(Counted(), Q_HISTORY), best)
            yield counted.steps, counted.bumps, scores


def greedy(env: gymnasium.Env, policy: Callable[[Any], Any]) -> Mapping[str, float]:
    """Return a policy's scores over one episode of 1,000 interactions."""
    seen, info = env.reset(seed=0)
    truncated = False
    while not truncated:
        seen, _, _, truncated, info = env.step(policy(seen))
    return info


def costs(progress: Progress) -> tuple[Cost, Cost]:
    """Return the cost of touring at the goal's valence, and of that valence in any way."""
    anyhow = None
    for steps, bumps, scores in progress:
        # A few lucky first steps have a high mean too.
        if scores["valence"] >= GOAL_VALENCE and (scores["settled"] or steps >= 300):
            anyhow = anyhow or Cost(steps, bumps, met=True)
            if scores["settled"]:
                return Cost(steps, bumps, met=True), anyhow
    spent = Cost(steps, bumps, met=False)
    return spent, anyhow or spent


def report(title: str, results: Mapping[str, list[Cost]]) -> None:
    """Print each learner's mean costs, and their ratios to those of the first."""
    means = {
        name: (fmean(each.bumps for each in runs), fmean(each.steps for each in runs))
        for name, runs in results.items()
    }
    our_bumps, our_steps = next(iter(means.values()))
    rows = []
    for name, (bumps, steps) in means.items():
        met = f"{sum(each.met for each in results[name])}/{len(results[name])}"
        rows.append([name, met, bumps, steps, bumps / our_bumps if our_bumps else None])
        rows[-1].append(steps / our_steps)
    print_table(rows, [title, "runs that did", "bumps", "steps", "bumps / eca", "steps / eca"])
    print()


def main() -> None:
    """Print the costs."""
    learners = {
        "eca": (partial(ours, "eca"), SEEDS),
        "eca-paper": (partial(ours, "eca-paper"), SEEDS),
        "tabular Q": (tabular_q, Q_SEEDS),
        "PPO": (ppo, PPO_SEEDS),
    }
    results = {
        name: [costs(run(seed)) for seed in seeds] for name, (run, seeds) in learners.items()
    }
    for goal, title in enumerate(("until touring at 2.0", "until 2.0, touring or not")):
        report(title, {name: [each[goal] for each in runs] for name, runs in results.items()})
    print(f"Means. A run that never did counts what it spent in {BUDGET:,} steps.")
