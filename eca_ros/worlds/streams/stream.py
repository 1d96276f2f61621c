"""A recorded stream: samples, or symbols with what they stand for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.parameters import Parameters, parameter
from eca_ros.enaction.stream import BREAK

MAX_SYMBOLS = 5_000_000
MAX_ALPHABET = 100_000


@dataclass(frozen=True)
class TopicParameters(Parameters):
    """Which stream to take from a bag, or from a live graph."""

    topic: str = parameter("", "The topic; in a bag, by default its only one, or else `enacted`.")
    field: str = parameter("", "The number or string in its messages, such as `ranges[0]`.")
    kind: str = parameter(
        "auto",
        "What the stream is. By default numbers are a signal, and anything else symbols.",
        choices=("auto", "symbols", "signal"),
    )


def as_name(value: float | str) -> str:
    """Return a field's value as the name of a symbol."""
    return value if isinstance(value, str) else f"{value:.15g}"


class SymbolTable:
    """Numbers words or labels from 0, as they are met."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._numbers: dict[str, int] = {}

    def number(self, name: str) -> int:
        """Return a name's number. An empty name is a break."""
        if not name:
            return int(BREAK)
        if name not in self._numbers:
            if len(self.names) >= MAX_ALPHABET:
                raise InputError(f"there are over {MAX_ALPHABET:,} different symbols")
            self._numbers[name] = len(self.names)
            self.names.append(name)
        return self._numbers[name]


@dataclass(frozen=True)
class Stream:
    """`values` are samples, or symbols with `BREAK` between records."""

    senses: str
    values: NDArray[Any]
    names: Sequence[str] = ()
    """What each symbol stands for. Without them, it is a character's code point."""
    records: Sequence[tuple[int, str]] = ()
    """The start and the name of each record, where they have names."""
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of_names(cls, names: Iterable[str]) -> Stream:
        """Return the stream in which each name is a symbol."""
        alphabet = SymbolTable()
        return cls("symbols", np.fromiter(map(alphabet.number, names), np.int32), alphabet.names)

    def spell(self, symbols: Iterable[float]) -> str | list[str]:
        """Return symbols as a string if they are characters, and otherwise as a list of names."""
        if self.names:
            return [self.names[int(each)] if each != BREAK else "\n" for each in symbols]
        return "".join(chr(int(each)) if each != BREAK else "\n" for each in symbols)

    def locate(self, places: NDArray[np.int64]) -> Iterable[tuple[str | int, int]]:
        """Return each place's record, by name or by number from 1, and its offset in that."""
        if self.records:
            starts = np.array([start for start, _ in self.records])
        else:
            starts = np.concatenate([[0], np.flatnonzero(self.values == BREAK) + 1])
        indices = np.searchsorted(starts, places, "right") - 1
        names = (self.records[i][1] if self.records else int(i) + 1 for i in indices)
        return zip(names, map(int, places - starts[indices]), strict=True)
