"""Frontier exploration (Yamauchi, 1997) on a lattice of places, then rounds among what paid."""

from __future__ import annotations

import math
from collections.abc import Callable

from eca_ros.baselines.turtle import Navigator
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.motion import Motion

Cell = tuple[int, int]
Pose = tuple[Cell, int]

_FEELS = {"feel_front": 0, "feel_left": 1, "feel_right": -1}
_TURNS = {"turn_left": 1, "turn_right": -1}
_NEIGHBOURS = {
    4: ((1, 0), (0, 1), (-1, 0), (0, -1)),
    6: ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)),
}
_ONE_THING = 2.5
"""Meals within this many places of each other are taken to come from one thing."""
_MISSES = 4
"""After this many visits in a row that find nothing, it explores again."""


class Frontier(Navigator):
    """Visits the nearest unvisited place until none is left, and then each meal in turn.

    It keeps its pose by dead reckoning, and assumes that every episode starts alike.
    """

    _sides: int = 4
    _at: Motion
    """In places."""
    _aligned: bool
    _visited: set[Cell]
    _open: set[Cell]
    """Places that were felt to be free."""
    _shut: set[Pose]
    """Steps that a wall stops."""
    _walls: set[Cell]
    _harm: set[Cell]
    _meals: dict[Cell, int]
    """When each place that paid was last visited."""
    _misses: int
    _plan: dict[Pose, str]

    def forget_situation(self) -> None:
        """Begin a new map, as the old one cannot be lined up."""
        self._at, self._aligned, self._harm = Motion(), False, set()
        self._explore_again()

    def choose(self) -> Intended:
        """Explore, or else go to the meal that has waited longest."""
        if self._pose not in self._plan:
            self._plan = self._search(self._discovery) or self._search(self._meal)
        if not self._plan:
            self._explore_again()
            self._plan = self._search(self._discovery)
        return Intended(self._plan.pop(self._pose, "turn_left"))

    def assimilate(self, number: int, enacted: Enacted) -> None:
        """Update the pose and the map."""
        interaction, pose = self.repertoire.interactions[number], self._pose
        action, label = interaction.action, enacted.label
        self._move(action, enacted)
        if label == "bump" or (action in _FEELS and label.endswith("_wall")):
            side = self._turned(pose, _FEELS.get(action, 0))
            self._shut.add(side)
            self._walls.add(self._ahead(side))
        elif action in _FEELS:
            cell = self._ahead(self._turned(pose, _FEELS[action]))
            (self._harm if label.endswith("_harm") else self._open).add(cell)
        elif action == "forward":
            self._note_step(
                self._ahead(pose), interaction.value - self.coupling.by_label["step"].value
            )
        if enacted.episode_ended:
            self._at = Motion()

    def _move(self, action: str, enacted: Enacted) -> None:
        """Add the displacement, or what the label implies where none is reported."""
        stepped = action == "forward" and enacted.label != "bump"
        implied = Motion(
            stepped * self.coupling.place_size, 0, _TURNS.get(action, 0) * math.tau / 4
        )
        x, y, yaw = enacted.displacement or implied
        if (
            self._sides == 4
            and action in _TURNS
            and math.isclose(abs(yaw), math.tau / 6, abs_tol=1e-5)
        ):
            self._sides = 6
            self.forget_situation()
        size = self.coupling.place_size
        self._at = self._at.then(Motion(x / size, y / size, yaw))
        if not self._aligned:
            # A robot squares its course on the walls as it sets off, and the lattice follows it.
            self._at = self._at._replace(yaw=self._pose[1] * math.tau / self._sides)
            self._aligned = stepped

    def _note_step(self, aim: Cell, gain: float) -> None:
        cell = self._pose[0]
        self._visited |= {aim, cell}
        if gain < 0:
            self._harm |= {aim, cell}
        elif gain > 0 or aim in self._meals:
            self._misses = 0 if gain > 0 else self._misses + 1
            for meal in (aim, *self._meals):
                if math.dist(meal, aim) <= _ONE_THING:
                    self._meals[meal] = self.age
            if self._misses >= _MISSES * len(self._meals):
                self._explore_again()

    def _explore_again(self) -> None:
        self._visited, self._open, self._plan = {self._pose[0]}, set(), {}
        self._shut, self._walls, self._meals, self._misses = set(), set(), {}, 0

    @property
    def _pose(self) -> Pose:
        (x, y, yaw), slant = self._at, math.tau / self._sides
        across = y / math.sin(slant)
        return (round(x - across * math.cos(slant)), round(across)), round(
            yaw / slant
        ) % self._sides

    def _turned(self, pose: Pose, side: int) -> Pose:
        return pose[0], (pose[1] + side) % self._sides

    def _ahead(self, pose: Pose) -> Cell:
        (x, y), (dx, dy) = pose[0], _NEIGHBOURS[self._sides][pose[1]]
        return x + dx, y + dy

    def _barred(self, pose: Pose) -> bool:
        cell = self._ahead(pose)
        return pose in self._shut or cell in self._harm

    def _discovery(self, pose: Pose) -> str:
        """Return what would show something new from a pose; empty if nothing would."""
        for action, side in _FEELS.items():
            facing = self._turned(pose, side)
            cell = self._ahead(facing)
            if cell in self._visited or cell in self._walls or self._barred(facing):
                continue
            if cell not in self._open and f"{action}_wall" in self.coupling.by_label:
                return f"{action}_wall"
            if not side:
                return "step"
        return ""

    def _meal(self, pose: Pose) -> str:
        visited = self._meals.get(self._ahead(pose))
        return "step" if visited is not None and visited == min(self._meals.values()) else ""

    def _search(self, goal: Callable[[Pose], str]) -> dict[Pose, str]:
        """Search breadth first for a pose with something to do; return the move in each pose."""
        before: dict[Pose, tuple[Pose, str] | None] = {self._pose: None}
        for pose in (queue := [self._pose]):
            barred = self._barred(pose)
            if (label := goal(pose)) and not (label == "step" and barred):
                plan, move = {pose: label}, before[pose]
                while move:
                    plan[move[0]], move = move[1], before[move[0]]
                return plan
            moves = {name: self._turned(pose, side) for name, side in _TURNS.items()}
            if not barred and self._ahead(pose) in self._visited:
                moves = {"step": (self._ahead(pose), pose[1]), **moves}
            for name, onward in moves.items():
                if onward not in before:
                    before[onward] = pose, name
                    queue.append(onward)
        return {}
