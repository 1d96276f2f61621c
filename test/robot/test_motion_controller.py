import math

import numpy as np
import pytest
from robot_rig import AWAY, ROBOTS, Rig, room

from eca_ros import Intended, Motion, make_world
from eca_ros.robot.body import TICK
from eca_ros.robot.localization.odometry import STOP, Velocity
from eca_ros.simulation.arena import Box

PERSON = Box(AWAY, 0, 0.15, 0.3)


@pytest.mark.parametrize("robot", ROBOTS)
def test_the_interactions_are_the_papers(robot):
    rig = Rig(robot=robot)
    size = rig.body.coupling.place_size
    for intended, label, (x, y), (forward, yaw) in [
        ("feel_left_empty", "feel_left_wall", (0, 1), (0, 0)),
        ("feel_right_wall", "feel_right_empty", (0, -1), (0, 0)),
        ("bump", "step", (1, 0), (1, 0)),
        ("turn_left", "turn_left", (0, 0), (0, math.pi / 2)),
        ("step", "bump", (1, 0), (0, 0)),
    ]:
        enacted = rig.enact(intended)
        assert enacted.label == label
        assert enacted.position == pytest.approx((x * size, y * size), abs=0.05)
        assert enacted.displacement == pytest.approx((forward * size, 0, yaw), abs=0.06)
    assert rig.base.contacts == 0


def test_speed_rises_within_the_limits_and_leaves_room_to_stop():
    rig = Rig(room(right=0.75), robot="tb4_lite")
    gaps, drive = [], rig.base.profile.drive
    rig.each_tick = lambda: gaps.append(0.75 - 0.171 - rig.base.pose.x)
    rig.enact("step")
    rig.enact("turn_left")
    speeds = np.abs([report.velocity for report in rig.reports])
    rises = np.diff(speeds, axis=0).max(axis=0) / TICK
    assert all(rises <= np.array([drive.acceleration, drive.turn_acceleration]) + 1e-6)
    linear = speeds[:, 0]
    assert all(linear * (0.6 + 1 / 7.5) + linear**2 / (2 * drive.acceleration) < gaps)


def test_a_base_that_ignores_slow_commands_still_finishes_its_motions():
    rig = Rig()
    rig.command = lambda v: Velocity(v[0] * (abs(v[0]) > 0.04), v[1] * (abs(v[1]) > 0.15))
    assert [rig.enact(label).label for label in ("turn_right", "step")] == ["turn_right", "step"]
    assert rig.base.pose == pytest.approx((1, 0.5, 0), abs=0.07)


def test_a_base_that_obeys_late_does_not_oscillate():
    rig = Rig(latency=6)
    rig.run(1)
    rig.reports.clear()
    rig.wander(12)
    assert (rig.faults, rig.base.contacts) == (set(), 0)


@pytest.mark.parametrize(
    ("robot", "pose"),
    [
        ("tb3_burger", (0.42, 0.72, 0.9)),
        ("tb3_waffle", (0.55, 1.0, -2.6)),
        ("tb4_lite", (0.55, 1.2, 2)),
    ],
)
def test_a_careless_start_ends_square_and_centred(robot, pose):
    rig = Rig(robot=robot, pose=pose)
    assert rig.wander(40).count("step") > 4
    size = rig.body.coupling.place_size
    periods = (size, size, math.pi / 2)
    offsets = [math.remainder(*each) for each in zip(rig.base.pose, periods, strict=True)]
    assert offsets == pytest.approx([0, 0, 0], abs=0.06)
    assert rig.base.contacts == 0


@pytest.mark.parametrize("robot", ["tb3_burger", "tb4_standard"])
def test_a_step_waits_for_someone_to_pass(robot):
    rig = Rig([PERSON, *room()], robot=robot)
    rig.start("step")
    rig.base.move_prop(0, 0.6, 0)
    assert rig.run(1.5) is None
    assert all(report.velocity == STOP for report in rig.reports[-20:])
    rig.base.move_prop(0, AWAY, 0)
    assert rig.run(10).label == "step"


@pytest.mark.parametrize("distance", [0.1, 0.17, 0.3])
def test_a_thing_that_stays_in_the_way_is_a_bump_even_in_the_blind_zone(distance):
    rig = Rig([Box(AWAY, 0, 0.02, 0.1), *room()])
    rig.start("step")
    rig.base.move_prop(0, rig.base.pose.x + distance, 0)
    enacted = rig.run(15)
    assert enacted.label == "bump"
    assert enacted.displacement == pytest.approx((0, 0, 0), abs=0.03)
    assert rig.base.contacts == 0


@pytest.mark.parametrize(
    ("robot", "box"),
    [
        ("tb3_waffle", Box(0, 0.25, 3, 0.1)),
        ("tb3_burger", Box(0.12, 0, 0.1, 3)),
        ("tb3_burger", Box(0, 0.165, 3, 0.1)),
        ("tb3_burger", Box(-0.03, 0.125, 0.06, 0.03)),
    ],
)
def test_a_turn_beside_a_thing_first_makes_room(robot, box):
    rig = Rig([box, *room()], robot=robot)
    assert rig.enact("turn_right").displacement.yaw == pytest.approx(-math.pi / 2, abs=0.1)
    assert rig.base.contacts == 0


