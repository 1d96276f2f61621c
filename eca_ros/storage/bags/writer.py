"""Writing a rosbag2 MCAP bag that stays readable when the writer is killed."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path
from typing import cast

from rosbags.interfaces import (
    Connection,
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
        self._connections: dict[tuple[str, str], Connection] = {}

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
        connection = self._connections.get((topic, msgtype))
        if connection is None:
            connection = self._connections[topic, msgtype] = self._writer.add_connection(
                topic,
                msgtype,
                typestore=typestore(),
                offered_qos_profiles=[_LATCHED] if latched else [],
            )
        self._writer.write(connection, nanoseconds, data)

    def flush(self, *, sync: bool = False) -> None:
        """Make what was written survive a kill; with `sync`, a power cut too."""
        if self._storage.chunk.msgs:
            self._storage.close_chunk()
        self._storage.bio.flush()
        if sync:
            os.fsync(self._storage.bio.fileno())

    def close(self) -> None:
        """Write the index and metadata.yaml. Closing again does nothing."""
        if self._writer.storage is None:
            return
        try:
            self._writer.close()
        finally:
            self.abandon()

    def abandon(self) -> None:
        """Let go of the file after an error. What was flushed can still be read."""
        with contextlib.suppress(OSError):
            self._writer.abort()
