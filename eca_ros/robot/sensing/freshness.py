"""Whether a sensor's messages are new, when neither stamps nor arrival can be trusted."""

from __future__ import annotations

import math
from collections import deque

MAX_AGE = 0.45
"""The seconds after which a scan or an odometry message no longer allows any motion."""

_MEMORY = 10.0


class Freshness:
    """A sensor is fresh while its stamps advance and its lag stays near its recent minimum.

    Lag is arrival minus stamp, so the sensor's clock may be any distance from ours.
    """

    def __init__(self, name: str, max_age: float = MAX_AGE) -> None:
        self.name = name
        self.max_age = max_age
        self.time = -math.inf
        """When, by our clock, the newest usable message would have come with the least delay."""
        self.offset = 0.0
        """The least recent lag: the clocks' difference, plus any delay that never varies."""
        self._stamp = math.nan
        self._arrival = -math.inf
        self._complaint = ""
        self._heard = 0.0
        self._least: deque[tuple[float, float]] = deque()

    def admit(self, stamp: float, now: float) -> bool:
        """Note a message's arrival, and tell whether it may be used."""
        previous, self._stamp = self._stamp, stamp
        if stamp <= previous or not math.isfinite(stamp):
            self.refuse("its stamps do not advance; restart its driver", now)
            return False
        # Silence does not age the minimum, or the head of a long backlog would pass for new.
        self._heard += min(now - self._arrival, self.max_age)
        self._arrival, lag = now, now - stamp
        while self._least and self._least[-1][1] >= lag:
            self._least.pop()
        self._least.append((self._heard, lag))
        while self._least[0][0] < self._heard - _MEMORY:
            self._least.popleft()
        self.offset = self._least[0][1]
        delay = lag - self.offset
        self._complaint = (
            f"it arrives {delay:.1f} s late; check the network, and use_sim_time in a simulation"
        )
        if delay > self.max_age or now - delay < self.time:
            return False
        self.time = now - delay
        if delay < self.max_age / 2:
            self._complaint = ""
        return True

    def refuse(self, complaint: str, now: float) -> None:
        """Note the arrival of a message that is of no use."""
        self._complaint, self._arrival = complaint, now

    def trouble(self, now: float) -> str:
        """Say why the sensor is not fresh; empty if it is."""
        if now - self.time <= self.max_age:
            return ""
        if self._arrival == -math.inf:
            return f"no message on {self.name} yet; start its driver, or check the namespace"
        if self._complaint and now - self._arrival <= self.max_age:
            return f"{self.name} is stale: {self._complaint}"
        return f"{self.name} is stale: its messages have stopped; check its driver and the network"
