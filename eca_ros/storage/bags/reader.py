"""Reading ROS 2 bags as they really come: split, compressed, without metadata, cut off."""

from __future__ import annotations

import os
import tempfile
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import zstandard

from eca_ros.enaction.errors import InputError
from eca_ros.storage.bags import mcap_file, sqlite_file
from eca_ros.storage.bags.decoder import Decoder
from eca_ros.storage.bags.files import find_files
from eca_ros.storage.bags.records import ZSTD_MAGIC, ReadPass, Record, Topic, unzstd, unzstd_record

Selection = Collection[str] | Callable[[Topic], bool]
"""Full topic names, or a test of a topic's name and type. An empty collection selects nothing."""

_FORMATS = {mcap_file.MAGIC: mcap_file.read_mcap, sqlite_file.MAGIC: sqlite_file.read_sqlite}
_MISTAKES = {
    b"#ROSBAG": "a ROS 1 bag; convert it with rosbags-convert",
    b"version https://git-lfs": "only a Git LFS pointer; fetch the bag with `git lfs pull`",
    b"PK\x03\x04": "a zip archive; unpack it, and name the bag inside",
    b"\x1f\x8b": "a gzip file; if it holds a bag, unpack it first",
}
"""How the files begin that people take for a bag."""
_HEAD = max(map(len, [*_FORMATS, *_MISTAKES]))


class DecodedRecord(NamedTuple):
    """A decoded message, and when it was received in nanoseconds."""

    topic: Topic
    time: int
    message: Any


class Bag:
    """A bag, read in the order of recording. Each pass opens the files anew and writes to none.

    Damage never raises: everything readable is given, and `losses` says what was not.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        try:
            self._files = find_files(self.path)
            heads = [_head(part) for part in self._files.parts]
        except OSError as error:
            raise InputError(f"{error.filename or path}: {error.strerror}") from error
        starts = (*_FORMATS, ZSTD_MAGIC)
        if not any(start.startswith(head[: len(start)]) for head in heads for start in starts):
            usual = "not a ROS 2 bag; name a bag's folder, .mcap or .db3"
            raise InputError(f"{path}: {_mistake(heads[0]) or usual}")
        self._decoder = Decoder()
        self.undecoded = Counter[str]()
        """For each topic, how many of its messages could not be decoded."""
        self._tally: ReadPass | None = None

    @property
    def parts(self) -> list[Path]:
        """The files that hold the messages."""
        return self._files.parts

    def listed(self, kind: str) -> int:
        """Return how many messages of a type the metadata lists; 0 where there is none."""
        return self._files.listed_types.get(kind, 0)

    @property
    def topics(self) -> list[Topic]:
        """Every topic, by name, with the count read. It costs a pass unless one has finished."""
        return sorted(self._finished().topics.values(), key=lambda topic: topic.name)

    @property
    def counts(self) -> dict[str, int]:
        """Each full topic name, with the count read."""
        counts = Counter[str]()
        for topic in self.topics:
            counts[topic.name] += topic.count
        return dict(counts)

    @property
    def losses(self) -> list[str]:
        """What could not be read, a sentence each."""
        losses = [*self._files.losses, *self._finished().losses]
        read, listed = sum(self.counts.values()), self._files.listed_messages or 0
        if read < listed:
            losses.append(f"{read:,} of the {listed:,} messages that the bag lists were read.")
        return losses + [
            f"Messages on {name} that could not be decoded were left out ({count:,})."
            for name, count in self.undecoded.items()
        ]

    def records(self, select: Selection | None = None) -> Iterator[Record]:
        """Yield the selected topics' messages as bytes; by default, those of every topic."""
        reading = ReadPass(
            select if callable(select) else lambda t: select is None or t.name in select
        )
        for part in self.parts:
            try:
                for record in _read(part, part.name, reading):
                    yield _inflated(record) if record.data.startswith(ZSTD_MAGIC) else record
            except OSError as error:
                reading.losses.append(
                    f"{part.name} could not be read to its end: {error.strerror}."
                )
        self._tally = reading

    def messages(self, select: Selection) -> Iterator[DecodedRecord]:
        """Yield the selected topics' messages, decoded. Those that cannot be go to `losses`."""
        undecoded = Counter[str]()
        for topic, time, data in self.records(select):
            try:
                message = self._decoder.decode(topic, data)
            except InputError:
                undecoded[topic.name] += 1
            else:
                yield DecodedRecord(topic, time, message)
        self.undecoded |= undecoded

    def decode(self, record: Record) -> Any:
        """Return a record's message, or raise `InputError` with the reason."""
        return self._decoder.decode(record.topic, record.data)

    def _finished(self) -> ReadPass:
        while self._tally is None:
            next(self.records(()), None)
        return self._tally


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD)


def _mistake(head: bytes) -> str:
    return next((what for start, what in _MISTAKES.items() if head.startswith(start)), "")


def _read(path: Path, name: str, reading: ReadPass) -> Iterator[Record]:
    head = _head(path)
    if not head.startswith(ZSTD_MAGIC):
        yield from _read_plain(path, name, reading)
        return
    with tempfile.TemporaryDirectory(prefix="eca_ros.") as folder:
        plain = Path(folder, "part")
        # What a damaged file gives is cut off, and its format's reader says so.
        with path.open("rb") as source, plain.open("wb") as file, suppress(zstandard.ZstdError):
            file.writelines(unzstd(source))
        yield from _read_plain(plain, name, reading)


def _read_plain(path: Path, name: str, reading: ReadPass) -> Iterator[Record]:
    head = _head(path)
    for magic, read in _FORMATS.items():
        if head.startswith(magic):
            return read(path, name, reading)
    what = _mistake(head)
    reading.losses.append(
        f"{name} is {what}." if what else f"{name} holds nothing that can be read."
    )
    return iter(())


def _inflated(record: Record) -> Record:
    """Undo compression by message. No CDR starts as zstd does, so metadata is not needed."""
    with suppress(zstandard.ZstdError, ValueError):
        return record._replace(data=unzstd_record(record.data))
    return record
