"""Feeling: whether the robot could step to the place in front, on its left or on its right.

This is a collision check of the footprint along a straight way, against the occupancy grid.
"""

from __future__ import annotations

import cmath
import math
from typing import NamedTuple

import numpy as np

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.motion import Motion, Point
from eca_ros.robot.control import alignment
from eca_ros.robot.geometry import Array, Points, to_end, to_start
from eca_ros.robot.profile import MARGIN, Profile
from eca_ros.robot.sensing.local_map import LocalMap
from eca_ros.robot.sensing.scan import Scan
from eca_ros.robot.sensing.view import View

FEELS = {"feel_front": 0.0, "feel_left": math.pi / 2, "feel_right": -math.pi / 2}
"""The direction of each action of feeling."""

GUARD = 0.012
"""The room below which a motion stops, in metres: less than is planned, so noise stops none."""

NOISE = 0.008
"""The metres by which the nearest point of a surface varies from scan to scan."""

_GOALS = np.add.outer([1.0, 0.85, 1.15], 1j * np.linspace(-0.3, 0.3, 13)).ravel()
"""Where else a step may end, in places."""

NO_RETURNS = "no beam of the lidar returns; uncover it, or put the robot within sight of a wall"


class Feeling(NamedTuple):
    """What a place holds. `position` is the paper's sigma: the place's centre, or the thing's."""

    wall: bool
    position: Point

    def label(self, action: str) -> str:
        """Name the outcome of one of `FEELS`."""
        return f"{action}_wall" if self.wall else f"{action}_empty"


def feel_scan(scan: Scan, profile: Profile) -> dict[str, Feeling]:
    """Return what each of `FEELS` finds in a lone scan. A flawed scan raises `InputError`."""
    if flaw := scan.flaw(profile.lidar):
        raise InputError(flaw)
    local_map = LocalMap(profile)
    local_map.see(View(scan, profile), Motion())
    if local_map.blinded:
        raise InputError(NO_RETURNS)
    return {action: feel(local_map, Motion(yaw=yaw)) for action, yaw in FEELS.items()}


def feel(local_map: LocalMap, pose: Motion, slack: float = 0.0) -> Feeling:
    """Feel the place ahead of `pose`, asking for `slack` metres of room more than is usual.

    A step may end a little off the place's centre, as a door or a chair's leg requires. The
    position is in the map's frame.
    """
    profile, place = local_map.profile, local_map.profile.place_size
    centre = alignment.next_place(*walls_from(local_map, pose), place)
    points = local_map.not_free(pose)
    points = points[(np.abs(points - 0.8 * place) < 1.2 * place) & (points.real > 0)]
    blocking = points[in_the_way(points, np.array([centre]), profile, slack)[0]]
    goal, wall = centre, bool(len(blocking))
    if wall:
        goals = place * _GOALS[np.argsort(np.abs(place * _GOALS - centre), kind="stable")]
        # A few of the points rule out most goals, at a fraction of the cost.
        for sample in (blocking[:: 1 + len(blocking) // 8], points):
            goals = goals[~in_the_way(sample, goals, profile, slack + NOISE).any(axis=1)]
        if len(goals):
            goal, wall = complex(goals[0]), False
    if wall:
        # The lidar sees a thing's near face, and its centre is taken to be half a place behind.
        face = blocking[blocking.real < blocking.real.min() + 0.2 * place].mean()
        goal = complex(
            min(max(face.real + place / 2, 0.6 * place), 1.4 * place),
            min(max(face.imag, -0.4 * place), 0.4 * place),
        )
    return Feeling(wall, pose.to_start((goal.real, goal.imag)))


def in_the_way(points: Points, goals: Points, profile: Profile, slack: float) -> Array:
    """Tell, for each goal, which points are on a straight way to it or too near it for a turn."""
    lengths = np.abs(goals)[:, None]
    seen = points * (goals.conj()[:, None] / lengths)
    # The margin widens along the way, so that a robot can leave a wall that it stands close to.
    margin = GUARD + (MARGIN + slack - GUARD) * np.minimum(2 * seen.real / lengths, 1)
    beside = np.abs(seen.imag) < profile.footprint.half_width + margin
    on_way = beside & (seen.real > 0) & (seen.real < lengths)
    return np.asarray(on_way | (np.abs(seen - lengths) < profile.stopping_radius + slack))


def walls_from(local_map: LocalMap, pose: Motion) -> tuple[Points, Points]:
    """Return the flat things in the newest steady view, and their normals, as seen from `pose`."""
    if local_map.view is None:
        raise ValueError("nothing has been seen yet")
    points, normals = local_map.view.surfaces
    turn = cmath.rect(1, local_map.pose.yaw - pose.yaw)
    return to_end(pose, to_start(local_map.pose, points)), normals * turn
