"""Moving things, such as people and other robots: returns from space that was lately seen free."""

from __future__ import annotations

from collections import deque

import numpy as np

from eca_ros.enaction.motion import Motion
from eca_ros.robot.geometry import NO_POINTS, Array, Points, to_end, to_start
from eca_ros.robot.sensing.view import View, degree

_COMPARED = 0.5
"""The seconds between the two scans that are compared."""
_REMEMBERED = 3.0
"""The seconds for which a thing that has stopped is expected to move again."""
_NEAR = 1.0
_INTRUSION = 0.12
_SIZE = 0.35
_FEWEST = 3
_SIDEWAYS = np.linspace(-0.05, 0.05, 11)[:, None]
"""The metres by which errors of pose and of timing shift a still thing across the beams."""


class Movers:
    """Is given about `rate` scans a second."""

    def __init__(self, rate: float) -> None:
        self.points = NO_POINTS
        """The near returns that belong to moving things, in the fixed frame."""
        self._earlier: deque[tuple[Motion, Array]] = deque(maxlen=round(_COMPARED * rate))
        self._seen: deque[Points] = deque(maxlen=round(_REMEMBERED * rate))

    def update(self, view: View, pose: Motion, depths: Array) -> None:
        """Take a view, and how far it shows the floor to be free at each whole degree."""
        near = to_start(pose, view.points[view.ranges < _NEAR])
        self._earlier.append((pose, depths))
        then, free = self._earlier[0]
        rays = to_end(then, near) - view.origin
        depth = free[degree(np.angle(rays) + np.arctan2(_SIDEWAYS, np.abs(rays)))].min(axis=0)
        intruders = near[np.abs(rays) < depth - _INTRUSION]
        spacing = len(intruders) // _FEWEST
        self._seen.append(intruders[::spacing] if spacing else NO_POINTS)
        seen = np.concatenate(self._seen)
        self.points = (
            near[(np.abs(near[:, None] - seen) < _SIZE).any(axis=1)] if len(seen) else seen
        )
