"""One field from each message of a bag's topic."""

from __future__ import annotations

from collections.abc import Iterator

from eca_ros.enaction.errors import InputError, unknown, within
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.messages.fields import FieldReader


def read_values(bag: Bag, topic: str, field: str, *, text: bool = False) -> Iterator[float | str]:
    """Yield what `FieldReader` gives. The topic may be left empty where there is only one."""
    topic = _topic(bag, topic)
    reader = FieldReader(topic, field, text=text)
    for record in bag.records([topic]):
        message = bag.decode(record)
        with within(bag.path):
            value = reader.read(message)
        if value is not None:
            yield value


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
        raise InputError(f"{bag.path}: set topic to the one that is wanted ({listed})")
    return names[0]
