import math

import numpy as np
import pytest
from robot_rig import ROBOTS, Rig, room

from eca_ros.enaction.errors import InputError
from eca_ros.robot.localization.odometry import Velocity
from eca_ros.simulation.arena import Box


def drive(base, velocity, seconds, *, once=False):
    samples = []
    for tick in range(round(seconds * 20)):
        if not (once and tick):
            base.command(velocity)
        samples.append(base.advance())
    return [sample.scan for sample in samples if sample.scan]


@pytest.mark.parametrize("robot", ROBOTS)
def test_a_faultless_base_goes_where_it_is_told(robot):
    base = Rig([], robot=robot, slip=0, yaw_bias=0).base
    drive(base, Velocity(0.2, 0), 5)
    drive(base, Velocity(0, 1), 2)
    drive(base, Velocity(), 0.5)
    assert base.pose == pytest.approx((1, 0, 2), abs=0.05)
    assert base.odometry == pytest.approx(base.pose, abs=0.03)


def test_odometry_sees_neither_slip_nor_bias():
    base = Rig([], slip=0.05, yaw_bias=0.2).base
    drive(base, Velocity(0.2, 0), 10)
    assert base.odometry == pytest.approx((2, 0, 0), abs=0.03)
    assert math.hypot(*base.pose[:2]) == pytest.approx(1.89, abs=0.03)
    assert base.pose.yaw == pytest.approx(0.38, abs=0.15)


def test_a_turtlebot_3_truncates_commands_and_never_times_out():
    base = Rig([], slip=0).base
    drive(base, Velocity(0.019, 0.009), 10, once=True)
    assert base.odometry == pytest.approx((0.1, 0, 0), abs=0.005)


def test_a_turtlebot_4_stops_when_commands_cease():
    base = Rig([], robot="tb4_lite").base
    drive(base, Velocity(9, 0), 3, once=True)
    assert base.odometry.x == pytest.approx(0.306 * 0.55, abs=0.02)


@pytest.mark.parametrize("robot", ROBOTS)
def test_a_wall_is_a_contact_that_odometry_cannot_see(robot):
    base = Rig(room(right=0.5), robot=robot).base
    drive(base, Velocity(0.2, 0), 8)
    assert base.contacts > 0
    assert base.pose.x < 0.5 < base.odometry.x


@pytest.mark.parametrize(
    ("lidar", "count", "near", "far"),
    [
        ("lds01", 10, 0.0, 0.0),
        ("lds02", 18, math.nan, math.nan),
        ("rplidar", 15, math.inf, math.inf),
        ("gazebo", 10, -math.inf, math.inf),
    ],
)
def test_each_lidar_has_its_drivers_habits(lidar, count, near, far):
    base = Rig([Box(0.1, 0, 0.1, 0.1), Box(0, 1.05, 1, 0.1)], lidar=lidar).base
    scans = drive(base, Velocity(), 2)
    assert len(scans) == count
    assert (len({len(scan.ranges) for scan in scans}) > 1) == (lidar == "lds02")
    toward = [
        [scan.ranges[np.cos(scan.angles - bearing).argmax()] for scan in scans]
        for bearing in (0.2, math.pi, math.pi / 2)
    ]
    np.testing.assert_equal(toward[:2], [[near] * count, [far] * count])
    assert np.nanmedian(toward[2]) == pytest.approx(1, abs=0.02)


def test_the_standard_sees_its_own_posts():
    scans = drive(Rig(room(), robot="tb4_standard").base, Velocity(), 1)
    assert min(scan.ranges.min() for scan in scans) == pytest.approx(0.125, abs=0.015)


def test_a_start_inside_a_wall_is_refused():
    with pytest.raises(InputError, match="touches something"):
        Rig(room(right=0.02))
