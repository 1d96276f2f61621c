"""Closed-loop motions. Each is a generator of one velocity a tick, so it can be left waiting."""

from __future__ import annotations

import cmath
import math
from collections.abc import Generator
from enum import Enum, auto
from typing import TypeVar

from eca_ros.enaction.motion import Motion, wrap
from eca_ros.robot.geometry import Points, to_end
from eca_ros.robot.localization.odometry import STOP, Velocity
from eca_ros.robot.perception import GUARD
from eca_ros.robot.sensing.senses import Senses

T = TypeVar("T")
Manoeuvre = Generator[Velocity, None, T]

REACTION = 0.6
"""The seconds for which a base may drive on after anything has failed."""

_CRUISE = 0.9
_TOP_SPEED = 0.25
_TOP_TURN_RATE = 1.5
# Slower commands may do nothing: a TurtleBot 3 truncates them, and any motor has a dead band.
_CREEP = 0.031
_CREEP_TURN = 0.101
_PASSING = 0.13
"""In m/s. Braking from this speed takes under 2 cm."""
_MOVER_MARGIN = 0.08
_GAIN = 3.0
_STEERING = 0.25
_ARRIVED = 0.001
_ALIGNED = 0.008
_ASTRAY = 0.5
_STALL_TIME = 1.5
_USUAL_SLIP = 0.15
_SLIGHT = 0.04
_NEARLY = 0.02
_NEARLY_ALIGNED = 0.08

NOT_MOVING = "the base does not move as commanded; check its motors, its power and cmd_vel"
NO_ROOM = "there is no room to turn; clear the floor around the robot, or move it"
HELD = "the wheels turn but the robot does not; free it"
RESTLESS = "odometry says that the robot never comes to rest; stop whatever else moves it"


class Ending(Enum):
    """How a motion ended."""

    ARRIVED = auto()
    BLOCKED = auto()
    ASTRAY = auto()
    """The robot was turned or pushed out of line with its goal."""
    STALLED = auto()
    """The wheels turned but the lidar saw no progress: something that it cannot see is there."""
    DISTURBED = auto()
    """A bumper, a cliff sensor or the base's own reflex stopped it."""


