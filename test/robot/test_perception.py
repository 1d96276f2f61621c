import math
from collections import Counter

import numpy as np
import pytest
from robot_rig import ROBOTS, masked, scan_of

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.motion import Motion
from eca_ros.robot.perception import feel_scan
from eca_ros.robot.profile import load_profile
from eca_ros.robot.sensing.scan import Scan
from eca_ros.robot.sensing.view import View
from eca_ros.storage.bags.reader import Bag

BURGER = load_profile("tb3_burger")


def walled(profile, front=2.0, left=2.0, right=2.0, **fields):
    """The scan in a rectangular room, whose walls are this far from the robot's centre."""
    lidar = profile.lidar

    def distance(angles):
        cos, sin = np.cos(angles + lidar.yaw), np.sin(angles + lidar.yaw)
        along = np.where(cos > 0, front - lidar.x, 2 + lidar.x) / np.abs(cos)
        return np.minimum(along, np.where(sin > 0, left, right) / np.abs(sin))

    return scan_of(distance, **fields)


def walls(scan, profile=BURGER):
    return {action[5:] for action, feeling in feel_scan(scan, profile).items() if feeling.wall}


@pytest.mark.parametrize("robot", ROBOTS)
@pytest.mark.parametrize("side", ["front", "left", "right"])
def test_one_wall_is_felt_on_its_side_whatever_the_mount(robot, side):
    profile = load_profile(robot)
    scan = walled(profile, **{side: profile.place_size / 2}, first=-3.124)
    assert walls(scan, profile) == {side}
    x, y = {"front": (1, 0), "left": (0, 1), "right": (0, -1)}[side]
    sigma = feel_scan(scan, profile)[f"feel_{side}"].position
    assert sigma == pytest.approx((x * profile.place_size, y * profile.place_size), abs=0.03)


def test_a_lidar_that_runs_backward_or_hangs_upside_down():
    scan = walled(BURGER, left=0.25)
    backward = Scan(1.0, scan.angles[-1], -scan.angle_increment, scan.ranges[::-1])
    assert walls(backward) == {"left"}
    assert walls(scan, BURGER.with_mount(Motion(-0.032), inverted=True)) == {"right"}


@pytest.mark.parametrize(("beams", "first"), [(224, 0.13), (263, 0.0), (1080, -3.1)])
def test_the_number_of_beams_changes_no_feeling(beams, first):
    assert walls(walled(BURGER, 0.25, 0.75, 0.25, beams=beams, first=first)) == {"front", "right"}


@pytest.mark.parametrize("value", [0.0, math.nan, math.inf, -math.inf, 9.0, 3.5, -1.0])
@pytest.mark.parametrize("half_width", [0.2, 0.8, 1.6])
def test_a_silent_sector_is_not_taken_for_room(value, half_width):
    scan = masked(walled(BURGER, range_max=3.5), value, half_width=half_width)
    assert "front" in walls(scan)


@pytest.mark.parametrize("value", [0.0, math.nan, math.inf])
def test_a_corridor_that_runs_out_of_reach_is_open(value):
    scan = walled(BURGER, 50, 0.75, 0.75, range_max=3.5)
    assert not walls(scan._replace(ranges=np.where(scan.ranges < 3.5, scan.ranges, value)))


def test_a_silent_piece_of_a_lone_wall_is_still_a_wall():
    lone = scan_of(lambda a: np.where(np.cos(a) > 0.2, 0.4 / np.cos(a), math.inf))
    assert walls(lone) == walls(masked(lone, math.inf)) == {"front"}


@pytest.mark.parametrize("robot", ROBOTS)
@pytest.mark.parametrize("side", ["front", "left", "right", "back"])
def test_a_long_lone_wall_leaves_the_other_sides_open(robot, side):
    profile = load_profile(robot)
    bearing = ["front", "left", "back", "right"].index(side) * math.pi / 2 - profile.lidar.yaw
    facing = scan_of(lambda a: np.cos(a - bearing))
    lone = facing._replace(ranges=0.3 / np.where(facing.ranges > 0.15, facing.ranges, math.nan))
    assert walls(lone, profile) == {side} - {"back"}


def test_a_far_doorway_is_open_but_as_narrow_a_piece_of_a_wall_is_not():
    scan = walled(BURGER, front=2.5, range_max=3.5)
    assert walls(masked(scan, math.inf, half_width=0.15)) == {"front"}
    jambs = masked(scan, 2.2, half_width=0.2)
    assert not walls(masked(jambs, math.inf, half_width=0.15))


def test_lost_beams_here_and_there_are_bridged():
    scan = walled(BURGER, left=0.25)
    lost = np.random.default_rng(0).random(360) < 0.3
    assert walls(scan._replace(ranges=np.where(lost, math.nan, scan.ranges))) == {"left"}


def test_a_step_gives_a_thin_pole_the_room_that_the_robot_needs():
    def feeling(robot, pole):
        profile = load_profile(robot)
        pole -= profile.lidar.x
        scan = masked(walled(profile), abs(pole), np.angle(pole), 0.01)
        return feel_scan(scan, profile)["feel_front"]

    assert feeling("tb3_burger", 0.25 + 0.15j) == (False, (0.5, 0))
    wall, (x, y) = feeling("tb3_waffle", 0.25 + 0.15j)
    assert not wall
    assert abs(((0.25 + 0.15j) / complex(x, y)).imag) * math.hypot(x, y) > 0.153 + 0.025
    assert feeling("tb3_waffle", 0.25 + 0.05j).wall


def test_the_robots_own_posts_are_no_walls():
    profile = load_profile("tb4_standard")
    scan = walled(profile, beams=720)
    for bearing in (-2.55, -0.55, 0.4, 2.8):
        scan = masked(scan, 0.13, bearing, 0.05)
    assert not walls(scan, profile)


@pytest.mark.parametrize(
    ("scan", "message"),
    [
        (scan_of(lambda _: 0.12, range_min=0.12), "minimum range"),
        (scan_of(lambda _: 0.16), "minimum range"),
        (scan_of(lambda _: -math.inf), "minimum range"),
        (scan_of(lambda _: 0.0), "no beam"),
        (scan_of(lambda _: math.inf), "no beam"),
        (scan_of(lambda _: 1.0, beams=4), "4 beams"),
        (scan_of(lambda _: 1.0)._replace(angle_increment=0.0), "angle_increment"),
        (scan_of(lambda _: 1.0)._replace(angle_min=math.nan), "angle_min"),
        (scan_of(lambda _: 1.0, range_max=0.0), "range_max"),
    ],
)
def test_a_useless_scan_is_a_fault_and_not_three_walls(scan, message):
    with pytest.raises(InputError, match=message):
        feel_scan(scan, BURGER)


def recorded(shared, name):
    messages = Bag(shared / "data/bags" / name).messages({"/scan"})
    return [Scan.from_message(message) for _, _, message in messages]


def test_a_real_burger_in_a_hall_feels_no_wall(shared):
    scans = recorded(shared, "tb3_lds02_moving")
    assert len(scans) == 549
    assert not any(walls(scan) for scan in scans)
    roomy = BURGER.with_place_size(1.5)
    assert {bool(walls(scan, roomy)) for scan in scans[::5]} == {False, True}


def test_a_real_turtlebot_4_at_rest_always_feels_the_same(shared):
    profile = load_profile("tb4_standard")
    scans = recorded(shared, "tb4_standard_still_1")
    assert Counter(len(walls(scan, profile)) for scan in scans) == {3: 103}
    assert min(scan.ranges.min() for scan in scans) < 0.14
    assert min(np.abs(View(scan, profile).points).min() for scan in scans) > 0.25
