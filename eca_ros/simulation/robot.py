"""One robot in a room: its base, its camera or its tag reader, and its scores."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from eca_ros.robot.body import TICK
from eca_ros.robot.geometry import position
from eca_ros.simulation.base import Sample
from eca_ros.simulation.room import Room
from eca_ros.simulation.scorer import RobotScorer

if TYPE_CHECKING:
    from eca_ros.simulation.camera import Image, Renderer

_TICKS_AN_IMAGE = round(0.2 / TICK)


class Readings(NamedTuple):
    """What the robot's drivers publish in one tick."""

    sample: Sample
    image: Image | None
    tags: list[str]
    """The names of the things that it is at, where it has no camera."""


class SimulatedRobot:
    """The hardware under a body, in this process or in a node.

    Its camera runs where there are things to see, or else with `always_film`.
    """

    def __init__(self, room: Room, number: int, seed: int, *, always_film: bool = False) -> None:
        self.room, self.number, self.base = room, number, room.bases[number]
        self.scorer = RobotScorer(self.base, room)
        self.renderer: Renderer | None = None
        given, camera = self.base.parameters, self.base.profile.camera
        if (always_film or room.furnishing.placed) and given.camera and camera:
            from eca_ros.simulation import camera as simulated  # It loads OpenCV.

            self.renderer = simulated.Renderer(self.base, camera, seed)

    def advance(self) -> Readings:
        """Simulate one tick."""
        sample, furnishing = self.base.advance(), self.room.furnishing
        self.room.show(self.base)
        if self.renderer:
            due = round(sample.time / TICK) % _TICKS_AN_IMAGE == 0
            return Readings(sample, self.renderer.capture(furnishing.placed) if due else None, [])
        things = furnishing.at(position(self.base.pose)) if furnishing.placed else []
        return Readings(sample, None, [thing.name for thing in things])

    def record(self, label: str) -> None:
        """Count an interaction that has just ended."""
        self.scorer.record(label)
        if not self.number:
            self.room.elapse(self.scorer.interactions)
