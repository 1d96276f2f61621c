"""A TurtleBot with a job: covering a floor, going between cones, adapting, and starting again.

`python -m benchmarks.job WORD...` prints the rows whose headings hold every word, `all` prints
them all, and no word a sample. A row takes up to two CPU minutes. Those on other people's maps
need `../shared`.
"""

from __future__ import annotations

import copy
import itertools
import math
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from eca_ros import Agent, World, live, make_agent, make_world
from eca_ros.enaction.loop import together

ROBOTS = ("tb3_burger", "tb3_waffle", "tb4_standard", "tb4_lite")
FIRST_SEED = 100
LONGEST_SEARCH = 600
SHARED = Path(__file__).parents[2] / "shared"
MAPS = {
    "flat": "cases/maps/flat.yaml",
    "lab": "data/maps/urjc_lab/lab.yaml",
    "robocup": "data/maps/urjc_robocup/lab_robocup.yaml",
    "tb3_world": "data/maps/turtlebot3_world/map.yaml",
    "depot": "data/maps/nav2_depot/depot.yaml",
    "maze": "data/maps/tb4_maze/maze.yaml",
}
ROOMS = ("flat", "tb3_world", "lab", "robocup")
HALLS = {"depot": "tb4_standard", "maze": "tb4_lite"}

Row = dict[str, Any]


def begin(preset: str, agent: str = "eca", **given: Any) -> tuple[Agent, World]:
    """Return a new agent and its world. A `map` is one of `MAPS`."""
    if "map" in given:
        given["map"] = str(SHARED / MAPS[given["map"]])
    world = make_world(preset, **given)
    return make_agent(agent, world.coupling, seed=world.seed), world


def run(agent: Agent, world: World, steps: int) -> Row:
    """Return the scores after so many more interactions."""
    for _ in live(agent, world, steps):
        pass
    return world.scores()


def cover(**given: Any) -> Row:
    """Return the floor covered in 1,000 interactions."""
    scores = run(*begin("flat", **given), 1000)
    return {name: scores[name] for name in ("covered", "simulated_seconds", "contacts")}


def race(**given: Any) -> Row:
    """Return the square metres covered after each half of a simulated hour."""
    (agent, world), row = begin("flat", **given), {}
    for minutes in (30, 60):
        while world.base.time < 60 * minutes:
            run(agent, world, 1)
        row[f"{minutes} min"] = world.scores()["covered_area"]
    return row | {"contacts": world.scores()["contacts"]}


def visit(*, restarts: int = 0, **given: Any) -> Row:
    """Return the visits of the second 1,000 interactions, and what follows a change or a restart.

    After a change, the share is that of interactions 400 to 800, whose middle is at 600.
    """
    learner, world = begin("cones", change_at=2001, **given)
    first = run(learner, world, 1000)
    row = pace(learner, world, 1000)
    second = world.scores()
    row |= {
        "covered": first["covered"],
        "visits": second["reached_cone"] - first["reached_cone"],
        "best": 10 * world.room.furnishing.best_rate,
        "on_mat": second["reached_mat"] - first["reached_mat"],
    }
    for start in itertools.islice(_starts(world), restarts):
        for name, each in (("known", copy.deepcopy(learner)), ("fresh", None)):
            row.setdefault(name, []).append(first_visit(each, start, **given | {"change": "none"}))
    if "change" in given:
        while not world.room.changes:
            run(learner, world, 1)
        before, after = run(learner, world, 400), run(learner, world, 400)
        gained = 100 * (after["reached_cone"] - before["reached_cone"]) / 400
        row["share_after"] = gained / world.room.furnishing.best_rate
    return row | {"contacts": world.scores()["contacts"]}


