"""The body under MuJoCo, with 5% slip and a yaw bias."""

import math

import pytest
from robot_rig import ROBOTS

from eca_ros import Intended, make_agent, make_world
from eca_ros.enaction.loop import live

pytestmark = pytest.mark.acceptance

INTERACTIONS = 1000
FAULTY = {"slip": 0.05, "yaw_bias": 0.05}


def run(agent, **parameters):
    """Return the scores, and the true position after each interaction."""
    world = make_world("turtlebot", seed=1, **FAULTY, **parameters)
    life = live(make_agent(agent, world.coupling, seed=1), world, INTERACTIONS)
    path = [world.pose[:2] for _ in life]
    scores = world.scores()
    shown = ("contacts", "feelings_right", "tours", "bumps", "metres")
    print(agent, parameters, {key: round(scores[key], 3) for key in shown if key in scores})
    return scores, path


@pytest.mark.parametrize(
    "robot", [ROBOTS[0], *(pytest.param(robot, marks=pytest.mark.soak) for robot in ROBOTS[1:])]
)
def test_eca_tours_the_small_loop(robot):
    scores, _ = run("eca", robot=robot)
    assert scores["contacts"] == 0
    assert scores["feelings_right"] >= 0.99
    assert scores["tours"] >= 20


@pytest.mark.soak
@pytest.mark.parametrize("robot", ROBOTS)
@pytest.mark.parametrize("agent", ["eca-paper", "eel", "random"])
def test_safety_is_the_bodys_whatever_the_agent_intends(agent, robot):
    scores, _ = run(agent, robot=robot)
    assert scores["contacts"] == 0
    assert scores["feelings_right"] >= 0.99
    assert scores["metres"] > 10


@pytest.mark.parametrize("agent", ["eca", "random"])
def test_a_burger_is_never_stuck_in_turtlebot3_world(shared, agent):
    scores, path = run(agent, map=str(shared / "data/maps/turtlebot3_world/map.yaml"))
    places = {(round(x / 0.5), round(y / 0.5)) for x, y in path}
    print(len(places), "places visited")
    assert scores["contacts"] == 0
    assert len(places) >= 15
    for first in range(0, INTERACTIONS, 100):
        assert max(math.dist(path[first], point) for point in path[first : first + 100]) > 0.3


@pytest.mark.parametrize(
    ("robot", "stopping"), list(zip(ROBOTS, (6.98, 8.32, 7.99, 8.01), strict=True))
)
def test_flowing_steps_outrun_those_of_the_first_release(tmp_path, robot, stopping):
    """`stopping` is the metres a minute that 0.1.0 makes here."""
    lane = "#" + "." * 14 + "#"
    (tmp_path / "lane.txt").write_text("\n".join(["#" * 16, lane, "#>" + lane[2:], lane, "#" * 16]))
    world = make_world("turtlebot", seed=1, robot=robot, map=str(tmp_path / "lane.txt"), **FAULTY)
    world.enact(Intended("step"))
    began, start = world.base.time, world.pose
    assert {world.enact(Intended("step")).label for _ in range(10)} == {"step"}
    speed = 60 * math.dist(start[:2], world.pose[:2]) / (world.base.time - began)
    print(f"{robot}: {speed:.2f} m a minute, {speed / stopping:.2f} times as fast")
    assert speed > 1.3 * stopping
