"""Which messages of a bag belong to which run. Topics are known by type, so any name will do."""

from __future__ import annotations

import struct
from typing import NamedTuple

from eca_ros.storage.bags.records import Record, Topic
from eca_ros.storage.messages.types import INTENDED

_SHORTEST_DRAWN_ID = 32
_FIRST_STRING = 12
_NUMBERS = [(struct.Struct(f"{order}I"), struct.Struct(f"{order}Q")) for order in "><"]


class RunKey(NamedTuple):
    """What tells one run from another."""

    run_id: str
    namespace: str


def namespace_of(topic: Topic) -> str:
    """Return a topic's namespace, which is empty at the root."""
    return topic.name.rpartition("/")[0]


def run_key(topic: Topic, run_id: str) -> RunKey:
    """A drawn id is unique however topics are remapped; one typed by hand, only for its robot."""
    return RunKey(run_id, "" if len(run_id) >= _SHORTEST_DRAWN_ID else namespace_of(topic))


def peek_step(record: Record) -> tuple[str, int]:
    """Return the run id and the step of an intention or an answer, without decoding the rest.

    A decision repeats both messages, so most need never be decoded. Raises `ValueError`.
    """
    data, end = record.data, _FIRST_STRING
    try:
        length, step = _NUMBERS[data[1]]
        # The frame id, an intention's body id, and the run id. CDR aligns from its fourth byte.
        for _ in range(3 if record.topic.type == INTENDED else 2):
            start = end + -end % 4 + 4
            end = start + length.unpack_from(data, start - 4)[0]
        return data[start : end - 1].decode(), step.unpack_from(data, end + (4 - end) % 8)[0]
    except (IndexError, struct.error) as error:
        raise ValueError("the message is too short") from error


def may_be_fault(record: Record) -> bool:
    """Say whether an answer's last field, its fault, might hold any text."""
    return not record.data.rstrip(b"\0").endswith(b"\1")
