"""Two classic ways to cover a floor with no map."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from eca_ros.baselines.turtle import Navigator
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.parameters import Parameters, parameter

_FULL_CIRCLE = 4


@dataclass(frozen=True)
class BumpAndTurnParameters(Parameters):
    """How straight it goes."""

    turn_chance: float = parameter(0.1, "The chance of a turn with no bump.", low=0, high=1)


class BumpAndTurn(Navigator):
    """Goes straight until it bumps, and then turns to a random side.

    Quarter turns at walls alone would keep it to the walls, so it also turns by chance.
    """

    Parameters = BumpAndTurnParameters
    parameters: BumpAndTurnParameters

    _bumped: bool

    def forget_situation(self) -> None:
        """Set off straight."""
        self._bumped = False

    def choose(self) -> Intended:
        """Step, or turn after a bump."""
        turns = self._bumped or self.random.random() < self.parameters.turn_chance
        return Intended(self.random.choice(("turn_left", "turn_right")) if turns else "step")

    def assimilate(self, number: int, enacted: Enacted) -> None:
        """Note a bump."""
        self._bumped = enacted.label == "bump"


class WallFollowing(Navigator):
    """Goes straight to a wall, and then keeps it on its left."""

    needs: ClassVar = (*Navigator.needs, "feel_left_wall")

    _next: str
    _left_turns: int
    """In a row, with no wall felt between them. After a full circle the wall is lost."""

    def forget_situation(self) -> None:
        """Look for a wall."""
        self._next, self._left_turns = "step", _FULL_CIRCLE

    def choose(self) -> Intended:
        """Return what the last interaction called for."""
        return Intended(self._next)

    def assimilate(self, number: int, enacted: Enacted) -> None:
        """Turn left where the wall ends, and right where one is ahead."""
        label, action = enacted.label, self.repertoire.interactions[number].action
        if label in ("bump", "feel_left_wall"):
            self._next, self._left_turns = "turn_right" if label == "bump" else "step", 0
        elif action == "feel_left":
            self._next, self._left_turns = "turn_left", self._left_turns + 1
        elif action == "forward" and self._left_turns < _FULL_CIRCLE:
            self._next = "feel_left_wall"
        else:
            self._next = "step"
