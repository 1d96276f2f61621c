"""What an ordinary robot's bag holds: scans, odometry and static transforms, robot by robot."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from eca_ros.analysis.drives.arrivals import Arrivals
from eca_ros.analysis.runs.topics import namespace_of
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import MAX_LENGTH
from eca_ros.robot.diagnostics.check import Inspection
from eca_ros.robot.sensing.scan import MAX_BEAMS, Scan
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.bags.records import Topic
from eca_ros.storage.messages import parsing
from eca_ros.storage.messages.types import ODOMETRY, SCAN, TRANSFORMS

_USUAL_NAMES = {"scan", "odom"}
_MOST_BEAMS = 4_000_000
_MOST_SCANS = 6000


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

    def take(self, topic: Topic, message: Any, arrival: float) -> None:
        """Take a message, if it is this robot's."""
        if topic.type == TRANSFORMS:
            if f"{self.namespace}/".startswith(f"{namespace_of(topic)}/"):
                self.inspection.take_transforms(message)
        elif self.scan and self.scan.name == topic.name:
            self._take_scan(message, arrival)
        elif self.odom and self.odom.name == topic.name:
            self._take_odometry(message, arrival)

    def _take_scan(self, message: Any, arrival: float) -> None:
        if self.inspection.scan.count % self._stride == 0:
            beams = len(message.ranges)
            if len(self.scans) >= min(_MOST_SCANS, _MOST_BEAMS // min(beams + 1, MAX_BEAMS)):
                del self.scans[1::2]
                self._stride *= 2
            self.scans.append((arrival, Scan.from_message(message)))
        self.inspection.take_scan(message, arrival)

    def _take_odometry(self, message: Any, arrival: float) -> None:
        self.inspection.take_odometry(message, arrival)
        with suppress(InputError):
            pose = parsing.read_odometry(message)
            if abs(pose.x) + abs(pose.y) < MAX_LENGTH:
                self.poses.extend((arrival, parsing.read_stamp(message.header) / 1e9, *pose))


def read_sensors(bag: Bag, *, without: Collection[str] = ()) -> tuple[list[Sensors], list[str]]:
    """Read each robot of a bag but those in the namespaces `without`, and notes on the recorder."""
    robots = [each for each in _pair(bag.topics) if each.namespace not in without]
    names = {(t.name, t.type) for each in robots for t in (each.scan, each.odom) if t}

    def wanted(topic: Topic) -> bool:
        if topic.type == TRANSFORMS:
            return topic.name.endswith("tf_static")
        return (topic.name, topic.type) in names

    if not robots:
        return [], []
    arrivals = Arrivals(bag, names)
    for topic, time, message in bag.messages(wanted):
        arrival, skipped = (0, 0) if topic.type == TRANSFORMS else arrivals.next(topic, time)
        if skipped:
            stamp = parsing.read_stamp(message.header) - round(skipped * 1e9)
            message.header.stamp.sec, message.header.stamp.nanosec = divmod(stamp, 10**9)
        for robot in robots:
            robot.take(topic, message, arrival)
    return [robot for robot in robots if robot.scans or robot.poses], arrivals.notes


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
