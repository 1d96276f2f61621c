"""The CPU time of a whole game, and that it grows no faster than the game's length."""

import time
from collections import deque

from eca_ros import live, make_agent, make_world
from eca_ros.cli.output import print_table

GAMES = [
    ("stripes", "occurrences", 20_000, ["eel", "eel-paper", "grc"]),
    ("lorenz", "samples", 200_000, ["eel", "eel-paper", "fixed-delay"]),
]


def seconds(name: str, game: str, **settings: int) -> float:
    """Time one game, from making its world to its last step."""
    start = time.process_time()
    world = make_world(game, **settings)
    deque(live(make_agent(name, world.coupling), world), 0)
    return time.process_time() - start


def main() -> None:
    """Play each game at the paper's length, and at twice that."""
    rows = []
    for game, length, default, agents in GAMES:
        for name in agents:
            whole, long = (seconds(name, game, **{length: n * default}) for n in (1, 2))
            rows.append([game, name, whole, long / whole])
    print_table(rows, ["game", "agent", "seconds", "twice as long takes"])
