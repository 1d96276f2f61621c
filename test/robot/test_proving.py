import math
import re

import pytest
from robot_rig import AWAY, ROBOTS, Rig, masked, room

from eca_ros.robot.localization.odometry import STOP
from eca_ros.simulation.arena import Box

BEHIND = Box(-1, 0, 0.1, 2)
AHEAD = Box(0.45, 0, 0.1, 0.6)


def blind_ahead(boxes, half_width=1.3, **parameters):
    rig = Rig(boxes, lidar="lds01", **parameters)
    rig.scan = lambda scan: masked(scan, 0.0, half_width=half_width)
    return rig


def back_at(x):
    """With dead beams, scans do not overlap enough to take all the slip out of a turn."""
    return (pytest.approx(x, abs=0.03), pytest.approx(0, abs=0.06), pytest.approx(0, abs=0.12))


def turned(rig):
    """Tell whether the robot has turned on the spot since this was last asked."""
    velocities = [report.velocity for report in rig.reports]
    rig.reports.clear()
    return any(abs(angular) > 0.8 and not linear for linear, angular in velocities)


@pytest.mark.parametrize("robot", ROBOTS)
def test_the_first_step_into_open_space_proves_the_beams_for_good(robot):
    rig = Rig([BEHIND], robot=robot)
    size = rig.body.coupling.place_size
    assert rig.enact("feel_front_wall").label == "feel_front_empty"
    assert not turned(rig)
    enacted = rig.enact("step")
    assert enacted.label == "step"
    assert enacted.displacement == pytest.approx(rig.base.pose, abs=0.03)
    assert rig.base.pose == pytest.approx((size, 0, 0), abs=0.06)
    assert not rig.faults
    assert turned(rig)
    assert rig.enact("step").label == "step"
    assert not turned(rig)


def test_a_lone_post_is_enough_to_prove_them():
    rig = Rig([Box(0, 1.5, 0.15, 0.15)])
    assert rig.enact("step").label == "step"
    assert rig.base.pose == pytest.approx((0.5, 0, 0), abs=0.06)


def test_a_step_in_a_room_needs_no_proof():
    rig = Rig(room())
    assert rig.enact("step").label == "step"
    assert not turned(rig)


@pytest.mark.parametrize("half_width", [1.2, 1.6, 2.2])
def test_a_sector_that_is_dead_from_the_start_is_a_fault_that_names_it(half_width):
    rig = blind_ahead([BEHIND, AHEAD], half_width)
    assert rig.begin("step", 20) is None
    assert rig.base.pose == back_at(0)
    assert all(report.velocity == STOP and report.fault for report in rig.reports[-100:])
    edges = re.search(r"dead from (-\d+)° to (\d+)°", rig.reports[-1].fault).groups()
    assert math.degrees(half_width) - 1 < -int(edges[0]) < 180
    assert math.degrees(half_width) - 1 < int(edges[1]) < 180


@pytest.mark.parametrize(("wall", "label", "x"), [(0.45, "bump", 0), (1.5, "step", 0.5)])
def test_the_fault_clears_when_the_beams_return(wall, label, x):
    rig = blind_ahead([BEHIND, Box(wall, 0, 0.1, 0.6)])
    assert rig.begin("step", 15) is None
    rig.scan = lambda scan: scan
    enacted = rig.run(30)
    assert enacted.label == label
    assert enacted.displacement[:2] == pytest.approx(rig.base.pose[:2], abs=0.05)
    assert rig.base.pose == back_at(x)


def test_a_wall_that_was_seen_ahead_while_turned_is_remembered():
    rig = blind_ahead([BEHIND, AHEAD])
    assert rig.enact("feel_front_wall").label == "feel_front_empty"
    assert rig.begin("step", 15) is None
    assert rig.enact("feel_front_wall").label == "feel_front_wall"


def test_a_thing_that_leaves_during_the_proof_does_not_condemn_the_beams():
    rig = Rig([BEHIND, Box(0.2, 1, 0.3, 0.3)])
    rig.run(1)
    assert rig.begin("step", 0.5) is None
    rig.base.move_prop(1, AWAY, 0)
    assert rig.run(40).label == "step"
    assert not any("dead" in fault for fault in rig.faults)


def test_with_no_room_to_turn_there_is_no_step():
    rig = Rig([Box(-0.27, 0, 0.1, 2)], robot="tb3_waffle")
    assert rig.begin("step", 10) is None
    assert any("no room to turn" in fault for fault in rig.faults)
    assert not any(report.velocity.linear for report in rig.reports)
    assert rig.base.contacts == 0


def test_a_proof_halts_and_resumes_like_any_motion():
    rig = Rig([BEHIND])
    rig.start("step")
    assert rig.reports[-1].velocity.angular
    rig.options = {"trouble": "nobody reads cmd_vel"}
    rig.tick()
    rig.options = {"leased": False}
    assert rig.run(2) is None
    assert all(report.velocity == STOP for report in rig.reports[-40:])
    rig.options = {}
    assert rig.run(30).displacement == pytest.approx((0.5, 0, 0), abs=0.06)
