"""One column of a table, as spreadsheets, loggers, NumPy and pandas save it.

A table is a preamble, a body and closing rows such as totals. A row in the body that is not like
the others is refused by its line, never guessed at.
"""

from __future__ import annotations

import csv
import itertools
import math
import re
import unicodedata
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import charset_normalizer

from eca_ros.enaction.errors import InputError, unknown, within
from eca_ros.worlds.signal import numerals
from eca_ros.worlds.signal.table_layout import COMMENT, Row, TableLayout, is_numbering

MAX_BYTES = 256 * 2**20
MAX_LINES = 5_100_000

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_MOST_CLOSING_ROWS = 20


def read_column(path: Path, column: str, decimal: str) -> tuple[Sequence[int], Sequence[float]]:
    """Return each sample's line, and the samples. One that is missing is NaN."""
    with _opened(path, decimal) as table:
        index = table.find(column) if column else table.only_signal()
        lines, cells = table.column(index)
        return lines, table.numbers(index, lines, cells)


def read_cells(path: Path, column: str) -> list[str]:
    """Return a column as text. It may be left unnamed where there is one."""
    with _opened(path, "point") as table:
        if not column and table.width > 1:
            raise InputError(f"set column to one of {table.listed(range(table.width))}")
        return table.column(table.find(column) if column else 0)[1]


@contextmanager
def _opened(path: Path, decimal: str) -> Iterator[_Table]:
    with within(path):
        try:
            yield _Table(_table_lines(path), decimal)
        except (OSError, csv.Error) as error:
            raise InputError(getattr(error, "strerror", error)) from error


def read_text(path: Path) -> str:
    """Return a text file of any usual encoding, within the limits of a table."""
    if path.stat().st_size > MAX_BYTES or not path.is_file():
        raise InputError(f"a table must be a file of at most {MAX_BYTES >> 20} MiB")
    content = path.read_bytes()
    if max(content.count(b"\n"), content.count(b"\r")) > MAX_LINES:
        raise InputError("a signal may have at most 5,000,000 samples; shorten it")
    text = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if text is None or "\0" in str(text):
        raise InputError("this is not text; save it as CSV or plain text")
    return str(text)


def _table_lines(path: Path) -> list[str]:
    return read_text(path).replace("−", "-").replace("．", ".").splitlines()


