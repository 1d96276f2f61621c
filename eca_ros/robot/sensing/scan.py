"""One sweep of a lidar, as plain data."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from eca_ros.robot.geometry import Array, Points
from eca_ros.robot.profile import Lidar

MIN_BEAMS = 60
MAX_BEAMS = 20_000


class Scan(NamedTuple):
    """The fields of a `sensor_msgs/LaserScan` that the body reads. Times are in seconds."""

    stamp: float
    angle_min: float
    angle_increment: float
    ranges: Array
    range_min: float = 0.0
    range_max: float = math.inf
    time_increment: float = 0.0

    @classmethod
    def from_message(cls, message: Any) -> Scan:
        """Return the scan in a message from rclpy, from rosbags, or of the same shape."""
        stamp = message.header.stamp
        return cls(
            stamp.sec + stamp.nanosec * 1e-9,
            float(message.angle_min),
            float(message.angle_increment),
            np.asarray(message.ranges, dtype=float),
            float(message.range_min),
            float(message.range_max),
            float(message.time_increment),
        )

    @property
    def angles(self) -> Array:
        """Each beam's direction in the lidar's frame."""
        return self.angle_min + self.angle_increment * np.arange(len(self.ranges))

    @property
    def returned(self) -> Array:
        """Which beams measured something. Drivers mark the others 0, NaN, ±inf or `range_max`."""
        return (self.ranges > 0) & (self.ranges < self.range_max)

    def returns(self, lidar: Lidar) -> Points:
        """Return where the beams ended, in the base's frame."""
        sound = self.returned & (self.ranges > lidar.blind)
        angles = lidar.yaw + (-self.angles if lidar.inverted else self.angles)[sound]
        return np.asarray(complex(lidar.x, lidar.y) + self.ranges[sound] * np.exp(1j * angles))

    def flaw(self, lidar: Lidar) -> str:
        """Say why nothing can be read from this scan; empty if something can."""
        beams = len(self.ranges)
        if not MIN_BEAMS <= beams <= MAX_BEAMS:
            return f"the scan has {beams:,} beams; the body needs {MIN_BEAMS} to {MAX_BEAMS:,}"
        if not (abs(self.angle_min) < 100 and 1 < abs(self.angle_increment) * beams < 7):
            return (
                "the scan's angle_min or angle_increment makes no sense; check the lidar's driver"
            )
        if not self.range_min < self.range_max:
            return "the scan's range_max is not above its range_min; check the lidar's driver"
        near = self.ranges <= max(self.range_min, lidar.blind) + 0.005
        pinned = np.count_nonzero(near & (self.ranges != 0))
        if pinned > beams / 2 and np.count_nonzero(self.returned & ~near) < beams / 20:
            return "every beam is at the lidar's minimum range; uncover the lidar, or restart it"
        return ""
