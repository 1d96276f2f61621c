"""Reading intentions and answers from their bytes. Most repeat an earlier one, but for the step."""

from __future__ import annotations

import functools
import struct

from rclpy.serialization import deserialize_message

from eca_ros.enaction.errors import InputError
from eca_ros.msg import EnactedInteraction, IntendedInteraction
from eca_ros.protocol.wire import Reply, Request
from eca_ros.storage.messages.building import Message
from eca_ros.storage.messages.parsing import read_enacted, read_intended

_STAMP, _TEXTS = 4, 12
"""Where the stamp begins, and the header's frame and the ids after it."""
_remembered = functools.lru_cache(maxsize=32)


def read_request(data: bytes) -> Request:
    """Return the request in an IntendedInteraction."""
    _, step, rest = _split(data, texts=3)
    return _request(rest)._replace(step=step)


def read_reply(data: bytes) -> Reply:
    """Return the checked reply in an EnactedInteraction."""
    stamp, step, rest = _split(data, texts=2)
    return _reply(rest)._replace(step=step, stamp=stamp)


def _split(data: bytes, *, texts: int) -> tuple[int, int, bytes]:
    """Return a message's stamp and step, and its bytes with zero for both."""
    order, at = "<" if data[1:2] == b"\1" else ">", _TEXTS
    try:
        for _ in range(texts):
            at += -at % 4
            at += 4 + struct.unpack_from(f"{order}I", data, at)[0]
        at += (_STAMP - at) % 8  # CDR aligns from its fourth byte.
        (step,) = struct.unpack_from(f"{order}Q", data, at)
    except struct.error as error:
        raise InputError("the message is too short") from error
    sec, nanosec = struct.unpack_from(f"{order}iI", data, _STAMP)
    rest = bytes(8).join((data[:_STAMP], data[_TEXTS:at], data[at + 8 :]))
    return sec * 10**9 + nanosec, step, rest


@_remembered
def _request(data: bytes) -> Request:
    message = _decode(data, IntendedInteraction)
    return Request(message.body_id, message.run_id, 0, read_intended(message))


@_remembered
def _reply(data: bytes) -> Reply:
    message = _decode(data, EnactedInteraction)
    enacted = None if message.fault else read_enacted(message)
    return Reply(message.run_id, 0, 0, enacted, message.fault)


def _decode(data: bytes, kind: type) -> Message:
    try:
        return deserialize_message(data, kind)
    except (RuntimeError, ValueError) as error:
        raise InputError(f"the bytes are not an {kind.__name__}") from error