class Pilot:
    """Drives toward goals in the senses' frame, never faster than it can stop."""

    def __init__(self, senses: Senses) -> None:
        self.senses = senses
        self.now = 0.0
        self.clock = 0.0
        """The seconds for which motions have been allowed to run. It stands during a fault."""
        self.disturbed = False
        self.complaint = ""
        """Why the present motion makes no progress."""
        self.velocity = STOP
        self.tick = 0.0
        self._shortfall: _Shortfall | None = None

    def advance(self, now: float, tick: float) -> None:
        """Prepare to give the velocity for a tick of `tick` seconds."""
        self.now, self.tick = now, tick
        self.clock += tick
        self.complaint = ""

    def obstacles(self) -> Points:
        """Return the known obstacles, as seen from the robot."""
        return to_end(self.senses.pose, self.senses.local_map.obstacles)

    def look(self, *, ready: bool = False) -> Manoeuvre[None]:
        """Stand until a scan arrives that was begun at rest, and the map is `ready` if asked."""
        asked, clock = self.now, self.clock
        while self.senses.still_view < asked or (ready and not self.senses.local_map.ready):
            if self.clock - clock > 2 * _STALL_TIME:
                self.complaint = RESTLESS
            yield STOP

    def wait(self, seconds: float, complaint: str) -> Manoeuvre[None]:
        """Stand, and say why."""
        until = self.clock + seconds
        while self.clock < until:
            self.complaint = complaint
            yield STOP

    def rotate(self, heading: float) -> Manoeuvre[Ending]:
        """Turn on the spot to `heading`."""
        profile = self.senses.profile
        braking = profile.drive.turn_acceleration
        top = min(_CRUISE * profile.drive.max_turn_rate, _TOP_TURN_RATE)
        progress = _Progress(self, 0.03)
        way = math.copysign(1, wrap(heading - self.senses.pose.yaw))
        while way * (error := wrap(heading - self._expected().yaw)) > _ALIGNED:
            # Look as far as the robot would turn if every program failed now.
            left = abs(wrap(heading - self.senses.pose.yaw))
            ahead = way * (left + REACTION * top)
            free = profile.footprint.free_turn(self.obstacles(), GUARD, ahead)
            if free < left:
                return Ending.BLOCKED
            safe = top if free >= abs(ahead) else free / (REACTION + top / braking)
            rate = min(top, safe, math.sqrt(braking * abs(error)), 1.5 * _GAIN * abs(error))
            if progress.lacking(left) > _STALL_TIME:
                if left < _NEARLY_ALIGNED:
                    break
                self.complaint, rate = NOT_MOVING, min(rate, top / 3)
            yield self.limited(0.0, way * max(rate, _CREEP_TURN))
        return Ending.ARRIVED

    def drive(self, goal: complex, way: int = 1, *, through: bool = False) -> Manoeuvre[Ending]:
        """Drive forward (`way` 1) or back (-1) until level with `goal`.

        With `through`, arrive at a speed from which the robot can either stop at once or go on.
        """
        senses, profile = self.senses, self.senses.profile
        top = min(_CRUISE * profile.drive.max_speed, _TOP_SPEED)
        progress, retried = _Progress(self, 0.015), False
        shortfall = self._shortfall = self._running_shortfall() or _Shortfall(self, way)
        while (rest := way * to_end(self._expected(), goal)).real > _ARRIVED:
            # Aim past the goal, so that the last millimetres do not swing the robot round.
            aim = cmath.phase(rest + 0.3 * profile.place_size)
            if self.disturbed:
                return Ending.DISTURBED
            if abs(aim) > _ASTRAY:
                return Ending.ASTRAY
            left = way * to_end(senses.pose, goal).real
            if (clearance := self.clearance(way)) < left + GUARD:
                return Ending.BLOCKED
            braking = self._approach_speed(rest.real, _PASSING if through else 0.0)
            speed = max(min(top, braking, self._safe_speed(clearance)), _CREEP)
            if progress.lacking(left) > _STALL_TIME:
                if left < _NEARLY:
                    break
                if progress.spun() or way < 0:
                    return Ending.STALLED
                self.complaint, speed = NOT_MOVING, min(speed, top / 3)
            if progress.lacking(left) > 2 * _STALL_TIME:
                # A base that backs off twice is obeying: its wheels are held by something ahead.
                obeys = yield from self._back_off()
                if obeys and retried:
                    return Ending.STALLED
                progress, retried = _Progress(self, 0.015, stalled=not obeys), obeys
                continue
            steering = 8 * speed / profile.place_size * aim
            yield self.limited(way * speed, min(max(steering, -_STEERING), _STEERING))
            yield from shortfall.check(clearance - left - GUARD)
        return Ending.ARRIVED

    def _running_shortfall(self) -> _Shortfall | None:
        """Return that of the step before, if this one flows from it: then the two add up."""
        earlier = self._shortfall
        return earlier if earlier and self.velocity.linear and not earlier.checked else None

    def _back_off(self) -> Manoeuvre[bool]:
        """Try for a moment to reverse, and tell whether the wheels did."""
        start, until = self.senses.odometry.pose, self.clock + 0.8
        while self.clock < until and self.clearance(-1) > 0.08:
            self.complaint = NOT_MOVING
            yield self.limited(-2 * _CREEP, 0.0)
        yield from self.wait(0.2, NOT_MOVING)
        return self.senses.odometry.pose.since(start).x < -0.01

    def _expected(self) -> Motion:
        """Return where the commands so far will bring the robot. Steering by it stays stable."""
        return self.senses.pose.then(self.senses.odometry.in_flight())

    def clearance(self, way: int, heading: float | None = None) -> float:
        """Return how far the floor is known to be free ahead (`way` 1) or behind (-1)."""
        senses, footprint = self.senses, self.senses.profile.footprint
        if senses.local_map.beams.failed_toward(0 if way > 0 else 180):
            return 0.0
        pose = senses.pose if heading is None else senses.pose._replace(yaw=heading)
        run = footprint.free_run(senses.local_map.not_free(pose), GUARD, way)
        if len(movers := senses.local_map.movers.points):
            wary = footprint.free_run(to_end(pose, movers), _MOVER_MARGIN, way)
            run = min(run, wary - _MOVER_MARGIN)
        return run

    def _approach_speed(self, distance: float, final: float) -> float:
        """Return the speed from which braking at half the limit leaves `final` at the goal."""
        speed = math.sqrt(self.senses.profile.drive.acceleration * distance + final**2)
        return speed if final else min(speed, _GAIN * distance)

    def _safe_speed(self, clearance: float) -> float:
        """Solve v·(reaction + one scan) + v²/2a + margin = clearance."""
        senses = self.senses
        braking = senses.profile.drive.acceleration
        delay = REACTION + senses.period + abs(senses.scan_delay)
        room = max(min(clearance, 10.0) - GUARD, 0.0)
        speed = braking * (math.sqrt(delay**2 + 2 * room / braking) - delay)
        if len(movers := senses.local_map.movers.points):
            # Whatever moves may come into the path from the side, as fast as the robot goes.
            gap = senses.profile.footprint.gaps(to_end(senses.pose, movers)).min()
            speed = min(speed, float(gap) / (2 * delay))
        return speed

    def limited(self, linear: float, angular: float) -> Velocity:
        """Return the nearest velocity that the base's accelerations allow in this tick."""
        drive = self.senses.profile.drive
        return Velocity(
            _toward(self.velocity.linear, linear, drive.acceleration * self.tick),
            _toward(self.velocity.angular, angular, drive.turn_acceleration * self.tick),
        )


