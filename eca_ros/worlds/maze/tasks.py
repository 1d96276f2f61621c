"""Tasks that furnish any maze from the seed: a goal, two feeders, prey, or a patch of harm.

A map that already holds the thing keeps its own.
"""

from __future__ import annotations

import math
import random
from dataclasses import dataclass

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.parameters import parameter
from eca_ros.worlds.maze import optimum
from eca_ros.worlds.maze.generators import GENERATED, make_maze
from eca_ros.worlds.maze.grid import GridWorld
from eca_ros.worlds.maze.maps import FLOOR, FOOD, GOAL, HARM, PREY, SOLID, WALL, Cell, Map, Start
from eca_ros.worlds.maze.parameters import GridParameters

NEAR_SHORTEST = 1.2
_REDRAWS = 100


def bare_floor(maze: Map) -> list[Cell]:
    """Return the reachable cells that hold nothing, less the start."""
    cells = [cell for cell in maze.floor if maze.at(cell) == FLOOR and cell != maze.start.cell]
    if not cells:
        raise InputError("the map has too little free floor for this task")
    return cells


def far_cell(maze: Map, origins: list[Cell], rng: random.Random) -> Cell:
    """Draw a bare cell from the quarter that is farthest from all `origins`, by the way there."""
    graph = optimum.PoseGraph(maze)
    trips = graph.trips_to(origins)
    distance = {
        cell: min(trips[graph.first[cell] : graph.first[cell] + graph.headings])
        for cell in bare_floor(maze)
    }
    cells = sorted(distance, key=lambda cell: (math.isfinite(distance[cell]), distance[cell]))
    return rng.choice(cells[len(cells) * 3 // 4 :])


def detour_cell(maze: Map, rng: random.Random) -> Cell | None:
    """Draw a corridor or a door on the best way to the goal whose closing leaves a longer way."""
    graph, goals = optimum.PoseGraph(maze), maze.holding(GOAL)
    trips, start = graph.trips_to(goals), graph.number(maze.start)
    way = {graph.cell(pose) for pose in graph.way(start, trips)} - {maze.start.cell}
    narrow = [
        c for c in sorted(way) if sum(maze.at(n) not in SOLID for n in maze.neighbours(c)) == 2
    ]
    rng.shuffle(narrow)
    for cell in narrow:
        closed = optimum.PoseGraph(maze.with_cells([cell], WALL))
        if trips[start] < optimum.goal_trip(closed, goals, from_anywhere=False) < math.inf:
            return cell
    return None


class _TripWorld(GridWorld):
    """Also scores when the body first goes to a meal by nearly the shortest way."""

    def _enter(self, start: Start) -> None:
        super()._enter(start)
        self._short_trips = [math.nan]
        """When it happened: since the start, and since the latest change if there was one."""
        self._changed = 0
        self._set_out = 0, start
        self._trips: dict[Cell, list[float]] = {}

    def scores(self) -> dict[str, float]:
        scores = super().scores() | {"first_short_trip": self._short_trips[0]}
        if len(self._short_trips) > 1:
            scores["short_trip_since_swap"] = self._short_trips[1] - self._changed
        return scores

    def _eat(self, cell: Cell) -> None:
        super()._eat(cell)
        now, (then, origin) = self.scorer.interactions + 1, self._set_out
        if math.isnan(self._short_trips[-1]) and origin.cell in self._graph.first:
            if cell not in self._trips:
                self._trips[cell] = self._graph.trips_to([cell])
            if now - then <= NEAR_SHORTEST * self._trips[cell][self._graph.number(origin)]:
                self._short_trips = [now if math.isnan(t) else t for t in self._short_trips]
        self._set_out = now, self.stance

    def _put(self, start: Start) -> None:
        super()._put(start)
        self._set_out = self.scorer.interactions, start

    def _reload(self) -> None:
        super()._reload()
        self._short_trips = [self._short_trips[0], math.nan]
        self._changed, self._trips = self.scorer.interactions, {}


@dataclass(frozen=True)
class GoalParameters(GridParameters):
    """Those of any maze, and a change that the agent is not told of."""

    change: str = parameter(
        "none",
        "`detour` walls up the best way, and `move` puts the goal elsewhere.",
        choices=("none", "detour", "move"),
    )
    change_at: int = parameter(2250, "The interactions after which the change comes.", low=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.change != "none" and self.swap_map:
            raise InputError("set change or swap_map, not both")


class GoalWorld(_TripWorld):
    """A goal in the farthest quarter. A meal there ends the episode."""

    Parameters = GoalParameters
    parameters: GoalParameters

    def _furnish(self, maze: Map) -> Map:
        given, rng = self.parameters, self._random
        if given.change != "none":
            self._next_change = given.change_at
        for _ in range(_REDRAWS):
            if not maze.holding(GOAL):
                maze = maze.with_cells([far_cell(maze, [maze.start.cell], rng)], GOAL)
            if given.change != "detour" or detour_cell(maze, rng):
                return maze
            if given.map not in GENERATED or given.start:
                break
            maze = make_maze(given.map, rng.getrandbits(63), given.cells)
        raise InputError("no corridor or door on the best way to the goal has a way round it")

    def _change(self) -> None:
        maze, change = self.maze, self.parameters.change
        if change == "none":
            super()._change()
        elif change == "move":
            away_from = [maze.start.cell, *maze.holding(GOAL)]
            moved = maze.with_cells([far_cell(maze, away_from, self._random)], GOAL)
            self._load(moved.with_cells(maze.holding(GOAL), FLOOR))
        elif cell := detour_cell(maze, self._random):
            if any(body.cell == cell for body in self.state.bodies):
                self._next_change += 1
            else:
                self._load(maze.with_cells([cell], WALL))


@dataclass(frozen=True)
class FeederParameters(GridParameters):
    """Those of any maze, and how soon the feeders refill."""

    regrow_share: float = parameter(
        0.8,
        "The share of the round trip in which food regrows; 0 to use `regrow`.",
        low=0,
        high=100,
    )


class FeederWorld(_TripWorld):
    """Two feeders far apart, which are best visited in turn."""

    Parameters = FeederParameters
    parameters: FeederParameters

    def _furnish(self, maze: Map) -> Map:
        if not maze.holding(FOOD):
            cell = maze.start.cell
            for _ in range(2):
                cell = far_cell(maze, [cell], self._random)
                maze = maze.with_cells([cell], FOOD)
        return maze

    def _enter(self, start: Start) -> None:
        super()._enter(start)
        feeders = self.maze.holding(FOOD)
        if (share := self.parameters.regrow_share) and len(feeders) <= optimum.MOST_FEEDERS:
            length = optimum.rounds(self._graph, feeders)[len(feeders)]
            if math.isfinite(length):
                self.state.regrow = round(share * length)


class PreyWorld(GridWorld):
    """Food that is seen from afar, reappears anywhere once it is eaten, and may move."""

    def scores(self) -> dict[str, float]:
        """Add, for prey that moves, the chaser's meals in as many interactions."""
        scores = super().scores()
        if self.parameters.prey_moves:
            scores["chaser_meals"] = self._best_rate * self.scorer.interactions
        return scores

    def _furnish(self, maze: Map) -> Map:
        if maze.holding(PREY):
            return maze
        return maze.with_cells([self._random.choice(bare_floor(maze))], PREY)


class HarmWorld(GridWorld):
    """A patch of harm, of up to three by three cells, anywhere but at the start."""

    def _furnish(self, maze: Map) -> Map:
        if maze.holding(HARM):
            return maze
        cells = bare_floor(maze)
        row, column = self._random.choice(cells)
        patch = [(r, c) for r, c in cells if abs(r - row) <= 1 and abs(c - column) <= 1]
        return maze.with_cells(patch, HARM)
