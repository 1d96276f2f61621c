"""A TurtleBot with a job: covering a floor, going between cones, adapting, and starting again.

`python -m benchmarks.job [ROW...]` prints some rows only. Each row takes some CPU minutes.
"""

from __future__ import annotations

import copy
import itertools
import math
import sys
from collections.abc import Iterator
from typing import Any

from eca_ros import Agent, World, live, make_agent, make_world

ROBOTS = ("tb3_burger", "tb3_waffle", "tb4_standard", "tb4_lite")
FIRST_SEED = 100
LONGEST_SEARCH = 600

Row = dict[str, Any]


def run(agent: Agent, world: World, steps: int) -> Row:
    """Return the scores after so many more interactions."""
    for _ in live(agent, world, steps):
        pass
    return world.scores()


def cover(agent: str = "eca", seconds: float = math.inf, **given: Any) -> Row:
    """Return the floor covered in 1,000 interactions, or else in so many simulated seconds."""
    world = make_world("flat", **given)
    steps = 1000 if seconds == math.inf else None
    for _ in live(make_agent(agent, world.coupling, seed=world.seed), world, steps):
        if world.scores()["simulated_seconds"] >= seconds:
            break
    names = "covered", "covered_area", "simulated_seconds", "contacts"
    return {name: world.scores()[name] for name in names}


def visit(agent: str = "eca", *, restarts: int = 0, **given: Any) -> Row:
    """Return the visits of the second 1,000 interactions, and what follows a change or a restart.

    After a change, the share is that of interactions 400 to 800, whose middle is at 600.
    """
    world = make_world("cones", **given)
    learner = make_agent(agent, world.coupling, seed=world.seed)
    first, second = run(learner, world, 1000), run(learner, world, 999)
    row = {
        "visits": second["reached_cone"] - first["reached_cone"],
        "best": 10 * world.room.furnishing.best_rate,
        "on_mat": second["reached_mat"] - first["reached_mat"],
    }
    for start in itertools.islice(_starts(world), restarts):
        again = {**given, "change": "none"}
        for name, each in (("known", copy.deepcopy(learner)), ("fresh", None)):
            row.setdefault(name, []).append(first_visit(each, start, **again))
    if "change" in given:
        while not world.room.changes:
            run(learner, world, 1)
        before, after = run(learner, world, 400), run(learner, world, 400)
        gained = 100 * (after["reached_cone"] - before["reached_cone"]) / 400
        row["share_after"] = gained / world.room.furnishing.best_rate
    return row | {"contacts": world.scores()["contacts"]}


def first_visit(agent: Agent | None, start: Any, **given: Any) -> int:
    """Return the interactions that an agent, or a fresh one, takes to a cone from a pose."""
    world = make_world("cones", **given)
    world.base.place(start)
    if agent:
        agent.adopt(world.coupling)
        agent.interrupt()
    life = live(agent or make_agent("eca", world.coupling, seed=world.seed), world, LONGEST_SEARCH)
    return next((n for n, e in enumerate(life, 1) if e.label == "reach_cone"), LONGEST_SEARCH)


def _starts(world: World) -> Iterator[Any]:
    """Yield drawn poses that are over 2 m from every cone."""
    cones = [each.position for each in world.room.furnishing.placed if each.thing.value > 0]
    for _ in range(200):
        pose = world.room.vacant([])
        if all(abs(complex(pose.x, pose.y) - cone) > 2 for cone in cones):
            yield pose


def rows() -> Iterator[tuple[str, Any, Row]]:
    """Yield each row's name, its function and its settings. Each robot has a flat of its own."""
    flats = [{"robot": robot, "seed": FIRST_SEED + n} for n, robot in enumerate(ROBOTS)]
    for flat in flats:
        yield "cover", cover, flat
    for agent in ("frontier", "bump-and-turn", "wall-following"):
        yield "baselines", cover, {**flats[0], "agent": agent}
    yield "baselines", visit, {**flats[0], "agent": "frontier"}
    for flat, change in zip(flats, itertools.cycle(("move", "door"))):
        yield "visit", visit, {**flat, "change": change, "restarts": 3}
    for flat in flats[::3]:
        yield "blind", visit, {**flat, "camera": False}


def main() -> None:
    """Print the rows as they come."""
    for name, measure, given in rows():
        if name in (sys.argv[1:] or [name]):
            found = measure(**given).items()
            shown = {key: round(x, 2) if isinstance(x, float) else x for key, x in found}
            print(name, given, shown, flush=True)


if __name__ == "__main__":
    main()
