"""A text or FASTA file as a stream of symbols."""

from __future__ import annotations

import itertools
import re
import unicodedata

import numpy as np

from eca_ros.enaction.stream import BREAK
from eca_ros.worlds.streams.stream import Stream

_NARROWEST_WRAP = 40


def is_fasta(lines: list[str]) -> bool:
    """Say whether a header line comes first, and a sequence after it."""
    first = list(itertools.islice((line for line in lines if line.strip() and line[0] != ";"), 2))
    return (
        len(first) == 2
        and first[0][0] == ">"
        and re.match(r">|\S{10}|\S+\s*$", first[1]) is not None
    )


def from_fasta(lines: list[str]) -> Stream:
    """Join each record's lines, in capitals. An unknown base, N, is a break."""
    named: list[tuple[str, list[str]]] = []
    for line in lines:
        if line.startswith(">"):
            named.append(((line[1:].split() or [str(len(named) + 1)])[0], []))
        elif named and not line.startswith(";"):
            named[-1][1].append("".join(line.split()).upper())
    sequences = ["".join(parts) for _, parts in named]
    text = "\n".join(sequences)
    if sum(map(text.count, "ACGTUN\n")) > 0.9 * len(text):  # In a protein, N is asparagine.
        text = text.replace("N", "\n")
    starts = itertools.accumulate((len(each) + 1 for each in sequences), initial=0)
    return _characters(
        text, [(start, name) for start, (name, _) in zip(starts, named, strict=False)]
    )


def from_text(lines: list[str], symbol: str) -> Stream:
    """Take each character, word or line as a symbol. A line's end is a break between the former."""
    lines = [unicodedata.normalize("NFC", line) for line in lines]
    while lines and not lines[-1].strip():
        lines.pop()
    if symbol == "line":
        return Stream.of_names(line.strip() for line in lines)
    if symbol == "word":
        return Stream.of_names(word for line in lines for word in (*line.split(), ""))
    return _characters(("" if _is_wrapped(lines) else "\n").join(lines), [])


def _is_wrapped(lines: list[str]) -> bool:
    """Say whether this is one sequence, cut into lines of a fixed width."""
    widths = {len(line) for line in lines[:-1]}
    return (
        len(widths) == 1
        and max(_NARROWEST_WRAP, len(lines[-1])) <= min(widths)
        and not any(" " in line for line in lines)
    )


def _characters(text: str, records: list[tuple[int, str]]) -> Stream:
    codes = np.frombuffer(text.encode("utf-32-le"), "<i4")
    return Stream("symbols", np.where(codes == ord("\n"), np.int32(BREAK), codes), records=records)
