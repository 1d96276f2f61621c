"""Recovery behaviours: a search for more room, and for a heading that leads out of a pocket."""

from __future__ import annotations

import cmath
import math
from collections import deque
from itertools import product

import numpy as np

from eca_ros.enaction.motion import Motion
from eca_ros.robot.geometry import Points, position, thinned
from eca_ros.robot.perception import GUARD, NOISE, feel
from eca_ros.robot.profile import Profile
from eca_ros.robot.sensing.local_map import LocalMap

_RECENT_PLACES = 10
_QUARTERS = [quarter * math.pi / 2 for quarter in range(4)]
_SLANTS = [sign * math.radians(degrees) for degrees in range(5, 50, 5) for sign in (1, -1)]
_SWINGS = [0.0, *(sign * angle for angle in (0.1, 0.2, 0.35, 0.5, 0.8, 1.2) for sign in (1, -1))]


def more_room(points: Points, profile: Profile, wanted: float) -> tuple[float, float] | None:
    """Return the small turn and the straight run that best clear a circle of radius `wanted`."""
    footprint = profile.footprint
    points = thinned(points[np.abs(points) < wanted + profile.place_size], 0.005)
    best, plan = min(float(np.abs(points).min(initial=math.inf)), wanted) + 0.002, None
    for swing in _SWINGS:
        if footprint.free_turn(points, 1.2 * GUARD, swing) < abs(swing):
            continue
        seen = points * cmath.rect(1, -swing)
        for way in (1, -1):
            free = footprint.free_run(seen, 1.2 * GUARD, way) - 2 * GUARD
            for run in np.arange(0.02, min(free, profile.place_size / 2), 0.02):
                room = min(float(np.abs(seen - way * run).min(initial=math.inf)), wanted)
                if (merit := room - 0.02 * run - 0.002 * abs(swing)) > best:
                    best, plan = merit, (swing, way * float(run))
    return plan


class PocketDetector:
    """The last few places, to notice a pocket from which no step along the course leads out."""

    def __init__(self, place_size: float) -> None:
        self.trapped = False
        """Whether no step at any heading leads from the last place."""
        self._apart = 0.6 * place_size
        self._places: deque[tuple[complex, list[complex]]] = deque(maxlen=_RECENT_PLACES)

    def way_out(self, local_map: LocalMap, pose: Motion) -> float:
        """Note a place, and return the least change of course that leads out of any pocket."""
        self._places.append((position(pose), _exits(local_map, pose)))
        pocket, self.trapped = self._pocket(), False
        # A way that only just fits may be gone in the next scan, so it is the second choice.
        for slack, slant in product((NOISE, 0.0), _SLANTS) if pocket else ():
            exits = _exits(local_map, pose.then(Motion(yaw=slant)), slack)
            if any(all(abs(goal - place) > self._apart for place in pocket) for goal in exits):
                return slant
        self.trapped = not self._places[-1][1]
        return 0.0

    def _pocket(self) -> list[complex]:
        """Return the places that can be reached from here; none if any is not a recent one."""
        pocket: list[complex] = []
        goals = [self._places[-1][0]]
        for goal in goals:
            known = [each for each in self._places if abs(each[0] - goal) < self._apart]
            if not known:
                return []
            place, exits = known[-1]
            if place not in pocket:
                pocket.append(place)
                goals.extend(exits)
        return pocket


def _exits(local_map: LocalMap, pose: Motion, slack: float = 0.0) -> list[complex]:
    feelings = (feel(local_map, pose.then(Motion(yaw=yaw)), slack) for yaw in _QUARTERS)
    return [complex(*feeling.position) for feeling in feelings if not feeling.wall]
