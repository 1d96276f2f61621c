"""Interactions a second, world included, as the paper's agents and `eca` without space age."""

import time
from collections import deque

from eca_ros import make_agent, make_world
from eca_ros.cli.output import print_table
from eca_ros.enaction.agent import Agent
from eca_ros.enaction.loop import live
from eca_ros.enaction.world import World
from eca_ros.worlds.relabelled import Relabelled

CASES = (
    ("eca-paper", "small_loop", {}),
    ("eca-paper", "small_loop", {"noise": 0.1}),
    ("eca-sequential", "small_loop", {}),
    ("eca", "small_loop", {"spatial": False}),
    ("eca", "changing_loops", {"spatial": False, "noise": 0.1}),
)


def _seconds(agent: Agent, world: World, steps: int) -> float:
    began = time.process_time()
    deque(live(agent, world, steps), maxlen=0)
    return time.process_time() - began


def main() -> None:
    """Print the speed over the first 1,000 steps of 4 lives, and later in one."""
    rows = []
    for name, place, settings in CASES:
        young = 0.0
        for seed in range(4):
            world = Relabelled(make_world(place, seed=seed, **settings), seed)
            agent = make_agent(name, world.coupling, seed=seed)
            young += _seconds(agent, world, 1000)
        later = [steps / _seconds(agent, world, steps) for steps in (9000, 15_000, 5000)]
        speeds = (4000 / young, later[0], later[2])
        rows.append((name, f"{place} {settings or ''}", *(round(each, -2) for each in speeds)))
    print_table(rows, ("agent", "world", "to 1,000", "to 10,000", "25,000 to 30,000"))
