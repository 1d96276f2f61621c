"""A maze of square or hexagonal cells, and its geometry."""

from __future__ import annotations

import math
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.motion import Motion, Point, wrap
from eca_ros.enaction.world import Scene

Cell = tuple[int, int]
"""A row and a column, counted from 0 at the top left."""

WALL, FLOOR, GLASS, FOOD, GOAL, PREY, HARM = "#.gf*ph"
SOLID = WALL + GLASS
EDIBLE = FOOD + GOAL + PREY
CONTENTS = {
    "wall": WALL,
    "floor": FLOOR,
    "glass": GLASS,
    "food": FOOD,
    "goal": GOAL,
    "prey": PREY,
    "harm": HARM,
}
"""What a cell can hold, and the character that draws it."""
MAX_SIDE = 500

# Counter-clockwise from the right. A hexagon's neighbours depend on whether its row is indented.
_SQUARE = ((0, 1), (-1, 0), (0, -1), (1, 0))
_HEXAGON = (
    ((0, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0)),
    ((0, 1), (-1, 1), (-1, 0), (0, -1), (1, 0), (1, 1)),
)
_ROW_PITCH = math.sqrt(3) / 2
_PIXELS_PER_HEXAGON = 4
_COMPASS = {"right": 0, "up": 90, "left": 180, "down": 270}
_COMPASS |= {"east": 0, "north": 90, "west": 180, "south": 270}


class Start(NamedTuple):
    """A cell, and a heading in degrees counter-clockwise from the right."""

    row: int
    column: int
    degrees: int

    def __str__(self) -> str:
        return f"{self.row},{self.column},{self.degrees}"

    @property
    def cell(self) -> Cell:
        """The row and the column."""
        return self.row, self.column


