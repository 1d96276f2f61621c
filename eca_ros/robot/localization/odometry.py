"""The wheels' account of the robot's motion, and how it compares with what was commanded."""

from __future__ import annotations

import math
from collections import deque
from typing import NamedTuple

from eca_ros.enaction.motion import Motion
from eca_ros.protocol.odometry import Bound, jumped
from eca_ros.robot.profile import DriveLimits

_MEMORY = 1.5
_STAMP_JITTER = 0.03
_BY_HAND = 0.5
_LONG_SILENCE = 0.4
_RESTART = Bound(0.001, 0.005), Bound(0.01, 0.05)
_SPAN = 0.3
_OBEYED_WITHIN = 1.0


class Velocity(NamedTuple):
    """Forward in m/s, and to the left in rad/s."""

    linear: float = 0.0
    angular: float = 0.0


STOP = Velocity()


class _Command(NamedTuple):
    time: float
    duration: float
    velocity: Velocity


class Odometry:
    """The last seconds of poses and commands, by our clock."""

    def __init__(self, drive: DriveLimits) -> None:
        self._drive = drive
        self._poses: deque[tuple[float, Motion]] = deque()
        self._commands: deque[_Command] = deque()
        self.lag = 0.1
        """The seconds from a command until odometry shows it."""
        self.driven = -math.inf
        """When a motion was last commanded."""

    def __bool__(self) -> bool:
        return bool(self._poses)

    @property
    def pose(self) -> Motion:
        """The newest pose, in the odometry's own frame."""
        return self._poses[-1][1]

    def add(self, time: float, pose: Motion) -> bool:
        """Take a sample, and tell whether it follows from the last. If not, start again from it."""
        continuous = not (self._poses and self._jumped(time, pose))
        if not continuous:
            self._poses.clear()
        self._poses.append((time, pose))
        while len(self._poses) > 2 and self._poses[1][0] < time - _MEMORY:
            self._poses.popleft()
        return continuous

    def command(self, time: float, duration: float, velocity: Velocity) -> None:
        """Note what the base was told for one tick."""
        if velocity != STOP:
            self.driven = time
            self._commands.append(_Command(time, duration, velocity))
        # What the wheels did while odometry was silent shows only later, and needs its commands.
        shown = min(time, self._span_start() + _SPAN)
        while self._commands and self._commands[0].time < shown - _OBEYED_WITHIN:
            self._commands.popleft()

    def in_flight(self) -> Motion:
        """Return the motion that was commanded but that the newest pose cannot show yet."""
        shown, run, turn = self._poses[-1][0] - self.lag, 0.0, 0.0
        for start, duration, (linear, angular) in reversed(self._commands):
            seconds = min(start + duration - shown, duration)
            if seconds <= 0:
                break
            run, turn = run + linear * seconds, turn + angular * seconds
        return Motion(run, 0.0, turn)

    def at(self, time: float) -> Motion:
        """Return the pose at a recent time."""
        later_time, later = self._poses[-1]
        for earlier_time, earlier in reversed(self._poses):
            if earlier_time <= time < later_time:
                share = (time - earlier_time) / (later_time - earlier_time)
                return earlier.then(Motion(*(share * each for each in later.since(earlier))))
            if earlier_time <= time:
                break
            later_time, later = earlier_time, earlier
        return later

    def velocity(self) -> Velocity:
        """Return the mean velocity over the last few samples."""
        moved = self.pose.since(self.at(self._poses[-1][0] - _SPAN))
        return Velocity(moved.x / _SPAN, moved.yaw / _SPAN)

    def uncommanded(self) -> bool:
        """Tell whether the wheels do what no recent command explains: a reflex, a push, teleop."""
        for axis, (measured, slack) in enumerate(zip(self.velocity(), (0.04, 0.3), strict=True)):
            if abs(measured) > slack and not any(
                command[axis] * measured > 0 and abs(measured) < 1.5 * abs(command[axis]) + slack
                for _, _, command in reversed(self._commands)
            ):
                return True
        return False

    def _span_start(self) -> float:
        """Return the time of the oldest sample that `velocity` depends on."""
        times = (time for time, _ in reversed(self._poses) if time <= self._poses[-1][0] - _SPAN)
        return next(times, math.inf)

    def _jumped(self, time: float, pose: Motion) -> bool:
        last_time, last = self._poses[-1]
        elapsed = min(time - last_time, 1.0) + _STAMP_JITTER
        most = Bound(
            max(1.2 * self._drive.max_speed, _BY_HAND) * elapsed + 0.01,
            1.2 * self._drive.max_turn_rate * elapsed + 0.03,
        )
        return jumped(last, pose, most, _RESTART if time - last_time > _LONG_SILENCE else None)
