import math

import numpy as np
import pytest
from robot_rig import Rig, room

from eca_ros.enaction.motion import Motion, wrap
from eca_ros.robot.profile import load_profile
from eca_ros.robot.sensing.scan import Scan
from eca_ros.robot.sensing.senses import Senses
from eca_ros.simulation.arena import Box
from eca_ros.storage.bags.reader import Bag


def test_displacement_is_true_where_odometry_is_not():
    rig = Rig(room(), slip=0.15, yaw_bias=0.2)
    reported = Motion()
    for label in ("step", "turn_left", "step", "turn_right", "step"):
        before = rig.base.pose
        displacement = rig.enact(label).displacement
        assert displacement == pytest.approx(rig.base.pose.since(before), abs=0.015)
        reported = reported.then(displacement)
    assert reported == pytest.approx((1, 0.5, 0), abs=0.1)
    assert math.dist(rig.base.odometry[:2], rig.base.pose[:2]) > 0.15


def test_an_endless_corridor_leaves_distance_to_the_wheels():
    rig = Rig([Box(0, side * 0.3, 60, 0.1) for side in (1, -1)], slip=0, lidar="gazebo")
    assert {rig.enact("step").label for _ in range(6)} == {"step"}
    assert rig.base.odometry.x == pytest.approx(3, abs=0.04)
    assert rig.base.pose[1:] == pytest.approx((0, 0), abs=0.06)


def test_a_robot_that_is_slid_along_notices():
    rig = Rig(room())
    rig.enact("feel_front_wall")
    rig.base.place(Motion(0.06, -0.04, 0.05))
    rig.run(1.5)
    assert rig.enact("feel_front_wall").displacement == pytest.approx(rig.base.pose, abs=0.01)


def test_a_wall_that_moves_is_not_the_robot_moving():
    rig = Rig(room())
    rig.enact("feel_front_wall")
    rig.base.move_prop(0, -1.28, 0.25)
    rig.run(1.5)
    assert rig.enact("feel_front_wall").displacement == pytest.approx((0, 0, 0), abs=0.002)


def replayed(shared, name, robot, scale=1.0):
    """Return the senses' poses and faults over a real bag, whose odometry is scaled."""
    senses, poses, faults = Senses(load_profile(robot)), [], []
    last, scaled = None, Motion()
    for topic, time, message in Bag(shared / "data/bags" / name).messages({"/scan", "/odom"}):
        now = time * 1e-9
        faults.append(senses.trouble(now))
        if topic.name == "/scan":
            senses.take_scan(Scan.from_message(message), now)
            continue
        point, rotation = message.pose.pose.position, message.pose.pose.orientation
        pose = Motion(point.x, point.y, 2 * math.atan2(rotation.z, rotation.w))
        x, y, yaw = pose.since(last or pose)
        last, scaled = pose, scaled.then(Motion(x * scale, y * scale, yaw))
        stamp = message.header.stamp
        assert senses.take_odometry(stamp.sec + stamp.nanosec * 1e-9, scaled, now)
        poses.append((*senses.pose, *scaled))
    return np.array(poses), faults[20:]


def test_real_scans_take_out_an_error_put_into_real_odometry(shared):
    honest, faults = replayed(shared, "tb3_lds02_moving", "tb3_burger")
    boastful, _ = replayed(shared, "tb3_lds02_moving", "tb3_burger", 1.15)
    assert not any(faults)
    errors = np.abs(boastful - honest).max(axis=0)
    assert errors[:2].max() < errors[3:5].max() / 3
    assert abs(wrap(honest[-1, 2] - honest[-1, 5])) < 0.1


def test_a_real_robot_at_rest_stays_put(shared):
    poses, faults = replayed(shared, "tb4_standard_still_1", "tb4_standard")
    assert np.abs(poses).max() < 0.005
    assert sum(map(bool, faults)) < 0.1 * len(faults)


def test_the_sum_of_displacements_stops_drifting_on_known_floor():
    rig = Rig(room(), slip=0.1, lidar="lds01")
    reported = Motion()
    for label in ("step", "turn_left") * 40:
        reported = reported.then(rig.enact(label).displacement)
    assert reported.since(rig.base.pose) == pytest.approx((0, 0, 0), abs=0.01)


def test_a_robot_that_is_carried_elsewhere_loses_its_pose():
    rig = Rig(room())
    rig.enact("step")
    rig.base.place(Motion(-0.6, 0.8, 2.0))
    rig.run(2)
    assert sum(report.pose_lost for report in rig.reports) == 1
    before = rig.base.pose
    assert rig.enact("step").displacement == pytest.approx(rig.base.pose.since(before), abs=0.015)
