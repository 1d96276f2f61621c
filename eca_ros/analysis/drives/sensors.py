"""What an ordinary robot's bag holds: scans, odometry and static transforms, robot by robot."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from eca_ros.analysis.runs.topics import namespace_of
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import MAX_LENGTH
from eca_ros.robot.diagnostics.check import Inspection
from eca_ros.robot.sensing.scan import MAX_BEAMS, Scan
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.bags.records import Topic
from eca_ros.storage.messages import parsing
from eca_ros.storage.messages.types import CLOCK, ODOMETRY, SCAN, TRANSFORMS

_USUAL_NAMES = {"scan", "odom"}
_MOST_BEAMS = 4_000_000
_MOST_SCANS = 6000
_LEAST_TICK = 0.05
"""Seconds between the readings of `/clock` that are decoded. Gazebo sends 1,000 a second."""


@dataclass
class Sensors:
    """One robot's lidar and odometry; either may be absent."""

    scan: Topic | None
    odom: Topic | None
    scans: list[tuple[float, Scan]] = field(default_factory=list)
    """An even sample of the scans, each with the time of its arrival."""
    poses: array[float] = field(default_factory=lambda: array("d"))
    """Five numbers a message: arrival, stamp, x, y, yaw."""
    inspection: Inspection = field(default_factory=Inspection)
    """What `eca check` makes of every message."""
    _stride: int = 1

    @property
    def main(self) -> Topic:
        """The lidar's topic, or else that of odometry."""
        return next(topic for topic in (self.scan, self.odom) if topic)

    @property
    def namespace(self) -> str:
        """The robot's namespace."""
        return namespace_of(self.main)

    def take_scan(self, message: Any, arrival: float) -> None:
        """Take a LaserScan."""
        if self.inspection.scan.count % self._stride == 0:
            beams = len(message.ranges)
            if len(self.scans) >= min(_MOST_SCANS, _MOST_BEAMS // min(beams + 1, MAX_BEAMS)):
                del self.scans[1::2]
                self._stride *= 2
            self.scans.append((arrival, Scan.from_message(message)))
        self.inspection.take_scan(message, arrival)

    def take_odometry(self, message: Any, arrival: float) -> None:
        """Take an Odometry. One that is no pose is left out."""
        self.inspection.take_odometry(message, arrival)
        with suppress(InputError):
            pose = parsing.read_odometry(message)
            if abs(pose.x) + abs(pose.y) < MAX_LENGTH:
                self.poses.extend((arrival, parsing.read_stamp(message.header) / 1e9, *pose))


def read_sensors(bag: Bag, *, without: Collection[str] = ()) -> list[Sensors]:
    """Read each robot of a bag, except those in the namespaces `without`."""
    robots = [each for each in _pair(bag.topics) if each.namespace not in without]
    names = {topic.name for each in robots for topic in (each.scan, each.odom) if topic}

    def wanted(topic: Topic) -> bool:
        if topic.type == TRANSFORMS:
            return topic.name.endswith("tf_static")
        return topic.name in names and topic.type in {SCAN, ODOMETRY}

    if not robots:
        return []
    seconds = _clock(bag)
    for topic, time, message in bag.messages(wanted):
        for robot in robots:
            if topic.type == TRANSFORMS:
                if f"{robot.namespace}/".startswith(f"{namespace_of(topic)}/"):
                    robot.inspection.take_transforms(message)
            elif robot.scan and robot.scan.name == topic.name:
                robot.take_scan(message, seconds(time))
            elif robot.odom and robot.odom.name == topic.name:
                robot.take_odometry(message, seconds(time))
    return [robot for robot in robots if robot.scans or robot.poses]


def _clock(bag: Bag) -> Callable[[int], float]:
    """Return what a node's clock read at each arrival: simulated time, where the bag has one.

    By the recorder's clock, a simulation that runs slowly would seem ever later.
    """
    ticks = array("d")
    if any(topic.name == "/clock" and topic.type == CLOCK for topic in bag.topics):
        for record in bag.records(lambda topic: (topic.name, topic.type) == ("/clock", CLOCK)):
            if not ticks or record.time / 1e9 > ticks[-2] + _LEAST_TICK:
                with suppress(InputError):
                    reading = bag.decode(record).clock
                    ticks.extend((record.time / 1e9, reading.sec + reading.nanosec / 1e9))
    arrivals, readings = np.frombuffer(ticks).reshape(-1, 2).T.copy()
    passed = np.diff(readings, prepend=readings[:1]).clip(min=0).cumsum()  # A reset takes no time.
    if not passed.any():
        return lambda time: time / 1e9
    readings = readings[0] + passed
    pace = passed[-1] / (arrivals[-1] - arrivals[0])

    def read(time: int) -> float:
        beyond = min(time / 1e9 - arrivals[0], 0) + max(time / 1e9 - arrivals[-1], 0)
        return float(np.interp(time / 1e9, arrivals, readings) + pace * beyond)

    return read


def _pair(topics: Sequence[Topic]) -> list[Sensors]:
    """Give the main lidar of each namespace the odometry whose name lies nearest to it."""
    scans, odometries = (_main(topics, SCAN, "scan"), _main(topics, ODOMETRY, "odom"))

    def nearness(scan: Topic, odom: Topic) -> tuple[int, int]:
        shared = set(PurePosixPath(scan.name).parents) & set(PurePosixPath(odom.name).parents)
        return len(shared), -odom.name.count("/")

    robots = [
        Sensors(scan, max(odometries, key=lambda odom: nearness(scan, odom), default=None))
        for scan in scans
    ]
    robots = robots or [Sensors(None, odom) for odom in odometries]
    return [robot for robot in robots if not any(_derived(robot, other) for other in robots)]


def _derived(candidate: Sensors, robot: Sensors) -> bool:
    """Tell whether these are a node's output, such as `odometry/filtered`, and no other robot."""
    odd, usual = PurePosixPath(candidate.main.name), PurePosixPath(robot.main.name)
    same_base = candidate.scan is None or candidate.odom is robot.odom
    named = usual.name in _USUAL_NAMES and odd.name not in _USUAL_NAMES
    return same_base and named and usual.parent in odd.parents


def _main(topics: Sequence[Topic], kind: str, usual: str) -> list[Topic]:
    """Return each namespace's topic of a type: that with the usual name, or else the busiest."""
    found = [topic for topic in topics if topic.type == kind and topic.count]
    found.sort(key=lambda topic: (topic.name.endswith(f"/{usual}"), topic.count))
    return sorted({namespace_of(t): t for t in found}.values(), key=lambda topic: topic.name)
