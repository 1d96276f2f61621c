"""RViz markers for the maze, the body, and what the agent remembers and plans."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence

import numpy as np

from eca_ros.enaction.explanation import Explanation
from eca_ros.enaction.motion import Motion, Point
from eca_ros.enaction.world import Scene
from eca_ros.nodes.support import topics
from eca_ros.nodes.support.pose import MAP_FRAME, set_pose
from eca_ros.storage.messages.building import Message
from eca_ros.worlds.maze.maps import FOOD, GLASS, GOAL, HARM, PREY, WALL

Colour = tuple[float, float, float, float]

# Okabe and Ito's palette, which the colour-blind can tell apart.
_ORANGE, _SKY, _GREEN, _YELLOW, _PURPLE, _RED, _BLUE = _PALETTE = (
    (0.90, 0.62, 0.0),
    (0.34, 0.71, 0.91),
    (0.0, 0.62, 0.45),
    (0.94, 0.89, 0.26),
    (0.80, 0.47, 0.65),
    (0.84, 0.37, 0.0),
    (0.0, 0.45, 0.70),
)
_WHITE = (1.0, 1.0, 1.0)
_CELLS = {
    WALL: (0.4, 0.4, 0.4, 1.0),
    GLASS: (*_SKY, 0.4),
    FOOD: (*_GREEN, 1.0),
    GOAL: (*_YELLOW, 1.0),
    PREY: (*_PURPLE, 1.0),
    HARM: (*_RED, 0.4),
}
_WALL_HEIGHT = 0.3
_MOST_BUNDLES = 8
_MOST_MEMBERS = 4
_ORIGIN = Motion()


class Drawing:
    """The markers of one picture, in the units of `frame`. `size` is the width of a place."""

    def __init__(self, frame: str = MAP_FRAME) -> None:
        self.frame = frame
        self.markers: list[Message] = []
        self._marker = topics.message_type("visualization_msgs/msg/Marker")
        self._point = topics.message_type("geometry_msgs/msg/Point")
        self._colour = topics.message_type("std_msgs/msg/ColorRGBA")

    def maze(self, scene: Scene) -> None:
        """Draw the walls around the floor, and whatever lies on it."""
        size = scene.cell_size
        cells = [(scene.centre(*cell), _CELLS[kind]) for cell, kind in _visible_cells(scene)]
        marker = self._add("maze", self._marker.CUBE_LIST, (size, size, size * _WALL_HEIGHT))
        self._fill(marker, cells, size * _WALL_HEIGHT / 2)

    def turtle(self, pose: Motion, size: float) -> None:
        """Draw the body as an arrow."""
        tail = pose.then(Motion(-0.35 * size))
        scale = 0.7 * size, 0.25 * size, 0.25 * size
        self._add("turtle", self._marker.ARROW, scale, tail, 2 * size, (*_RED, 1.0))

    def points(self, name: str, points: Iterable[Point], size: float) -> None:
        """Draw dots, such as a scan's."""
        marker = self._add(name, self._marker.SPHERE_LIST, (size, size, size))
        self._fill(marker, [(point, (*_YELLOW, 1.0)) for point in points], size)

    def curve(self, name: str, points: Iterable[Point], width: float, z: float = 0.0) -> None:
        """Draw a line through points, such as a signal's."""
        marker = self._add(name, self._marker.LINE_STRIP, (width, 0.0, 0.0))
        self._fill(marker, [(point, (*_WHITE, 1.0)) for point in points], z, least=2)

    def stripes(self, colours: Iterable[float]) -> None:
        """Draw the stripes in view, oldest on the left."""
        stripes = [
            ((0.5 * index, 0.0), (*_numbered_colour(int(colour)), 1.0))
            for index, colour in enumerate(colours)
        ]
        self._fill(self._add("stripes", self._marker.CUBE_LIST, (0.45, 2.0, 0.1)), stripes, 0.0)

    def caption(self, name: str, text: str, at: Point, size: float, line: int = 0) -> Message:
        """Write text that faces the viewer, `line` lines below a point; negative for above.

        Blank lines make the offset, so that it holds on the screen however the frame is turned.
        """
        height = size / 5
        # RViz 2 takes x for the width of a space, which is otherwise near a metre.
        scale = height / 3, 0.0, height
        marker = self._add(name, self._marker.TEXT_VIEW_FACING, scale, Motion(*at), size)
        marker.text = "\n\n" * line + text + "\n\n" * -line
        if not text:
            marker.action = marker.DELETE
        return marker

    def explanation(self, explanation: Explanation, size: float, at: Motion) -> None:
        """Draw spatial memory, the bundles and the plan of an agent whose body is `at`."""
        places = [
            (
                at.to_start((place.x * size, place.y * size)),
                (*_numbered_colour(place.bundle), max(0.25, 1 - place.age / 20)),
            )
            for place in explanation.places
        ]
        marker = self._add("spatial_memory", self._marker.SPHERE_LIST, (0.25 * size,) * 3)
        self._fill(marker, places, 0.5 * size)
        self._legend(explanation.bundles, size)
        self._plan(explanation, size, at)

    def remembered_places(self, knowledge: str, size: float, origin: Motion | None) -> None:
        """Draw the place memory in a Knowledge message's JSON, as tiles in the bundles' colours."""
        scale = 0.6 * size, 0.6 * size, 0.01 * size
        marker = self._add("places", self._marker.CUBE_LIST, scale, origin or _ORIGIN)
        tiles = [
            ((x * size, y * size), _dimmed(_numbered_colour(bundle)))
            for x, y, bundle in (_read_places(knowledge) if origin else ())
        ]
        self._fill(marker, tiles, 1.1 * _WALL_HEIGHT * size)

    def _legend(self, bundles: Sequence[Sequence[str]], size: float) -> None:
        for index in range(_MOST_BUNDLES):
            members = bundles[index] if index < len(bundles) else ()
            more = f" (+{len(members) - _MOST_MEMBERS})" if len(members) > _MOST_MEMBERS else ""
            text = ", ".join(members[:_MOST_MEMBERS]) + more
            marker = self.caption("bundles", text, (0.0, 0.0), size, line=9 + index)
            marker.id, marker.color = index, self._rgba((*_numbered_colour(index), 1.0))

    def _plan(self, explanation: Explanation, size: float, at: Motion) -> None:
        origin = memory_origin(explanation, size, at)
        route = [origin.to_start((x * size, y * size)) for x, y in explanation.route if origin]
        self.curve("plan", [at[:2], *route], 0.06 * size, 0.6 * size)
        end = route[-1] if route else at[:2]
        self.caption("purpose", explanation.purpose, end, size, line=-2)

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
        marker.header.frame_id, marker.frame_locked = self.frame, self.frame != MAP_FRAME
        marker.scale.x, marker.scale.y, marker.scale.z = map(float, scale)
        set_pose(marker.pose.position, marker.pose.orientation, pose)
        marker.pose.position.z = float(z)
        self.markers.append(marker)
        return marker

    def _fill(
        self, marker: Message, items: Sequence[tuple[Point, Colour]], z: float, least: int = 1
    ) -> None:
        colours = {colour: self._rgba(colour) for colour in {colour for _, colour in items}}
        marker.points = [self._point(x=float(x), y=float(y), z=float(z)) for (x, y), _ in items]
        marker.colors = [colours[colour] for _, colour in items]
        if len(items) < least:
            marker.action = marker.DELETE

    def _rgba(self, colour: Colour) -> Message:
        return self._colour(**dict(zip("rgba", colour, strict=True)))


