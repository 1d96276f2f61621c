"""Writing a rosbag2 MCAP bag that stays readable when the writer is killed."""

from __future__ import annotations

import contextlib
import io
import os
import struct
import time
from collections import defaultdict
from pathlib import Path
from typing import Any, cast

from mcap.data_stream import RecordBuilder
from mcap.opcode import Opcode
from mcap.records import Chunk, ChunkIndex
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
_INDEX = struct.Struct("<BQHI").pack
_FRAME_BYTES = 9
_OPCODE, _MESSAGE_FIELDS = int(Opcode.MESSAGE), 22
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
        self._chunk = self._storage.chunk.bio
        self._indexes: defaultdict[int, list[int]] = defaultdict(list)
        """For each channel, the time and the offset of each of its messages in the chunk."""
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
        chunk, size = self._chunk, _MESSAGE_FIELDS + len(data)
        offset = chunk.tell()
        self._indexes[channel] += nanoseconds, offset
        chunk.write(_MESSAGE(_OPCODE, size, channel, 0, nanoseconds, nanoseconds) + data)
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
        """Write the chunk and its indexes, and bring rosbags' counts and times up to date."""
        writer, storage, indexes = self._writer, self._storage, self._indexes
        if not indexes:
            return
        first = min(min(index[::2]) for index in indexes.values())
        last = max(max(index[::2]) for index in indexes.values())
        storage.message_start_time = writer.min_timestamp = min(first, writer.min_timestamp)
        storage.message_end_time = writer.max_timestamp = max(last, writer.max_timestamp)
        size, data = self._chunk.tell(), storage.compressor(self._chunk.getvalue())
        start = storage.bio.tell()
        records: Any = RecordBuilder()
        Chunk(
            compression="zstd",
            data=data,
            message_start_time=first,
            message_end_time=last,
            uncompressed_crc=0,
            uncompressed_size=size,
        ).write(records)
        length, offsets = records.count, {}
        for channel, index in indexes.items():
            writer.counts[channel] += len(index) // 2
            storage.channel_stats[channel] = writer.counts[channel]
            offsets[channel] = start + records.count
            records.write(_INDEX(Opcode.MESSAGE_INDEX, 6 + 8 * len(index), channel, 8 * len(index)))
            records.write(struct.pack(f"<{len(index)}Q", *index))
        indexes_length = records.count - length
        storage.bio.write(records.end())
        ChunkIndex(
            message_start_time=first,
            message_end_time=last,
            chunk_start_offset=start,
            chunk_length=length,
            message_index_offsets=offsets,
            message_index_length=indexes_length,
            compression="zstd",
            compressed_size=len(data),
            uncompressed_size=size,
        ).write(records)
        # rosbags adds the opcode and the length when it writes the summary.
        storage.chunks.append(summary := io.BytesIO())
        summary.write(records.end()[_FRAME_BYTES:])
        indexes.clear()
        self._chunk.seek(0)
        self._chunk.truncate()
