"""The agent's markers, placed by odometry so that they stay put while the body moves."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from rclpy.node import Node

from eca_ros.enaction.explanation import Explanation
from eca_ros.enaction.motion import Motion
from eca_ros.nodes.display.drawing import Drawing, memory_origin
from eca_ros.nodes.display.markers import Layer, MarkerTopic
from eca_ros.protocol.odometry import StampedPose

_POSES_KEPT = 256


class AgentView(NamedTuple):
    """What there is to draw of an agent."""

    explanation: Explanation
    knowledge: str
    place_size: float
    stamp: int
    """When the last interaction ended, in odometry's clock."""
    moved: Motion
    """The body's motion from where the explanation was given until then."""


class AgentMarkers:
    """Draws in odometry's frame or, for a body that has no odometry, around `base_frame`."""

    def __init__(self, node: Node, base_frame: str, view: Callable[[], AgentView | None]) -> None:
        self._get_view, self._frame = view, base_frame
        self._view: AgentView | None = None
        self._at = Motion()
        self._poses: deque[StampedPose] = deque(maxlen=_POSES_KEPT)
        self.topic = MarkerTopic(
            node,
            Layer(self._draw_explanation, self._update),
            Layer(self._draw_places, self._places_version),
        )

    def add_odometry(self, frame: str, pose: StampedPose) -> None:
        """Take a pose in this frame."""
        self._frame = frame or self._frame
        self._poses.append(pose)

    def _update(self) -> object:
        self._view = view = self._get_view()
        if view is not None:
            newest = self._poses[-1].pose if self._poses else Motion()
            ended = next((pose for stamp, pose in self._poses if stamp >= view.stamp), newest)
            self._at = ended.then(Motion().since(view.moved))
        return view, self._frame, self._at

    def _origin(self) -> Motion | None:
        view = self._view
        return view and memory_origin(view.explanation, view.place_size, self._at)

    def _places_version(self) -> object:
        origin = self._origin()
        rounded = origin and [round(each, 3) for each in origin]
        return self._view and self._view.knowledge, self._frame, rounded

    def _draw_explanation(self, drawing: Drawing) -> None:
        if view := self._view:
            drawing.frame = self._frame
            drawing.explanation(view.explanation, view.place_size, self._at)

    def _draw_places(self, drawing: Drawing) -> None:
        if view := self._view:
            drawing.frame = self._frame
            drawing.remembered_places(view.knowledge, view.place_size, self._origin())
