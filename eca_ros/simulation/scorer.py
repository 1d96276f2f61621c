"""Scores a simulated robot from its true pose, which neither the body nor the agent sees."""

from __future__ import annotations

import math

from eca_ros.enaction.motion import Motion
from eca_ros.enaction.turtle import ACTIONS
from eca_ros.enaction.world import Truth
from eca_ros.robot.perception import FEELS
from eca_ros.simulation.base import Base
from eca_ros.worlds.maze.maps import SOLID, Cell, Map
from eca_ros.worlds.maze.scoring import Scorer, Valence


class RobotScorer:
    """Is told each label as it is enacted, and looks at the base."""

    def __init__(self, base: Base) -> None:
        self._base, self._maze = base, base.arena.maze
        self._values = {each.label: each.value for each in base.parameters.interactions()}
        for action in base.profile.actions.values():
            self._values |= {each.label: each.value for each in action.outcomes}
        self._scorer = self._maze and Scorer(self._maze, self._cell(self._maze), base.parameters)
        self._valence = Valence()
        self._last = base.pose
        self._bumps = self._feelings = self._right = 0
        self._distance = 0.0

    def record(self, label: str) -> None:
        """Count an interaction that has just ended."""
        pose, value = self._base.pose, self._values.get(label, 0.0)
        self._distance += math.dist(pose[:2], self._last[:2])
        self._last = pose
        self._bumps += label == "bump"
        self._valence.add(value)
        if self._maze and self._scorer:
            self._scorer.record(value, self._cell(self._maze), label == "bump")
            if (action := ACTIONS.get(label)) in FEELS:
                self._feelings += 1
                wall = self._wall(self._maze, pose.then(Motion(yaw=FEELS[action])))
                self._right += wall == label.endswith("_wall")

    def scores(self) -> dict[str, float]:
        """Return the grid's scores where the map has cells, and those of the physics."""
        plain = {"bumps": float(self._bumps), "valence": self._valence.mean()}
        return (self._scorer.scores() if self._scorer else plain) | {
            "contacts": float(self._base.contacts),
            "feelings_right": self._right / self._feelings if self._feelings else math.nan,
            "metres": self._distance,
            "simulated_seconds": self._base.time,
        }

    def truth(self) -> Truth:
        """Return what the `truth` topic carries."""
        return Truth(self._base.pose, self.scores(), self._base.arena.scene)

    def _cell(self, maze: Map) -> Cell:
        x, y, _ = self._base.pose
        size = self._base.arena.scene.cell_size
        return maze.cell((x / size, y / size))

    def _wall(self, maze: Map, facing: Motion) -> bool:
        quarter = round(facing.yaw / (math.pi / 2)) % 4
        return maze.at(maze.neighbours(self._cell(maze))[quarter]) in SOLID
