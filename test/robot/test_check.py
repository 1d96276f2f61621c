import math
from types import SimpleNamespace as Fields

import numpy as np
import pytest
from transforms3d.euler import euler2quat

from eca_ros.robot.diagnostics.check import Inspection, ready
from eca_ros.robot.localization.mount import Frames
from eca_ros.robot.profile import load_profile
from eca_ros.storage.bags.reader import Bag


def header(time, frame=""):
    return Fields(frame_id=frame, stamp=Fields(sec=math.floor(time), nanosec=time % 1 * 1e9))


def rotation(roll=0.0, pitch=0.0, yaw=0.0):
    return Fields(**dict(zip("wxyz", euler2quat(roll, pitch, yaw), strict=True)))


def link(parent, child, x=0.0, **angles):
    transform = Fields(translation=Fields(x=x, y=0.0, z=0.1), rotation=rotation(**angles))
    return Fields(header=header(0, parent), child_frame_id=child, transform=transform)


def inspect(*links, scan_rate=5, ranges=1.0, stamp=lambda time: time, x=lambda _: 0.0):
    inspection = Inspection()
    inspection.take_transforms(Fields(transforms=links))
    for time in np.arange(0, 4, 1 / scan_rate):
        angles = {"angle_min": 0, "angle_increment": math.tau / 360, "time_increment": 0}
        beams = {"ranges": np.full(360, ranges), "range_min": 0.12, "range_max": 3.5}
        inspection.take_scan(Fields(header=header(stamp(time), "laser"), **angles, **beams), time)
    for time in np.arange(0, 4, 0.05):
        pose = Fields(pose=Fields(position=Fields(x=x(time), y=0.0), orientation=rotation()))
        inspection.take_odometry(Fields(header=header(time), child_frame_id="", pose=pose), time)
    return inspection


@pytest.mark.parametrize(
    ("inspection", "level", "words"),
    [
        (inspect(scan_rate=1), "error", "scan comes at 1.0 Hz"),
        (inspect(ranges=0.12), "error", "minimum range"),
        (inspect(stamp=lambda _: 7.0), "error", "do not advance"),
        (inspect(stamp=lambda time: time - 96 * 86_400), "warning", "96 days behind"),
        (inspect(x=lambda time: 5.0 * (time > 2)), "warning", "jumps in 1 of"),
        (inspect(x=lambda _: math.nan), "error", "not finite"),
        (inspect(link("base_link", "laser", pitch=0.5)), "error", "tilted by 29"),
        (inspect(link("base_link", "laser", -0.064)), "error", "as on a tb3_waffle"),
        (inspect(link("base_link", "laser", 0.1)), "warning", "unlike a tb3_burger"),
    ],
)
def test_each_fault_is_found_alone_and_comes_with_a_fix(inspection, level, words):
    findings = inspection.findings(load_profile("tb3_burger"))
    [fault] = [finding for finding in findings if finding.level != "ok"]
    assert (fault.level, ready(findings)) == (level, level != "error")
    assert words in fault.text
    assert fault.fix


def test_a_robot_must_speak_and_go_on_speaking():
    assert not ready(Inspection().findings())
    assert ready(inspect().findings(now=4.0))
    assert not ready(inspect().findings(now=5.0))


def test_a_mount_is_composed_through_the_tree_with_or_without_a_prefix():
    frames = Frames(
        [
            link("tb/base_link", "tb/base_footprint"),
            link("tb/base_link", "tb/shell", 0.1, yaw=math.pi / 2),
            link("/tb/shell", "tb/laser", 0.2, roll=math.pi),
        ]
    )
    for base in ("tb/base_footprint", "unknown"):
        mount = frames.mount("/tb/laser", base)
        assert mount.pose == pytest.approx((0.1, 0.2, math.pi / 2))
        assert (mount.inverted, mount.flaw) == (True, "")
    assert frames.mount("camera") is None
    assert Frames([link("a", "laser"), link("laser", "a")]).mount("laser", "a") is None
    assert Frames([link("base_link", "laser", math.nan)]).mount("laser") is None


@pytest.mark.parametrize("with_transforms", [True, False])
@pytest.mark.parametrize(
    ("bag", "robot"), [("tb3_lds02_moving", "tb3_burger"), ("tb4_standard_still_1", "tb4_standard")]
)
def test_real_robots_are_recognised_and_ready(shared, bag, robot, with_transforms):
    inspection = Inspection()
    takers = {"/scan": inspection.take_scan, "/odom": inspection.take_odometry}
    if with_transforms:
        takers["/tf_static"] = lambda message, _: inspection.take_transforms(message)
    for topic, time, message in Bag(shared / "data/bags" / bag).messages(set(takers)):
        takers[topic.name](message, time / 1e9)
    assert (inspection.mount is not None) == with_transforms
    assert inspection.profile().name == robot
    assert ready(inspection.findings())
