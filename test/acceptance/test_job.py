"""The TurtleBot with a job. `python -m benchmarks.job all` gives the figures behind these."""

from functools import cache
from statistics import mean

import pytest
from teleop import record_drive, tour

from benchmarks import job
from eca_ros import live, load_agent, make_world
from eca_ros.cli.main import main

pytestmark = [pytest.mark.acceptance, pytest.mark.timeout(1800)]

soak = pytest.mark.soak
STRAIGHT_0_1_0 = {"tb3_burger": 7.11, "tb3_waffle": 8.53, "tb4_standard": 8.13, "tb4_lite": 8.05}
"""The metres a minute of 0.1.0, over 14 steps down a corridor."""
SHORT = pytest.mark.xfail(reason="It covers 1.4 times as much; see docs/results.md", strict=True)
FLATS = [0, *(pytest.param(number, marks=soak) for number in (1, 2, 3))]


def flat(number):
    return {"robot": job.ROBOTS[number], "seed": job.FIRST_SEED + number}


@cache
def life(number):
    row = job.visit(**flat(number), change=("move", "door")[number % 2], restarts=3)
    print(flat(number), row)
    return row


@pytest.mark.parametrize("number", FLATS)
def test_it_covers_a_flat_askew_to_its_map(number):
    row = job.cover(**flat(number))
    assert row["covered"] >= 0.95
    assert row["contacts"] == 0


@soak
@pytest.mark.usefixtures("shared")
@pytest.mark.parametrize("number", range(4))
def test_it_covers_other_peoples_rooms(number):
    row = job.cover(**flat(number), map=job.ROOMS[number])
    assert row["covered"] >= 0.95
    assert row["contacts"] == 0


@pytest.mark.parametrize("number", FLATS)
def test_it_goes_from_cone_to_cone_and_round_the_mat(number):
    row = life(number)
    assert row["visits"] >= 30
    assert row["on_mat"] <= 2
    assert row["contacts"] == 0
    assert row["straight_pace"] >= 1.3 * STRAIGHT_0_1_0[job.ROBOTS[number]]


@pytest.mark.parametrize("number", FLATS)
def test_it_goes_on_visiting_after_a_cone_moves_or_a_door_shuts(number):
    assert life(number)["share_after"] >= 0.4


@soak
@pytest.mark.xfail(reason="One flat of four falls short; see docs/results.md", strict=True)
def test_it_regains_four_fifths_of_the_best_rate():
    assert min(life(number)["share_after"] for number in range(4)) >= 0.8


@soak
def test_after_a_restart_it_finds_a_cone_in_half_the_time_of_a_new_agent():
    known, fresh = (mean(mean(life(n)[name]) for n in range(4)) for name in ("known", "fresh"))
    assert known <= fresh / 2


@soak
@pytest.mark.parametrize("number", [0, 3])
def test_it_makes_its_rounds_with_no_camera(number):
    row = job.visit(**flat(number), camera=False)
    assert row["visits"] >= 20
    assert row["on_mat"] <= 2
    assert row["contacts"] == 0


@soak
@pytest.mark.usefixtures("shared")
@pytest.mark.parametrize("room", ["maze", pytest.param("depot", marks=SHORT)])
def test_it_covers_a_large_floor_faster_than_bump_and_turn(room):
    given = {"map": room, "robot": job.HALLS[room]}
    seeds = range(job.FIRST_SEED, job.FIRST_SEED + 3)
    ours = job.race(**given, seed=seeds[0])
    theirs = mean(job.race(**given, agent="bump-and-turn", seed=s)["60 min"] for s in seeds)
    assert ours["contacts"] == 0
    assert ours["60 min"] >= 1.5 * theirs


@soak
def test_three_robots_share_a_flat():
    row = job.share(**flat(3))
    assert row["contacts"] == 0
    assert row["longest_pause"] < 60


def test_an_agent_that_was_taught_by_driving_finds_itself(tmp_path):
    given, saved = flat(0), tmp_path / "taught.eca"
    driven = make_world("flat", **given)
    record_drive(driven, tour(driven), tmp_path / "bag")
    assert main(["teach", str(tmp_path / "bag"), "--save", str(saved)]) == 0
    world = make_world("flat", **given, start="random")
    agent = load_agent(saved, world.coupling)
    where = agent.spatial.localization
    taught = where.shown
    assert where.local
    lost = sum(bool(where.local) for _ in live(agent, world, 400))
    print("in doubt for", lost)
    assert not where.local
    assert where.chart is taught