@dataclass(frozen=True)
class Map:
    """A closed maze. Its lengths are in cells, from the centre of the bottom left one."""

    rows: tuple[str, ...]
    """From top to bottom, in the characters of `CONTENTS`."""
    start: Start
    indented: int | None = None
    """For hexagons, the parity of the rows that lie half a cell to the right."""
    thin_walls: bool = False
    """Whether places lie two cells apart, with room for a wall between one and the next."""

    @property
    def hexagonal(self) -> bool:
        """Whether a cell has six neighbours rather than four."""
        return self.indented is not None

    @property
    def turn(self) -> int:
        """The degrees between one neighbour of a cell and the next."""
        return 60 if self.hexagonal else 90

    def at(self, cell: Cell) -> str:
        """Return what a cell holds."""
        return self.rows[cell[0]][cell[1]]

    def holding(self, contents: str) -> list[Cell]:
        """Return the cells that hold any of these characters, in reading order."""
        return [
            (row, column)
            for row, line in enumerate(self.rows)
            if any(each in line for each in contents)
            for column, content in enumerate(line)
            if content in contents
        ]

    def with_cells(self, cells: Iterable[Cell], content: str) -> Map:
        """Return a copy in which these cells hold `content`."""
        rows = list(self.rows)
        for row, column in cells:
            rows[row] = rows[row][:column] + content + rows[row][column + 1 :]
        return replace(self, rows=tuple(rows))

    def neighbours(self, cell: Cell) -> list[Cell]:
        """Return the cells around one, counter-clockwise from its right."""
        row, column = cell
        offsets = _HEXAGON[row % 2 == self.indented] if self.hexagonal else _SQUARE
        around = [(row + down, column + right) for down, right in offsets]
        if self.thin_walls:
            return [
                near if self.at(near) in SOLID else (2 * near[0] - row, 2 * near[1] - column)
                for near in around
            ]
        return around

    def centre(self, cell: Cell) -> Point:
        """Return the centre of a cell, with x to the right and y up."""
        row, column = cell
        height = len(self.rows) - 1.0 - row
        if self.hexagonal:
            return column + (row % 2 == self.indented) / 2, height * _ROW_PITCH
        return float(column), height

    def cell(self, point: Point) -> Cell:
        """Return the cell that holds a point."""
        x, y = point
        if not self.hexagonal:
            return len(self.rows) - 1 - math.floor(y + 0.5), math.floor(x + 0.5)
        below = len(self.rows) - 1 - math.floor(y / _ROW_PITCH)
        near = [(row, round(x - (row % 2 == self.indented) / 2)) for row in (below, below - 1)]
        return min(near, key=lambda cell: math.dist(point, self.centre(cell)))

    def pose(self, start: Start, cell_size: float = 1.0) -> Motion:
        """Return a start as a pose in the frame of `scene(cell_size)`."""
        x, y = self.centre(start.cell)
        return Motion(x * cell_size, y * cell_size, wrap(math.radians(start.degrees)))

    def scene(self, cell_size: float = 1.0) -> Scene:
        """Return the picture. Displays draw only squares, so hexagons become finer pixels."""
        if not self.hexagonal:
            return Scene("arena" if self.thin_walls else "grid", self.rows, cell_size)
        fine = _PIXELS_PER_HEXAGON
        height = round((len(self.rows) - 1) * _ROW_PITCH * fine)
        width = round((len(self.rows[0]) - 0.5) * fine)

        padded = [WALL + row + WALL * 2 for row in self.rows]

        def pixels(y: int) -> str:
            # The pattern repeats with each column, so only the first is worked out.
            cells = (self.cell((x / fine, y / fine)) for x in range(fine))
            phases = (padded[max(row, 0)][column + 1 :] for row, column in cells)
            return "".join(map("".join, zip(*phases, strict=False)))[: width + 1]

        rows = map(pixels, range(height, -1, -1))
        return Scene("arena", tuple(rows), cell_size / fine)

    @cached_property
    def floor(self) -> tuple[Cell, ...]:
        """The cells that can be reached from the start, in reading order."""
        reached, frontier = {self.start.cell}, [self.start.cell]
        while frontier:
            for cell in self._open_around(frontier.pop()):
                if cell not in reached:
                    reached.add(cell)
                    frontier.append(cell)
        return tuple(sorted(reached))

    @cached_property
    def ring(self) -> tuple[Cell, ...]:
        """The cells of the maze's loop in order, less dead ends; empty unless it has just one."""
        links = {cell: list(self._open_around(cell)) for cell in self.floor}
        if sum(map(len, links.values())) != 2 * len(links):
            return ()
        ends = [cell for cell, around in links.items() if len(around) == 1]
        while ends:
            end = ends.pop()
            (inner,) = links.pop(end)
            links[inner].remove(end)
            if len(links[inner]) == 1:
                ends.append(inner)
        first = min(links)
        ring = [first, links[first][0]]
        while len(ring) < len(links):
            ring.append(next(cell for cell in links[ring[-1]] if cell != ring[-2]))
        return tuple(ring)

    def starts(self) -> list[Start]:
        """Return every start pose: each cell of the floor with each heading."""
        return [
            Start(*cell, degrees) for cell in self.floor for degrees in range(0, 360, self.turn)
        ]

    def find_start(self, text: str, rng: random.Random | None = None) -> Start:
        """Return the start that `ROW,COLUMN,HEADING` or `random` names; by default the map's."""
        if not text.strip():
            return self.start
        if rng and text.strip().lower() == "random":
            return rng.choice([each for each in self.starts() if self.at(each.cell) == FLOOR])
        try:
            row, column, heading = text.lower().strip("()[] ").replace(",", " ").split()
            start = Start(int(row), int(column), int(_COMPASS.get(heading, heading)) % 360)
        except ValueError:
            raise InputError(
                f"start must be ROW,COLUMN,HEADING, such as {self.start}, with the heading in "
                f"degrees or as up, down, left or right; not {text!r:.80}"
            ) from None
        if start.cell not in self.floor:
            raise InputError(
                f"start {start} is not on the floor; rows and columns count from 0 at the top left"
            )
        if start.degrees % self.turn:
            raise InputError(f"start {start} needs a heading that is a multiple of {self.turn}")
        return start

    def _open_around(self, cell: Cell) -> Iterator[Cell]:
        return (each for each in self.neighbours(cell) if self.at(each) not in SOLID)
