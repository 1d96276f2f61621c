"""What a step of `eca` costs without space, on average and at worst, in CPU time."""

import time

from eca_ros import make_agent, make_world
from eca_ros.cli.output import print_table
from eca_ros.worlds.relabelled import Relabelled

STEPS = 30_000
SEED = 9000
TASKS = (
    "cheese", "tiger", "blind_grid", "rock_paper_scissors", "kuhn_poker", "woods101", "maze6",
    "coloured_room", "t_maze",
)  # fmt: skip


def _milliseconds(task: str) -> list[float]:
    """Time each step's `intend` and `learn`, with the world between them."""
    world = Relabelled(make_world(task, seed=SEED), SEED)
    agent = make_agent("eca", world.coupling, seed=SEED)
    times = []
    for _ in range(STEPS):
        began = time.thread_time()
        agent.learn(world.enact(agent.intend()))
        times.append(1000 * (time.thread_time() - began))
    return times


def main() -> None:
    """Print the cost of a step over the first 30,000 of each task."""
    rows = []
    for task in TASKS:
        times = sorted(_milliseconds(task))
        rows.append((task, sum(times) / STEPS, times[-STEPS // 1000], times[-1]))
    print_table(rows, ("task", "mean ms", "99.9th percentile", "longest"))
