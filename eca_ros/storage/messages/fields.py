"""One field of each message on a topic, from rclpy's classes and rosbags' alike."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from numbers import Real
from typing import Any

from eca_ros.enaction.errors import InputError, unknown


class FieldReader:
    """Follows a path such as `twist.twist.linear.x` or `ranges[0]`. Slashes may stand for dots.

    The path may be empty where the messages have only one such field. With `text`, a string will
    do as well as a number, and an enacted interaction stands for its label.
    """

    def __init__(self, topic: str, field: str, *, text: bool = False) -> None:
        self._topic, self._field = topic, field
        self._steps = re.findall(r"[^./\[\]\s]+", field)
        self._kinds: tuple[type, ...] = (Real, str) if text else (Real,)
        self._answered: object = None

    def read(self, message: Any) -> float | str | None:
        """Return the field: NaN past an array's end, and None for a message that is no news."""
        if str in self._kinds and type(message).__name__.endswith("EnactedInteraction"):
            # A body also sends faults, and repeats an answer that may have been lost.
            if message.fault or self._answered == (message.run_id, message.step):
                return None
            self._answered, self._steps = (message.run_id, message.step), self._steps or ["label"]
        self._steps = self._steps or self._only_field(message)
        try:
            value = _follow(message, self._steps)
        except IndexError:
            return math.nan
        if not isinstance(value, self._kinds):
            kind = "field" if str in self._kinds else "numeric field"
            raise unknown(f"{kind} of {self._topic}", self._field, self._paths(message))
        return value if isinstance(value, str) else float(value)  # type: ignore[arg-type]

    def _only_field(self, message: Any) -> list[str]:
        paths = list(self._paths(message))
        if len(paths) != 1 or "[" in paths[0]:
            listed = ", ".join(paths[:24]) or "it has no numbers"
            raise InputError(f"set field to the one in {self._topic} that is wanted ({listed})")
        return paths[0].split(".")

    def _paths(self, value: Any, path: str = "") -> Iterator[str]:
        if isinstance(value, self._kinds):
            yield path
        elif names := _names(value):
            for name in names:
                if name != "header":
                    yield from self._paths(getattr(value, name), f"{path}.{name}".lstrip("."))
        elif not isinstance(value, str) and hasattr(value, "__len__") and len(value):
            yield from self._paths(value[0], f"{path}[0]")


def _names(value: Any) -> list[str]:
    if is_dataclass(value):
        # Constants are in capitals.
        return [each.name for each in fields(value) if each.name.islower() and each.name[0] != "_"]
    return list(getattr(value, "get_fields_and_field_types", dict)())


def _follow(value: Any, steps: list[str]) -> Any:
    for step in steps:
        if re.fullmatch(r"-?\d{1,9}", step) and hasattr(value, "__getitem__"):
            value = value[int(step)]
        else:
            value = None if step[0] == "_" else getattr(value, step, None)
    return value
