"""What is written of either kind of stream."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

Table = tuple[Sequence[str], Iterable[Sequence[object]]]
"""A header and rows."""


class Findings(NamedTuple):
    """The summary for `--json`, the CSV files by name, and what else the page draws."""

    summary: dict[str, Any]
    tables: dict[str, Table]
    page: dict[str, Any]
