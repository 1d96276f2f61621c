"""The watchdog's rules, and the body's watch on the watchdog. Each stops the base for the other.

Every `now` is in seconds of a steady clock.
"""

from __future__ import annotations

import math

from eca_ros.robot.localization.odometry import STOP, Velocity
from eca_ros.robot.profile import DriveLimits

OLDEST = 0.2
"""The age in seconds past which a request is dropped."""
TIMEOUT = 0.25
"""The seconds of silence after which either side takes the other for dead."""
BRAKING = 0.25
"""The seconds for which zero is repeated. After that, `cmd_vel` is left to others."""
HEARTBEAT = 0.5
"""The seconds between an idle watchdog's signs of life."""

STALE = (
    "the watchdog drops requests whose stamps are not its own time; "
    "run it on the body's machine, with the same use_sim_time"
)
UNSTAMPED = (
    "the watchdog cannot tell the age of a request with no stamp; "
    "stamp it, or send 10 a second (ros2 topic pub -r 10)"
)
NO_WATCHDOG = "the watchdog does not answer; start it in this namespace, as the launch file does"

_PERSISTENT = 0.5
_REMEMBERED = 1.5
_FEWEST_UNANSWERED = 3


class Brake:
    """Owes the base some zeros after each motion, and nothing otherwise."""

    def __init__(self) -> None:
        self.moving = False
        """Whether the base was last told to move."""
        self._until = -math.inf

    def apply(self, now: float) -> None:
        """Begin to send zero, whether or not the base was told to move."""
        self.moving, self._until = False, now + BRAKING

    def follow(self, velocity: Velocity, now: float) -> None:
        """Note a velocity that is meant for the base."""
        if velocity != STOP:
            self.moving = True
        elif self.moving:
            self.apply(now)

    def engaged(self, now: float) -> bool:
        """Tell whether `cmd_vel` is ours: during a motion, or just after one."""
        return self.moving or now < self._until


class Watchdog:
    """Decides what goes to `cmd_vel`. None means nothing, which leaves the base to a teleop."""

    def __init__(self, drive: DriveLimits) -> None:
        self.brake = Brake()
        self.dropped = 0
        self._drive = drive
        self._renewed = self._stale_since = self._last_stale = -math.inf
        self._streaming_since, self._complaint = math.inf, ""

    def hear(
        self, request: Velocity, age: float | None, now: float, *, allowed: bool
    ) -> Velocity | None:
        """Take a request, whose stamp is `age` seconds behind our clock; None if it has none."""
        self._complaint = UNSTAMPED if age is None else STALE
        if now - max(self._renewed, self._last_stale) > OLDEST:
            self._streaming_since = now
        if age is None:
            # A backlog is read in a moment, so a stream that has lasted comes from a live sender.
            age = 0.0 if now - self._streaming_since > OLDEST else math.inf
        if not abs(age) <= OLDEST:
            self.dropped += 1
            if now - self._last_stale > _REMEMBERED:
                self._stale_since = now
            self._last_stale = now
            return None
        self._renewed, self._last_stale = now, -math.inf
        velocity = self._clamped(request) if allowed else STOP
        self.brake.follow(velocity, now)
        return velocity if self.brake.engaged(now) else None

    def tick(self, now: float, simulated_silence: float = 0.0) -> Velocity | None:
        """Return zero if it is due. A fast simulation's own seconds of silence count too."""
        if max(now - self._renewed, simulated_silence) > TIMEOUT:
            self.brake.follow(STOP, now)
        return STOP if self.brake.engaged(now) and not self.brake.moving else None

    def trouble(self, now: float) -> str:
        """Say why requests keep being dropped; empty if they do not."""
        lasting = self._last_stale - self._stale_since > _PERSISTENT
        return self._complaint if lasting and now - self._last_stale < _REMEMBERED else ""

    def _clamped(self, request: Velocity) -> Velocity:
        if not all(map(math.isfinite, request)):
            return STOP
        speed, rate = self._drive.max_speed, self._drive.max_turn_rate
        return Velocity(
            min(max(request.linear, -speed), speed), min(max(request.angular, -rate), rate)
        )


class WatchdogMonitor:
    """Tells the body whether the watchdog lives, which answers every request."""

    def __init__(self) -> None:
        self._heard = self._asked = -math.inf
        self._unanswered = 0

    def ask(self, now: float) -> None:
        """Note a request."""
        if not self._unanswered:
            self._asked = now
        self._unanswered += 1

    def hear(self, now: float) -> None:
        """Note a sign of life."""
        self._heard, self._unanswered = now, 0

    def lost(self, now: float) -> bool:
        """Tell whether the watchdog is absent, dead or stuck."""
        # Counting requests keeps a body that was itself held up from blaming the watchdog.
        ignored = self._unanswered >= _FEWEST_UNANSWERED and now - self._asked > TIMEOUT
        return ignored or now - self._heard > 4 * HEARTBEAT
