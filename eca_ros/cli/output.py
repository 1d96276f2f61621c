"""What every command prints with."""

from __future__ import annotations

import itertools
import json
import math
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from eca_ros.enaction.text import printable
from eca_ros.storage.strict_json import strict

_WIDTH = 80


def complain(message: str) -> None:
    """Print an error or a warning on stderr."""
    print("eca:", "\n".join(map(printable, message.splitlines())), file=sys.stderr)


def print_json(data: Any) -> None:
    """Print strict JSON: a number that is not finite becomes null."""
    print(_layout(strict(data), ""))


def _layout(data: Any, indent: str) -> str:
    """Return JSON that gives a line of its own only to what would not fit on its owner's."""
    text, inner = json.dumps(data, default=str), f"{indent}  "
    if len(text) + len(indent) <= _WIDTH or not isinstance(data, dict | list):
        return text
    if isinstance(data, dict):
        lines = [f"{json.dumps(str(key))}: {_layout(value, inner)}" for key, value in data.items()]
    elif any(isinstance(each, dict | list) for each in data):
        lines = [
            _layout(each, inner) if len(data) < 10 else json.dumps(each, default=str)
            for each in data
        ]
    else:
        return text
    return f"{text[0]}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{text[-1]}"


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
