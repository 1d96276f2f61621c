"""Feeling: whether the robot could step to the place in front, on its left or on its right."""

from __future__ import annotations

import cmath
import math
from typing import NamedTuple

import numpy as np

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.motion import Motion, Point
from eca_ros.robot.control import alignment
from eca_ros.robot.geometry import Points, to_end, to_start
from eca_ros.robot.profile import MARGIN, Profile
from eca_ros.robot.sensing.scan import Scan
from eca_ros.robot.sensing.surroundings import Surroundings
from eca_ros.robot.sensing.view import View

FEELS = {"feel_front": 0.0, "feel_left": math.pi / 2, "feel_right": -math.pi / 2}
"""The direction of each action of feeling."""

GUARD = 0.012
"""The room below which a motion stops, in metres: less than is planned, so noise stops none."""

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
    surroundings = Surroundings(profile)
    surroundings.see(View(scan, profile), Motion())
    if surroundings.blinded:
        raise InputError(NO_RETURNS)
    return {action: feel(surroundings, Motion(yaw=yaw)) for action, yaw in FEELS.items()}


def feel(surroundings: Surroundings, pose: Motion) -> Feeling:
    """Feel the place ahead of `pose`. The position is in the surroundings' own frame."""
    profile, place = surroundings.profile, surroundings.profile.place_size
    goal = alignment.next_place(*walls_from(surroundings, pose), place)
    blocking = in_the_way(surroundings.around(pose, doubts=True), goal, profile)
    if len(blocking):
        # The lidar sees a thing's near face, and its centre is taken to be half a place behind.
        face = blocking[blocking.real < blocking.real.min() + 0.2 * place].mean()
        goal = complex(
            min(max(face.real + place / 2, 0.6 * place), 1.4 * place),
            min(max(face.imag, -0.4 * place), 0.4 * place),
        )
    return Feeling(bool(len(blocking)), pose.to_start((goal.real, goal.imag)))


def in_the_way(points: Points, goal: complex, profile: Profile) -> Points:
    """Return the points on a straight way to `goal`, or too near it for the robot to turn there."""
    length = abs(goal)
    seen = points * cmath.rect(1, -cmath.phase(goal))
    # The margin widens along the way, so that a robot can leave a wall that it stands close to.
    margin = GUARD + (MARGIN - GUARD) * np.minimum(2 * seen.real / length, 1)
    beside = np.abs(seen.imag) < profile.footprint.half_width + margin
    on_way = beside & (seen.real > 0) & (seen.real < length)
    return np.compress(on_way | (np.abs(seen - length) < profile.berth), points)


def walls_from(surroundings: Surroundings, pose: Motion) -> tuple[Points, Points]:
    """Return the flat things in the newest steady view, and their normals, as seen from `pose`."""
    if surroundings.view is None:
        raise ValueError("nothing has been seen yet")
    points, normals = surroundings.view.surfaces
    turn = cmath.rect(1, surroundings.pose.yaw - pose.yaw)
    return to_end(pose, to_start(surroundings.pose, points)), normals * turn
