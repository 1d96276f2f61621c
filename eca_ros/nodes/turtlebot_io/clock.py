"""The time by which the TurtleBot's body lives: a steady clock, or a simulation's."""

from __future__ import annotations

import math
import time

from rclpy.node import Node

NO_CLOCK = "use_sim_time is set, but nothing comes on /clock; start the simulation, or unset it"
PAUSED = "the simulation's /clock stands still; waiting for it"

_PAUSE = 0.4
_BEHIND = 0.15


class BodyClock:
    """Never follows the system's clock, which a Raspberry Pi sets anew when it finds a network."""

    def __init__(self, node: Node) -> None:
        self._ros = node.get_clock()
        self.simulated = bool(self._ros.ros_time_is_active)
        self._reading, self._changed = 0, -math.inf

    def now(self) -> float:
        """Return the time in seconds."""
        if not self.simulated:
            return time.monotonic()
        if (reading := self._ros.now().nanoseconds) != self._reading:
            self._reading, self._changed = reading, time.monotonic()
        return self._reading / 1e9

    def arrival(self, stamp: float) -> float | None:
        """Return the time for a message, or None if it has overtaken the simulation's clock.

        Such a message would seem so prompt that all after it seemed late.
        """
        now = self.now()
        overtaken = self.simulated and stamp - now > _BEHIND and self._age() > _BEHIND
        return None if overtaken else now

    def trouble(self) -> str:
        """Say why time does not pass; empty if it does."""
        if not self.simulated:
            return ""
        if not self.now():
            return NO_CLOCK
        return PAUSED if self._age() > _PAUSE else ""

    def _age(self) -> float:
        return time.monotonic() - self._changed