def memory_origin(explanation: Explanation, size: float, at: Motion) -> Motion | None:
    """Return the pose of the place memory's frame: where it puts the agent on a body `at`."""
    if len(explanation.pose) != len(Motion._fields):
        return None
    x, y, yaw = explanation.pose
    return at.then(_ORIGIN.since(Motion(x * size, y * size, yaw)))


def _read_places(knowledge: str) -> list[tuple[float, float, int]]:
    try:
        places = json.loads(knowledge)["places"]
        return [(float(each["x"]), float(each["y"]), int(each["bundle"])) for each in places]
    except (LookupError, TypeError, ValueError):
        return []  # Not every agent has a place memory.


def _visible_cells(scene: Scene) -> list[tuple[tuple[int, int], str]]:
    """Leave out the inside of walls, which is most of a mapped building."""
    width = max(map(len, scene.rows), default=0)
    if not width:
        return []
    cells = np.array([row.ljust(width, WALL) for row in scene.rows]).view("U1").reshape(-1, width)
    walls = np.pad(cells == WALL, 2, constant_values=True)
    buried = np.lib.stride_tricks.sliding_window_view(walls, (5, 5)).all(axis=(2, 3))
    shown = np.argwhere(np.isin(cells, list(_CELLS)) & ~buried).tolist()
    return [((row, column), cells[row, column]) for row, column in shown]


def _dimmed(colour: tuple[float, float, float]) -> Colour:
    """Darken a colour, so that dots and text of the same one stand out against it."""
    red, green, blue = (0.4 * each for each in colour)
    return red, green, blue, 1.0


def _numbered_colour(number: int) -> tuple[float, float, float]:
    return _WHITE if number < 0 else _PALETTE[number % len(_PALETTE)]
