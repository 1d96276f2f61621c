"""An ordinary bag of a simulated robot that someone steers in curves through every room."""

import cmath
import math

import numpy as np

from eca_ros import Motion
from eca_ros.robot.geometry import position
from eca_ros.robot.localization.odometry import Velocity
from eca_ros.storage.bags.writer import BagWriter
from eca_ros.storage.messages.building import Messages
from eca_ros.storage.messages.typestore import typestore


def tour(world):
    """The points of a round through a generated flat: straight through each door in turn."""
    doors, points = world.room.arena.doorways, []
    centres = [complex(door.x, door.y) for door in doors]
    middle = sum(centres) / len(centres)
    for centre, door in sorted(
        zip(centres, doors, strict=True), key=lambda e: cmath.phase(e[0] - middle)
    ):
        through = 0.6j * cmath.rect(1, door.yaw)
        through *= math.copysign(1, (through / (centre - middle)).imag)
        points += [centre - through, centre + through]
    return [*points, points[0]]


def record_drive(world, points, path):
    """Start at the first point, and steer toward each of the others."""
    base, store = world.base, typestore()
    base.place(Motion(points[0].real, points[0].imag, cmath.phase(points[1] - points[0]) + 0.4))
    kinds, messages, bag = store.types, Messages(store.types.__getitem__), BagWriter(path)

    def write(topic, message, time):
        kind = message.__msgtype__
        bag.write(topic, kind, round((1000 + time) * 1e9), store.serialize_cdr(message, kind))

    def geometry(name, *fields):
        return kinds[f"geometry_msgs/msg/{name}"](*fields)

    for point in points[1:]:
        while abs(way := point - position(base.pose)) > 0.08 and base.time < 600:
            error = math.remainder(cmath.phase(way) - base.pose.yaw, math.tau)
            base.command(Velocity(0.2 * max(1 - abs(error), 0), min(max(1.5 * error, -0.8), 0.8)))
            time, (x, y, yaw), _, scan = base.advance()
            pose = geometry("Pose", geometry("Point", x, y, 0.0), messages.quaternion(yaw))
            still = geometry("Twist", *[geometry("Vector3", 0.0, 0.0, 0.0)] * 2)
            odometry = kinds["nav_msgs/msg/Odometry"](
                messages.header(round((1000 + time) * 1e9), "odom"),
                "base_link",
                geometry("PoseWithCovariance", pose, np.zeros(36)),
                geometry("TwistWithCovariance", still, np.zeros(36)),
            )
            write("/odom", odometry, time)
            if scan:
                sweep = kinds["sensor_msgs/msg/LaserScan"](
                    messages.header(round((1000 + scan.stamp) * 1e9), "base_scan"),
                    *(scan.angle_min, scan.angles[-1], scan.angle_increment, scan.time_increment),
                    *(0.2, scan.range_min, scan.range_max),
                    *(scan.ranges.astype("f"), np.zeros(0, "f")),
                )
                write("/scan", sweep, time)
    bag.close()