class _Table(TableLayout):
    def find(self, column: str) -> int:
        """Return the index of a column, given its name or its number from 1."""
        for fold in (str.strip, _folded):
            for header in self.headers:
                found = [i for i, name in enumerate(header) if fold(name) == fold(column)]
                if len(found) > 1:
                    raise InputError(f"several columns are named {column!r}; give a number from 1")
                if found:
                    return found[0]
        if column.isdecimal() and len(column) < 9 and 0 < int(column) <= self.width:
            return int(column) - 1
        raise unknown("column", column, map(self._name, self.units or range(self.width)))

    def only_signal(self) -> int:
        """Return the index of the one column of numbers that is no index or clock."""
        signals = [index for index in self.units if index not in self.clocks or self.width == 1]
        if not signals:
            example = self.lines[self.first - 1] if self.lines else ""
            raise InputError(
                f"there is no column of numbers that rise and fall; line {self.first} is "
                f"{example!r:.80}"
            )
        if len(signals) > 1:
            raise InputError(
                f"set column to the one that holds the signal ({self.listed(signals)})"
            )
        return signals[0]

    def listed(self, indices: Iterable[int]) -> str:
        """Name columns for a message."""
        return ", ".join(map(self._name, itertools.islice(indices, 24)))

    def column(self, index: int) -> tuple[Sequence[int], list[str]]:
        """Return the line and the text of each of a column's cells in the body."""
        lines, cells, closing = array("l"), [], list[int]()
        width, is_key = max([self.width, *map(len, self.headers[-1:])]), self.key
        reader, before = self.reader(self.lines[self.first - 1 :]), self.first - 1
        for row in reader:
            # Nearly every row passes this test, which is quick.
            if not (len(row) == self.width > index and is_key(row[0])) or closing or "#" in row[0]:
                row, line = [*map(str.strip, row), *[""] * index], before + reader.line_num  # noqa: PLW2901
                if not any(row) or COMMENT.match(self.lines[line - 1]) or self._is_header(row):
                    continue
                if self._closes(line, row, index):
                    closing.append(line)
                    if len(closing) <= _MOST_CLOSING_ROWS:
                        continue
                if closing:
                    raise self._misfit(closing[0], "is not like the rows around it")
                if any(row[width:]):
                    raise self._misfit(line, "has more cells than the others")
            lines.append(before + reader.line_num)
            cells.append(row[index].strip())
        while cells and not cells[-1]:  # Another column is longer.
            del cells[-1], lines[-1]
        return lines, cells

    def numbers(self, index: int, lines: Sequence[int], cells: Sequence[str]) -> Sequence[float]:
        """Return a column's cells as numbers."""
        unit, samples = self.units.get(index, ""), array("d")
        mark = self._find_mark(lines, cells) if self.decimal == "auto" else self.decimal
        try:
            samples.extend(map(numerals.reader(mark, unit), cells))
        except ValueError:
            raise InputError(
                f"line {lines[len(samples)]} has {cells[len(samples)]!r:.40}, which is no number "
                f"with a decimal {mark}{unit and ' in '}{unit}; correct it, or set another column"
            ) from None
        if samples and not self.headers and cells.count(cells[0]) == 1:
            _, first = next(self.rows([self.lines[lines[0] - 1]]))
            if is_numbering(first):
                raise InputError(
                    f"line {lines[0]} may be samples, or pandas' numbers for its columns; "
                    "put a line of names in its place if it is those, or else above it"
                )
        rest = samples[:-1]
        if (
            len(rest) > 9
            and max(rest) < samples[-1]
            and math.isclose(sum(rest), samples[-1], rel_tol=1e-3)
        ):
            raise self._misfit(lines[-1], "is the sum of the samples above it")
        return samples

    def _is_header(self, row: Row) -> bool:
        """Say whether a row repeats a header, as where two logs were joined."""
        return bool(self.units) and any(row[: len(each)] == each for each in self.headers)

    def _closes(self, line: int, row: Row, index: int) -> bool:
        """Say whether a row has a word, such as `Total`, where the others have their time."""
        label = row[0]
        if self.width == 1 or self.key(label):
            return False
        if (
            0 in self.units
            and 0 not in self.clocks
            and (numerals.is_missing(label) or "#" in label)
        ):
            return False
        if numerals.split_unit(row[index]) and (not label or re.search(r"\d", label)):
            raise self._misfit(line, "does not begin as the other rows do")
        return True

    def _find_mark(self, lines: Sequence[int], cells: Sequence[str]) -> str:
        marked = (n for n, cell in enumerate(cells) if "," in cell or "." in cell)
        doubtful = None
        for number in marked:
            numeral, _ = numerals.split_unit(cells[number]) or ("", "")
            if len(marks := numerals.marks(numeral)) == 1:
                return marks[0]
            if marks and doubtful is None and ("," in numeral or self.delimiter == ";"):
                doubtful = number
        if doubtful is not None:
            raise InputError(
                f"line {lines[doubtful]} has {cells[doubtful]!r}, which may hold decimals or "
                "thousands; set decimal=point or decimal=comma"
            )
        return "point"

    def _name(self, index: int) -> str:
        names = (each[index] for each in reversed(self.headers) if index < len(each))
        return next(filter(None, names), str(index + 1))

    def _misfit(self, line: int, how: str) -> InputError:
        return InputError(f"line {line} {how}: {self.lines[line - 1]!r:.60}; correct or remove it")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()
