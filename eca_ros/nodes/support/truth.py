"""The `truth` topic of a simulated body."""

from __future__ import annotations

from rclpy.node import Node

from eca_ros.enaction.world import World
from eca_ros.msg import Truth
from eca_ros.nodes.base import deliver
from eca_ros.nodes.support import topics
from eca_ros.storage.messages.building import Messages

_DELIVERY_SECONDS = 0.1


class TruthTopic:
    """Publishes a world's hidden state while anyone reads it."""

    def __init__(self, node: Node, world: World, listeners: int) -> None:
        self._world, self._listeners = world, listeners
        self._publisher = node.create_publisher(Truth, "truth", topics.RECORD)
        self._messages = Messages(topics.message_type)
        self._readers = 0

    def waiting(self) -> str:
        """Name the readers that the body waits for; empty once they have all been there."""
        if self._listeners and self._publisher.get_subscription_count() >= self._listeners:
            self._listeners = 0
        return f"waiting for {self._listeners} readers of `truth`" if self._listeners else ""

    def publish(self, stamp: int, run_id: str, step: int) -> None:
        """Publish the state after a step; step 0 is the start."""
        before, self._readers = self._readers, self._publisher.get_subscription_count()
        if self._readers > before:
            self._messages = Messages(topics.message_type)  # A new one sends the scene again.
        if not self._readers:
            return
        if self._messages.scene_is_due(self._world.scene, step):
            header = self._messages.header(stamp)
            self._publisher.publish(self._messages.truth(self._world, header, run_id, step))
        else:
            packer = topics.packer(run_id, "")
            self._publisher.publish(packer.truth(self._world.truth(), stamp, step))

    def close(self) -> None:
        """Wait for the last state to arrive."""
        deliver(self._publisher, seconds=_DELIVERY_SECONDS)
