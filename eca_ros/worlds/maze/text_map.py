"""Maps as people type them."""

from __future__ import annotations

import math
import os
import re
from pathlib import Path
from typing import NamedTuple

from eca_ros.enaction.errors import InputError, unknown
from eca_ros.resources import resource
from eca_ros.worlds.maze.maps import CONTENTS, FLOOR, MAX_SIDE, SOLID, Map, Start

MAX_BYTES = 2**20
BUILT_IN = ("small_loop", "large_loop", "room", "dead_ends", "glass", "food", "hex_loop")

_ARROWS = {">": (0, 0), "^": (90, 60), "<": (180, 180), "v": (270, 240)}
"""Each arrow's degrees, on squares and on hexagons."""
_KEY = ", ".join(f"{drawn} for {name}" for name, drawn in CONTENTS.items())
_KEY += " and one of ^ > v < for the start"


class _Line(NamedTuple):
    number: int
    indent: int
    cells: str
    pitch: int = 1

    def error(self, cell: int, problem: str) -> InputError:
        column = self.indent + cell * self.pitch + 1
        return InputError(f"line {self.number}, column {column}: {problem}")


def read_map(source: str | os.PathLike[str]) -> Map:
    """Return a built-in map by its name, or the map in a text file."""
    name = os.fspath(source)
    path = resource("config", "maps", f"{name}.txt") if name in BUILT_IN else Path(name)
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
        return parse_map(text)
    except UnicodeError:
        raise InputError(f"{name}: not a text map; save it as UTF-8 text") from None
    except OSError as error:
        if not name or (isinstance(error, FileNotFoundError) and name.isidentifier()):
            raise unknown("map", name, BUILT_IN) from None
        raise InputError(f"{name}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"{name}: {error}") from None


def parse_map(text: str) -> Map:
    """Return the map that a text draws. Blank lines, and anything after `;`, are skipped."""
    lines = _lines(text)
    indented = None
    if set(lines[0].cells[1::2]) == {" "}:
        lines = [_close_up(line) for line in lines]
        if len(lines) > 1 and abs(lines[0].indent - lines[1].indent) == 1:
            indented = int(lines[1].indent > lines[0].indent)
    _check_size(lines)
    _check_characters(lines)
    _check_outline(lines, hexagonal=indented is not None)
    start = _start(lines, hexagonal=indented is not None)
    rows = tuple(re.sub("[ ^>v<]", FLOOR, line.cells) for line in lines)
    return Map(rows, start, indented)


def draw_map(maze: Map) -> str:
    """Return the text of a map. The start's heading becomes that of the nearest arrow."""
    start = maze.start
    arrow = min(
        _ARROWS, key=lambda a: abs(math.remainder(_ARROWS[a][maze.hexagonal] - start.degrees, 360))
    )
    rows = maze.with_cells([start.cell], arrow).rows
    if maze.hexagonal:
        rows = tuple(" " * (i % 2 == maze.indented) + " ".join(row) for i, row in enumerate(rows))
    return "\n".join(rows) + "\n"


def _lines(text: str) -> list[_Line]:
    if len(text) > MAX_BYTES:
        raise InputError(f"a map may hold {MAX_SIDE} by {MAX_SIDE} cells, in at most 1 MiB")
    lines = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        drawn = line.partition(";")[0].replace("\xa0", " ").rstrip().lower()
        if cells := drawn.lstrip():
            lines.append(_Line(number, len(drawn) - len(cells), cells))
    if not lines:
        raise InputError(f"line 1, column 1: the map is empty; draw it with {_KEY}")
    return lines


def _close_up(line: _Line) -> _Line:
    """Drop the blanks from a row that has one between every two cells."""
    for index in range(1, len(line.cells), 2):
        if line.cells[index] != " ":
            raise line.error(index, "the first row has a blank between cells, so all rows need one")
    return line._replace(cells=line.cells[::2], pitch=2)


def _check_size(lines: list[_Line]) -> None:
    for row, line in enumerate(lines):
        if row >= MAX_SIDE or len(line.cells) > MAX_SIDE:
            cell = 0 if row >= MAX_SIDE else MAX_SIDE
            raise line.error(cell, f"a map may hold at most {MAX_SIDE} by {MAX_SIDE} cells")


def _check_characters(lines: list[_Line]) -> None:
    for line in lines:
        if stray := re.search(f"[^{''.join(CONTENTS.values())} ^>v<]", line.cells):
            raise line.error(stray.start(), f"{stray[0]!r} has no meaning; use {_KEY}")


def _check_outline(lines: list[_Line], *, hexagonal: bool) -> None:
    widths = [len(line.cells) for line in lines]
    width = max(widths, key=widths.count)
    for row, line in enumerate(lines):
        if len(line.cells) != width:
            raise line.error(
                min(width, len(line.cells)),
                f"the map is ragged: this row has {len(line.cells)} cells and others have {width}",
            )
        if hexagonal and line.indent != lines[row % 2].indent:
            raise line.error(0, "in a map of hexagons, indent every other row by one blank")
        for cell in range(width) if row in {0, len(lines) - 1} else (0, width - 1):
            if line.cells[cell] not in SOLID:
                raise line.error(cell, "the map is open here; close its edge with #")


def _start(lines: list[_Line], *, hexagonal: bool) -> Start:
    start = None
    for row, line in enumerate(lines):
        for arrow in re.finditer("[>^v<]", line.cells):
            if start is not None:
                first = lines[start.row].number
                raise line.error(arrow.start(), f"a second start; keep it or that of line {first}")
            start = Start(row, arrow.start(), _ARROWS[arrow[0]][hexagonal])
    if start is None:
        line = next((line for line in lines if FLOOR in line.cells), lines[0])
        cell = max(line.cells.find(FLOOR), 0)
        raise line.error(cell, "the map has no start; put one of ^ > v < on a floor cell")
    return start
