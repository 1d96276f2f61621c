"""What a node tells people: its condition, in the log and on /diagnostics, and its refusals."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.clock import Clock, ClockType
from rclpy.node import Node

from eca_ros.enaction.text import printable

OK: bytes = DiagnosticStatus.OK
WARN: bytes = DiagnosticStatus.WARN
ERROR: bytes = DiagnosticStatus.ERROR

_PERIOD = 1.0
_THROTTLE = 5.0
_START_UP = 5.0
_LONGEST_LINE = 500


class Condition(NamedTuple):
    """How a node is. Its text is logged when it changes, so counts belong in `values`."""

    level: bytes
    text: str
    values: Mapping[str, object] = {}


def steady_timer(node: Node, period: float, callback: Callable[[], None]) -> Any:
    """Return a timer that runs whatever becomes of simulated time or the system's clock."""
    clock = Clock(clock_type=ClockType.STEADY_TIME)
    # Kilted passes a TimerInfo to any callback that can take an argument.
    return node.create_timer(period, lambda: callback(), clock=clock)  # noqa: PLW0108


def one_line(text: str) -> str:
    """Return text from elsewhere as a line that cannot drive a terminal."""
    return printable(text[:_LONGEST_LINE])


class Status:
    """Asks for a node's condition every second, and publishes it."""

    def __init__(self, node: Node, condition: Callable[[], Condition]) -> None:
        self._node, self._condition = node, condition
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._logged = ""
        self._refusals = 0
        self._last_refusal, self._last_refused = "", -math.inf
        self._throttled: dict[str, float] = {}
        self._starting_until = -math.inf
        steady_timer(node, _PERIOD, self._report)

    def await_peers(self) -> None:
        """Log no warning for the first seconds, while the nodes launched with this one start."""
        self._starting_until = time.monotonic() + _START_UP

    def refuse(self, topic: str, reason: object) -> None:
        """Count a refused message, and say why, at most every 5 s for each topic."""
        self._refusals += 1
        self._last_refusal = f"{topic}: {reason}"
        now = self._last_refused = time.monotonic()
        if now - self._throttled.get(topic, -math.inf) >= _THROTTLE:
            self._throttled[topic] = now
            self._node.get_logger().warning(one_line(f"refused on {self._last_refusal}"))

    def report(self) -> None:
        """Publish and log the condition now."""
        self._starting_until = -math.inf
        self._report()

    def _report(self) -> None:
        level, text, values = self._condition()
        text = one_line(text)
        self._log(level, text)
        if not self._publisher.get_subscription_count():
            return
        if level != ERROR and time.monotonic() - self._last_refused < _THROTTLE:
            level, text = WARN, one_line(f"{text}; refused on {self._last_refusal}")
        status = DiagnosticStatus(
            level=level,
            name=self._node.get_fully_qualified_name(),
            message=text,
            hardware_id=self._node.get_namespace(),
            values=[
                KeyValue(key=key, value=str(value))
                for key, value in {**values, "refusals": self._refusals}.items()
            ],
        )
        message = DiagnosticArray(status=[status])
        message.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(message)

    def _log(self, level: bytes, text: str) -> None:
        if level != WARN:
            self._starting_until = -math.inf
        if text == self._logged or time.monotonic() < self._starting_until:
            return
        self._logged = text
        logger = self._node.get_logger()
        # rclpy ties a severity to each line of source.
        if level == OK:
            logger.info(text)
        elif level == WARN:
            logger.warning(text)
        else:
            logger.error(text)
