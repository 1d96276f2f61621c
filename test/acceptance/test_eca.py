"""The default agent, with one set of parameters, shuffled labels, and seeds it was not tuned on.

The rows for a body with no positions or motions, and for the lessons, are in test_sequences.py.
"""

import json
import math
import random
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from statistics import mean, median

import pytest
from rings import BUILDS, ring_scores

from eca_ros import make_agent, make_world
from eca_ros.enaction.loop import live
from eca_ros.worlds.relabelled import Relabelled

pytestmark = pytest.mark.acceptance

FIRST_SEED = 8000
FEELERS = ("feel_front", "feel_left", "feel_right")
EMPTY = frozenset(("step", *(f"{feeler}_empty" for feeler in FEELERS)))
WALL = frozenset(("bump", *(f"{feeler}_wall" for feeler in FEELERS)))
FOOD = frozenset(("eat", *(f"{feeler}_food" for feeler in FEELERS)))
MICE = 0.385
"""The exploration efficiency of mice in the labyrinth (Rosenberg et al., eLife 2021)."""
FREE_VALENCE = {
    ("small_loop", 30): 3.13,
    ("small_loop", 36): 2.58,
    ("small_loop", 45): 4.02,
    ("small_loop", 50): 1.88,
    ("small_loop", 60): 5.14,
    ("small_loop", 72): 3.98,
    ("small_loop", 80): 2.22,
    ("large_loop", 45): 3.69,
    ("large_loop", 60): 4.28,
}
"""What version 0.1.0 reached, by the angle of a turn."""


def run(name, seed, steps=1000, settings=None, **parameters):
    world = Relabelled(make_world(name, seed=seed, **parameters), seed)
    agent = make_agent("eca", world.coupling, seed=seed, **(settings or {}))
    list(live(agent, world, steps))
    bundles = [frozenset(map(world.original.get, each)) for each in agent.knowledge()["bundles"]]
    return {**world.scores(), "bundles": bundles}


def from_every_pose(name, **options):
    starts = make_world(name).maze.starts()
    return [run(name, FIRST_SEED + n, start=str(at), **options) for n, at in enumerate(starts)]


def from_seeds(name, count, **options):
    return [run(name, FIRST_SEED + n, **options) for n in range(count)]


def column(runs, key):
    """Return one score of each run, with infinity for a run that has none, and print its spread."""
    values = [math.inf if math.isnan(each[key]) else each[key] for each in runs]
    print(
        f"\n{key}: total {sum(values):.4g} in {len(values)} runs, "
        f"least {min(values):.3g}, median {median(values):.3g}, most {max(values):.3g}",
        end="",
    )
    return values


def count_bundled(runs, *kinds):
    right = sum(sorted(each["bundles"], key=sorted) == sorted(kinds, key=sorted) for each in runs)
    print(f"\nright bundles: {right} of {len(runs)}", end="")
    return right


def test_small_loop():
    runs = from_every_pose("small_loop")
    assert sum(column(runs, "settled")) == 48
    assert median(column(runs, "settled_step")) <= 25
    assert max(column(runs, "bumps")) <= 2
    assert min(column(runs, "valence")) >= 5.6
    assert count_bundled(runs, EMPTY, WALL) == 48


def test_random_loops():
    runs = from_seeds("random_loop", 200)
    assert all(column(runs, "settled"))
    assert max(column(runs, "bumps")) <= 3
    shares = [{"share of the best": each["valence"] / each["best_valence"]} for each in runs]
    assert median(column(shares, "share of the best")) >= 0.95


def test_noise():
    runs = from_every_pose("small_loop", noise=0.1)
    assert sum(column(runs, "settled")) >= 45
    assert median(column(runs, "bumps")) <= 5
    assert median(column(runs, "valence")) >= 5.0


def test_bundles_under_noise_with_habits_off():
    runs = from_every_pose("small_loop", noise=0.1, settings={"habits": False})
    assert count_bundled(runs, EMPTY, WALL) >= 46


def test_bundles_stay_incomplete_without_curiosity():
    runs = from_every_pose("small_loop", settings={"curiosity": 0})
    assert count_bundled(runs, EMPTY, WALL) < 24


def test_hexagonal_loops():
    runs = from_seeds("random_hex_loop", 100)
    assert sum(column(runs, "settled")) >= 95
    assert median(column(runs, "bumps")) <= 3


@pytest.mark.parametrize(("name", "turn"), FREE_VALENCE)
def test_a_free_body(name, turn):
    starts = make_world(name).maze.starts()
    starts = random.Random(turn).sample(starts, 20)
    runs = [run(name, FIRST_SEED + n, start=str(at), turn=turn) for n, at in enumerate(starts)]
    assert median(column(runs, "bumps")) <= 3
    assert mean(column(runs, "valence")) >= 0.9 * FREE_VALENCE[name, turn]


