"""The `markers` topic: layers of a picture, each drawn when it changes and someone is watching."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from rclpy.node import Node
from rclpy.serialization import serialize_message

from eca_ros.nodes.base import deliver
from eca_ros.nodes.display.drawing import Drawing
from eca_ros.nodes.status import steady_timer
from eca_ros.nodes.support import topics

_FRAME_PERIOD = 0.05
_POLL_PERIOD = 0.5
_RESEND_PERIOD = 2.0
_DRAWING_SHARE = 0.1
"""The most of a node's time that one layer may take."""


@dataclass
class Layer:
    """Markers that change together. `version` returns another value whenever they would."""

    draw: Callable[[Drawing], None]
    version: Callable[[], object]
    drawn_version: object = None
    serialized: bytes = b""
    next_drawing: float = -math.inf


class MarkerTopic:
    """Publishes each change, and all layers again now and then: RViz's Reset tells no publisher."""

    def __init__(self, node: Node, *layers: Layer) -> None:
        self._layers = layers
        self._array = topics.message_type("visualization_msgs/msg/MarkerArray")
        self._publisher = node.create_publisher(self._array, "markers", topics.RELIABLE)
        self._resent = -math.inf
        self.readers = 0
        self._frames = steady_timer(node, _FRAME_PERIOD, self._publish_changes)
        self._frames.cancel()
        steady_timer(node, _POLL_PERIOD, self._poll)

    def flush(self) -> None:
        """Publish the picture as it is now, and wait until it has arrived."""
        if self.readers:
            for layer in self._layers:
                self._redraw(layer)
            deliver(self._publisher, seconds=_POLL_PERIOD)

    def _poll(self) -> None:
        before, self.readers = self.readers, self._publisher.get_subscription_count()
        if not self.readers:
            self._frames.cancel()
        elif self.readers > before or time.monotonic() - self._resent > _RESEND_PERIOD:
            self._resent = time.monotonic()
            self._frames.reset()
            for layer in self._layers:
                if layer.serialized:
                    self._publisher.publish(layer.serialized)

    def _publish_changes(self) -> None:
        for layer in self._layers:
            if time.monotonic() >= layer.next_drawing:
                self._redraw(layer)

    def _redraw(self, layer: Layer) -> None:
        version, began = layer.version(), time.thread_time()
        if layer.serialized and version == layer.drawn_version:
            return
        drawing = Drawing()
        layer.draw(drawing)
        layer.drawn_version = version
        layer.serialized = serialize_message(self._array(markers=drawing.markers))
        layer.next_drawing = time.monotonic() + (time.thread_time() - began) / _DRAWING_SHARE
        self._publisher.publish(layer.serialized)
