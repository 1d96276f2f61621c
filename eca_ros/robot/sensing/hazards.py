"""What a base's bumpers, cliff sensors and wheel switches report."""

from __future__ import annotations

from enum import Enum
from typing import Any

# The constants of irobot_create_msgs/HazardDetection.
_BUMP, _CLIFF, _STALL, _WHEEL_DROP = 1, 2, 3, 4


class Hazard(Enum):
    """Each value is the fault that the hazard gives."""

    BUMP = "a bumper is pressed; clear what the robot touches"
    CLIFF = "a cliff sensor sees a drop; move the robot from the edge"
    STALL = "a wheel is stalled; free it"
    WHEEL_DROP = "a wheel is off the floor; put the robot down"


def read_hazards(message: Any) -> frozenset[Hazard]:
    """Return the hazards in a message of one of `profile.HAZARD_TYPES`."""
    if hasattr(message, "detections"):
        kinds = {
            _BUMP: Hazard.BUMP,
            _CLIFF: Hazard.CLIFF,
            _STALL: Hazard.STALL,
            _WHEEL_DROP: Hazard.WHEEL_DROP,
        }
        return frozenset(kinds[each.type] for each in message.detections if each.type in kinds)
    # A TurtleBot 3's `cliff` is a raw reading from a pin that may have nothing on it.
    return frozenset([Hazard.BUMP] if message.bumper else [])
