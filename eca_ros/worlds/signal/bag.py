"""One number from each message of a bag's topic."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from numbers import Real
from pathlib import Path
from typing import Any

from eca_ros.enaction.errors import InputError, unknown
from eca_ros.storage.bags.reader import Bag


def read_field(path: Path, topic: str, field: str) -> Iterator[float]:
    """Yield a field's value in each message.

    The field is a path such as `twist.twist.linear.x` or `ranges[0]`; slashes may stand for the
    dots. The topic or the field may be left empty where there is only one.
    """
    bag = Bag(path)
    topic = _topic(bag, topic)
    steps = re.findall(r"[^./\[\]\s]+", field)
    for record in bag.records([topic]):
        message = bag.decode(record)
        if not steps:
            steps = _only_field(message, topic)
        try:
            value = _follow(message, steps)
        except IndexError:
            value = math.nan
        if not isinstance(value, Real):
            error = unknown(f"numeric field of {topic}", field, _numeric_fields(message))
            raise InputError(f"{path}: {error}")
        yield float(value)


def _topic(bag: Bag, topic: str) -> str:
    if topic.startswith("/") and next(bag.records([topic]), None):
        return topic
    names = [name for name, count in bag.counts.items() if count]
    if matches := [name for name in names if name.lstrip("/") == topic.lstrip("/")]:
        return matches[0]
    if topic:
        raise InputError(f"{bag.path}: {unknown('topic', topic, names)}")
    if len(names) != 1:
        listed = ", ".join(names[:24]) or "none has messages"
        raise InputError(f"{bag.path}: set topic to the one that holds the signal ({listed})")
    return names[0]


def _only_field(message: Any, topic: str) -> list[str]:
    names = list(_numeric_fields(message))
    if len(names) != 1 or "[" in names[0]:
        listed = ", ".join(names[:24]) or "it has no numbers"
        raise InputError(f"set field to the number in {topic} that holds the signal ({listed})")
    return names[0].split(".")


def _follow(value: Any, steps: list[str]) -> Any:
    for step in steps:
        if re.fullmatch(r"-?\d{1,9}", step) and hasattr(value, "__getitem__"):
            value = value[int(step)]
        else:
            value = getattr(value, step, None) if is_dataclass(value) else None
    return value


def _numeric_fields(value: Any, path: str = "") -> Iterator[str]:
    if isinstance(value, Real):
        yield path
    elif is_dataclass(value):
        for each in fields(value):
            # Constants are in capitals.
            if each.name.islower() and each.name != "header":
                inner = f"{path}.{each.name}" if path else each.name
                yield from _numeric_fields(getattr(value, each.name), inner)
    elif not isinstance(value, str) and hasattr(value, "__len__") and len(value):
        yield from _numeric_fields(value[0], f"{path}[0]")
