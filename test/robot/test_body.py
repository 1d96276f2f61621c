import math
from types import SimpleNamespace

import numpy as np
import pytest
from robot_rig import Rig, masked, room

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import Intended
from eca_ros.enaction.motion import Motion
from eca_ros.robot.body import TICK
from eca_ros.robot.localization.odometry import STOP, Velocity
from eca_ros.robot.sensing.hazards import Hazard, read_hazards
from eca_ros.simulation.arena import Box

ONE_STEP = (pytest.approx(0.5, abs=0.02), pytest.approx(0, abs=0.02), pytest.approx(0, abs=0.06))


def stood(rig, seconds):
    return all(report.velocity == STOP for report in rig.reports[-round(seconds / TICK) :])


def said(rig, words):
    return any(words in fault for fault in rig.faults)


def test_a_bad_intention_changes_nothing():
    rig = Rig(room())
    rig.start("step")
    with pytest.raises(InputError, match="unknown label"):
        rig.body.begin(Intended("fly"))
    assert rig.run(10).displacement == ONE_STEP


@pytest.mark.parametrize("sensor", ["scan", "odometry"])
def test_silence_halts_a_step_which_then_goes_on_to_its_goal(sensor):
    rig = Rig(room())
    rig.start("step")
    wire = getattr(rig, sensor)
    setattr(rig, sensor, lambda *_: None)
    assert rig.run(3) is None
    assert stood(rig, 2.5)
    assert said(rig, f"{sensor[:4]} is stale")
    setattr(rig, sensor, wire)
    assert rig.run(10).displacement == ONE_STEP
    assert rig.base.pose == ONE_STEP


def test_braking_unseen_by_odometry_is_not_taken_for_an_uncommanded_motion():
    rig = Rig(room())
    rig.start("step")
    wire, rig.odometry = rig.odometry, lambda *_: None
    rig.run(1.6)
    rig.odometry = wire
    assert rig.run(10).label == "step"
    assert not said(rig, "uncommanded")


def test_scans_that_come_seconds_late_move_nothing():
    rig = Rig(room())
    rig.start("step")
    rig.scan = lambda scan: scan._replace(stamp=scan.stamp - 2.7)
    assert rig.run(3) is None
    assert stood(rig, 2.5)


def test_a_motion_starts_and_resumes_under_a_lease_but_ends_without_one():
    rig = Rig(room())
    rig.options = {"leased": False}
    assert rig.begin("step", 1) is None
    assert stood(rig, 1)
    rig.options = {}
    rig.run(1)
    rig.options = {"trouble": "nobody reads cmd_vel"}
    assert rig.tick()[::2] == (STOP, "nobody reads cmd_vel")
    rig.options = {"leased": False}
    assert rig.run(1) is None
    assert stood(rig, 1)
    rig.options = {}
    rig.tick()
    rig.options = {"leased": False}
    assert rig.run(10).displacement == ONE_STEP


def test_displacement_counts_from_the_last_answer_or_from_a_new_run():
    rig = Rig(room())
    rig.start("step")
    assert rig.enact("feel_left_wall").displacement == pytest.approx(rig.base.pose, abs=0.01)
    assert rig.base.pose.x > 0.1
    rig.start("step")
    rig.body.abandon()
    rig.run(1)
    assert rig.enact("feel_left_wall").displacement == pytest.approx((0, 0, 0), abs=0.005)


def test_odometry_may_be_96_days_old_and_a_thousand_kilometres_away():
    rig = Rig(room())
    rig.odometry = lambda stamp, pose: (stamp - 96 * 86_400, Motion(1e6, -1e6, 3).then(pose))
    assert rig.enact("step").displacement == ONE_STEP
    assert rig.enact("turn_right").displacement.yaw == pytest.approx(-math.pi / 2, abs=0.06)


@pytest.mark.parametrize("label", ["step", "turn_left"])
@pytest.mark.parametrize("silence", [0, 2])
def test_an_odometry_reset_stops_the_robot_and_teaches_nothing(label, silence):
    rig = Rig(room())
    rig.start(label)
    wire, rig.odometry = rig.odometry, lambda *_: None
    rig.run(silence)
    rig.odometry, rig.base.odometry = wire, Motion()
    assert rig.run(2) is None
    assert stood(rig, 2)
    assert sum(report.pose_lost for report in rig.reports) == 1
    assert rig.enact("feel_left_wall").displacement == pytest.approx((0, 0, 0), abs=0.005)


def test_odometry_that_is_not_finite_is_no_odometry():
    rig = Rig(room())
    rig.odometry = lambda stamp, _: (stamp, Motion(math.nan))
    assert rig.begin("step", 1) is None
    assert stood(rig, 1)
    assert said(rig, "not finite")


