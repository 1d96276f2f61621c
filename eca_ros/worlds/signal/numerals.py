"""Numbers as tables spell them: with either decimal mark, groups of thousands, and a unit."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable

_MISSING = {"", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none", "inf", "-inf"}
_GROUPS = " '’\xa0\u2009\u202f"
_FORMS = {
    name: re.compile(
        rf"[-+]?(?:(?:[1-9]\d{{0,2}}(?:[{other}{_GROUPS}]\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][-+]?\d+)?"
    )
    for name, mark, other in (("point", ".", ","), ("comma", ",", "."))
}
_AS_PYTHON = {
    "point": str.maketrans("", "", "," + _GROUPS),
    "comma": str.maketrans(",", ".", "." + _GROUPS),
}
_QUANTITY = re.compile(rf"([$€£¥]?)\s?([-+]?[.,]?\d[-+\d.,eE{_GROUPS}]*(?<=[\d.]))\s?([^\d]*)")


def is_missing(cell: str) -> bool:
    """Say whether a cell stands for no value."""
    return cell.casefold() in _MISSING


def marks(numeral: str) -> list[str]:
    """Name the decimal marks with which this is a number: `1.234` has both."""
    return [mark for mark, form in _FORMS.items() if form.fullmatch(numeral)]


def split_unit(cell: str) -> tuple[str, str] | None:
    """Return the number and the unit in a cell such as `12.5 cm` or `$3`, if it is one."""
    if marks(cell):
        return cell, ""
    found = _QUANTITY.fullmatch(cell) if len(cell) < 100 else None
    return (found[2], found[1] + found[3]) if found and marks(found[2]) else None


def only_mark(numerals: Iterable[str]) -> str | None:
    """Return the mark of the first number that can be read in only one way."""
    return next((found[0] for found in map(marks, numerals) if len(found) == 1), None)


def reader(mark: str, unit: str) -> Callable[[str], float]:
    """Return what reads a cell: NaN where it is missing, `ValueError` for other text."""
    form, as_python = _FORMS[mark].fullmatch, _AS_PYTHON[mark]

    def read(cell: str) -> float:
        numeral, its_unit = split_unit(cell) or (cell, unit) if unit else (cell, "")
        if its_unit == unit and form(numeral):
            return float(numeral.translate(as_python))
        if is_missing(cell):
            return math.nan
        raise ValueError(cell)

    def read_plain(cell: str) -> float:
        try:
            return float(cell)
        except ValueError:
            return read(cell)

    return read_plain if (mark, unit) == ("point", "") else read
