"""Six mazes in which different cells look alike. Reaching the goal starts the next trial."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from eca_ros.enaction.parameters import Parameters, parameter
from eca_ros.worlds.classic.pomdp import Pomdp, Transition

Cell = tuple[int, int]

_MOVES = {
    "north": (-1, 0),
    "east": (0, 1),
    "south": (1, 0),
    "west": (0, -1),
    "north_east": (-1, 1),
    "south_east": (1, 1),
    "south_west": (1, -1),
    "north_west": (-1, -1),
}
_FOUR, _EIGHT = tuple(_MOVES)[:4], tuple(_MOVES)
_WALL, _GOAL = "#", "G"


class AliasedMaze(Pomdp[Cell]):
    """A body that moves by the compass. From the goal it is put in any other cell at random."""

    rows: ClassVar[Sequence[str]]
    actions: Sequence[str] = _FOUR
    move_reward = bump_reward = 0.0
    goal_reward = 1.0

    def states(self) -> Sequence[Cell]:
        """Return every cell but the walls and the goal."""
        cells = itertools.product(range(len(self.rows)), range(len(self.rows[0])))
        return [cell for cell in cells if self.at(cell) not in (_WALL, _GOAL)]

    def transitions(self, state: Cell, action: str) -> Iterator[Transition]:
        """Move, unless a wall is in the way."""
        ahead = _toward(state, action)
        if self.at(ahead) == _WALL:
            yield Transition(1.0, state, self.observe(state), self.bump_reward)
        elif self.at(ahead) == _GOAL:
            starts = self.starts()
            for start in starts:
                yield Transition(1 / len(starts), start, self.observe(start), self.goal_reward)
        else:
            yield Transition(1.0, ahead, self.observe(ahead), self.move_reward)

    def at(self, cell: Cell) -> str:
        """Return what a cell holds. All around the map is wall."""
        row, column = cell
        inside = 0 <= row < len(self.rows) and 0 <= column < len(self.rows[0])
        return self.rows[row][column] if inside else _WALL

    def observe(self, cell: Cell) -> str:
        """Return what each move from `cell` would meet."""
        return "".join(self.at(_toward(cell, action)) for action in self.actions)


class Cheese(AliasedMaze):
    """McCallum's cheese maze. The body sees the four walls around it, and not the cheese."""

    rows = (".....", ".#.#.", ".#G#.")
    move_reward, bump_reward, goal_reward = -1.0, -10.0, 10.0
    best_valence, trivial_valence = 1.5581, -5.75

    def observe(self, cell: Cell) -> str:
        """Return where the walls are."""
        return super().observe(cell).replace(_GOAL, ".")


class Woods101(AliasedMaze):
    """The cheese maze, for a body with eight moves that sees its eight neighbours."""

    rows, actions = Cheese.rows, _EIGHT
    best_valence, trivial_valence = 0.3448, 0.0089


class Maze6(AliasedMaze):
    """A larger maze for the same body."""

    rows = (".....#G", "..#.##.", ".#.....", "...##..", ".#.#..#", ".#.....", ".....#.")
    actions = _EIGHT
    best_valence, trivial_valence = 0.1925, 0.0018


class BlindGrid(AliasedMaze):
    """Four cells by four, where the body sees nothing at all."""

    rows = ("....", "....", "....", "...G")
    best_valence, trivial_valence = 0.2419, 0.0205

    def observe(self, cell: Cell) -> str:
        """Return the same for every cell."""
        return "nothing"


class ColouredRoom(AliasedMaze):
    """The room of the CSCG paper, with a goal. The body sees only the colour of its own cell."""

    rows = ("12303111", "11323231", "11201G10", "02113002", "33101030", "21233320")
    best_valence, trivial_valence = 0.2089, 0.0123

    def observe(self, cell: Cell) -> str:
        """Return the cell's colour."""
        return self.at(cell)


@dataclass(frozen=True)
class TMazeParameters(Parameters):
    """How long the sign must be remembered."""

    length: int = parameter(10, "The steps from the sign to the fork.", low=1, high=1000)


class TMaze(Pomdp[tuple[str, int]]):
    """Bakker's T-maze: a sign at the start of a corridor tells which arm pays at its end."""

    Parameters = TMazeParameters
    parameters: TMazeParameters
    actions = _FOUR
    trivial_valence = 0.0
    """Earning nothing. Unless the corridor is very short, no trivial policy does as well."""

    def __init__(self, *, seed: int = 0, parameters: TMazeParameters | None = None) -> None:
        super().__init__(seed=seed, parameters=parameters)
        self.best_valence = 4 / (self.parameters.length + 1)

    def states(self) -> Sequence[tuple[str, int]]:
        """Return the arm that pays, and how far the body is from the sign."""
        return list(itertools.product(("north", "south"), range(self.parameters.length + 1)))

    def starts(self) -> Sequence[tuple[str, int]]:
        """Return the states at the sign."""
        return ("north", 0), ("south", 0)

    def transitions(self, state: tuple[str, int], action: str) -> Iterator[Transition]:
        """Pay 4 for the signed arm. The other arm and a wall cost 0.1."""
        arm, distance = state
        down, along = _MOVES[action]
        if down and distance == self.parameters.length:
            for start in self.starts():
                yield Transition(0.5, start, self._observe(*start), 4 if action == arm else -0.1)
        elif along and 0 <= distance + along <= self.parameters.length:
            yield Transition(1.0, (arm, distance + along), self._observe(arm, distance + along), 0)
        else:
            yield Transition(1.0, state, self._observe(*state), -0.1)

    def _observe(self, arm: str, distance: int) -> str:
        if distance == 0:
            return f"sign_{arm}"
        return "fork" if distance == self.parameters.length else "corridor"


def _toward(cell: Cell, action: str) -> Cell:
    down, right = _MOVES[action]
    return cell[0] + down, cell[1] + right
