import math
import re
from collections import deque

import pytest
from robot_rig import Rig, room

from eca_ros.enaction.interaction import Intended
from eca_ros.robot.localization.odometry import STOP

SENSORS = [("scan",), ("odom",), ("scan", "odom")]


class SlowLink:
    """Holds back the messages of some sensors, with their stamps intact unless `restamp`."""

    def __init__(self, rig, sensors, *, restamp=False):
        self.delay, self._restamp = 0.0, restamp
        self._rig, self._queue = rig, deque()
        if "scan" in sensors:
            rig.scan = lambda scan: self._hold(rig.body.take_scan, scan)
        if "odom" in sensors:
            rig.odometry = lambda *sample: self._hold(rig.body.take_odometry, *sample)
        rig.each_tick = self._deliver

    def creep(self):
        """From now on, let the delay grow by a tenth of the time that passes, up to 1.5 s."""
        began = self._rig.base.time

        def deliver():
            self.delay = min((self._rig.base.time - began) / 10, 1.5)
            self._deliver()

        self._rig.each_tick = deliver

    def _hold(self, take, *message):
        self._queue.append((self._rig.base.time, take, message))

    def _deliver(self):
        now = self._rig.base.time
        while self._queue and self._queue[0][0] + self.delay < now + 1e-6:
            _, take, (first, *rest) = self._queue.popleft()
            if self._restamp:
                first = now if rest else first._replace(stamp=now)
            take(first, *rest, now)


def tour(rig, labels=("step", "step", "turn_left") * 3):
    """Enact the labels until one gets no answer, and tell whether all did."""
    return all(rig.begin(label, 30) for label in labels)


def tight_room():
    return Rig(room(-0.25, 0.75, -0.25, 0.75), robot="tb4_standard", lidar="lds01")


@pytest.mark.parametrize("sensors", SENSORS)
@pytest.mark.parametrize("delay", [0.6, 3.0])
@pytest.mark.parametrize("onset", ["start", "mid-step", "mid-step, restamped"])
def test_a_lasting_delay_is_a_fault_that_names_it(sensors, delay, onset):
    rig = tight_room()
    link = SlowLink(rig, sensors, restamp="restamped" in onset)
    if onset != "start":
        rig.start("step")
    link.delay = delay
    assert not tour(rig)
    assert rig.base.contacts == 0
    stood = rig.base.pose
    assert rig.run(20) is None
    assert rig.base.pose == pytest.approx(stood, abs=0.12)
    assert not any(report.velocity.linear for report in rig.reports[-400:])
    for sensor in ("scan", "odom"):
        named = re.findall(rf"{sensor} is ([\d.]+) s late", rig.reports[-1].fault)
        assert list(map(float, named)) == [pytest.approx(delay, abs=0.11)] * (sensor in sensors)


@pytest.mark.parametrize("sensors", SENSORS)
@pytest.mark.parametrize("labels", [["turn_left"], ["step", "turn_left", "turn_left"]])
def test_a_delay_that_creeps_in_under_fresh_stamps_is_named_too(sensors, labels):
    rig = tight_room()
    link = SlowLink(rig, sensors, restamp=True)
    rig.enact("step")
    link.creep()
    assert not tour(rig, labels * 10)
    assert rig.begin(labels[-1], 30) is None  # The last intention may have been dropped.
    assert rig.base.contacts == 0
    for sensor in sensors:
        assert re.search(rf"{sensor} is [\d.]+ s late", rig.reports[-1].fault)


def test_scans_that_fall_behind_over_flowing_steps_bring_no_contact():
    rig = Rig(room(right=2.75), robot="tb4_lite")
    link = SlowLink(rig, ["scan"], restamp=True)
    assert tour(rig, ["step"] * 2)
    link.creep()
    assert not tour(rig, ["step"] * 4)
    assert "scan is 1.5 s late" in rig.reports[-1].fault
    assert rig.base.contacts == 0


@pytest.mark.parametrize("sensors", SENSORS)
@pytest.mark.parametrize("from_start", [True, False])
def test_a_short_delay_is_allowed_for(sensors, from_start):
    rig = tight_room()
    link = SlowLink(rig, sensors)
    if not from_start:
        rig.start("step")
        rig.run(5)
    link.delay = 0.35
    assert tour(rig)
    assert rig.base.contacts == 0
    assert rig.base.pose == pytest.approx((0, 0.5, -math.pi / 2), abs=0.06)


def test_the_robot_goes_on_when_a_delay_ends():
    rig = tight_room()
    link = SlowLink(rig, ["scan"])
    link.delay = 1.0
    assert rig.begin("step", 20) is None
    link.delay = 0.0
    assert rig.run(15).label == "step"


@pytest.mark.parametrize("step", [-3600, -0.7, 0.7, 3600])
def test_a_clock_that_is_stepped_is_tolerated(step):
    rig = Rig(room())
    rig.start("step")
    rig.scan = lambda scan: scan._replace(stamp=scan.stamp + step)
    rig.odometry = lambda stamp, pose: (stamp + step, pose)
    assert rig.run(20).displacement == pytest.approx((0.5, 0, 0), abs=0.06)


def test_a_feeling_needs_no_test_motion():
    rig = Rig(room())
    rig.body.begin(Intended("feel_front_wall"))
    assert rig.run(1)
    assert all(report.velocity == STOP for report in rig.reports)
