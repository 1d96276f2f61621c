"""The speed of `eca` and `eca-paper` when young, and what a long life costs `eca`."""

import multiprocessing
import re
import time
from array import array
from collections import deque
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from eca_ros import make_agent, make_world
from eca_ros.cli.output import print_table
from eca_ros.enaction.loop import live
from eca_ros.worlds.relabelled import Relabelled

LIFE = 1_000_000
AGES = 10
LIVES = {
    "changing": ("changing_loops", {"noise": 0.1}),
    "large": ("corridors", {"cells": 10_000}),
}
"""A noisy loop that is replaced every 1,000 steps, and a maze of 10,000 places."""


class Age(NamedTuple):
    """One tenth of a life."""

    steps: int
    per_second: int
    decision_ms: float
    """The 99th percentile of the CPU time to intend an interaction and learn from it."""
    slowest_ms: float
    megabytes: int
    """The most that the whole process has ever held."""
    composites: int
    bumps: int
    moves: int
    """An agent that stands still is fast to no purpose."""


def young(name: str) -> float:
    """Return interactions a CPU second over the first 1,000 from each pose, world included."""
    starts = make_world("small_loop").maze.starts()
    began = time.process_time()
    for seed, start in enumerate(starts):
        world = make_world("small_loop", start=str(start))
        deque(live(make_agent(name, world.coupling, seed=seed), world, 1000), maxlen=0)
    return 1000 * len(starts) / (time.process_time() - began)


def lifelong(kind: str, steps: int = LIFE) -> list[Age]:
    """Live in one of `LIVES`."""
    name, settings = LIVES[kind]
    world = Relabelled(make_world(name, seed=1000, **settings), 1000)
    agent = make_agent("eca", world.coupling)
    clock, ages, bumps = time.thread_time, [], 0
    for _ in range(AGES):
        seconds, moves, began = array("d"), 0, clock()
        for _ in range(steps // AGES):
            asked = clock()
            intended = agent.intend()
            chosen = clock()
            enacted = world.enact(intended)
            answered = clock()
            agent.learn(enacted)
            seconds.append(chosen - asked + clock() - answered)
            moves += world.original[enacted.label] == "step"
        speed, ranked = len(seconds) / (clock() - began), sorted(seconds)
        before, bumps = bumps, round(world.scores()["bumps"])
        tail = (round(1000 * each, 2) for each in (ranked[len(ranked) * 99 // 100], ranked[-1]))
        counts = len(agent.composites), bumps - before, moves
        ages.append(Age(agent.age, round(speed), *tail, _megabytes(), *counts))
    return ages


def _megabytes() -> int:
    # Linux only. The peak that `getrusage` gives includes that of the parent process.
    status = Path("/proc/self/status").read_text(encoding="utf-8")
    return round(int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024)


def main() -> None:
    """Print the tables."""
    speeds = [
        (name, round(max(young(name) for _ in range(3)), -2)) for name in ("eca", "eca-paper")
    ]
    print_table(speeds, ("agent", "interactions/s, best of 3"))
    columns = "steps", "per second", "99% ms", "slowest ms", "MB", "composites", "bumps", "moves"
    for kind in LIVES:
        print(f"\n{kind}")
        # A process for each, so that the memory measured is that of one life.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            print_table(pool.submit(lifelong, kind).result(), columns)