class _Progress:
    """Notices that what is left of a motion has stopped shrinking."""

    def __init__(self, pilot: Pilot, least: float, *, stalled: bool = False) -> None:
        self._pilot, self._least = pilot, least
        self._left: float | None = None
        self._time = pilot.clock - (1.1 * _STALL_TIME if stalled else 0)
        self._odometry = pilot.senses.odometry.pose

    def lacking(self, left: float) -> float:
        """Return the seconds since the last progress."""
        if self._left is None:
            self._left = left
        elif not self._left - self._least < left < self._left + 10 * self._least:
            self._left, self._time = left, self._pilot.clock
            self._odometry = self._pilot.senses.odometry.pose
        return self._pilot.clock - self._time

    def spun(self) -> bool:
        """Tell whether the wheels have turned meanwhile."""
        return abs(self._pilot.senses.odometry.pose.since(self._odometry).x) > 3 * self._least


class _Shortfall:
    """The run of the wheels that scans have not shown: slip, a stall, or scans that are late."""

    def __init__(self, pilot: Pilot, way: int) -> None:
        senses = pilot.senses
        self._pilot, self._way, self.checked = pilot, way, False
        self._pose, self._odometry, self._grip = senses.pose, senses.odometry.pose, senses.grip

    def check(self, spare: float) -> Manoeuvre[None]:
        """Once it exceeds usual slip or the `spare` room, stand and see if the scans catch up."""
        pilot, clock, (run, short) = self._pilot, self._pilot.clock, self._measure()
        if self.checked or short < max(min(_SLIGHT + _USUAL_SLIP * run, spare), _SLIGHT):
            return
        yield from pilot.wait(_STALL_TIME, "")
        pilot.clock, self.checked = clock, True
        if self._measure()[1] < short - _SLIGHT / 2:
            pilot.senses.doubt_delays()

    def _measure(self) -> tuple[float, float]:
        senses = self._pilot.senses
        run = self._way * self._grip * senses.odometry.pose.since(self._odometry).x
        return run, run - self._way * senses.pose.since(self._pose).x


def _toward(value: float, target: float, most: float) -> float:
    return value + min(max(target - value, -most), most)
