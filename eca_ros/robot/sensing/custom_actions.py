"""Actions of a user's own: the robot stands still, and a topic gives the outcome."""

from __future__ import annotations

import math

from eca_ros.enaction.interaction import MAX_LENGTH
from eca_ros.enaction.motion import Point
from eca_ros.robot.control.motion_controller import ActionResult
from eca_ros.robot.control.motions import Manoeuvre, Pilot
from eca_ros.robot.localization.odometry import STOP
from eca_ros.robot.profile import SensorAction
from eca_ros.robot.sensing.freshness import Freshness


class CustomSensor:
    """The newest reading for one `SensorAction`."""

    def __init__(self, action: SensorAction) -> None:
        self._action = action
        self._freshness = Freshness(action.topic, action.max_age)
        self._label = self._flaw = ""
        self._position: Point | None = None

    def take(self, label: str, position: Point | None, stamp: float, now: float) -> None:
        """Take a reading. One with a stamp of 0 is taken to be as new as its arrival."""
        if not self._freshness.admit(stamp or now, now):
            return
        self._label, self._position, self._flaw = label, position, ""
        labels = [outcome.label for outcome in self._action.outcomes]
        if label not in labels:
            self._flaw = f"{self._action.topic} says {label!r:.80}; send one of {', '.join(labels)}"
        elif position is not None and not math.hypot(*position) < MAX_LENGTH / 2:
            self._flaw = f"{self._action.topic} gives a position that is not finite"

    def enact(self, pilot: Pilot) -> Manoeuvre[ActionResult]:
        """Wait for a sound reading that was made after the robot came to rest."""
        asked = pilot.now
        yield from pilot.look()
        while self._flaw or self._freshness.time < asked or self._freshness.trouble(pilot.now):
            pilot.complaint = self._freshness.trouble(pilot.now) or self._flaw
            yield STOP
        return ActionResult(
            self._label, self._position and pilot.senses.pose.to_start(self._position)
        )
