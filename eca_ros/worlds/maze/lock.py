"""A ring with a lock: a sequence that has nothing to do with space pays more than touring."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from eca_ros.enaction.interaction import Enacted, Interaction
from eca_ros.enaction.turtle import value_parameter
from eca_ros.worlds.maze.grid import GridWorld
from eca_ros.worlds.maze.maps import Start
from eca_ros.worlds.maze.optimum import best_mean_value
from eca_ros.worlds.maze.parameters import GridParameters


@dataclass(frozen=True)
class LockParameters(GridParameters):
    """Those of any maze, and the lock's values."""

    key_value: float = value_parameter(-1.0, "turning the key")
    push_shut_value: float = value_parameter(-1.0, "a push at any other time")
    push_open_value: float = value_parameter(50.0, "a push straight after the key")


class LockWorld(GridWorld):
    """Anywhere in the maze, `push` opens the lock if the action before it was `key`."""

    Parameters = LockParameters
    parameters: LockParameters

    def _enter(self, start: Start) -> None:
        super()._enter(start)
        self._unlocked = False
        self._openings = 0

    def scores(self) -> dict[str, float]:
        """Add how often the lock was opened."""
        return super().scores() | {"openings": float(self._openings)}

    def _interactions(self) -> list[Interaction]:
        given = self.parameters
        return [
            *super()._interactions(),
            Interaction("key", "key", given.key_value),
            Interaction("push_shut", "push", given.push_shut_value),
            Interaction("push_open", "push", given.push_open_value),
        ]

    def _act(self, action: str) -> Enacted:
        unlocked, self._unlocked = self._unlocked, action == "key"
        if action == "push":
            self._openings += unlocked
            return self._reports["push_open" if unlocked else "push_shut"]
        return self._reports["key"] if action == "key" else super()._act(action)

    @cached_property
    def _judged_by_meals(self) -> bool:
        return False

    @cached_property
    def _best_rate(self) -> float:
        given = self.parameters
        opening = (given.key_value + given.push_open_value) / 2
        return max(opening, best_mean_value(self._graph, given))
