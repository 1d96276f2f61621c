"""Ernest 8: a body with no feelers, whose two eyes tell only how their view of a target changed."""

from __future__ import annotations

import itertools
import math
from typing import ClassVar

from eca_ros.enaction.interaction import Enacted, Interaction
from eca_ros.worlds.maze.maps import FLOOR, PREY, WALL, Start
from eca_ros.worlds.maze.tasks import PreyWorld

CHANGES = {"same": 0.0, "appeared": 150.0, "closer": 100.0, "gone": -150.0, "reached": 100.0}
"""The value of what one eye reports."""
_BLIND = math.inf, math.inf


class TwoEyesWorld(PreyWorld):
    """Each eye covers a front quadrant. A label is the move, then the left and the right change."""

    brushes: ClassVar = {WALL: "wall", FLOOR: "floor", PREY: "prey"}

    def _enter(self, start: Start) -> None:
        super()._enter(start)
        self._distances = _BLIND

    def _interactions(self) -> list[Interaction]:
        interactions = []
        for move in self.parameters.interactions()[:4]:
            changes = ["same", "appeared", "gone"] + ["closer"] * (move.label == "step")
            pairs = list(itertools.product(changes, repeat=2))
            for left, right in pairs + [("reached", "reached")] * (move.label == "step"):
                value = move.value + CHANGES[left] + CHANGES[right]
                interactions.append(Interaction(f"{move.label}_{left}_{right}", move.action, value))
        return interactions

    def _couple(self) -> None:
        super()._couple()
        moves = [*self.parameters.interactions()[:4], Interaction("eat", "forward", 0)]
        self._reports |= {move.label: Enacted(move.label) for move in moves}
        self._reports["hurt"] = self._reports["step"]

    def _act(self, action: str) -> Enacted:
        move, before = super()._act(action), self._distances
        if move.label == "eat":
            self._distances = _BLIND
            return self._reports["step_reached_reached"]._replace(episode_ended=move.episode_ended)
        self._distances = self._see()
        left, right = (
            _change(then, now, stepped=move.label == "step")
            for then, now in zip(before, self._distances, strict=True)
        )
        return self._reports[f"{move.label}_{left}_{right}"]

    def _see(self) -> tuple[float, float]:
        """Return the distance of the nearest target for each eye. Both see straight ahead."""
        left, right = _BLIND
        for cell in self.state.prey:
            x, y = self.state.relative(cell, self._body.pose)
            if x >= 0 and y >= 0:
                left = min(left, math.hypot(x, y))
            if x >= 0 >= y:
                right = min(right, math.hypot(x, y))
        return left, right


def _change(then: float, now: float, *, stepped: bool) -> str:
    if math.isinf(then) != math.isinf(now):
        return "gone" if math.isinf(now) else "appeared"
    return "closer" if stepped and now < then else "same"
