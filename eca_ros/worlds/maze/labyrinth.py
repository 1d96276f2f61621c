"""Rosenberg's labyrinth (eLife, 2021): water at one of the 64 ends of a binary tree."""

from __future__ import annotations

import itertools
import math
from functools import cached_property

from eca_ros.enaction.interaction import Enacted
from eca_ros.worlds.maze.grid import GridWorld
from eca_ros.worlds.maze.maps import FOOD, SOLID, Cell, Map, Start
from eca_ros.worlds.maze.tasks import bare_floor


def ends(maze: Map) -> list[Cell]:
    """Return the dead ends, less the entrance."""
    return [
        cell
        for cell in maze.floor
        if sum(maze.at(near) not in SOLID for near in maze.neighbours(cell)) == 1
        and cell != maze.start.cell
    ]


class LabyrinthWorld(GridWorld):
    """The water returns once the body has been back to the entrance, which is its start."""

    def _furnish(self, maze: Map) -> Map:
        if maze.holding(FOOD):
            return maze
        return maze.with_cells([self._random.choice(ends(maze) or bare_floor(maze))], FOOD)

    def _enter(self, start: Start) -> None:
        super()._enter(start)
        self.state.regrow = math.inf
        self._entrance, self._ends = self.maze.start.cell, set(ends(self.maze))
        self._seen: set[Cell] = set()
        self._visits = 0
        self._efficiency = math.nan

    def scores(self) -> dict[str, float]:
        """Add the ends seen, and half of the ends over the visits that it took to see them."""
        found = {"ends_seen": float(len(self._seen)), "exploration_efficiency": self._efficiency}
        return super().scores() | found

    def _forward(self) -> Enacted:
        left = self._body.cell
        enacted = super()._forward()
        cell = self._body.cell
        if cell == self._entrance:
            self.state.eaten.clear()
        elif cell != left and cell in self._ends:
            self._visits += 1
            self._seen.add(cell)
            if math.isnan(self._efficiency) and 2 * len(self._seen) >= len(self._ends):
                self._efficiency = len(self._seen) / self._visits
        return enacted

    @cached_property
    def _judged_by_meals(self) -> bool:
        return False

    @cached_property
    def _best_rate(self) -> float:
        """The mean value of the shortest round from the entrance to the water and back."""
        graph, given = self._graph, self.parameters
        pose, value, length = next(iter(graph.entries([self._entrance])), -1), 0.0, 0
        for cells in (self.maze.holding(FOOD), [self._entrance]):
            trips = graph.trips_to(cells)
            if pose < 0 or math.isinf(trips[pose]):
                return math.nan
            way = [pose, *graph.way(pose, trips)]
            way.append(graph.ahead[way[-1]])
            for before, pose in itertools.pairwise(way):
                turn = (
                    given.turn_left_value
                    if pose == graph.turned(before, 1)
                    else given.turn_right_value
                )
                value += given.step_value if pose == graph.ahead[before] else turn
                length += 1
        return (value + given.eat_value - given.step_value) / length
