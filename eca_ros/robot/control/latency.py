"""Measuring how late scans and odometry are, by the response to a small motion.

Stamps cannot tell a steady delay from a clock that is set differently. So before the first motion,
and whenever a sensor's stamps shift against our clock, the robot turns by 6° and back, and times
when each sensor shows it.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from eca_ros.enaction.motion import Motion
from eca_ros.robot.control.motions import HELD, NO_ROOM, NOT_MOVING, Manoeuvre, Pilot, T
from eca_ros.robot.geometry import Points, thinned, to_start
from eca_ros.robot.localization.odometry import STOP, Velocity
from eca_ros.robot.perception import GUARD
from eca_ros.robot.sensing.senses import Delays

MOST_DELAY = 0.5
"""The seconds from a command until a sensor shows it, beyond which the robot does not drive."""

_LONGEST = 3.8
"""The seconds for which a response is awaited."""
_PULSE = 0.4
_TURN = Velocity(0.0, 0.25)
_NUDGE = Velocity(0.06, 0.0)
_LONGEST_REST = 60.0
_SHOWN = 0.35
"""The share of a pulse that counts as a response. A sluggish base does not make all of it."""
_SHARES = np.linspace(0, 1.25, 11)
_OUTLIER = 0.1
_DISCERNIBLE = 0.001

_Response = list[tuple[float, float]]
"""Times, each with the share of the pulse that had been shown by then."""


def with_timed_sensors(pilot: Pilot, manoeuvre: Manoeuvre[T]) -> Manoeuvre[T]:
    """Run a manoeuvre, but let it move the robot only while the sensors are known to be prompt."""
    while True:
        try:
            velocity = next(manoeuvre)
        except StopIteration as end:
            result: T = end.value
            return result
        if velocity != STOP and not pilot.senses.timed:
            clock = pilot.clock
            yield from _time_sensors(pilot)
            pilot.clock, velocity = clock, STOP  # The manoeuvre has not stalled meanwhile.
        yield velocity


def _time_sensors(pilot: Pilot) -> Manoeuvre[None]:
    """End when two pulses in a row are shown promptly. Stand, and say why, while they are not."""
    senses, complaint, pulse = pilot.senses, "", STOP
    prompt: list[Delays] = []
    rest, late = _LONGEST, 0
    while len(prompt) < 2:
        # A late sensor may still be showing an earlier motion.
        offsets = senses.offsets
        while not prompt and pilot.now - senses.odometry.driven < rest:
            rest = rest if senses.same_offsets(offsets) else min(rest, _LONGEST)
            pilot.complaint = complaint
            yield STOP
        yield from _saying(pilot, complaint, pilot.look(ready=True))
        if (pulse := _free_pulse(pilot, pulse)) == STOP:
            yield from pilot.wait(1.0, NO_ROOM)
            continue
        delays = yield from _saying(pilot, complaint, _time_pulse(pilot, pulse))
        if (worst := max(delays)) <= MOST_DELAY:
            prompt.append(delays)
        elif worst == math.inf:
            prompt, rest, complaint = [], _LONGEST, NOT_MOVING if delays.odom == worst else HELD
        else:
            # Once may be a hiccup. After that, try ever more rarely.
            prompt, rest = [], min((worst + _PULSE) * 4**late, _LONGEST_REST)
            complaint, late = _lateness(delays) if late else "", min(late + 1, 4)
    senses.set_delays(Delays(*np.mean(prompt, axis=0).tolist()))
    yield from pilot.look()


def _saying(pilot: Pilot, complaint: str, manoeuvre: Manoeuvre[T]) -> Manoeuvre[T]:
    while True:
        pilot.complaint = complaint
        try:
            yield next(manoeuvre)
        except StopIteration as end:
            result: T = end.value
            return result


def _free_pulse(pilot: Pilot, last: Velocity) -> Velocity:
    """Choose a motion that has room, if possible the one that undoes the last."""
    footprint, beams = pilot.senses.profile.footprint, pilot.senses.local_map.beams
    angle = 1.3 * _PULSE * _TURN.angular
    for way in (-1, 1) if last.angular > 0 else (1, -1):
        if footprint.free_turn(pilot.obstacles(), GUARD, way * angle) >= angle:
            return Velocity(0.0, way * _TURN.angular)
    for way in (-1,) if beams.unproven() else (1, -1):
        if pilot.clearance(way) > _PULSE * _NUDGE.linear + 2 * GUARD:
            return Velocity(way * _NUDGE.linear, 0.0)
    return STOP


def _time_pulse(pilot: Pilot, pulse: Velocity) -> Manoeuvre[Delays]:
    """Command a pulse, and return how long after the commands each sensor showed it."""
    senses, began = pilot.senses, pilot.now
    whole = Motion(_PULSE * pulse.linear, 0.0, _PULSE * pulse.angular)
    axis = 0 if pulse.linear else 2
    start, (scanned, before) = senses.odometry.pose, senses.newest_returns
    commands: _Response = [(began, 0.0)]
    odometry: _Response = [(senses.odom_freshness.time, 0.0)]
    scans: _Response = [(scanned, 0.0)]
    while commands[-1][1] < 0.95:
        velocity = pilot.limited(*pulse)
        share = commands[-1][1] + pilot.tick * (velocity.linear + velocity.angular) / whole[axis]
        commands.append((pilot.now + pilot.tick, share))
        yield velocity
        _observe(pilot, odometry, scans, start, before, whole)
    while min(odometry[-1][1], scans[-1][1]) < _SHOWN and pilot.now - began < _LONGEST:
        if pilot.now - began > _PULSE + 2 * MOST_DELAY and not pilot.complaint:
            pilot.complaint = NOT_MOVING if odometry[-1][1] < _SHOWN else HELD
        yield STOP
        _observe(pilot, odometry, scans, start, before, whole)
    return Delays(*(_onset(each) - _onset(commands) for each in (scans, odometry)))


def _observe(
    pilot: Pilot,
    odometry: _Response,
    scans: _Response,
    start: Motion,
    before: Points,
    whole: Motion,
) -> None:
    senses, axis = pilot.senses, 0 if whole.x else 2
    turned = senses.odometry.pose.since(start)[axis] / whole[axis]
    odometry.append((senses.odom_freshness.time, turned))
    time, points = senses.newest_returns
    if time > scans[-1][0] and scans[-1][1] < _SHOWN:
        share = _share_shown(before, points, whole)
        if share is None:  # As in a round room. Then scans cannot mislead about motion either.
            scans[:] = odometry
        else:
            scans.append((time, share))


def _share_shown(before: Points, after: Points, whole: Motion) -> float | None:
    """Return the share of a motion that best lays one scan on another; None if all do alike."""
    if not (len(before) and len(after)):
        return None
    before, after = thinned(before, 0.01), after[:: 1 + len(after) // 100]
    costs = []
    for share in _SHARES.tolist():
        moved = to_start(Motion(share * whole.x, 0.0, share * whole.yaw), after)
        costs.append(np.minimum(np.abs(moved[:, None] - before).min(axis=1), _OUTLIER).mean())
    return float(_SHARES[np.argmin(costs)]) if np.ptp(costs) > _DISCERNIBLE else None


def _onset(response: Sequence[tuple[float, float]]) -> float:
    """Return when a response reached `_SHOWN`, by interpolation; infinity if it did not."""
    for (earlier, low), (later, high) in pairwise(response):
        if low < _SHOWN <= high:
            return earlier + (later - earlier) * (_SHOWN - low) / (high - low)
    return math.inf


def _lateness(delays: Delays) -> str:
    late = [
        f"{name} is {delay:.1f} s late"
        for name, delay in delays._asdict().items()
        if delay > MOST_DELAY
    ]
    return (
        f"{' and '.join(late)}, by the response to a test motion; "
        "run the body on the robot, or restart the sensor's driver"
    )
