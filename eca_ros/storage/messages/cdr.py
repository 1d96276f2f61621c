"""The four messages of each step, packed straight into little-endian CDR.

They are the bytes of `building`'s messages, several times sooner. In each message `step` ends on
an 8-byte boundary, so the bytes after it depend only on their values, and can be cached.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Collection
from functools import lru_cache

from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.loop import Decision
from eca_ros.enaction.motion import Motion, Point, quaternion
from eca_ros.enaction.world import Truth

_NOTHING = Enacted("")
_FLAGS = b"\0", b"\1"
_cached = lru_cache(maxsize=1024)


class StepPacker:
    """Packs the steps of one run. Stamps are in nanoseconds, and each `Enacted` is canonical."""

    def __init__(self, run_id: str, body_id: str, frame_id: str = "") -> None:
        self._addressed = _head(frame_id, body_id, run_id)
        self._head = _head(frame_id, run_id)

    def intended(self, intended: Intended, stamp: int, step: int) -> bytes:
        """Return an IntendedInteraction."""
        return self._addressed(stamp, step) + pack_intended(
            intended.label, tuple(intended.arguments)
        )

    def enacted(self, enacted: Enacted, stamp: int, step: int) -> bytes:
        """Return an EnactedInteraction that is no fault."""
        return self._head(stamp, step) + pack_enacted(enacted)

    def decision(self, decision: Decision, stamp: int) -> bytes:
        """Return a Decision."""
        step, intended, explanation, enacted = decision
        enacted = enacted or _NOTHING
        data = _doubles(
            _outcome(intended.label, tuple(intended.arguments), enacted is _NOTHING, *enacted[:4]),
            enacted.sensed,
        )
        return (
            self._head(stamp, step) + data + _ending(enacted.episode_ended, explanation.to_json())
        )

    def truth(self, truth: Truth, stamp: int, step: int) -> bytes:
        """Return a Truth without its scene and settings."""
        pose, scores, _ = truth
        data = _doubles(_pose_and_names(pose and tuple(pose), *scores), scores.values())
        return self._head(stamp, step) + _text(_count(data, 0), "")


def _head(*texts: str) -> Callable[[int, int], bytes]:
    fixed = b""
    for text in texts:
        fixed = _text(fixed, text)
    fixed += bytes(-len(fixed) % 8)
    pack = struct.Struct(f"<4siI{len(fixed)}sQ").pack
    return lambda stamp, step: pack(b"\0\1\0\0", stamp // 10**9, stamp % 10**9, fixed, step)


@_cached
def pack_intended(label: str, arguments: tuple[int, ...]) -> bytes:
    """Return what follows the step in an IntendedInteraction."""
    return _count(_text(b"", label), len(arguments)) + struct.pack(
        f"<{len(arguments)}i", *arguments
    )


def pack_enacted(enacted: Enacted) -> bytes:
    """Return what follows the step in an EnactedInteraction that is no fault."""
    label, position, displacement, reward, sensed, ended = enacted
    return _doubles(_answer(label, position, displacement, reward), sensed) + _ending(ended, "")


@_cached
def _ending(episode_ended: bool, text: str) -> bytes:
    """Return the fields after `sensed`, which ends on a 4-byte boundary."""
    return _text(_FLAGS[episode_ended], text)


@_cached
def _answer(
    label: str, position: Point | None, displacement: Motion | None, reward: float | None
) -> bytes:
    data = _doubles(_text(b"", label), (*position, 0.0) if position else (), 3)
    transform: tuple[float, ...] = ()
    if displacement:
        x, y, yaw = displacement
        transform = x, y, 0.0, *quaternion(yaw)
    return _doubles(_doubles(data, transform, 7), () if reward is None else (reward,))


@_cached
def _outcome(
    intended: str,
    arguments: tuple[int, ...],
    interrupted: bool,
    label: str,
    position: Point | None,
    displacement: Motion | None,
    reward: float | None,
) -> bytes:
    data = _text(pack_intended(intended, arguments) + _FLAGS[interrupted], label)
    data = _doubles(_doubles(data, position or ()), displacement or ())
    return _doubles(data, () if reward is None else (reward,))


@_cached
def _pose_and_names(pose: tuple[float, ...] | None, *names: str) -> bytes:
    data = _count(_doubles(b"", pose or ()), len(names))
    for name in names:
        data = _text(data, name)
    return data


def _count(data: bytes, count: int) -> bytes:
    return data + _sequence(len(data) % 8, 0)(count)


def _text(data: bytes, text: str) -> bytes:
    content = text.encode()
    return b"".join((data, _sequence(len(data) % 8, 0)(len(content) + 1), content, b"\0"))


def _doubles(data: bytes, numbers: Collection[float], per_item: int = 1) -> bytes:
    size = len(numbers)
    return data + _sequence(len(data) % 8, size)(size // per_item, *numbers)


@_cached
def _sequence(offset: int, doubles: int) -> Callable[..., bytes]:
    """Return what packs a count and so many doubles, each aligned to its size."""
    before = -offset % 4
    between = -(offset + before + 4) % 8 if doubles else 0
    return struct.Struct(f"<{before}xI{between}x{doubles}d").pack
