"""Writing a rosbag2 MCAP bag that stays readable when the writer is killed."""

from __future__ import annotations

import contextlib
import os
import struct
import time
from pathlib import Path
from typing import cast

from rosbags.interfaces import (
    Qos,
    QosDurability,
    QosHistory,
    QosLiveliness,
    QosReliability,
    QosTime,
)
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer, WriterError
from rosbags.rosbag2.storage_mcap import McapWriter

from eca_ros.enaction.errors import InputError
from eca_ros.storage.messages.typestore import typestore

_CHUNK_BYTES = 2**20
_MESSAGE = struct.Struct("<BQHIQQ").pack
_OPCODE, _MESSAGE_FIELDS = 5, 22
"""An MCAP message record's opcode, and the bytes of its fields before the data."""
_UNLIMITED = QosTime(9223372036, 854775807)
_LATCHED = Qos(
    QosHistory.KEEP_LAST,
    1,
    QosReliability.RELIABLE,
    QosDurability.TRANSIENT_LOCAL,
    _UNLIMITED,
    _UNLIMITED,
    QosLiveliness.AUTOMATIC,
    _UNLIMITED,
    avoid_ros_namespace_conventions=False,
)


class BagWriter:
    """A new bag folder. It never replaces one, and a full disk raises `OSError`."""

    def __init__(self, path: Path) -> None:
        try:
            # Version 8 keeps QoS as text, which Humble's rosbag2 needs and later ones accept.
            self._writer = Writer(path, version=8, storage_plugin=StoragePlugin.MCAP)
            self._writer.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)
            self._writer.open()
        except WriterError as error:
            raise InputError(f"{path} exists already; name a new folder") from error
        except OSError as error:
            raise InputError(f"cannot make {path}: {error.strerror}") from error
        self._storage = cast("McapWriter", self._writer.storage)
        # `ros2 bag reindex` finds only the files whose names end in a number.
        self._storage.path = self._storage.path.rename(path / f"{path.name}_0.mcap")
        self._channels: dict[tuple[str, str], int] = {}
        self._now = 0

    def now(self, reading: int = 0) -> int:
        """Return the time in nanoseconds, or a `reading` of it, but never one that steps back."""
        self._now = now = max(reading or time.time_ns(), self._now + 1)
        return now

    def write(
        self,
        topic: str,
        msgtype: str,
        nanoseconds: int,
        data: bytes | memoryview,
        *,
        latched: bool = False,
    ) -> None:
        """Add a serialized message. A `latched` topic plays back as transient local."""
        channel = self._channels.get((topic, msgtype)) or self._connect(topic, msgtype, latched)
        # rosbags' own `write` takes five times as long, as it keeps its counts message by message.
        chunk = self._storage.chunk
        offset = chunk.bio.tell()
        chunk.msgs[channel].append((nanoseconds, offset))
        size = _MESSAGE_FIELDS + len(data)
        chunk.bio.write(_MESSAGE(_OPCODE, size, channel, 0, nanoseconds, nanoseconds) + data)
        if offset + size > _CHUNK_BYTES:
            self._close_chunk()

    def flush(self, *, sync: bool = False) -> None:
        """Make what was written survive a kill; with `sync`, a power cut too."""
        self._close_chunk()
        self._storage.bio.flush()
        if sync:
            os.fsync(self._storage.bio.fileno())

    def close(self) -> None:
        """Write the index and metadata.yaml. Closing again does nothing."""
        if self._writer.storage is None:
            return
        try:
            self._close_chunk()
            self._writer.close()
        finally:
            self.abandon()

    def abandon(self) -> None:
        """Let go of the file after an error. What was flushed can still be read."""
        with contextlib.suppress(OSError):
            self._writer.abort()

    def _connect(self, topic: str, msgtype: str, latched: bool) -> int:
        qos = [_LATCHED] if latched else []
        connection = self._writer.add_connection(
            topic, msgtype, typestore=typestore(), offered_qos_profiles=qos
        )
        return self._channels.setdefault((topic, msgtype), connection.id)

    def _close_chunk(self) -> None:
        """Bring the counts and the times up to date, and write the chunk."""
        writer, storage, chunk = self._writer, self._storage, self._storage.chunk
        if not chunk.msgs:
            return
        for channel, index in chunk.msgs.items():
            storage.channel_stats[channel] = writer.counts[channel] = writer.counts[channel] + len(
                index
            )
        first = chunk.message_start_time = min(map(min, chunk.msgs.values()))[0]
        last = chunk.message_end_time = max(map(max, chunk.msgs.values()))[0]
        storage.message_start_time = writer.min_timestamp = min(first, writer.min_timestamp)
        storage.message_end_time = writer.max_timestamp = max(last, writer.max_timestamp)
        storage.close_chunk()
