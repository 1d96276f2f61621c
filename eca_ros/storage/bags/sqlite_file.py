"""Reading a rosbag2 sqlite3 file, whole or damaged, without touching it."""

from __future__ import annotations

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

from eca_ros.storage.bags.records import ReadPass, Record, Topic

MAGIC = b"SQLite format 3\0"

_TABLE_LEAF = b"\x0d"
_PAGE_COUNT = 28
_Topics = dict[int, tuple[Topic, bool]]


def read_sqlite(path: Path, name: str, reading: ReadPass) -> Iterator[Record]:
    """Yield the wanted messages in the order of their arrival, and count them all."""
    with ExitStack() as stack:
        log = path.with_name(f"{path.name}-wal")
        if log.is_file() and log.stat().st_size:
            # A killed recorder's last messages are in its log, and reading a log writes to it.
            path = _copy(stack, path, log)
            with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as database:
                database.execute("PRAGMA wal_checkpoint")
        last = -1
        try:
            with closing(_open(f"{path.resolve().as_uri()}?immutable=1")) as database:
                topics = _topics(database, reading)
                for row in database.execute(_query(topics), (last,)):
                    last = row[0]
                    yield from _take(row, topics)
        except (sqlite3.Error, UnicodeDecodeError):
            reading.losses.append(f"{name} is cut off or damaged; only its whole pages were read.")
            with suppress(sqlite3.Error, UnicodeDecodeError):
                yield from _salvage(_copy(stack, path), reading, last)


def _open(uri: str) -> sqlite3.Connection:
    database = sqlite3.connect(uri, uri=True, isolation_level=None)
    database.text_factory = lambda text: text.decode(errors="replace")
    return database


def _copy(stack: ExitStack, *files: Path) -> Path:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="eca_ros.")))
    for file in files:
        shutil.copyfile(file, folder / file.name)
    return folder / files[0].name


def _topics(database: sqlite3.Connection, reading: ReadPass) -> _Topics:
    definitions = {}
    with suppress(sqlite3.Error):  # Bags from before Iron have none.
        query = "SELECT topic_type, encoded_message_definition, encoding FROM message_definitions"
        definitions = {kind: (str(text), str(form)) for kind, text, form in database.execute(query)}
    return {
        number: reading.meet(Topic(str(name), str(kind), 0, *definitions.get(kind, ("", ""))))
        for number, name, kind in database.execute("SELECT rowid, name, type FROM topics")
    }


def _query(topics: _Topics) -> str:
    """Select every message, but fetch the bytes only of those that are wanted."""
    wanted = ",".join(str(int(number)) for number, (_, wants) in topics.items() if wants)
    return (
        f"SELECT id, topic_id, timestamp, CASE WHEN topic_id IN ({wanted}) THEN data END "  # noqa: S608
        "FROM messages NOT INDEXED WHERE id > ? AND typeof(data) = 'blob' "
        "AND typeof(timestamp) = 'integer' ORDER BY id"
    )


def _take(row: tuple[int, int, int, Any], topics: _Topics) -> Iterator[Record]:
    _, number, time, data = row
    if number in topics:
        topic, wanted = topics[number]
        topic.count += 1
        if wanted:
            yield Record(topic, time, data)


def _salvage(copy: Path, reading: ReadPass, last: int) -> Iterator[Record]:
    """Yield the messages after `last` from a private copy of a damaged file.

    The pages that lead to a table's first rows may lie near the end of the file. A leaf page is
    a whole table by itself, so each in turn is made the root of `messages`.
    """
    with copy.open("r+b") as file:
        page_size = int.from_bytes(file.read(18)[16:], "big")
        page_size = 2**16 if page_size == 1 else max(page_size, 512)
        pages = copy.stat().st_size // page_size
        file.truncate(pages * page_size)
        file.seek(_PAGE_COUNT)
        file.write(pages.to_bytes(4, "big"))
        leaves = []
        for page in range(2, pages + 1):
            file.seek((page - 1) * page_size)
            if file.read(1) == _TABLE_LEAF:
                leaves.append(page)
    with closing(_open(copy.as_uri())) as database:
        database.executescript(
            "PRAGMA writable_schema=ON; PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF"
        )
        topics = _topics(database, reading)
        database.execute("DELETE FROM sqlite_master WHERE name != 'messages'")
        for page in leaves:
            database.execute("UPDATE sqlite_master SET rootpage = ?", (page,))
            database.executescript("PRAGMA writable_schema=RESET; PRAGMA writable_schema=ON")
            with suppress(sqlite3.DatabaseError):
                # One row at a time, as a cursor that reads ahead would lose a row to the next one.
                after = last
                while row := database.execute(f"{_query(topics)} LIMIT 1", (after,)).fetchone():
                    after = row[0]
                    yield from _take(row, topics)
