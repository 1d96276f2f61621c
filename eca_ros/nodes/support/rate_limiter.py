"""A rate limit for simulated bodies, which holds on average and costs nothing while idle."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterable

from rclpy.node import Node

from eca_ros.nodes.status import steady_timer

_SHORTEST_PERIOD = 0.001
_CATCH_UP = 0.25
"""Seconds of ticks that are made up for after a delay. A longer silence stops the timer."""


class RateLimiter:
    """Runs queued actions, one a tick. At a rate of 0 they run at once."""

    def __init__(self, node: Node, rate: float) -> None:
        self._actions: deque[Callable[[], None]] = deque()
        self._due = 0.0
        self._timer = steady_timer(node, 1.0, self._tick)
        self.set_rate(rate)

    def set_rate(self, rate: float) -> None:
        """Change the ticks per second."""
        self.period = 1 / rate if rate else 0.0
        self._timer.timer_period_ns = max(self.period, _SHORTEST_PERIOD) * 1e9
        self._restart()

    def add(self, actions: Iterable[Callable[[], None]]) -> None:
        """Queue actions for the next ticks."""
        self._actions.extend(actions)
        if self.period and self._timer.is_canceled():
            self._restart()
        self._due = max(self._due, time.monotonic() - _CATCH_UP)
        self._run_due()

    def _restart(self) -> None:
        self._due = time.monotonic() + self.period
        self._timer.reset()

    def _tick(self) -> None:
        self._run_due()
        if not self._actions and time.monotonic() - self._due > _CATCH_UP:
            self._timer.cancel()

    def _run_due(self) -> None:
        # Half a tick of grace, as the timer fires a little before or after.
        while self._actions and self._due <= time.monotonic() + self.period / 2:
            self._due += self.period
            self._actions.popleft()()
