"""A run's explanations, kept as compressed text that only the page ever parses."""

from __future__ import annotations

import json
import math
import re
import zlib
from functools import lru_cache
from typing import Any

BLOCK = 256
"""How many explanations are compressed together."""
MAX_BYTES = 6_500_000

_FIRST_BLOCKS = 8
_GOLDEN = (math.sqrt(5) - 1) / 2
_MAX_CHANGES = 2000
_MAX_BUNDLES_TEXT = 20_000
_LEVEL = re.compile(r'"level":\s*(\d{1,9})')
_FILLED = {name: re.compile(rf'"{name}":\s*\[\s*\[') for name in ("proposals", "places")}
_PROGRESS = re.compile(r'"progress":\s*(\d{1,9})')


class Reasons:
    """Explanations in the order of arrival.

    Past `MAX_BYTES` it keeps the first blocks, the last, those in `focus`, and an even sample.
    """

    def __init__(self, focus: range = range(0)) -> None:
        self.count = 0
        self.blocks: dict[int, bytes] = {}
        """A line of indices, then each distinct explanation on a line of its own; deflated."""
        self.bundles: list[tuple[int, list[list[str]]]] = []
        """The bundles each time they changed, with the step whose explanation first had them."""
        self.unused = set(_FILLED)
        """The fields that no explanation has filled."""
        self._bundle_changes = 0
        self._focus = focus
        self._focused: set[int] = set()
        self._share = 1.0
        self._bytes = 0
        self._texts: list[str] = []
        self._read = lru_cache(BLOCK)(_read)
        self._bundles_text = "[]"
        self._bundles_stride = 1
        self._unkept_change: tuple[int, str] | None = None

    def add(self, step: int, text: str) -> tuple[float, float, int]:
        """Keep an explanation, and return the level and progress that it states, and its index."""
        if len(self._texts) == BLOCK:
            self._close_block(last=False)
        if step in self._focus:
            self._focused.add(self.count // BLOCK)
        self._texts.append(text)
        self.count += 1
        level, progress, bundles, filled = self._read(text)
        if bundles and bundles != self._bundles_text:
            self._note_bundles(step, bundles)
        if self.unused:
            self.unused -= filled
        return level, progress, self.count - 1

    def finish(self) -> None:
        """Compress what is left."""
        if self._texts:
            self._close_block(last=True)
        if self._unkept_change:
            self._keep_bundles(*self._unkept_change)

    def thin(self, budget: float) -> None:
        """Drop blocks until they fit `budget` bytes, or only the ends and the focus are left."""
        last = max(self.count - 1, 0) // BLOCK
        while self._bytes > budget and self._share * last > 0.1:
            self._share *= 0.9
            self.blocks = {n: b for n, b in self.blocks.items() if n == last or self._keeps(n)}
            self._bytes = sum(map(len, self.blocks.values()))

    @property
    def kept(self) -> int:
        """How many explanations the blocks hold."""
        return sum(min(BLOCK, self.count - number * BLOCK) for number in self.blocks)

    @property
    def bundles_thinned(self) -> bool:
        """Whether `bundles` holds only a sample of the changes."""
        return self._bundles_stride > 1

    def _keeps(self, number: int) -> bool:
        # Multiples of the golden ratio give an even sample of any share, inside every larger one.
        early = number < min(_FIRST_BLOCKS, self._share * self.count / BLOCK)
        return early or number * _GOLDEN % 1 < self._share or number in self._focused

    def _close_block(self, *, last: bool) -> None:
        number, texts, self._texts = (self.count - 1) // BLOCK, self._texts, []
        if last or self._keeps(number):
            distinct: dict[str, int] = {}
            order = [distinct.setdefault(text, len(distinct)) for text in texts]
            lines = [json.dumps(order), *(text.replace("\n", " ") for text in distinct)]
            self.blocks[number] = zlib.compress("\n".join(lines).encode(), 4)
            self._bytes += len(self.blocks[number])
            self.thin(MAX_BYTES)

    def _note_bundles(self, step: int, text: str) -> None:
        self._bundles_text = text
        self._unkept_change = step, text
        self._bundle_changes += 1
        if self._bundle_changes % self._bundles_stride == 0:
            self._keep_bundles(step, text)
        if len(self.bundles) >= _MAX_CHANGES:
            del self.bundles[_MAX_CHANGES // 4 :: 2]
            self._bundles_stride *= 2

    def _keep_bundles(self, step: int, text: str) -> None:
        self._unkept_change = None
        try:
            bundles: Any = json.JSONDecoder().raw_decode(text[:_MAX_BUNDLES_TEXT].lstrip())[0]
            bundles = [[str(member) for member in bundle] for bundle in bundles]
        except (ValueError, TypeError, RecursionError):
            return
        if bundles != (self.bundles[-1][1] if self.bundles else []):
            self.bundles.append((step, bundles))


def _read(text: str) -> tuple[float, float, str, set[str]]:
    """Return an explanation's level, progress and text of bundles, and the fields that it fills."""
    _, found, rest = text.rpartition('"bundles":')
    bundles = rest.partition('"pose":')[0].rstrip(", }") if found else ""
    filled = {name for name, field in _FILLED.items() if field.search(text)}
    return _number(_LEVEL, text), _number(_PROGRESS, text), bundles, filled


def _number(field: re.Pattern[str], text: str) -> float:
    return int(found[1]) if (found := field.search(text)) else math.nan
