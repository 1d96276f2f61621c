"""Spatial memory: where things lately happened, relative to the body, until they decay."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Generic, TypeVar

from eca_ros.enaction.motion import Motion, Point, wrap

T = TypeVar("T")

OVERLAP = 0.5
"""Two positions closer than this, in place widths, are the same place."""

_FARTHEST = 1e4


class SpatialMemory(Generic[T]):
    """Places that each hold something, in place widths from the body: x forward, y left.

    The paper applies tau to every place. Here places rest in a frame of the memory's own and the
    body moves through it, which gives the same positions at a constant cost. The frame drifts with
    odometry and means nothing beyond `persistence` steps: it is no map.
    """

    _now: int
    _places: deque[tuple[float, float, int, T]]
    """Newest first: x and y in the frame, the time of placing, and the content."""
    _body: tuple[float, float, float, float]
    """Its x and y in the frame, and the cosine and sine of `_yaw`."""
    _yaw: float

    def __init__(self, persistence: int) -> None:
        self.persistence = persistence
        self._now = 0
        self._places = deque()
        self._stand(0.0, 0.0, 0.0)

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[tuple[float, float, int, T]]:
        """Yield each place's x, y, age and content, newest first."""
        body_x, body_y, cos, sin = self._body
        for x, y, time, content in self._places:
            dx, dy = x - body_x, y - body_y
            yield cos * dx + sin * dy, cos * dy - sin * dx, self._now - time, content

    def add(self, position: Point, content: T) -> None:
        """Remember `content` at `position`, the paper's sigma."""
        x, y = self._in_frame(position)
        self._places.appendleft((x, y, self._now, content))

    def at(self, position: Point) -> list[T]:
        """Return the contents of the places that overlap `position`, newest first."""
        x, y = self._in_frame(position)
        west, east, limit = x - OVERLAP, x + OVERLAP, OVERLAP * OVERLAP
        return [
            content
            for px, py, _, content in self._places
            if west < px < east and (px - x) ** 2 + (py - y) ** 2 < limit
        ]

    def within(self, radius: float) -> list[tuple[complex, int, T]]:
        """Return the position (x + iy), age and content of each place that is near the body."""
        x, y, cos, sin = self._body
        west, east, south, north = x - radius, x + radius, y - radius, y + radius
        turn, now = complex(cos, -sin), self._now
        return [
            (complex(px - x, py - y) * turn, now - time, content)
            for px, py, time, content in self._places
            if west < px < east and south < py < north
        ]

    def move(self, motion: Motion) -> None:
        """Follow the body's own motion: apply tau to every place."""
        x, y, yaw = motion
        if x or y or yaw:
            x, y = self._in_frame((x, y))
            if abs(x) + abs(y) > _FARTHEST:
                # Far from the frame's origin, floats would grow coarse.
                self._places = deque((px - x, py - y, t, c) for px, py, t, c in self._places)
                x = y = 0.0
            self._stand(x, y, wrap(self._yaw + yaw))

    def decay(self) -> None:
        """Let one step pass, and drop the places that are older than the persistence."""
        self._now += 1
        places, oldest = self._places, self._now - self.persistence
        while places and places[-1][2] < oldest:
            places.pop()

    def retain(self, wanted: Callable[[T], bool]) -> None:
        """Drop the places whose content is not wanted."""
        self._places = deque(place for place in self._places if wanted(place[3]))

    def clear(self) -> None:
        """Forget every place."""
        self._places.clear()
        self._stand(0.0, 0.0, 0.0)

    def _stand(self, x: float, y: float, yaw: float) -> None:
        self._yaw = yaw
        self._body = x, y, math.cos(yaw), math.sin(yaw)

    def _in_frame(self, position: Point) -> Point:
        body_x, body_y, cos, sin = self._body
        x, y = position
        return body_x + cos * x - sin * y, body_y + sin * x + cos * y


def from_format_1(
    saved: Mapping[str, Any], content: Callable[[Any], Any] = lambda content: content
) -> dict[str, Any]:
    """Return the state of a `SpatialMemory` that 0.1.0 saved."""
    x, y, yaw = saved["body"]
    items = [[px, py, -age, content(what)] for px, py, age, what in saved["places"]]
    return {
        "_now": 0,
        "_places": {"maxlen": None, "items": items},
        "_body": [x, y, math.cos(yaw), math.sin(yaw)],
        "_yaw": yaw,
    }
