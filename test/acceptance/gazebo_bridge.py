"""Runs under Gazebo's own Python: reads a velocity, simulates a tick, prints what it gave."""

import base64
import json
import math
import os
import sys
import time
from collections import deque

from gz.math import Pose3d  # noqa: F401 - Its bindings must be loaded for a link's pose.
from gz.msgs.camera_info_pb2 import CameraInfo
from gz.msgs.contacts_pb2 import Contacts
from gz.msgs.image_pb2 import Image
from gz.msgs.laserscan_pb2 import LaserScan
from gz.msgs.odometry_pb2 import Odometry
from gz.msgs.twist_pb2 import Twist
from gz.sim import Link, Model, TestFixture, World, world_entity
from gz.transport import Node

STEPS_A_TICK = 25


def stamp(message):
    return message.header.stamp.sec + message.header.stamp.nsec * 1e-9


def main(world, *camera):
    scans, odometry, contacts, state = deque(), deque(maxlen=1), deque(), {}

    def observe(info, entities):
        robot = Model(World(world_entity(entities)).model_by_name(entities, "robot"))
        pose = Link(robot.canonical_link(entities)).world_pose(entities)
        state.update(time=info.sim_time.total_seconds(), pose=[pose.x(), pose.y(), pose.yaw()])

    node = Node()
    node.subscribe(LaserScan, "/scan", scans.append)
    node.subscribe(Odometry, "/odom", odometry.append)
    node.subscribe(Contacts, "/contacts", contacts.append)
    images, infos = deque(maxlen=1), deque(maxlen=1)
    if camera:
        node.subscribe(Image, "/camera/image", images.append)
        node.subscribe(CameraInfo, "/camera/camera_info", infos.append)
    commands = node.advertise("/cmd_vel", Twist)
    fixture = TestFixture(world)
    fixture.on_post_update(observe)
    fixture.finalize()
    for line in sys.stdin:
        twist = Twist()
        twist.linear.x, twist.angular.z = json.loads(line)
        commands.publish(twist)
        fixture.server().run(True, STEPS_A_TICK, False)
        time.sleep(0.003)  # Lets the transport's threads deliver.
        reply = {**state, "contacts": len(contacts)}
        if odometry:
            message = odometry.pop()
            position, rotation = message.pose.position, message.pose.orientation
            yaw = 2 * math.atan2(rotation.z, rotation.w)
            reply["odometry"] = [stamp(message), position.x, position.y, yaw]
        if scans:
            scan = scans.popleft()
            reply["scan"] = [
                *(stamp(scan), scan.angle_min, scan.angle_step),
                *(list(scan.ranges), scan.range_min, scan.range_max),
            ]
        if images and infos:
            image = images.pop()
            reply["image"] = [stamp(image), base64.b64encode(image.data).decode()]
            reply["k"] = list(infos[0].intrinsics.k)
        print("\ntick", json.dumps(reply), flush=True)
    os._exit(0)  # The renderer's destructors can hang.


if __name__ == "__main__":
    main(*sys.argv[1:])
