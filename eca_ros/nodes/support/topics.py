"""How our topics are delivered, and the classes of their messages."""

from __future__ import annotations

import functools
import importlib
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from eca_ros.storage.messages.cdr import StepPacker

RELIABLE = QoSProfile(depth=100)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
LATCHED_READER = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""Deep, because several publishers may each have something latched."""
RECORD = QoSProfile(depth=5000)
"""For what a recorder must not miss while it lags."""
SENSOR = QoSProfile(depth=100, reliability=ReliabilityPolicy.BEST_EFFORT)
"""Reads reliable and best-effort publishers alike."""
DEEP_SENSOR = QoSProfile(depth=5000, reliability=ReliabilityPolicy.BEST_EFFORT)
"""The same, for a reader that needs every sample and is sometimes busy."""

packer = functools.lru_cache(maxsize=8)(StepPacker)
"""Gives a run's messages of each step as bytes, which rclpy publishes several times sooner."""


@functools.cache
def message_type(name: str) -> Any:
    """Return the class for a name such as `std_msgs/msg/Header`."""
    module, _, attribute = name.replace("/", ".").rpartition(".")
    return getattr(importlib.import_module(module), attribute)


def optional_type(name: str) -> Any:
    """Return the class for a name, or None where its package is not installed."""
    try:
        return message_type(name)
    except ImportError:
        return None