def pace(agent: Agent, world: World, steps: int) -> Row:
    """Return the metres a minute: in all, and over the steps that follow another step."""
    legs, before = {"pace": [0.0, 0.0], "straight_pace": [0.0, 0.0]}, 0.0
    pose, time = world.pose, world.base.time
    for _ in live(agent, world, steps):
        metres, seconds = math.dist(pose[:2], world.pose[:2]), world.base.time - time
        straight = min(before, metres) > world.coupling.place_size / 2
        for name in list(legs)[: 1 + straight]:
            legs[name] = [legs[name][0] + metres, legs[name][1] + seconds]
        pose, time, before = world.pose, world.base.time, metres
    return {name: 60 * metres / max(seconds, 1e-9) for name, (metres, seconds) in legs.items()}


def first_visit(agent: Agent | None, start: Any, **given: Any) -> int:
    """Return the interactions that an agent, or a fresh one, takes to a cone from a pose."""
    fresh, world = begin("cones", **given)
    world.base.place(start)
    if agent:
        agent.adopt(world.coupling)
        agent.interrupt()
    life = live(agent or fresh, world, LONGEST_SEARCH)
    return next((n for n, e in enumerate(life, 1) if e.label == "reach_cone"), LONGEST_SEARCH)


def share(**given: Any) -> Row:
    """Return how three robots fare in one room. A pause is a run of interactions with no step."""
    _, world = begin("flat", bodies=3, **given)
    agents = [make_agent("eca", world.coupling, seed=world.seed + n) for n in range(3)]
    steps, pauses, longest = [0] * 3, [0] * 3, 0
    for number, decision in together(agents, world, 1000):
        stepped = decision.enacted.label == "step"
        steps[number] += stepped
        pauses[number] = 0 if stepped else pauses[number] + 1
        longest = max(longest, pauses[number])
    contacts = sum(each.scores()["contacts"] for each in (world, *world.others))
    return {"steps": steps, "longest_pause": longest, "contacts": contacts}


def _starts(world: World) -> Iterator[Any]:
    """Yield drawn poses that are over 2 m from every cone."""
    cones = [each.position for each in world.room.furnishing.placed if each.thing.value > 0]
    for _ in range(200):
        pose = world.room.vacant([])
        if all(abs(complex(pose.x, pose.y) - cone) > 2 for cone in cones):
            yield pose


def rows() -> Iterator[tuple[Callable[..., Row], Row]]:
    """Yield each row's function and its settings. Each robot has a generated flat of its own."""
    flats = [{"robot": robot, "seed": FIRST_SEED + n} for n, robot in enumerate(ROBOTS)]
    for flat, room in zip(flats, ROOMS, strict=True):
        yield cover, flat
        yield cover, {**flat, "map": room}
    for agent in ("frontier", "bump-and-turn", "wall-following"):
        yield cover, {**flats[0], "agent": agent}
    for room, robot in HALLS.items():
        for agent, number in (("eca", 0), *(("bump-and-turn", n) for n in range(3))):
            yield race, {"map": room, "robot": robot, "agent": agent, "seed": FIRST_SEED + number}
    for flat, change in zip(flats, itertools.cycle(("move", "door"))):
        yield visit, {**flat, "change": change, "restarts": 3}
    yield visit, {**flats[0], "map": "flat", "change": "move", "restarts": 3}
    yield visit, {**flats[3], "map": "robocup", "change": "move", "restarts": 3}
    for flat in flats[::3]:
        yield visit, {**flat, "camera": False}
    yield visit, {**flats[0], "agent": "frontier"}
    yield share, {**flats[0], "map": "tb3_world"}
    yield share, flats[3]


def main() -> None:
    """Print the rows as they come."""
    words = sys.argv[1:] or ["cover", "tb3_burger", "random_flat", "agent=eca"]
    for measure, given in rows():
        settings = ({"map": "random_flat", "agent": "eca"} | given).items()
        heading = " ".join([measure.__name__, *(f"{key}={x}" for key, x in settings)])
        if words == ["all"] or all(word in heading for word in words):
            found = measure(**given).items()
            shown = {key: round(x, 3) if isinstance(x, float) else x for key, x in found}
            print(heading, shown, flush=True)


if __name__ == "__main__":
    main()
