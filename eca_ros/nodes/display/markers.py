"""Pictures for RViz: the maze, the turtle, spatial memory and bundles."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence

from rclpy.node import Node

from eca_ros.enaction.explanation import Explanation
from eca_ros.enaction.motion import Motion, Point
from eca_ros.enaction.world import Scene
from eca_ros.nodes.base import deliver
from eca_ros.nodes.status import steady_timer
from eca_ros.nodes.support import topics
from eca_ros.storage.messages.building import Message

Colour = tuple[float, float, float, float]

MAP_FRAME = "map"

# Okabe and Ito's palette, which the colour-blind can tell apart.
_PALETTE = [
    (0.90, 0.62, 0.0),
    (0.34, 0.71, 0.91),
    (0.0, 0.62, 0.45),
    (0.94, 0.89, 0.26),
    (0.80, 0.47, 0.65),
    (0.84, 0.37, 0.0),
    (0.0, 0.45, 0.70),
]
_WHITE = (1.0, 1.0, 1.0)
_CELLS = {"#": (0.55, 0.55, 0.55, 1.0), "g": (*_PALETTE[1], 0.4), "f": (*_PALETTE[2], 1.0)}
_WALL_HEIGHT = 0.3
_MOST_BUNDLES = 8
_MOST_MEMBERS = 6
_BUSY_PERIOD = 0.05
_IDLE_PERIOD = 0.5
_ORIGIN = Motion()


class Drawing:
    """The markers of one picture. Lengths are in the frame's units."""

    def __init__(self) -> None:
        self.markers: list[Message] = []
        self._marker = topics.message_type("visualization_msgs/msg/Marker")
        self._point = topics.message_type("geometry_msgs/msg/Point")
        self._colour = topics.message_type("std_msgs/msg/ColorRGBA")

    def maze(self, scene: Scene) -> None:
        """Draw walls, glass and food."""
        cells = [
            (scene.centre(row, column), _CELLS[kind])
            for row, line in enumerate(scene.rows)
            for column, kind in enumerate(line)
            if kind in _CELLS
        ]
        size = scene.cell_size
        marker = self._add("maze", self._marker.CUBE_LIST, (size, size, size * _WALL_HEIGHT))
        self._fill(marker, cells, size * _WALL_HEIGHT / 2)

    def turtle(self, pose: Motion, size: float) -> None:
        """Draw the body as an arrow, in a place of this width."""
        tail = pose.then(Motion(-0.35 * size))
        scale = 0.7 * size, 0.25 * size, 0.25 * size
        self._add("turtle", self._marker.ARROW, scale, tail, 0.15 * size, (*_PALETTE[5], 1.0))

    def points(self, name: str, points: Iterable[Point], size: float) -> None:
        """Draw dots, such as a scan's."""
        marker = self._add(name, self._marker.SPHERE_LIST, (size, size, size))
        self._fill(marker, [(point, (*_PALETTE[3], 1.0)) for point in points], size)

    def curve(self, name: str, points: Iterable[Point], width: float) -> None:
        """Draw a line through points, such as a signal's."""
        marker = self._add(name, self._marker.LINE_STRIP, (width, 0.0, 0.0))
        self._fill(marker, [(point, (*_PALETTE[1], 1.0)) for point in points], 0.0, least=2)

    def stripes(self, colours: Iterable[float]) -> None:
        """Draw the stripes in view, oldest on the left."""
        stripes = [
            ((0.5 * index, 0.0), (*_PALETTE[int(colour) % len(_PALETTE)], 1.0))
            for index, colour in enumerate(colours)
        ]
        self._fill(self._add("stripes", self._marker.CUBE_LIST, (0.45, 2.0, 0.1)), stripes, 0.0)

    def caption(self, name: str, text: str, at: Point, height: float) -> None:
        """Write text that faces the viewer."""
        marker = self._add(name, self._marker.TEXT_VIEW_FACING, (0.0, 0.0, height), Motion(*at))
        marker.pose.position.z, marker.text = 4 * height, text
        if not text:
            marker.action = marker.DELETE

    def mind(
        self, explanation: Explanation, size: float, frame: str = MAP_FRAME, at: Motion = _ORIGIN
    ) -> None:
        """Draw spatial memory around a body that is `at` in `frame`, and list the bundles.

        Each place has its bundle's colour, and fades with age.
        """
        first = len(self.markers)
        places = [
            (
                at.to_start((place.x * size, place.y * size)),
                (*_bundle_colour(place.bundle), max(0.25, 1 - place.age / 20)),
            )
            for place in explanation.places
        ]
        marker = self._add("spatial_memory", self._marker.SPHERE_LIST, (0.4 * size,) * 3)
        self._fill(marker, places, 0.5 * size)
        for index in range(_MOST_BUNDLES):
            members = explanation.bundles[index] if index < len(explanation.bundles) else ()
            more = f" (+{len(members) - _MOST_MEMBERS})" if len(members) > _MOST_MEMBERS else ""
            text = ", ".join(members[:_MOST_MEMBERS]) + more
            self.caption("bundles", text, (at.x, at.y - size * (0.8 + 0.25 * index)), 0.15 * size)
            self.markers[-1].id = index
            self.markers[-1].color = self._rgba((*_bundle_colour(index), 1.0))
        for marker in self.markers[first:]:
            marker.header.frame_id, marker.frame_locked = frame, True

    def _add(
        self,
        name: str,
        kind: int,
        scale: tuple[float, float, float],
        pose: Motion = _ORIGIN,
        z: float = 0.0,
        colour: Colour = (*_WHITE, 1.0),
    ) -> Message:
        marker = self._marker(ns=name, type=kind, color=self._rgba(colour))
        marker.header.frame_id = MAP_FRAME
        marker.scale.x, marker.scale.y, marker.scale.z = map(float, scale)
        set_pose(marker.pose.position, marker.pose.orientation, pose)
        marker.pose.position.z = z
        self.markers.append(marker)
        return marker

    def _fill(
        self, marker: Message, items: Sequence[tuple[Point, Colour]], z: float, least: int = 1
    ) -> None:
        marker.points = [self._point(x=float(x), y=float(y), z=z) for (x, y), _ in items]
        marker.colors = [self._rgba(colour) for _, colour in items]
        if len(items) < least:
            marker.action = marker.DELETE

    def _rgba(self, colour: Colour) -> Message:
        return self._colour(**dict(zip("rgba", colour, strict=True)))


