"""A simulated body's pose, as odometry and, where tf2_msgs is installed, as transforms."""

from __future__ import annotations

import struct

from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import QoSProfile

from eca_ros.enaction.motion import Motion, quaternion
from eca_ros.nodes.support import topics
from eca_ros.storage.messages.building import Message

MAP_FRAME, _ODOM_FRAME, _BASE_FRAME = "map", "odom", "base_link"
_ODOMETRY = struct.Struct("<4siII8sI16s2d8x4d288xd32xd288x").pack
"""An Odometry in CDR, which rclpy publishes several times sooner. What is skipped is zero."""
_FRAMES = len(_ODOM_FRAME) + 1, _ODOM_FRAME.encode(), len(_BASE_FRAME) + 1, _BASE_FRAME.encode()


def set_pose(translation: Message, rotation: Message, pose: Motion) -> None:
    """Fill in the two fields of a Pose or a Transform."""
    translation.x, translation.y = float(pose.x), float(pose.y)
    rotation.x, rotation.y, rotation.z, rotation.w = quaternion(pose.yaw)


class PoseTopics:
    """Publishes what a base would: the sum of its reported motions, errors and all."""

    def __init__(self, node: Node, qos: QoSProfile = topics.RELIABLE) -> None:
        self.pose = Motion()
        self._odom = node.create_publisher(Odometry, "odom", qos)
        self._tf_type = topics.optional_type("tf2_msgs/msg/TFMessage")
        self._tf = self._tf_type and node.create_publisher(self._tf_type, "tf", topics.RELIABLE)

    def move(self, displacement: Motion) -> None:
        """Add a reported motion."""
        self.pose = self.pose.then(displacement)

    def publish(
        self, stamp: int, true_pose: Motion, velocity: tuple[float, float] = (0, 0)
    ) -> None:
        """Publish the pose. The map's transform corrects odometry, as a localiser's would."""
        time, (x, y, yaw) = divmod(stamp, 10**9), self.pose
        self._odom.publish(_ODOMETRY(b"\0\1", *time, *_FRAMES, x, y, *quaternion(yaw), *velocity))
        if self._tf is None or not self._tf.get_subscription_count():
            return
        correction = true_pose.then(Motion().since(self.pose))
        links = (MAP_FRAME, _ODOM_FRAME, correction), (_ODOM_FRAME, _BASE_FRAME, self.pose)
        message = self._tf_type()
        for parent, child, motion in links:
            link = topics.message_type("geometry_msgs/msg/TransformStamped")(child_frame_id=child)
            link.header.stamp.sec, link.header.stamp.nanosec = time
            link.header.frame_id = parent
            set_pose(link.transform.translation, link.transform.rotation, motion)
            message.transforms.append(link)
        self._tf.publish(message)
