"""What each storage format gives the bag reader."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import zstandard

MAX_RECORD = 2**30
"""The most bytes that one message or chunk may take once it is decompressed."""
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_BLOCK = 2**20


@dataclass(eq=False)
class Topic:
    """A topic of a bag, and how many of its messages were read."""

    name: str
    type: str
    count: int = 0
    definition: str = field(default="", repr=False)
    """The bag's own text for `type`, where it has one."""
    definition_format: str = field(default="", repr=False)


class Record(NamedTuple):
    """A message, and when it was received in nanoseconds."""

    topic: Topic
    time: int
    data: bytes


@dataclass
class ReadPass:
    """One pass over a bag: which topics it wants, and what it has met and lost so far."""

    wants: Callable[[Topic], bool]
    topics: dict[tuple[str, str], Topic] = field(default_factory=dict)
    losses: list[str] = field(default_factory=list)

    def meet(self, topic: Topic) -> tuple[Topic, bool]:
        """Return the topic that all files of the bag share, and whether it is wanted."""
        topic = self.topics.setdefault((topic.name, topic.type), topic)
        return topic, self.wants(topic)


def unzstd(source: object) -> Iterator[bytes]:
    """Yield what zstd bytes or a zstd file hold, as far as they go."""
    with zstandard.ZstdDecompressor().stream_reader(source, read_across_frames=True) as stream:  # type: ignore[arg-type]
        yield from iter(lambda: stream.read1(_BLOCK), b"")


def unzstd_record(data: bytes) -> bytes:
    """Return what a compressed message or chunk holds, as far as it goes."""
    content = bytearray()
    for block in unzstd(data):
        content += block
        if len(content) > MAX_RECORD:
            raise ValueError("a record is larger than 1 GiB")
    return bytes(content)