def _bundle_colour(bundle: int) -> tuple[float, float, float]:
    return _WHITE if bundle < 0 else _PALETTE[bundle % len(_PALETTE)]


def set_pose(translation: Message, rotation: Message, pose: Motion) -> None:
    """Fill in the two fields of a Pose or a Transform."""
    translation.x, translation.y = float(pose.x), float(pose.y)
    rotation.z, rotation.w = math.sin(pose.yaw / 2), math.cos(pose.yaw / 2)


class MarkerTopic:
    """Publishes `markers` up to 20 times a second, and draws only while someone listens."""

    def __init__(
        self, node: Node, draw: Callable[[Drawing], None], version: Callable[[], object]
    ) -> None:
        """`version` gives a new value whenever the picture would be another."""
        self._draw, self._version = draw, version
        self._array = topics.message_type("visualization_msgs/msg/MarkerArray")
        self._publisher = node.create_publisher(self._array, "markers", topics.RELIABLE)
        self._drawn = self._seen = object()
        self.listeners = 0
        self.newcomer = False
        """True while drawing for a reader that has not seen the earlier pictures."""
        self._busy = steady_timer(node, _BUSY_PERIOD, self._publish)
        self._busy.cancel()
        steady_timer(node, _IDLE_PERIOD, self._look_round)

    def flush(self) -> None:
        """Publish the picture as it is now, and see it delivered."""
        self._publish()
        deliver(self._publisher, seconds=_IDLE_PERIOD)

    def _look_round(self) -> None:
        """Greet new readers, and run the quick timer only while a watched picture is changing."""
        listeners, version = self._publisher.get_subscription_count(), self._version()
        self.newcomer, changing = listeners > self.listeners, version != self._seen
        self.listeners, self._seen = listeners, version
        self._publish()
        if not (listeners and changing):
            self._busy.cancel()
        elif self._busy.is_canceled():
            self._busy.reset()

    def _publish(self) -> None:
        version = self._version()
        if self.listeners and (self.newcomer or version != self._drawn):
            drawing = Drawing()
            self._draw(drawing)
            self._drawn, self.newcomer = version, False
            self._publisher.publish(self._array(markers=drawing.markers))
