"""Reading the messages of each step from their bytes, for bags of millions of them.

It mirrors `messages.cdr`. Steps mostly repeat the one before, so each part is kept as last read.
"""

from __future__ import annotations

import struct
from typing import Any, NamedTuple

from eca_ros.enaction.interaction import Intended
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.bags.records import Record, Topic
from eca_ros.storage.messages import types
from eca_ros.storage.messages.typestore import typestore

_AFTER_STAMP = 12
_COUNT = struct.Struct("<I").unpack_from
_STEP = struct.Struct("<Q").unpack_from
_DOUBLE = struct.Struct("<d").unpack_from
_MOST_KEPT, _SHORT = 512, 8192
_NO_SCENE = b"\0\0\0\0\1\0\0\0\0"
_MALFORMED = "the message is too short"

Numbers = tuple[float, ...]


class Turn(NamedTuple):
    """What a Decision says was intended and enacted, unchecked. What is absent is empty."""

    intended: Intended | None
    interrupted: bool
    label: str
    position: Numbers
    displacement: Numbers
    reward: Numbers


class StepReader:
    """Splits the four messages of a step. A malformed message raises `ValueError`."""

    def __init__(self, bag: Bag) -> None:
        self._bag = bag
        self._heads: dict[Topic, tuple[bytes, str, int]] = {}
        self._turn = b"\xff" * 4, Turn(None, False, "", (), (), ())
        self._ending = b"\xff", False, ""
        self._names = bytes(4)
        self._decisions: dict[bytes, tuple[Turn, Numbers, bool, str]] = {}
        """A habit repeats whole decisions."""

    def split(self, record: Record) -> tuple[str, int, bytes]:
        """Return a message's run id, its step, and the little-endian bytes that follow."""
        topic, _, data = record
        try:
            if data[1] != 1:
                message = self._bag.decode(record)
                data = bytes(typestore().serialize_cdr(message, topic.type, little_endian=True))
            head = self._heads.get(topic)
            if head is None or not data.startswith(head[0], _AFTER_STAMP):
                head = self._heads[topic] = _head(topic, data)
            _, run_id, at = head
            return run_id, _STEP(data, at)[0], data[at + 8 :]
        except (IndexError, struct.error) as error:
            raise ValueError(_MALFORMED) from error

    def decision(self, rest: bytes) -> tuple[Turn, Numbers, bool, str]:
        """Return the turn, what was sensed, whether an episode ended, and the explanation."""
        if known := self._decisions.get(rest):
            return known
        try:
            if not rest.startswith(self._turn[0]):
                self._turn = _turn(rest)
            start, turn = self._turn
            sensed, at = _doubles(rest, len(start))
            if (ending := rest[at:]) != self._ending[0]:
                self._ending = ending, bool(rest[at]), _text(rest, at + 1)[0]
        except (IndexError, struct.error) as error:
            raise ValueError(_MALFORMED) from error
        decision = turn, sensed, self._ending[1], self._ending[2]
        if not sensed and len(rest) < _SHORT:
            if len(self._decisions) >= _MOST_KEPT:
                self._decisions.clear()
            self._decisions[rest] = decision
        return decision

    def truth(self, rest: bytes) -> tuple[Numbers, bool]:
        """Return a Truth's pose, and whether it may hold a scene or settings."""
        try:
            pose, at = _doubles(rest, 0)
            if not rest.startswith(self._names, at):
                end = at + 4
                for _ in range(_COUNT(rest, at)[0]):
                    end = _text(rest, end)[1]
                self._names = rest[at:end]
            return pose, not rest.startswith(_NO_SCENE, _doubles(rest, at + len(self._names))[1])
        except struct.error as error:
            raise ValueError(_MALFORMED) from error

    def decode(self, topic: Topic, rest: bytes) -> Any:
        """Return the message that ends so, with an empty header, ids and step."""
        empty = b"\1\0\0\0\0\0\0\0" * (3 if topic.type == types.INTENDED else 2)
        return self._bag.decode(Record(topic, 0, b"\0\1\0\0" + bytes(8) + empty + bytes(8) + rest))


def may_be_fault(rest: bytes) -> bool:
    """Say whether an answer's last field, its fault, might hold any text."""
    return not rest.rstrip(b"\0").endswith(b"\1")


def _head(topic: Topic, data: bytes) -> tuple[bytes, str, int]:
    """Return the bytes of the frame and the ids, the run's id, and where the step lies."""
    at = _AFTER_STAMP
    for _ in range(3 if topic.type == types.INTENDED else 2):
        run_id, at = _text(data, at)
    # CDR aligns from its fourth byte.
    return data[_AFTER_STAMP:at], run_id, at + (4 - at) % 8


def _turn(rest: bytes) -> tuple[bytes, Turn]:
    intended, at = _text(rest, 0)
    at += -at % 4 + 4
    arguments = struct.unpack_from(f"<{_COUNT(rest, at - 4)[0]}i", rest, at)
    interrupted = bool(rest[at := at + 4 * len(arguments)])
    label, at = _text(rest, at + 1)
    position, at = _doubles(rest, at)
    displacement, at = _doubles(rest, at)
    reward, at = _doubles(rest, at)
    turn = Turn(Intended(intended, arguments), interrupted, label, position, displacement, reward)
    return rest[:at], turn


def _text(data: bytes, at: int) -> tuple[str, int]:
    at += -at % 4 + 4
    end = at + _COUNT(data, at - 4)[0]
    if end > len(data):
        raise ValueError(_MALFORMED)
    return data[at : end - 1].decode(), end


def _doubles(data: bytes, at: int) -> tuple[Numbers, int]:
    at += -at % 4 + 4
    (count,) = _COUNT(data, at - 4)
    if not count:
        return (), at
    at += -at % 8
    numbers = _DOUBLE(data, at) if count == 1 else struct.unpack_from(f"<{count}d", data, at)
    return numbers, at + 8 * count