def test_a_clock_that_goes_back_loses_the_pose():
    rig = Rig(room())
    rig.start("step")
    assert rig.body.tick(0.0).pose_lost
    assert not rig.body.busy


def test_an_uncommanded_retreat_is_noticed_and_displacement_stays_true():
    rig = Rig(room(), robot="tb4_lite")
    rig.start("step")
    wire, rig.command = rig.command, lambda _: Velocity(-0.15, 0.4)
    assert rig.run(1) is None
    assert stood(rig, 0.5)
    assert said(rig, "uncommanded")
    rig.command = wire
    enacted = rig.run(15)
    assert enacted.label == "bump"
    assert enacted.displacement == pytest.approx(rig.base.pose, abs=0.015)
    assert rig.enact("feel_front_wall").label == "feel_front_wall"


def test_a_base_with_no_reflexes_learns_no_bump_from_being_backed_up():
    rig = Rig(room())
    rig.start("step")
    wire, rig.command = rig.command, lambda _: Velocity(-0.15, 0.0)
    assert rig.run(1) is None
    rig.command = wire
    enacted = rig.run(15)
    assert (enacted.label, enacted.displacement) == ("step", ONE_STEP)


def test_a_step_that_teleop_turns_aside_still_reaches_its_goal():
    rig = Rig(room())
    rig.start("step")
    wire, rig.command = rig.command, lambda _: Velocity(0.0, 1.5)
    rig.run(1.5)
    rig.command = wire
    assert rig.run(15).displacement == pytest.approx((0.5, 0, 0), abs=0.06)


def test_a_base_that_ignores_commands_is_a_fault_until_it_obeys():
    rig = Rig(room())
    wire, rig.command = rig.command, lambda _: None
    assert rig.begin("step", 10) is None
    assert all("does not move" in report.fault for report in rig.reports[60:])
    rig.command = wire
    assert rig.run(10).displacement == ONE_STEP


@pytest.mark.parametrize("label", ["step", "turn_left"])
def test_a_base_that_ignores_commands_is_not_asked_again_without_a_lease(label):
    rig = Rig(room())
    wire, rig.command = rig.command, lambda _: None
    assert rig.begin(label, 2.5) is None
    rig.options = {"leased": False}
    rig.run(0.1)
    rig.command = wire
    assert rig.run(3) is None
    assert stood(rig, 3)


def test_a_pinned_lidar_is_a_fault_until_it_clears():
    rig = Rig(room())
    wire = rig.scan
    rig.scan = lambda scan: scan._replace(ranges=np.full(len(scan.ranges), 0.12))
    assert rig.begin("feel_front_wall", 2) is None
    assert said(rig, "minimum range")
    rig.scan = wire
    assert rig.run(1).label == "feel_front_empty"


@pytest.mark.parametrize("value", [0.0, math.inf, -math.inf])
def test_a_sector_that_falls_silent_in_mid_step_stops_it_for_good(value):
    rig = Rig(room(), lidar="lds01")
    rig.start("step")
    rig.scan = lambda scan: masked(scan, value)
    rig.run(1)
    assert stood(rig, 0.7)
    assert rig.run(15).label == "bump"
    assert "step" not in rig.wander(8)


@pytest.mark.parametrize(("wall", "most"), [(2.9, 0.01), (3.4, 1.1)])
def test_a_lidar_that_dies_in_a_big_room_is_not_taken_for_open_space(wall, most):
    rig = Rig(room(-wall, wall, -wall, wall), lidar="lds01")
    rig.enact("turn_left")
    rig.enact("turn_right")
    rig.scan = lambda scan: masked(scan, 0.0, half_width=4)
    assert not all(rig.begin("step", 6) for _ in range(4))
    assert "no beam" in rig.reports[-1].fault
    assert abs(rig.base.pose.x) < most


def test_a_wall_that_falls_silent_in_the_open_is_kept_until_working_beams_miss_it():
    rig = Rig([Box(-1, 0, 0.1, 2), Box(0.9, 0, 0.1, 0.6)], pose=(-0.5, 0, 0), lidar="lds01")
    assert [rig.enact("step").label for _ in range(2)] == ["step", "step"]
    rig.scan = lambda scan: masked(scan, 0.0, -rig.base.pose.yaw, half_width=1)
    assert [rig.enact("step").label for _ in range(2)] == ["bump", "bump"]
    rig.enact("turn_left")
    assert rig.enact("feel_right_wall").label == "feel_right_wall"
    assert rig.base.contacts == 0
    rig.enact("turn_left")
    rig.enact("turn_left")
    assert rig.enact("feel_left_wall").label == "feel_left_empty"


