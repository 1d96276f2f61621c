"""The robot in rooms that people drew or mapped: no contact, no unmapped ground, no freezing."""

import cmath
import itertools
import math

import numpy as np
import pytest
import yaml
from PIL import Image
from robot_rig import ROBOTS

from eca_ros import make_agent, make_world
from eca_ros.enaction.loop import live, together
from eca_ros.enaction.motion import Motion
from eca_ros.robot.geometry import to_start

pytestmark = pytest.mark.acceptance

UNMAPPED = 205
MAPS = [
    *(f"cases/maps/{name}.yaml" for name in ("classroom", "dining", "hall", "flat", "grey")),
    "data/maps/mte544_maze1/map_maze_1.yaml",
    "data/maps/nav2_depot/depot.yaml",
    "data/maps/sfu_2nd/2025-02-07_2ndtry.yaml",
    "data/maps/tb4_maze/maze.yaml",
    "data/maps/turtlebot3_world/map.yaml",
    "data/maps/urjc_lab/lab.yaml",
    "data/maps/urjc_robocup/lab_robocup.yaml",
]
# CI takes each map with one of the robots in turn.
ROOMS = [
    pytest.param(path, robot, marks=[pytest.mark.soak] if (row - column) % 4 != 1 else [])
    for row, path in enumerate(MAPS)
    for column, robot in enumerate(ROBOTS)
]


def shades(path, points):
    """Return the grey of the map's image under each point, without the simulator's reader."""
    settings = yaml.safe_load(path.read_text())
    image = np.asarray(Image.open(path.parent / settings["image"]).convert("L"))
    x, y, yaw = settings["origin"]
    pixels = (points - complex(x, y)) * cmath.rect(1 / settings["resolution"], -yaw)
    return image[len(image) - 1 - pixels.imag.astype(int), pixels.real.astype(int)]


def longest_pause(labels):
    """Return the most interactions in a row of which none is a step."""
    runs = itertools.groupby(labels, lambda label: label == "step")
    return max((len(list(run)) for stepping, run in runs if not stepping), default=0)


def wander(path, interactions, seed=1, **parameters):
    """Run `eca`, check what must hold in any room, and return the summed displacements' drift."""
    world = make_world("turtlebot", seed=seed, map=str(path), **parameters)
    start, reported, drift, labels, outlines = world.pose, Motion(), 0.0, [], []
    for enacted in live(make_agent("eca", world.coupling, seed=seed), world, interactions):
        reported = reported.then(enacted.displacement)
        drift = max(drift, math.dist(start.then(reported)[:2], world.pose[:2]))
        labels.append(enacted.label)
        outlines.append(to_start(world.pose, world.body.profile.footprint.corners))
    contacts, pause = world.scores()["contacts"], longest_pause(labels)
    steps = labels.count("step")
    print(f"{path.name} {parameters}: {contacts=:.0f} {steps=} {pause=} {drift=:.3f} m")
    assert contacts == 0
    assert UNMAPPED not in shades(path, np.concatenate(outlines))
    assert pause < 60
    return drift


@pytest.mark.parametrize(("path", "robot"), ROOMS)
def test_a_robot_goes_about_a_room(shared, path, robot):
    wander(shared / path, 300, robot=robot)


@pytest.mark.soak
def test_a_hall_beyond_the_lidars_reach_strands_nobody(shared):
    wander(shared / "cases/maps/hall.yaml", 1000, robot="tb3_waffle", start="1.5,1.5,0")


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(12))
def test_chair_legs_freeze_nobody(shared, seed):
    wander(shared / "cases/maps/classroom.yaml", 70, seed)


@pytest.mark.soak
@pytest.mark.parametrize("robot", ["tb3_burger", "tb3_waffle"])
def test_summed_displacements_stay_true_in_a_flat(shared, robot):
    assert wander(shared / "cases/maps/flat.yaml", 2000, robot=robot) < 0.1


@pytest.mark.soak
@pytest.mark.parametrize("robot", ["tb3_waffle", "tb4_standard"])
def test_three_robots_share_a_room(shared, robot):
    room = str(shared / "cases/maps/dining.yaml")
    world = make_world("turtlebot", seed=1, map=room, robot=robot, bodies=3)
    agents = [make_agent("eca", world.coupling, seed=seed) for seed in range(3)]
    labels = [[], [], []]
    for number, decision in together(agents, world, 1000):
        labels[number].append(decision.enacted.label)
    contacts = [each.scores()["contacts"] for each in (world, *world.others)]
    pauses = list(map(longest_pause, labels))
    print(robot, f"{contacts=} {pauses=} steps={[each.count('step') for each in labels]}")
    assert not any(contacts)
    assert max(pauses) < 60
