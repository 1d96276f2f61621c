"""The topics that the TurtleBot's body senses by."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable

from rclpy.exceptions import InvalidTopicNameException
from rclpy.qos import qos_profile_sensor_data

from eca_ros.enaction.errors import InputError
from eca_ros.nodes.base import BaseNode
from eca_ros.nodes.support import topics
from eca_ros.nodes.turtlebot_io.clock import BodyClock
from eca_ros.nodes.turtlebot_io.live_graph import LiveGraph
from eca_ros.robot.body import Body
from eca_ros.robot.diagnostics import wiring
from eca_ros.robot.localization.mount import Frames, Mount
from eca_ros.robot.sensing.hazards import Hazard, read_hazards
from eca_ros.robot.sensing.reaching import TAG_TOPIC
from eca_ros.robot.sensing.scan import Scan
from eca_ros.storage.messages.building import Message
from eca_ros.storage.messages.parsing import read_odometry, read_stamp

TRANSFORMS = "tf2_msgs/msg/TFMessage"


def hear_transforms(node: BaseNode, take: Callable[[Message], None]) -> None:
    """Subscribe to static transforms, if their type is installed.

    A TurtleBot 4 in a namespace keeps them there, and a TurtleBot 3 does not.
    """
    if kind := topics.optional_type(TRANSFORMS):
        for topic in {node.resolve_topic_name(name) for name in ("tf_static", "/tf_static")}:
            node.create_subscription(kind, topic, take, topics.LATCHED_READER)


class SenseTopics:
    """Gives the body each message with the time of its arrival. All are read as best effort."""

    def __init__(self, node: BaseNode, body: Body, clock: BodyClock) -> None:
        self._node, self._body, self._clock = node, body, clock
        self._frames, self._scan_frame, self._base_frame = Frames(), "", ""
        self.mount: Mount | None = None
        """Where the transforms put the lidar, if they do."""
        self._hazards: dict[str, frozenset[Hazard]] = {}
        self._graph = LiveGraph(node)
        self._subscribe("scan", wiring.SCAN, self._hear_scan)
        self._subscribe("odom", wiring.ODOMETRY, self._hear_odometry)
        hear_transforms(node, self._hear_transforms)
        for topic, kind in body.profile.hazards.items():
            if topics.optional_type(kind):
                self._subscribe(topic, kind, functools.partial(self._hear_hazards, topic))
            else:
                node.get_logger().info(f"{topic} is not read, as {kind} is not installed")
        for name, action in body.profile.actions.items():
            self._subscribe(action.topic, wiring.READING, functools.partial(self._hear_own, name))
        if (sight := body.sight) and (camera := body.profile.camera):
            self._subscribe(camera.info_topic, wiring.CAMERA_INFO, lambda m, _: sight.take_info(m))
            self._subscribe(
                camera.topic,
                wiring.image_type(camera),
                lambda image, now: sight.take_image(image, _stamp(image), now),
            )
        elif reaching := body.reaching:
            self._subscribe(
                TAG_TOPIC, wiring.TAG, lambda tag, now: reaching.take_tag(tag.data, now)
            )

    def missing(self) -> str:
        """Say where a sensor that was never heard may be, by the graph; empty if all were heard."""
        senses = self._body.senses
        sensors = (senses.scan_freshness, wiring.SCAN), (senses.odom_freshness, wiring.ODOMETRY)
        for sensor, kind in sensors:
            if sensor.time == -math.inf:
                return wiring.missing(self._graph, sensor.name, kind)
        return ""

    def _subscribe(self, topic: str, kind: str, take: Callable[[Message, float], None]) -> None:
        def hear(message: Message) -> None:
            now = self._clock.arrival(_stamp(message) if hasattr(message, "header") else 0.0)
            try:
                if now is not None:
                    take(message, now)
            except InputError as error:
                self._node.status.refuse(topic, error)

        try:
            self._node.create_subscription(
                topics.message_type(kind), topic, hear, qos_profile_sensor_data
            )
        except InvalidTopicNameException as error:
            raise InputError(f"{topic!r} is not a topic's name; correct the profile") from error

    def _hear_scan(self, message: Message, now: float) -> None:
        if message.header.frame_id != self._scan_frame:
            self._scan_frame = message.header.frame_id
            self._remount()
        self._body.take_scan(Scan.from_message(message), now)

    def _hear_odometry(self, message: Message, now: float) -> None:
        if message.child_frame_id != self._base_frame:
            self._base_frame = message.child_frame_id
            self._remount()
        try:
            self._body.take_odometry(_stamp(message), read_odometry(message), now)
        except InputError:
            self._body.senses.odom_freshness.refuse("its pose is unusable; restart the base", now)
            raise

    def _hear_hazards(self, topic: str, message: Message, now: float) -> None:
        self._hazards[topic] = read_hazards(message)
        self._body.take_hazards(frozenset().union(*self._hazards.values()), now)

    def _hear_own(self, action: str, message: Message, now: float) -> None:
        position = next(((point.x, point.y) for point in message.position), None)
        self._body.take_reading(action, message.label, position, _stamp(message), now)

    def _hear_transforms(self, message: Message) -> None:
        self._frames.add(message.transforms)
        self._remount()

    def _remount(self) -> None:
        mount = self._frames.mount(self._scan_frame, self._base_frame)
        if mount is not None and mount != self.mount:
            self.mount = mount
            if not mount.flaw:
                self._body.mount_lidar(mount.pose, inverted=mount.inverted)


def _stamp(message: Message) -> float:
    return read_stamp(message.header) / 1e9
