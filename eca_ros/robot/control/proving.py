"""Proving the beams that guard a step. A scan cannot tell dead ones from open space; a turn can.

No step begins while a wide sector near forward has never returned anything: the robot first points
those beams at something. Among walls, the first scan is proof enough.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from eca_ros.enaction.motion import wrap
from eca_ros.robot.control.motions import Manoeuvre, Pilot
from eca_ros.robot.geometry import to_end, to_start
from eca_ros.robot.perception import GUARD, NO_RETURNS
from eca_ros.robot.sensing.beams import WELL_IN_REACH

Turn = Callable[[float], Manoeuvre[bool]]
"""Tries to turn in place to a heading and look, and tells whether it did."""

_SAME_THING = 0.15


class _Trial(NamedTuple):
    """A turn that points the middle of an unproven sector at a thing."""

    angle: float
    bearing: int
    thing: complex


def prove_beams(pilot: Pilot, turn: Turn, heading: float) -> Manoeuvre[None]:
    """End facing `heading`, with no unproven sector ahead. A dead one is a fault while it lasts."""
    senses, beams = pilot.senses, pilot.senses.local_map.beams
    while beams.unproven():
        failed = yield from _try_sectors(pilot, turn)
        while not (yield from turn(heading)):
            pass
        # A thing that has gone meanwhile, such as a passer-by, shows nothing about the beams.
        things = to_start(senses.pose, senses.newest_returns[1])
        if failed and (np.abs(things - failed.thing) < _SAME_THING).any():
            silent = beams.unproven()
            while silent and beams.unproven() == silent:
                yield from pilot.wait(0.25, _dead(*beams.silence_around(failed.bearing)))
            yield from pilot.look()


def _try_sectors(pilot: Pilot, turn: Turn) -> Manoeuvre[_Trial | None]:
    """Point the unproven sectors at things, and return the first trial that no beam answers."""
    senses, beams = pilot.senses, pilot.senses.local_map.beams
    start, turned, failed = senses.pose.yaw, 0.0, None
    while not failed and (silent := beams.unproven()):
        trial = _easiest(pilot, silent)
        if trial is None:
            yield from pilot.wait(1.0, NO_RETURNS)
            break
        if not (yield from turn(senses.pose.yaw + trial.angle)):
            break
        turned += trial.angle
        failed = trial if beams.unproven() == silent else None
    if abs(turned) > 3:
        # Go back through the arc that is known to be free, and not on round the circle.
        yield from turn(wrap(start + turned / 2))
    return failed


def _easiest(pilot: Pilot, sectors: list[tuple[int, int]]) -> _Trial | None:
    """Choose the least turn, if possible one that has room and faces a thing well within reach."""
    senses, view = pilot.senses, pilot.senses.local_map.view
    if view is None or not len(view.points):
        return None
    things = to_start(senses.local_map.pose, view.points)
    seen = to_end(senses.pose, things)
    middles = np.array([(right + left) // 2 for right, left in sectors])
    # Where each thing must come to lie: the lidar is off the axis of the turn.
    aims = view.origin + np.outer(np.exp(1j * np.radians(middles)), np.abs(seen))
    angles = np.angle(seen / aims)
    left, right = (
        senses.profile.footprint.free_turn(pilot.obstacles(), GUARD, way * math.pi)
        for way in (1, -1)
    )
    cramped = (angles > left) | (angles < -right)
    faint = np.maximum(np.abs(seen) / view.reach - WELL_IN_REACH, 0)
    costs = np.abs(angles) + 30 * faint + 100 * cramped
    sector, thing = np.unravel_index(costs.argmin(), costs.shape)
    return _Trial(float(angles[sector, thing]), int(middles[sector]), complex(things[thing]))


def _dead(right: int, left: int) -> str:
    return (
        f"the lidar is dead from {right}° to {left}° (0° is forward, 90° left); "
        "uncover or repair it, then hold something in front of the robot"
    )
