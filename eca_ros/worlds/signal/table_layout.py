"""The layout of a table: its delimiter, its header, and which columns hold numbers.

A sample from all over the file says what the rows of its body look like.
"""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from eca_ros.enaction.errors import InputError
from eca_ros.worlds.signal import numerals

_DELIMITERS = "\t;|, "
_NO_DELIMITER = "\x1f"
_LONGEST_PREAMBLE = 1000
COMMENT = re.compile(r"\s*#(?![A-Z/0]+[!?]|N/A)(?![,;|\t])")
_SPOILED = re.compile(r"#[A-Z/0]+[!?]|\S* ?-?\d+[.,]\d+")
"""A spreadsheet's error, or a number with a word before it: a bad sample, and no header."""
_KEYS = [
    re.compile(r"\W{0,2}\d"),
    re.compile(r".*\d"),
    re.compile(r"(?i)(?!(grand )?(total|sum|mean|average|median|min|max|count)s?:?$)"),
]
"""How the first cell of each row may look: a number or a time, a code or a date, a name."""

Row = list[str]
T = TypeVar("T")


class TableLayout:
    """A table's lines, and how they are laid out."""

    def __init__(self, lines: list[str], decimal: str) -> None:
        self.lines, self.decimal = lines, decimal
        # Stretches, as single lines at even steps might all meet a wave at the same phase.
        stride = max(len(lines) // 20, 10)
        sample = [each for at in range(0, len(lines), stride) for each in lines[at : at + 10]]
        sample = [each for each in sample if each.strip() and not COMMENT.match(each)]
        self.delimiter = self._find_delimiter(sample)
        rows = [row for _, row in self.rows(sample)]
        self.width = _commonest(map(len, rows), 1)
        rows = [row for row in rows if len(row) == self.width]
        self.units = {i: unit for i in range(self.width) if (unit := _unit(rows, i)) is not None}
        """The unit of each column of numbers."""
        keys = [row[0] for row in rows if not numerals.is_missing(row[0])]
        self.key = next((k for k in _KEYS if _most(map(k.match, keys))), _KEYS[-1]).match
        """Tests whether a first cell is like those of the body."""
        self.first, self.headers = self._find_body()
        body = [row for row in rows if self._fits(row)]
        self.clocks = {index for index in self.units if _counts_up(row[index] for row in body)}

    def reader(self, lines: Iterable[str], delimiter: str = "") -> Any:
        """Return a CSV reader of some lines."""
        return csv.reader(lines, delimiter=delimiter or self.delimiter, skipinitialspace=True)

    def rows(self, lines: Iterable[str], delimiter: str = "") -> Iterator[tuple[int, Row]]:
        """Yield the rows that hold anything, each with its line."""
        reader, line = self.reader(lines, delimiter), 1
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield line, cells
            line = reader.line_num + 1

    def _find_delimiter(self, sample: list[str]) -> str:
        """Return the first that splits most rows, unless it lies inside their one number."""
        for delimiter in _DELIMITERS:
            rows = [row for _, row in self.rows(sample, delimiter)]
            if not _most(len(row) > 1 for row in rows):
                continue
            whole = [line.strip() for line in sample if numerals.split_unit(line.strip())]
            if (
                len(whole) < 0.9 * sum(bool(numerals.split_unit(row[0])) for row in rows)
                or not whole
            ):
                return delimiter
            if names := [row for row in rows if not numerals.split_unit(row[0])]:
                columns = len(names[-1]) > 1
            else:
                columns = _counts_up(row[0] for row in rows) or self._told_apart(delimiter, whole)
            return delimiter if columns else _NO_DELIMITER
        return _NO_DELIMITER

    def _told_apart(self, delimiter: str, lines: Sequence[str]) -> bool:
        """Say whether lines such as `12,43`, with no header, are two columns."""
        if any(numerals.split_unit(line) != (line, "") for line in lines):
            return delimiter == ","
        if delimiter == "," and self.decimal != "auto":
            return self.decimal == "point" and not any("." in line for line in lines)
        fix = "set decimal=comma for one, or decimal=point" if delimiter == "," else "name each"
        line = [each.strip() for each in self.lines[:_LONGEST_PREAMBLE]].index(lines[0]) + 1
        raise InputError(f"line {line} has {lines[0]!r}, which may be one number or two; {fix}")

    def _find_body(self) -> tuple[int, list[Row]]:
        """Return the body's first line, and the rows above it that may name its columns."""
        head = self.lines[:_LONGEST_PREAMBLE]
        # NumPy writes its header as a comment.
        rows = list(self.rows(COMMENT.sub("", x, 1) if COMMENT.match(x) else x for x in head))
        plain = [(line, row) for line, row in rows if not COMMENT.match(head[line - 1])]
        if self.units:
            at = next((n for n, (_, row) in enumerate(plain) if self._fits(row)), len(plain))
            while at and self._is_flawed(plain[at - 1][1]):
                at -= 1
        else:
            at = next((n + 1 for n, (_, row) in enumerate(plain) if len(row) == self.width), 0)
        first = plain[at][0] if at < len(plain) else len(head) or 1
        least = max(self.units, default=0)
        return first, [row for line, row in rows if line < first and len(row) > least]

    def _fits(self, row: Row) -> bool:
        numbers = (numerals.split_unit(row[index]) for index in self.units)
        return len(row) > max(self.units, default=0) and bool(self.key(row[0])) and any(numbers)

    def _is_flawed(self, row: Row) -> bool:
        """Say whether a row just above the body is a bad row of it, and no header or title."""
        cells = [row[index] for index in self.units if index < len(row)]
        if not row[0] and is_numbering(row[1:]):
            return False
        if len(cells) < len(self.units):
            return len(row) == 1 and 0 in self.units and bool(numerals.marks(row[0]))
        return (
            any(numerals.split_unit(cell) for cell in cells)
            or (len(cells) == 1 and bool(_SPOILED.fullmatch(cells[0])))
            or (bool(set(cells) - {"", "-"}) and all(map(numerals.is_missing, cells)))
            or (0 not in self.units and self.key == _KEYS[0].match and bool(self.key(row[0])))
        )


def _most(truths: Iterable[object]) -> bool:
    counts = Counter(map(bool, truths))
    return counts[True] >= max(counts[False], 1)


def _commonest(values: Iterable[T], default: T) -> T:
    return next((value for value, _ in Counter(values).most_common(1)), default)


def _unit(rows: Sequence[Row], index: int) -> str | None:
    """Return the unit of a column of numbers, which may be empty; None for any other column."""
    found = [numerals.split_unit(row[index]) for row in rows if not numerals.is_missing(row[index])]
    unit = _commonest((each[1] for each in found if each), "")
    return unit if _most(each and each[1] == unit for each in found) else None


def _counts_up(cells: Iterable[str]) -> bool:
    """Say whether a column looks like an index or a clock."""
    texts = [found[0] for found in map(numerals.split_unit, cells) if found]
    mark = numerals.only_mark(texts) or "point"
    numbers = [*map(numerals.reader(mark, ""), (t for t in texts if mark in numerals.marks(t)))]
    return len(set(numbers)) > 1 and numbers == sorted(numbers)


def is_numbering(row: Row) -> bool:
    """Say whether a row is 0, 1, 2..., which pandas writes where columns have no names."""
    return row == [str(number) for number in range(len(row))]
