"""The learned geometry of each interaction: where it happens, and how it moves the body."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from eca_ros.enaction.interaction import Enacted
from eca_ros.enaction.motion import Motion, Point, wrap

WINDOW = 100
"""Estimates are plain means of up to this many enactions, and then follow a body that drifts."""


def in_places(enacted: Enacted, place_size: float) -> tuple[Point | None, Motion | None]:
    """Return the position and displacement of `enacted` in place widths."""
    position, motion = enacted.position, enacted.displacement
    if place_size != 1.0:
        if position is not None:
            position = position[0] / place_size, position[1] / place_size
        if motion is not None:
            motion = Motion(motion.x / place_size, motion.y / place_size, motion.yaw)
    return position, motion


class Geometry:
    """Running estimates of sigma and of the body's motion, by interaction number.

    An interaction is absent from `positions` or `motions` until it has been enacted with one.
    """

    positions: dict[int, Point]
    motions: dict[int, Motion]
    position_counts: dict[int, int]
    motion_counts: dict[int, int]

    def __init__(self) -> None:
        self.positions, self.motions, self.position_counts, self.motion_counts = {}, {}, {}, {}

    def learn(self, number: int, position: Point | None, motion: Motion | None) -> bool:
        """Take in one enaction, in place widths. Return whether an estimate has changed."""
        changed = False
        if position is not None:
            count = self.position_counts[number] = self.position_counts.get(number, 0) + 1
            if position != self.positions.get(number):
                x, y = self.positions.get(number, position)
                rate = 1 / min(count, WINDOW)
                self.positions[number] = x + rate * (position[0] - x), y + rate * (position[1] - y)
                changed = True
        if motion is not None:
            count = self.motion_counts[number] = self.motion_counts.get(number, 0) + 1
            if motion != self.motions.get(number):
                x, y, yaw = self.motions.get(number, motion)
                rate = 1 / min(count, WINDOW)
                self.motions[number] = Motion(
                    x + rate * (motion.x - x),
                    y + rate * (motion.y - y),
                    wrap(yaw + rate * wrap(motion.yaw - yaw)),
                )
                changed = True
        return changed

    def path(self, numbers: Iterable[int]) -> list[Point | None]:
        """Return where each of a series of interactions would happen, seen from its start.

        A position is None where it is unknown, and from the first unknown motion on.
        """
        pose: Motion | None = Motion()
        path: list[Point | None] = []
        for number in numbers:
            position, motion = self.positions.get(number), self.motions.get(number)
            path.append(None if pose is None or position is None else pose.to_start(position))
            pose = None if pose is None or motion is None else pose.then(motion)
        return path


def from_format_1(saved: Mapping[str, Any]) -> dict[str, Any]:
    """Return the state of a `Geometry` that 0.1.0 saved."""
    return {
        "positions": [[n, [x, y]] for n, _, x, y in saved["positions"]],
        "motions": [[n, Motion(*motion)._asdict()] for n, _, *motion in saved["motions"]],
        "position_counts": [each[:2] for each in saved["positions"]],
        "motion_counts": [each[:2] for each in saved["motions"]],
    }