def test_a_turn_with_no_room_is_a_fault_until_there_is():
    rig = Rig([*room(-0.225, 0.115, -0.18, 0.18), *room()], robot="tb3_waffle", lidar="lds01")
    assert rig.begin("turn_left", 6) is None
    assert any("no room to turn" in fault for fault in rig.faults)
    for index in range(4):
        rig.base.move_prop(index, AWAY, 0)
    assert rig.run(20).label == "turn_left"
    assert rig.base.contacts == 0


def test_a_thing_below_the_lidar_is_a_bump_and_is_not_hit_twice():
    rig = Rig([Box(0.35, 0, 0.1, 1, 0.05), *room()])
    enacted = rig.enact("step")
    assert enacted.label == "bump"
    assert enacted.displacement == pytest.approx(rig.base.pose, abs=0.02)
    contacts = rig.base.contacts
    assert rig.enact("step").label == "bump"
    assert rig.base.contacts == contacts > 0


def test_wheels_that_spin_on_the_spot_are_no_step():
    rig = Rig(room())
    rig.each_tick = lambda: rig.base.pose.x > 0.1 and rig.base.place(rig.base.pose._replace(x=0.1))
    enacted = rig.enact("step")
    assert enacted.label == "bump"
    assert enacted.displacement == pytest.approx(rig.base.pose, abs=0.02)


def test_a_turn_that_only_the_wheels_make_is_a_fault():
    rig = Rig(room())
    rig.each_tick = lambda: rig.base.place(rig.base.arena.start)
    assert rig.begin("turn_left", 15) is None
    assert any("wheels turn but the robot does not" in fault for fault in rig.faults)
    rig.each_tick = lambda: None
    enacted = rig.run(15)
    assert enacted.displacement == pytest.approx(rig.base.pose, abs=0.02)
    assert enacted.displacement.yaw == pytest.approx(math.pi / 2, abs=0.05)


@pytest.mark.parametrize("lidar", ["lds01", "gazebo"])
@pytest.mark.parametrize(
    "boxes",
    [room(-1, 12, -6, 6), [Box(x, y, 0.2, 0.2) for x in (-1.2, 1.3) for y in (-1.1, 0.9)]],
    ids=["hall", "pillars"],
)
def test_open_space_freezes_nothing(boxes, lidar):
    rig = Rig(boxes, lidar=lidar)
    assert rig.wander(14).count("step") >= 7
    assert rig.base.contacts == 0


def test_a_far_opening_is_doubted_until_its_beams_have_worked():
    rig = Rig(room(-2, 2.2, -1.5, 1.5), lidar="lds01")
    rig.base.move_prop(1, AWAY, 0)
    assert rig.enact("feel_front_empty").label == "feel_front_wall"
    rig.enact("turn_left")
    assert rig.enact("feel_right_empty").label == "feel_right_empty"


def test_a_pocket_is_left_by_a_slanting_way():
    posts = [Box(x, y, 0.05, 0.05) for x, y in ((0.5, 0), (0, 0.5), (-0.5, 0), (0, -0.5))]
    rig = Rig([*posts, *room(-3, 3, -3, 3)])
    assert "step" in rig.wander(6)
    assert rig.base.contacts == 0


def flowing(**parameters):
    """A robot that has just answered a step on the move."""
    rig = Rig(room(right=4), **parameters)
    assert [rig.enact("step").label for _ in range(2)] == ["step", "step"]
    assert rig.reports[-1].velocity.linear > 0.1
    return rig


@pytest.mark.parametrize("robot", ROBOTS)
def test_steps_flow_into_one_another_with_true_displacements(robot):
    rig = flowing(robot=robot)
    rig.reports.clear()
    for _ in range(3):
        before = rig.base.pose
        displacement = rig.enact("step").displacement
        assert displacement == pytest.approx(rig.base.pose.since(before), abs=0.015)
    assert min(report.velocity.linear for report in rig.reports) > 0.1


@pytest.mark.parametrize("next_step", [False, True])
def test_a_flowing_robot_stops_at_once_with_no_next_step_or_no_lease(next_step):
    rig = flowing()
    answered, rig.options = rig.base.pose, {"leased": False}
    assert (rig.begin("step", 1) if next_step else rig.run(1)) is None
    assert all(report.velocity == STOP for report in rig.reports[-20:])
    assert rig.base.pose.since(answered).x < 0.02


def test_plain_feelings_between_steps_need_no_stop_but_a_second_one_does():
    rig = Rig(room(-1, 4, -0.3, 2))
    round_ = ["feel_left_empty", "feel_right_wall", "feel_front_empty", "step"]
    assert [rig.enact(label).label for label in round_ * 3] == round_ * 3
    rig.reports.clear()
    before, moved = rig.base.pose, Motion()
    for label in round_ * 2:
        enacted = rig.enact(label)
        assert enacted.label == label
        moved = moved.then(enacted.displacement)
    assert moved == pytest.approx(rig.base.pose.since(before), abs=0.015)
    assert min(report.velocity.linear for report in rig.reports) > 0.1
    rig.enact("feel_front_empty")
    rig.enact("feel_front_empty")
    assert rig.reports[-1].velocity == STOP