def test_the_last_wall_may_fade_from_view():
    rig = Rig(room(-3.2, 9, -9, 9), lidar="lds01")
    assert [rig.enact("step").label for _ in range(2)] == ["step", "step"]
    assert not rig.faults - {rig.reports[0].fault}


def test_a_cliff_ends_a_step_as_a_bump_and_is_remembered():
    rig = Rig(room(), robot="tb4_lite")
    rig.each_tick = lambda: rig.body.take_hazards(
        [Hazard.CLIFF] * (rig.base.pose.x > 0.2), rig.base.time
    )
    assert rig.enact("step").label == "bump"
    assert said(rig, "cliff")
    assert rig.base.pose.x == pytest.approx(0, abs=0.02)
    assert rig.enact("feel_front_wall").label == "feel_front_wall"


@pytest.mark.parametrize("label", ["step", "turn_left"])
def test_leave_to_back_away_from_a_cliff_is_not_handed_to_the_next_intention(label):
    rig = Rig(room(), robot="tb4_lite")
    rig.start("step")
    rig.body.take_hazards([Hazard.CLIFF], rig.base.time)
    rig.options = {"leased": False}
    rig.run(61)
    rig.options = {}
    assert rig.begin(label, 2) is None
    assert stood(rig, 62)
    assert "cliff" in rig.reports[-1].fault


def test_a_lifted_robot_stands_and_loses_its_pose():
    rig = Rig(room())
    rig.start("step")
    rig.body.take_hazards([Hazard.WHEEL_DROP], rig.base.time)
    assert rig.tick().pose_lost
    assert rig.begin("step", 4) is None
    assert stood(rig, 4)


def test_hazards_are_read_from_both_vendors_messages():
    detections = [SimpleNamespace(type=kind) for kind in (0, 2, 5)]
    assert read_hazards(SimpleNamespace(detections=detections)) == {Hazard.CLIFF}
    assert read_hazards(SimpleNamespace(bumper=2, cliff=0.0)) == {Hazard.BUMP}


def test_the_mount_on_tf_static_replaces_the_profiles():
    rig = Rig(room(right=0.25))
    rig.body.mount_lidar(Motion(0.0, -0.032, math.pi / 2))
    assert rig.enact("feel_left_wall").label == "feel_left_wall"
    assert not any(report.pose_lost for report in rig.reports)


@pytest.fixture
def camera(tmp_path):
    profile = tmp_path / "camera.yaml"
    profile.write_text(
        "based_on: tb3_burger\nactions:\n  look: {topic: colour, outcomes: {red: 5, grey: -1}}"
    )
    return Rig(room(), robot=str(profile))


def test_an_action_of_ones_own_gives_its_topics_outcome(camera):
    camera.each_tick = lambda: camera.body.take_reading(
        "look", "red", (1, 0.2), 0, camera.base.time
    )
    assert camera.body.coupling.by_label["red"].value == 5
    assert camera.enact("grey")[:2] == ("red", (1, 0.2))
    assert camera.enact("step").displacement == ONE_STEP


@pytest.mark.parametrize(
    ("reading", "fault"),
    [
        (None, "colour is stale"),
        (("blue", None, 0), "send one of red, grey"),
        (("red", (math.nan, 0), 0), "not finite"),
        (("red", None, 5.0), "do not advance"),
    ],
)
def test_a_stale_or_senseless_reading_is_a_fault(camera, reading, fault):
    def send(reading):
        camera.body.take_reading("look", *reading, camera.base.time)

    send(("red", None, 5.0 * (fault == "do not advance")))
    camera.run(0.5)
    camera.each_tick = lambda: reading and send(reading)
    assert camera.begin("red", 2) is None
    assert fault in camera.reports[-1].fault
    camera.each_tick = lambda: send(("grey", None, 10 + camera.base.time))
    assert camera.run(1)[:2] == ("grey", None)


def test_the_sector_that_an_lds02_skips_hides_nothing():
    rig = Rig(room(), lidar="lds01")
    rig.scan = lambda scan: scan._replace(angle_min=scan.angles[7], ranges=scan.ranges[7:])
    rig.run(1)
    assert rig.enact("step").label == "step"


def test_a_thin_leg_in_the_blind_zone_at_the_start_is_not_driven_into():
    rig = Rig([Box(0.11, 0.04, 0.02, 0.02), *room()])
    assert rig.enact("step").label == "bump"
    assert rig.base.contacts == 0
