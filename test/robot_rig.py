"""A body on a simulated base, with every wire between them open to tampering."""

import math
import random
from collections import deque

import numpy as np

from eca_ros.enaction.interaction import Intended
from eca_ros.enaction.motion import Motion
from eca_ros.enaction.world import Scene
from eca_ros.robot.body import TICK, Body
from eca_ros.robot.localization.odometry import STOP
from eca_ros.robot.sensing.scan import Scan
from eca_ros.simulation.arena import Arena, Box
from eca_ros.simulation.base import Base, SimulationParameters

ROBOTS = ("tb3_burger", "tb3_waffle", "tb4_standard", "tb4_lite")
AWAY = 100.0


def room(left=-1.3, right=2.2, bottom=-1.1, top=1.6):
    """Four walls, whose inner faces are at these coordinates."""
    x, y, length, width = (left + right) / 2, (bottom + top) / 2, right - left, top - bottom
    return [
        Box(left - 0.05, y, 0.1, width),
        Box(right + 0.05, y, 0.1, width),
        Box(x, bottom - 0.05, length, 0.1),
        Box(x, top + 0.05, length, 0.1),
    ]


def masked(scan, value, centre=0.0, half_width=0.7):
    """The scan with a sector, in the lidar's frame, replaced."""
    sector = np.abs(np.angle(np.exp(1j * (scan.angles - centre)))) <= half_width
    return scan._replace(ranges=np.where(sector, value, scan.ranges))


def scan_of(distance, beams=360, first=0.0, **fields):
    """A scan whose ranges are a function of the beams' angles."""
    angles = first + np.arange(beams) * math.tau / beams
    with np.errstate(divide="ignore"):
        ranges = np.broadcast_to(distance(angles), beams).astype(float)
    return Scan(1.0, first, math.tau / beams, ranges, **fields)


class Rig:
    """With `boxes`, the robot starts among those alone; otherwise on the parameters' map."""

    def __init__(self, boxes=None, *, pose=None, seed=0, latency=0, **parameters):
        arena = None if boxes is None else Arena(Scene(), Motion(*pose or ()))
        self.base = Base(
            SimulationParameters(**parameters), seed=seed, arena=arena, props=boxes or ()
        )
        if pose:
            self.base.place(Motion(*pose))
        self.body = Body(self.base.profile)
        self.scan = lambda scan: scan
        self.odometry = lambda stamp, pose: (stamp, pose)
        self.command = lambda velocity: velocity
        self.each_tick = lambda: None
        self.options = {}
        self.reports = []
        self._wire = deque([STOP] * latency)

    @property
    def faults(self):
        return {report.fault for report in self.reports} - {""}

    def tick(self):
        now, pose, _, scan = self.base.advance()
        if sample := self.odometry(now, pose):
            self.body.take_odometry(*sample, now)
        if scan and (scan := self.scan(scan)):
            self.body.take_scan(scan, now)
        self.each_tick()
        report = self.body.tick(now, **self.options)
        self._wire.append(report.velocity)
        if (velocity := self.command(self._wire.popleft())) is not None:
            self.base.command(velocity)
        self.reports.append(report)
        return report

    def run(self, seconds):
        """Tick until an answer comes, and return it; None if the time runs out."""
        for _ in range(round(seconds / TICK)):
            if enacted := self.tick().enacted:
                return enacted
        return None

    def begin(self, label, seconds):
        self.body.begin(Intended(label))
        return self.run(seconds)

    def enact(self, label):
        enacted = self.begin(label, 60)
        assert enacted, f"no answer to {label}: {self.faults}"
        return enacted

    def start(self, label):
        """Begin a motion on a warm body, and return when it is well under way."""
        self.run(1)
        self.reports.clear()
        self.body.begin(Intended(label))
        assert any(self.tick().velocity != STOP and self.body.senses.timed for _ in range(100))
        assert self.run(1.0 if label == "step" else 0.6) is None
        assert self.reports[-1].velocity != STOP

    def wander(self, interactions, seed=0):
        """Mostly step, and turn after a bump. Return the labels."""
        choice, labels = random.Random(seed).choice, [""]
        for _ in range(interactions):
            steps = [] if labels[-1] == "bump" else ["step"] * 6
            labels.append(self.enact(choice(["turn_left", "turn_right", *steps])).label)
        return labels[1:]
