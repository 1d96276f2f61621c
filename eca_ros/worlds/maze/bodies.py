"""How a turtle moves through a maze: from cell to cell, or freely with turns of any angle."""

from __future__ import annotations

import math
from typing import Protocol

from eca_ros.enaction.motion import Motion, wrap
from eca_ros.worlds.maze.maps import SOLID, Cell, Map, Start

FRONT, LEFT, RIGHT = 0, 1, -1
_PROBES_PER_STRIDE = 16


class Turtle(Protocol):
    """A turtle that feels to its left and right where one turn would make it face."""

    cell: Cell
    pose: Motion
    """In the frame of the maze's scene."""

    def facing(self, side: int) -> Cell:
        """Return the cell where a step toward `side` would end, or the one that would stop it."""

    def step(self) -> tuple[Cell, ...]:
        """Go one place forward, which must be clear, and return the cells crossed on the way."""

    def turn(self, side: int) -> None:
        """Turn toward `side`."""

    def put(self, start: Start) -> None:
        """Stand at the centre of a cell."""

    def remap(self, maze: Map) -> None:
        """Stay as it stands, in an edited copy of its maze."""


class LatticeTurtle:
    """Stands at the centre of a square or a hexagon, and faces one of its neighbours."""

    def __init__(self, maze: Map, start: Start, cell_size: float) -> None:
        self._maze, self._cell_size = maze, cell_size
        self._headings = 360 // maze.turn
        self._stances: dict[tuple[Cell, int], tuple[Motion, list[Cell]]] = {}
        self.put(start)

    def put(self, start: Start) -> None:
        """Stand in a cell, facing the neighbour nearest to the heading."""
        self._stand(start.cell, round(start.degrees / self._maze.turn) % self._headings)

    def remap(self, maze: Map) -> None:
        """Stay as it stands."""
        self._maze, self._stances = maze, {}
        self._stand(self.cell, self._heading)

    def facing(self, side: int) -> Cell:
        """Return the neighbour toward `side`."""
        return self._around[side]

    def step(self) -> tuple[Cell, ...]:
        """Go to the cell in front."""
        self._stand(self._around[FRONT], self._heading)
        return ()

    def turn(self, side: int) -> None:
        """Face the next neighbour."""
        self._stand(self.cell, (self._heading + side) % self._headings)

    def _stand(self, cell: Cell, heading: int) -> None:
        self.cell, self._heading = cell, heading
        stance = self._stances.get((cell, heading))
        if stance is None:
            around = self._maze.neighbours(cell)
            pose = self._maze.pose(Start(*cell, heading * self._maze.turn), self._cell_size)
            stance = self._stances[cell, heading] = pose, around[heading:] + around[:heading]
        self.pose, self._around = stance


class FreeTurtle:
    """A point that turns by `angle` radians and steps `stride` cells, wherever the way is clear."""

    def __init__(
        self, maze: Map, start: Start, cell_size: float, angle: float, stride: float
    ) -> None:
        self._maze, self._cell_size = maze, cell_size
        self._angle, self._stride = angle, stride
        self.put(start)

    def put(self, start: Start) -> None:
        """Stand at the centre of a cell."""
        self.cell = start.cell
        self._move(self._maze.pose(start))

    def remap(self, maze: Map) -> None:
        """Stay as it stands."""
        self._maze = maze

    def facing(self, side: int) -> Cell:
        """Return the last cell on the way toward `side`."""
        return self._way(side)[-1]

    def step(self) -> tuple[Cell, ...]:
        """Go one stride forward."""
        way = self._way(FRONT)
        self.cell = way[-1]
        self._move(self._at.then(Motion(self._stride)))
        return tuple(way[1:-1])

    def turn(self, side: int) -> None:
        """Turn on the spot."""
        self._move(self._at._replace(yaw=wrap(self._at.yaw + side * self._angle)))

    def _move(self, at: Motion) -> None:
        self._at = at
        self.pose = Motion(at.x * self._cell_size, at.y * self._cell_size, at.yaw)

    def _way(self, side: int) -> list[Cell]:
        """List the cells along one stride, from the body's own up to the first that is solid."""
        x, y, yaw = self._at
        yaw += side * self._angle
        dx, dy = (self._stride * f(yaw) / _PROBES_PER_STRIDE for f in (math.cos, math.sin))
        way = [self.cell]
        for probe in range(1, _PROBES_PER_STRIDE + 1):
            cell = self._maze.cell((x + probe * dx, y + probe * dy))
            if cell == way[-1]:
                continue
            entered = [cell]
            if cell not in self._maze.neighbours(way[-1]):
                # Over a corner. Going round it keeps the body out of gaps between diagonal walls.
                corners = (way[-1][0], cell[1]), (cell[0], way[-1][1])
                entered.insert(0, min(corners, key=lambda each: self._maze.at(each) in SOLID))
            for each in entered:
                way.append(each)
                if self._maze.at(each) in SOLID:
                    return way
        return way