def test_a_flowing_robot_comes_to_rest_before_a_wall():
    rig = Rig(room(right=1.75))
    assert [rig.enact("step").label for _ in range(3)] == ["step"] * 3
    assert rig.reports[-1].velocity == STOP
    assert rig.enact("step").label == "bump"
    assert rig.base.pose.x == pytest.approx(1.5, abs=0.02)


@pytest.mark.parametrize(
    ("robot", "x"), [("tb3_burger", 0.45), ("tb3_burger", 0.6), ("tb4_lite", 0.6)]
)
def test_a_shoe_is_met_once_whether_by_the_nose_or_by_the_tail(robot, x):
    rig = Rig([Box(x, 0.05, 0.1, 0.28, 0.06), *room(-0.8, 1.4, -0.8, 0.8)], robot=robot)
    contacts = set()
    for label in ["step", "turn_left", "turn_right", "step", *["turn_left", "step"] * 8]:
        rig.enact(label)
        contacts.add(rig.base.contacts)
        rig.run(4)
    assert len(contacts - {0}) == 1


@pytest.mark.parametrize("degrees", range(0, 360, 45))
def test_a_round_robot_set_against_a_leg_moves_clear_or_stands_with_a_fault(degrees):
    leg = Box(0.171 + 0.001 + 0.02, 0, 0.04, 0.04)
    rig = Rig([leg, *room()], robot="tb4_standard", pose=(0, 0, math.radians(degrees)))
    if not all(rig.begin("turn_left", 15) for _ in range(4)):
        assert any("no room to turn" in fault for fault in rig.faults)
    assert rig.base.contacts == 0


def test_a_step_shifts_aside_to_pass_a_narrow_door():
    jambs = [Box(0.55, 0.42 + 1, 0.1, 2), Box(0.55, -0.1 - 1, 0.1, 2)]
    rig = Rig([*jambs, *room()], robot="tb4_lite")
    assert rig.enact("feel_front_wall").label == "feel_front_empty"
    assert [rig.enact("step").label for _ in range(2)] == ["step", "step"]
    assert rig.base.contacts == 0


@pytest.mark.parametrize("degrees", [45, 90, 180])
def test_two_robots_that_head_for_one_spot_give_each_other_room(tmp_path, degrees):
    rows = ["#" * 13, "#>..........#", *["#...........#"] * 10, "#" * 13]
    (tmp_path / "hall.txt").write_text("\n".join(rows))
    world = make_world("turtlebot", map=str(tmp_path / "hall.txt"), robot="tb4_standard", bodies=2)
    robots, gaps = [world, *world.others], []
    for robot, heading in zip(robots, (0, math.radians(degrees)), strict=True):
        robot.base.place(Motion(3, 3, heading).then(Motion(-1.2)))
        world.room.show(robot.base)
    while world.base.time < 12:
        for robot in robots:
            robot.advance(Intended("step"))
        gaps.append(math.dist(*(robot.base.pose[:2] for robot in robots)) - 2 * 0.171)
    assert 0.06 < min(gaps) < 0.5


def test_a_hall_wider_than_the_lidars_reach_is_not_crossed_blind_and_strands_nobody():
    rig = Rig(room(-3, 20, -9, 9), robot="tb3_waffle")
    labels = [rig.enact("step").label for _ in range(5)]
    assert labels[0] == "step"
    assert labels[-1] == "bump"
    assert rig.base.pose.x < 0.5 + 1.6
    rig.enact("turn_left")
    rig.enact("turn_left")
    assert [rig.enact("step").label for _ in range(4)] == ["step"] * 4


def test_a_shift_that_only_the_lidar_sees_in_a_turn_leaves_no_wall():
    rig = Rig(room())
    rig.start("turn_left")
    rig.base.place(rig.base.pose._replace(y=-0.05))
    assert rig.run(10).label == "turn_left"
    assert rig.enact("step").label == "step"


def test_a_step_that_only_its_heading_blocks_aims_better():
    rig = Rig([Box(0.42, 0.171 + 0.033 + 0.02, 0.04, 0.04), *room()], robot="tb4_lite")
    rig.enact("turn_left")
    rig.enact("turn_right")
    rig.base.place(Motion(yaw=0.055))
    rig.run(2)
    assert rig.enact("step").label == "step"
    assert rig.base.contacts == 0


def test_a_robot_that_no_step_can_free_edges_out_as_it_turns():
    legs = [Box(x, y, 0.025, 0.025) for x in (0.11, 0.49) for y in (-0.19, 0.19)]
    rig = Rig([*legs, *room(left=-0.41, top=0.78)], robot="tb4_standard")
    feelings = ("feel_front_wall", "feel_left_wall", "feel_right_wall")
    assert tuple(rig.enact(label).label for label in feelings) == feelings
    assert "step" in [rig.enact(label).label for label in ["turn_left", "step"] * 4]
    assert rig.base.contacts == 0
