"""What every command prints with, and where it puts new files."""

from __future__ import annotations

import itertools
import json
import math
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from eca_ros.enaction.text import printable
from eca_ros.storage.strict_json import strict


def complain(message: str) -> None:
    """Print an error or a warning on stderr."""
    print("eca:", "\n".join(map(printable, message.splitlines())), file=sys.stderr)


def print_json(data: Any) -> None:
    """Print strict JSON: a number that is not finite becomes null."""
    print(json.dumps(strict(data), indent=2, default=str))


def cell(value: object) -> str:
    """Return a value as people read it in a table."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,.0f}" if value % 1 == 0 else f"{value:,.2f}"
    return printable(str(value))


def print_table(rows: Iterable[Sequence[object]], header: Sequence[str] = ()) -> None:
    """Print rows in aligned columns."""
    lines = [[cell(value) for value in row] for row in ([header, *rows] if header else rows)]
    widths = [max(map(len, column)) for column in itertools.zip_longest(*lines, fillvalue="")]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def fresh_path(path: Path) -> Path:
    """Return `path`, or the first of `name-2.ext`, `name-3.ext`... that does not exist yet."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not each.exists())
