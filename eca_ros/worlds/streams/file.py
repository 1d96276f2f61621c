"""Which stream a file holds: a text, FASTA, a table's column or a bag's topic."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from eca_ros.enaction.errors import InputError, within
from eca_ros.enaction.parameters import parameter
from eca_ros.worlds.signal.file import MAX_SAMPLES, is_bag, read_signal, usable
from eca_ros.worlds.signal.table import read_cells, read_text
from eca_ros.worlds.streams import text
from eca_ros.worlds.streams.stream import MAX_SYMBOLS, Stream, TopicParameters, as_name

_TABLES = {".csv", ".tsv"}
_MOST_BYTES = 64 * 2**20
_NUMBER = r"[-+]?[\d.,:]{1,30}(?:[eE][-+]?\d+)?"
_ROW_OF_NUMBERS = re.compile(rf"\s*{_NUMBER}(?:[\s;|]+{_NUMBER})*\s*")
_HEAD = 200
"""The lines or cells that tell numbers from text."""


@dataclass(frozen=True)
class StreamParameters(TopicParameters):
    """Which stream to take from a file."""

    symbol: str = parameter(
        "character", "What a symbol is, in a text.", choices=("character", "word", "line")
    )
    column: str = parameter("", "A table's column: its name, or its number from 1.")
    decimal: str = parameter("auto", "A table's decimal mark.", choices=("auto", "point", "comma"))
    missing: str = parameter(
        "refuse", "What to do with a blank or infinite sample.", choices=("refuse", "skip")
    )


def read_stream(path: Path, settings: StreamParameters) -> Stream:
    """Return the stream, which is not empty and within the limits."""
    if not path.exists():
        raise InputError(f"{path}: no such file")
    if is_bag(path):
        stream = _from_bag(path, settings)
    elif settings.topic or settings.field:
        raise InputError(f"{path}: only a bag has topics and fields")
    elif settings.column or settings.kind == "signal" or path.suffix.lower() in _TABLES:
        stream = _from_table(path, settings)
    else:
        stream = _from_text(path, settings)
    if not 0 < len(stream.values) <= MAX_SYMBOLS:
        fault = f"over {MAX_SYMBOLS:,} symbols; shorten it" if len(stream.values) else "no symbols"
        raise InputError(f"{path}: there are {fault}")
    return stream


def _signal(path: Path, settings: StreamParameters) -> Stream:
    samples = read_signal(
        path,
        column=settings.column,
        decimal=settings.decimal,
        topic=settings.topic,
        field=settings.field,
        skip_missing=settings.missing == "skip",
    )
    return Stream("signal", samples)


def _from_text(path: Path, settings: StreamParameters) -> Stream:
    with within(path):
        with path.open("rb") as file:
            head = file.read(2**14).decode(errors="replace").splitlines()
        is_table = settings.kind == "auto" and settings.symbol == "character" and _numeric(head)
        if not is_table:
            if path.stat().st_size > _MOST_BYTES:
                raise InputError(f"a text may have at most {MAX_SYMBOLS:,} symbols; shorten it")
            lines = read_text(path).splitlines()
            if text.is_fasta(lines) and settings.symbol == "character":
                return text.from_fasta(lines)
            return text.from_text(lines, settings.symbol)
    return _signal(path, settings)


def _from_table(path: Path, settings: StreamParameters) -> Stream:
    if settings.kind == "symbols":
        return Stream.of_names(read_cells(path, settings.column))
    try:
        return _signal(path, settings)
    except InputError as error:
        try:
            cells = read_cells(path, settings.column)
        except InputError:
            raise error from None
        # Numbers with a fault among them must not pass for symbols.
        if settings.kind == "signal" or _numeric(cells) or not any(cells):
            raise
    return Stream.of_names(cells)


def _from_bag(path: Path, settings: StreamParameters) -> Stream:
    from eca_ros.storage.bags.reader import Bag
    from eca_ros.worlds.signal.bag import read_values

    if settings.column:
        raise InputError(f"{path}: a bag has no columns; set topic and field")
    bag = Bag(path)
    if not settings.topic:
        enacted = [name for name in bag.counts if name.endswith("/enacted")]
        settings = replace(settings, topic=enacted[0] if len(enacted) == 1 else "")
    values = read_values(bag, settings.topic, settings.field, text=settings.kind != "signal")
    first = list(itertools.islice(values, 1))
    if settings.kind == "symbols" or (first and isinstance(first[0], str)):
        names = map(as_name, itertools.chain(first, values))
        stream = Stream.of_names(itertools.islice(names, MAX_SYMBOLS + 1))
    else:
        samples = np.fromiter(
            itertools.islice(itertools.chain(first, values), MAX_SAMPLES + 1), float
        )
        stream = Stream("signal", usable(path, samples, skip_missing=settings.missing == "skip"))
    return replace(stream, notes=bag.losses)


def _numeric(lines: Iterable[str]) -> bool:
    head = list(itertools.islice(filter(str.strip, lines), _HEAD))
    numbers = sum(_ROW_OF_NUMBERS.fullmatch(line[:1000]) is not None for line in head)
    return len(head) > 2 and 2 * numbers > len(head)
