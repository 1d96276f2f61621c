"""The ROS graph, as the plain data that `robot.diagnostics.wiring` judges."""

from __future__ import annotations

from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, ReliabilityPolicy

from eca_ros.robot.diagnostics.wiring import Endpoint


class LiveGraph:
    """What one node has discovered."""

    def __init__(self, node: Node) -> None:
        self._node = node

    def resolve(self, topic: str) -> str:
        """Return a topic's full name, after remapping."""
        return topic if topic.startswith("/") else str(self._node.resolve_topic_name(topic))

    def topics(self) -> dict[str, list[str]]:
        """Return every topic, with its types."""
        return dict(self._node.get_topic_names_and_types())

    def readers(self, topic: str) -> list[Endpoint]:
        """Return a topic's subscriptions."""
        return list(map(_endpoint, self._node.get_subscriptions_info_by_topic(self.resolve(topic))))

    def writers(self, topic: str) -> list[Endpoint]:
        """Return a topic's publishers."""
        return list(map(_endpoint, self._node.get_publishers_info_by_topic(self.resolve(topic))))


def _endpoint(info: Any) -> Endpoint:
    return Endpoint(
        f"{info.node_namespace.rstrip('/')}/{info.node_name}",
        info.topic_type,
        reliable=info.qos_profile.reliability == ReliabilityPolicy.RELIABLE,
        latched=info.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL,
    )
