"""One column of numbers from a table, as spreadsheets and loggers save it."""

from __future__ import annotations

import csv
import io
import itertools
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from eca_ros.enaction.errors import InputError, unknown

MAX_BYTES = 256 * 2**20
_HEAD = 200
"""The rows from which the delimiter, the header and the columns of numbers are worked out."""
_MISSING = {"", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none", "inf", "-inf"}
_TOTAL = re.compile(r"(grand )?(total|sum|mean|average)s?:?", re.IGNORECASE)
_SPOILED = re.compile(r"#[A-Z/0]+[!?]|\S* ?-?\d+[.,]\d+")
"""A spreadsheet's error or a number with a word before it: a bad sample, and no header."""
_GROUPS = " '’"
_NUMBERS = {
    name: re.compile(
        rf"[-+]?(([1-9]\d{{0,2}}([{other}{_GROUPS}]\d{{3}})+|\d+)([{mark}]\d*)?|[{mark}]\d+)"
        r"([eE][-+]?\d+)?"
    )
    for name, mark, other in (("point", ".", ","), ("comma", ",", "."))
}
_PLAIN = {
    "point": str.maketrans("", "", "," + _GROUPS),
    "comma": str.maketrans(",", ".", "." + _GROUPS),
}

Row = tuple[int, list[str]]
"""A line's number and its cells."""


def read_column(path: Path, column: str, decimal: str) -> Iterator[tuple[int, float]]:
    """Yield each line's number with its sample, which is NaN where it is missing."""
    try:
        if path.stat().st_size > MAX_BYTES or not path.is_file():
            raise InputError(f"{path}: a table must be a file of at most {MAX_BYTES >> 20} MiB")
        text = _plain(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: this is not UTF-8 text; save it as CSV UTF-8") from error
    try:
        delimiter = _delimiter(text)
        cells = _cells(_rows(text, delimiter), _plain(column).strip())
        mark = _decimal_mark(cells, delimiter) if decimal == "auto" else decimal
        for line, cell in cells:
            yield line, _number(line, cell, mark)
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from error


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-")


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    """Yield the rows that hold anything but a comment."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    for row in reader:
        cells = [cell.strip() for cell in row]
        if any(cells) and not cells[0].startswith("# "):
            yield reader.line_num, cells


def _delimiter(text: str) -> str:
    """Return the delimiter that splits most rows alike. A comma may be a decimal mark instead."""
    start = text[: 2**20]
    for delimiter in "\t;|,":
        rows = [cells for _, cells in itertools.islice(_rows(start, delimiter), _HEAD)]
        if 2 * sum(len(cells) > 1 for cells in rows) > len(rows):
            words = [cells for cells in rows if not any(map(_is_number, cells))]
            if delimiter != "," or not words or any(len(cells) > 1 for cells in words):
                return delimiter
    return "\t"


def _cells(rows: Iterator[Row], column: str) -> list[tuple[int, str]]:
    """Return the chosen column's cells below the header, without a closing row of totals."""
    head = list(itertools.islice(rows, _HEAD))
    shapes = [tuple(map(_is_number, cells)) for _, cells in head]
    common = Counter(shape for shape in shapes if any(shape)).most_common(1)
    if not common:
        raise InputError("there is no column of numbers")
    numeric = [index for index, number in enumerate(common[0][0]) if number]
    first = shapes.index(common[0][0])
    # Rows with a number missing are data too; a header has a word where the numbers will be.
    while first and _is_data(head[first - 1][1], numeric):
        first -= 1
    width = len(common[0][0])
    headers = [cells for _, cells in head[:first] if len(cells) > numeric[-1]]
    index = _index(column, headers, numeric, [cells for _, cells in head[first:]])
    cells = []
    for line, row in itertools.chain(head[first:], rows):
        if any(row[width:]):
            raise InputError(f"line {line} has more cells than the others; quote or remove some")
        if row not in headers and not any(map(_TOTAL.fullmatch, row[:1])):
            cells.append((line, _cell(row, index)))
    while cells and not cells[-1][1]:
        cells.pop()
    return cells


def _index(column: str, headers: list[list[str]], numeric: list[int], data: list[list[str]]) -> int:
    """Find a column by name or number; with neither, the only one whose numbers rise and fall."""
    for header in headers if column else ():
        found = [i for i, name in enumerate(header) if name == column] or [
            i for i, name in enumerate(header) if name.casefold() == column.casefold()
        ]
        if len(found) > 1:
            raise InputError(f"several columns are named {column!r}; set column to a number from 1")
        if found:
            return found[0]
    if column.isdecimal() and len(column) < 9 and 0 < int(column) <= max(map(len, data)):
        return int(column) - 1
    header = max(headers, key=lambda cells: sum(map(bool, cells)), default=[])
    names = {index: _cell(header, index) or str(index + 1) for index in numeric}
    if column:
        raise unknown("column", column, names.values())
    signals = [i for i in numeric if not _counts_up([_cell(row, i) for row in data])] or numeric
    if len(signals) > 1:
        listed = ", ".join(names[index] for index in signals[:24])
        raise InputError(f"set column to the one that holds the signal ({listed})")
    return signals[0]


def _counts_up(cells: Sequence[str]) -> bool:
    """Say whether a column looks like an index or a clock."""
    for mark, form in _NUMBERS.items():
        numbers = [float(cell.translate(_PLAIN[mark])) for cell in cells if form.fullmatch(cell)]
        if 2 * len(numbers) > len(cells) and all(a < b for a, b in itertools.pairwise(numbers)):
            return True
    return False


def _decimal_mark(cells: Sequence[tuple[int, str]], delimiter: str) -> str:
    """Return the mark that the first number which can be read in only one way uses."""
    doubtful = None
    for line, cell in cells:
        marks = [mark for mark, form in _NUMBERS.items() if form.fullmatch(cell)]
        if len(marks) == 1:
            return marks[0]
        if marks and not doubtful and ("," in cell or ("." in cell and delimiter == ";")):
            doubtful = f"line {line} has {cell!r}, which may hold decimals or thousands"
    if doubtful:
        raise InputError(f"{doubtful}; set decimal=point or decimal=comma")
    return "point"


def _number(line: int, cell: str, mark: str) -> float:
    if _NUMBERS[mark].fullmatch(cell):
        return float(cell.translate(_PLAIN[mark]))
    if cell.casefold() in _MISSING:
        return math.nan
    raise InputError(
        f"line {line} has {cell!r:.40}, which is not a number with a decimal {mark}; "
        "correct it, or set column to another"
    )


def _is_number(cell: str) -> bool:
    return any(form.fullmatch(cell) for form in _NUMBERS.values())


def _is_data(row: list[str], numeric: list[int]) -> bool:
    cells = [_cell(row, index) for index in numeric]
    if len(row) <= numeric[-1]:
        return all(map(_is_number, row))
    spoiled = len(cells) == 1 and _SPOILED.fullmatch(cells[0]) is not None
    return spoiled or any(map(_is_number, cells)) or all(c.casefold() in _MISSING for c in cells)


def _cell(row: Sequence[str], index: int) -> str:
    return row[index] if index < len(row) else ""
