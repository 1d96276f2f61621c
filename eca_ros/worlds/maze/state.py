"""What lies in a maze now: food that regrows, prey that moves, and the bodies."""

from __future__ import annotations

import math
import random

from eca_ros.enaction.motion import Motion, Point
from eca_ros.enaction.world import Scene
from eca_ros.worlds.maze.bodies import Turtle
from eca_ros.worlds.maze.maps import FLOOR, FOOD, GOAL, PREY, WALL, Cell, Map

HALF_VIEW = math.radians(45)
_PROBES_PER_CELL = 4


class MazeState:
    """The part of a maze world that its bodies share."""

    def __init__(
        self, maze: Map, cell_size: float, regrow: float, prey_moves: float, rng: random.Random
    ) -> None:
        self.cell_size, self.regrow = cell_size, regrow
        self.time = 0
        self.bodies: list[Turtle] = []
        self.eaten: dict[Cell, int] = {}
        """When each feeder was last emptied."""
        self.prey: list[Cell] = []
        self._prey_moves, self._random = prey_moves, rng
        self.load(maze)

    def load(self, maze: Map) -> None:
        """Take another map, or an edited one. The prey that it draws joins any that is loose."""
        drawn = maze.holding(PREY)
        self.prey += drawn
        self.maze = maze.with_cells(drawn, FLOOR) if drawn else maze
        self._food = maze.holding(FOOD + GOAL)
        self._scene: Scene | None = None

    @property
    def scene(self) -> Scene:
        """The picture, with the prey where it is now."""
        if self._scene is None:
            maze = self.maze.with_cells(self.prey, PREY) if self.prey else self.maze
            self._scene = maze.scene(self.cell_size)
        return self._scene

    def at(self, cell: Cell, body: Turtle) -> str:
        """Return what `body` would meet in a cell. Any other body is a wall to it."""
        content = self.maze.rows[cell[0]][cell[1]]
        if len(self.bodies) > 1 and any(o.cell == cell and o is not body for o in self.bodies):
            return WALL
        if cell in self.prey:
            return PREY
        if content == FOOD and cell in self.eaten and self.time - self.eaten[cell] <= self.regrow:
            return FLOOR
        return content

    def eat(self, cell: Cell) -> None:
        """Take the food from a cell. Prey reappears on any free floor."""
        if cell in self.prey:
            self.prey[self.prey.index(cell)] = self.vacant() or cell
            self._scene = None
        else:
            self.eaten[cell] = self.time

    def vacant(self) -> Cell | None:
        """Draw a cell of bare floor with no body or prey on it, if there is one."""
        floor = self.maze.floor
        cell = self._random.choice(floor)
        if self._free(cell):
            return cell
        free = list(filter(self._free, floor))
        return self._random.choice(free) if free else None

    def tick(self) -> None:
        """Let one interaction's time pass."""
        self.time += 1
        if self._prey_moves:
            for index, cell in enumerate(self.prey):
                if self._random.random() < self._prey_moves:
                    onward = self._random.choice(self.maze.neighbours(cell))
                    if self._free(onward):
                        self.prey[index], self._scene = onward, None

    def look(self, body: Turtle) -> Point | None:
        """Return the nearest food in line of sight within 45° of ahead, in the body's frame."""
        food = [cell for cell in self._food if self.at(cell, body) not in FLOOR + WALL]
        seen = []
        for cell in (*food, *self.prey):
            x, y = point = self.relative(cell, body.pose)
            ahead = cell != body.cell and abs(math.atan2(y, x)) <= HALF_VIEW + 1e-9
            if ahead and self._visible(body, cell):
                seen.append(point)
        return min(seen, key=lambda point: math.hypot(*point), default=None)

    def relative(self, cell: Cell, pose: Motion) -> Point:
        """Return the centre of a cell as seen from a pose."""
        x, y = self.maze.centre(cell)
        x, y = pose.to_end((x * self.cell_size, y * self.cell_size))
        return round(x, 6) + 0.0, round(y, 6) + 0.0

    def _visible(self, body: Turtle, cell: Cell) -> bool:
        x, y = body.pose.x / self.cell_size, body.pose.y / self.cell_size
        far_x, far_y = self.maze.centre(cell)
        probes = math.ceil(math.hypot(far_x - x, far_y - y) * _PROBES_PER_CELL) | 1
        # An odd count keeps a diagonal's probes off the corners, which belong to four cells.
        dx, dy = (far_x - x) / probes, (far_y - y) / probes
        crossed = {self.maze.cell((x + i * dx, y + i * dy)) for i in range(1, probes)}
        return all(self.at(each, body) != WALL for each in crossed)

    def _free(self, cell: Cell) -> bool:
        bare = self.maze.at(cell) == FLOOR and cell not in self.prey
        return bare and all(body.cell != cell for body in self.bodies)
