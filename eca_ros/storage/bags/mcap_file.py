"""Reading an MCAP file from its start, so that it needs no index and no end."""

from __future__ import annotations

import io
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

import lz4.frame  # type: ignore[import-untyped]
import zstandard
from mcap.data_stream import ReadDataStream
from mcap.exceptions import McapError
from mcap.opcode import Opcode
from mcap.records import Channel, Chunk, McapRecord, Message, Schema
from mcap.stream_reader import StreamReader

from eca_ros.storage.bags.records import MAX_RECORD, ReadPass, Record, Topic, unzstd_record

MAGIC = b"\x89MCAP0\r\n"

_FRAME = struct.Struct("<BQ")
_MESSAGE = struct.Struct("<H4xQ8x")
_record = partial(tuple.__new__, Record)
"""`Record`, without the Python function that would make it."""
_DAMAGE = (McapError, struct.error, ValueError, OverflowError, MemoryError)
_BAD_CHUNK = (*_DAMAGE, zstandard.ZstdError, RuntimeError)  # The last is lz4's.


def read_mcap(path: Path, name: str, reading: ReadPass) -> Iterator[Record]:
    """Yield the wanted messages in the order of the file, and count them all."""
    channels = _Channels(reading)
    size, damaged = path.stat().st_size, 0
    with path.open("rb") as file:
        reader = StreamReader(file, emit_chunks=True, record_size_limit=MAX_RECORD)
        reached = len(MAGIC)
        try:
            for record in reader.records:
                reached = file.tell()
                if isinstance(record, Chunk):
                    try:
                        yield from channels.unpack(_checked(record))
                    except _BAD_CHUNK:
                        damaged += 1
                    reached = _skip_indexes(file)
                else:
                    yield from channels.take(record)
        except _DAMAGE:
            with suppress(*_BAD_CHUNK):
                yield from channels.unpack(_cut_chunk(file, reached, size))
            file.seek(max(size - len(MAGIC), 0))
            reading.losses.append(
                f"{name} is damaged at {reached / size:.0%} of its length; the rest is lost."
                if size > len(MAGIC) and file.read() == MAGIC
                else f"{name} is cut off; all that came after its last whole message is lost."
            )
    if damaged:
        reading.losses.append(f"{name} has damaged chunks ({damaged:,}); their messages are lost.")
    if orphans := channels.unknown[0].count:
        reading.losses.append(f"{name} has messages of no known topic ({orphans:,}).")


class _Channels:
    """The schemas and channels of one file, which give its messages their topics."""

    def __init__(self, reading: ReadPass) -> None:
        self.reading = reading
        self.schemas: dict[int, Schema] = {}
        self.topics: dict[int, tuple[Topic, bool]] = {}
        self.unknown = Topic("", ""), False
        """Counts the messages of channels that the file does not declare."""

    def take(self, record: McapRecord) -> Iterator[Record]:
        if isinstance(record, Schema):
            self.schemas[record.id] = record
        elif isinstance(record, Channel):
            topic = Topic(record.topic, "")
            if schema := self.schemas.get(record.schema_id):
                text = schema.data.decode(errors="replace")
                topic = Topic(record.topic, schema.name, 0, text, schema.encoding)
            self.topics[record.id] = self.reading.meet(topic)
        elif isinstance(record, Message):
            topic, wanted = self.topics.get(record.channel_id, self.unknown)
            topic.count += 1
            if wanted:
                yield Record(topic, record.log_time, record.data)

    def unpack(self, content: bytes) -> Iterator[Record]:
        """Walk a chunk in place: the library copies every message, and needs a whole chunk."""
        end, size, message, topics = 0, len(content), int(Opcode.MESSAGE), self.topics
        while end + _FRAME.size <= size:
            opcode, length = _FRAME.unpack_from(content, end)
            start = end + _FRAME.size
            end = start + length
            if end > size:
                raise ValueError("a record runs past its chunk")
            if opcode == message:
                channel, time = _MESSAGE.unpack_from(content, start)
                topic, wanted = topics.get(channel, self.unknown)
                topic.count += 1
                if wanted:
                    yield _record((topic, time, content[start + _MESSAGE.size : end]))
            elif opcode in {Opcode.SCHEMA, Opcode.CHANNEL}:
                kind = Schema if opcode == Opcode.SCHEMA else Channel
                yield from self.take(kind.read(ReadDataStream(io.BytesIO(content[start:end]))))


def _content(chunk: Chunk) -> bytes:
    if chunk.compression == "zstd":
        return unzstd_record(chunk.data)
    if chunk.compression == "lz4":
        return bytes(lz4.frame.LZ4FrameDecompressor().decompress(chunk.data, MAX_RECORD))
    if chunk.compression:
        raise ValueError("unknown compression")
    return chunk.data


def _checked(chunk: Chunk) -> bytes:
    content = _content(chunk)
    if len(content) != chunk.uncompressed_size or (
        chunk.uncompressed_crc and chunk.uncompressed_crc != zlib.crc32(content)
    ):
        raise ValueError("a chunk fails its check")
    return content


def _skip_indexes(file: IO[bytes]) -> int:
    """Pass over the indexes after a chunk, which the library would parse entry by entry."""
    while len(frame := file.read(_FRAME.size)) == _FRAME.size and frame[0] == Opcode.MESSAGE_INDEX:
        file.seek(_FRAME.unpack(frame)[1] % MAX_RECORD, io.SEEK_CUR)
    return file.seek(-len(frame), io.SEEK_CUR)


def _cut_chunk(file: IO[bytes], offset: int, size: int) -> bytes:
    """Return the start of the chunk in which the file ends: for a short bag, all that there is."""
    file.seek(offset)
    opcode, length = _FRAME.unpack(file.read(_FRAME.size))
    if opcode != Opcode.CHUNK or not size - file.tell() < length <= MAX_RECORD:
        return b""
    return _content(Chunk.read(ReadDataStream(io.BytesIO(file.read()))))
