"""What a TurtleBot's own drivers publish, from a simulated base."""

from __future__ import annotations

import math
from array import array

from rclpy.node import Node
from rclpy.qos import QoSProfile, qos_profile_sensor_data
from transforms3d.euler import euler2quat

from eca_ros.nodes.support import topics
from eca_ros.nodes.support.pose import PoseTopics
from eca_ros.nodes.turtlebot_io.senses import TRANSFORMS
from eca_ros.robot.diagnostics.wiring import SCAN, TAG
from eca_ros.robot.sensing.reaching import TAG_TOPIC
from eca_ros.robot.sensing.scan import Scan
from eca_ros.simulation.model import LIDAR_HEIGHT
from eca_ros.simulation.robot import Readings, SimulatedRobot
from eca_ros.storage.messages.building import Messages

_BASE_FRAME, _SCAN_FRAME = "base_link", "base_scan"
_QOS = {True: QoSProfile(depth=10), False: qos_profile_sensor_data}


class DriverTopics:
    """Publishes `odom`, `scan` and images or tags, with the QoS of the robot imitated."""

    def __init__(self, node: Node, robot: SimulatedRobot) -> None:
        self._base, simulated = robot.base, robot.base.profile.simulation
        self._messages = Messages(topics.message_type)
        self._pose = PoseTopics(node, _QOS[simulated.reliable_odom])
        self._scan_type = topics.message_type(SCAN)
        self._scan = node.create_publisher(self._scan_type, "scan", _QOS[simulated.reliable_scan])
        self._camera = self._tags = None
        if robot.renderer and (camera := robot.base.profile.camera):
            from eca_ros.nodes.turtlebot_io.sim_camera import CameraTopics  # It loads OpenCV.

            self._camera = CameraTopics(node, camera, robot.renderer.lens)
        elif robot.room.furnishing.placed:
            self._tags = node.create_publisher(topics.message_type(TAG), TAG_TOPIC, 10)
        if kind := topics.optional_type(TRANSFORMS):
            self._publish_mount(node, kind)

    def publish(self, readings: Readings) -> None:
        """Publish one tick."""
        sample, image, tags = readings
        stamp = nanoseconds(sample.time)
        self._pose.move(sample.odometry.since(self._pose.pose))
        self._pose.publish(stamp, self._base.pose, sample.velocity)
        if sample.scan is not None:
            self._publish_scan(sample.scan)
        if self._camera and image:
            self._camera.publish(image, self._messages.header(stamp, "camera"))
        if self._tags:
            for name in tags:
                self._tags.publish(self._tags.msg_type(data=name))

    def _publish_scan(self, scan: Scan) -> None:
        self._scan.publish(
            self._scan_type(
                header=self._messages.header(nanoseconds(scan.stamp), _SCAN_FRAME),
                angle_min=scan.angle_min,
                angle_max=float(scan.angles[-1]),
                angle_increment=scan.angle_increment,
                time_increment=scan.time_increment,
                scan_time=1 / self._base.lidar.rate,
                range_min=scan.range_min,
                range_max=scan.range_max,
                ranges=array("f", scan.ranges.astype("f").tobytes()),
            )
        )

    def _publish_mount(self, node: Node, kind: type) -> None:
        lidar = self._base.profile.lidar
        link = topics.message_type("geometry_msgs/msg/TransformStamped")(
            header=self._messages.header(0, _BASE_FRAME), child_frame_id=_SCAN_FRAME
        )
        move = link.transform.translation
        move.x, move.y, move.z = lidar.x, lidar.y, LIDAR_HEIGHT
        turn = link.transform.rotation
        turn.w, turn.x, turn.y, turn.z = map(
            float, euler2quat(math.pi * lidar.inverted, 0, lidar.yaw)
        )
        node.create_publisher(kind, "tf_static", topics.LATCHED).publish(kind(transforms=[link]))


def nanoseconds(seconds: float) -> int:
    """Return a time as stamps hold it."""
    return round(seconds * 1e9)
