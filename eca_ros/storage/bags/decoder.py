"""Turning a bag's bytes into messages. A definition is parsed only when its topic needs it."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from rosbags.serde import SerdeError
from rosbags.typesys import (
    Stores,
    TypesysError,
    get_types_from_idl,
    get_types_from_msg,
    get_typestore,
)
from rosbags.typesys.store import Typestore

from eca_ros.enaction.errors import InputError
from eca_ros.storage.bags.records import Topic
from eca_ros.storage.messages.typestore import typestore

_MAX_DEFINITION = 200_000
_UNDECODABLE = (SerdeError, LookupError, OverflowError, MemoryError, RecursionError, TypesysError)


class Decoder:
    """Decodes by the definitions that we know, and failing that by the bag's own."""

    def __init__(self) -> None:
        self._own: dict[str, Typestore | None] = {}

    def decode(self, topic: Topic, data: bytes) -> Any:
        """Return the message, or raise `InputError`."""
        try:
            return typestore().deserialize_cdr(data, topic.type)
        except _UNDECODABLE:
            # Callers count on our fields, so our own types are never read another way.
            if not topic.type.startswith("eca_ros/") and (store := self._store(topic)):
                with suppress(*_UNDECODABLE):
                    return store.deserialize_cdr(data, topic.type)
        known = topic.type in typestore().types or self._own.get(topic.type)
        reason = "a message does not fit" if known else "the bag has no usable definition of"
        raise InputError(f"{topic.name}: {reason} its type {topic.type}")

    def _store(self, topic: Topic) -> Typestore | None:
        if topic.type not in self._own:
            self._own[topic.type] = None
            if 0 < len(topic.definition) <= _MAX_DEFINITION:
                with suppress(*_UNDECODABLE, ValueError, SyntaxError, AssertionError):
                    self._own[topic.type] = _parse(topic)
        return self._own[topic.type]


def _parse(topic: Topic) -> Typestore:
    store = get_typestore(Stores.EMPTY)
    if topic.definition_format == "ros2idl":
        parts = re.split(r"^={80}\nIDL: .*\n", topic.definition, flags=re.MULTILINE)
        store.register({k: v for p in parts if p.strip() for k, v in get_types_from_idl(p).items()})
    else:
        store.register(get_types_from_msg(topic.definition, topic.type))
    return store
