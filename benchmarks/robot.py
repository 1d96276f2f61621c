"""What the TurtleBot's body costs, and how fast its simulation runs."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from eca_ros import make_agent, make_world
from eca_ros.cli.output import print_table
from eca_ros.enaction.loop import live
from eca_ros.robot.profile import profile_names

INTERACTIONS = 100


def timed(function: Callable[..., Any], times: list[float]) -> Callable[..., Any]:
    """Return `function`, which now adds the CPU time of each call to `times`."""

    def call(*arguments: Any) -> Any:
        start = time.process_time()
        result = function(*arguments)
        times.append(time.process_time() - start)
        return result

    return call


def measure(robot: str, maze: str) -> list[object]:
    """Return one row of the table."""
    world: Any = make_world("turtlebot", robot=robot, map=maze)
    body, scans, rest = world.body, [], []
    body.take_scan = timed(body.take_scan, scans)
    body.take_odometry, body.tick = timed(body.take_odometry, rest), timed(body.tick, rest)
    start = time.process_time()
    list(live(make_agent("eca", world.coupling), world, INTERACTIONS))
    speed = world.base.time / (time.process_time() - start)
    share = 100 * (sum(scans) + sum(rest)) / world.base.time
    return [robot, maze, 1e3 * np.mean(scans), 1e3 * np.percentile(scans, 99), share, round(speed)]


def main() -> None:
    """Print the table."""
    print_table(
        [measure(robot, maze) for robot in profile_names() for maze in ("small_loop", "room")],
        ["robot", "map", "ms a scan", "99th percentile", "body, % of a core", "times real time"],
    )