@pytest.mark.parametrize("name", BUILDS)
def test_other_bodies(name, request):
    if BUILDS[name].turn == 15:
        reason = "With 24 headings it explores too slowly, and turns back for it"
        request.applymarker(pytest.mark.xfail(reason=reason, strict=True))
    runs = [ring_scores(BUILDS[name], FIRST_SEED + n) for n in range(20)]
    assert sum(column(runs, "settled")) >= 19
    assert median(column(runs, "bumps")) <= 3
    assert median(column(runs, "last_feelings")) == 0


def test_maze_swapped_at_step_1000():
    runs = from_every_pose("swapped_loop", steps=2000)
    runs += from_seeds("random_loop", 48, steps=2000, swap_map="random_loop")
    settling = column(runs, "settled_since_swap")
    assert max(settling) < math.inf
    assert median(settling) <= 50
    assert median(column(runs, "bumps_since_swap")) <= 3


def test_food():
    runs = from_every_pose("food")
    assert all(len(each["bundles"]) == 3 for each in runs)
    assert count_bundled(runs, EMPTY, WALL, FOOD) >= 46


def test_glass():
    runs = from_every_pose("glass")
    assert max(column(runs, "bumps")) <= 8
    for each in runs:
        (glass,) = set(each["bundles"]) - {EMPTY, WALL}
        assert len(each["bundles"]) == 3
        assert {"bump"} < glass <= EMPTY - {"step"} | {"bump"}


def test_open_room():
    runs = from_every_pose("room")
    assert min(column(runs, "visited")) >= 0.9
    assert max(column(runs, "bumps")) <= 2


@pytest.mark.parametrize("name", ["goal", "detour", "moved_goal", "feeders"])
def test_going_to_food(name):
    runs = from_seeds(name, 20, steps=4500)
    shares = column(runs, "share")
    assert median(shares) >= 0.95
    assert min(shares) >= 0.7
    assert median(column(runs, "first_short_trip")) <= 400


@pytest.mark.parametrize(
    ("name", "steps", "share"),
    [("slip", 4500, 0.7), ("carried", 9000, 0.35), ("sight", 4500, 0.4)],
)
def test_finding_itself_and_the_food(name, steps, share):
    assert median(column(from_seeds(name, 20, steps=steps), "share")) >= share


def test_moving_prey():
    runs = from_seeds("prey", 20, steps=5000)
    shares = [{"of the chaser's meals": each["meals"] / each["chaser_meals"]} for each in runs]
    assert median(column(shares, "of the chaser's meals")) >= 0.5


def test_harm():
    assert max(column(from_seeds("harm", 20, steps=3000), "hurt")) <= 5


def test_the_labyrinth():
    runs = from_seeds("labyrinth", 20, steps=8000)
    assert median(column(runs, "mean_value")) >= 20
    assert median(column(runs, "ends_seen")) == 64
    assert median(column(runs, "exploration_efficiency")) > MICE


@pytest.mark.parametrize(("name", "score"), [("two_eyes", "meals"), ("lock", "openings")])
def test_geometry_removes_no_ability(name, score):
    placed, blind = (column(from_seeds(name, 20, spatial=each), score) for each in (True, False))
    assert median(placed) >= 0.9 * median(blind) > 0


def test_in_a_large_maze_it_never_stands_still_and_seldom_bumps():
    world = Relabelled(make_world("corridors", seed=1000, cells=10_000), 1000)
    life = live(make_agent("eca", world.coupling), world, 100_000)
    steps = [at for at, enacted in enumerate(life) if world.original[enacted.label] == "step"]
    assert max(after - before for before, after in pairwise([0, *steps, 100_000])) < 60
    assert world.scores()["visited"] > 0.95
    assert world.scores()["bumps"] <= 20


@pytest.mark.soak
@pytest.mark.timeout(3600)
@pytest.mark.parametrize("world", ["changing", "large"])
def test_a_million_steps_keep_within_the_budget(world):
    # A process of its own, so that the memory measured is that of one life.
    code = "from benchmarks.agents import *; import json; "
    code += f"print(json.dumps([age._asdict() for age in lifelong({world!r})]))"
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-c", code], cwd=root, capture_output=True, check=True)
    ages = json.loads(done.stdout)
    print("", *ages, sep="\n")
    assert ages[-1]["steps"] == 1_000_000
    assert ages[-1]["megabytes"] < {"changing": 100, "large": 150}[world]
    assert ages[-1]["composites"] <= 20_010
    assert ages[-1]["bumps"] < 2 * ages[0]["bumps"]
    assert ages[-1]["moves"] > ages[0]["moves"] / 2
