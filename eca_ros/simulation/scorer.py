"""Scores a simulated robot from its true pose, which neither the body nor the agent sees."""

from __future__ import annotations

import math

from eca_ros.enaction.motion import Motion
from eca_ros.enaction.turtle import ACTIONS
from eca_ros.enaction.world import Truth
from eca_ros.robot.geometry import position
from eca_ros.robot.perception import FEELS
from eca_ros.robot.things import load_things, thing_interactions
from eca_ros.simulation.base import Base
from eca_ros.simulation.coverage import Coverage
from eca_ros.simulation.room import Room
from eca_ros.worlds.maze.maps import SOLID, Cell, Map
from eca_ros.worlds.maze.scoring import LastThird, Scorer, Valence


class RobotScorer:
    """Is told each label as it is enacted, and looks at the base."""

    def __init__(self, base: Base, room: Room | None = None) -> None:
        self._base, self._maze = base, base.arena.maze
        self._values = {each.label: each.value for each in base.parameters.interactions()}
        for action in base.profile.actions.values():
            self._values |= {each.label: each.value for each in action.outcomes}
        things = thing_interactions(load_things(base.parameters.things), base.parameters.look_value)
        self._values |= {each.label: each.value for each in things}
        self._scorer = self._maze and Scorer(self._maze, self._cell(self._maze), base.parameters)
        self._valence = Valence()
        self._last = base.pose
        self._bumps = self._feelings = self._right = 0
        self._distance = 0.0
        self.interactions = 0
        self._room = room
        self._coverage = room and Coverage(room.furnishing.floor)
        self._things = {thing.label: thing for thing in load_things(base.parameters.things)}
        self._reached = dict.fromkeys(self._things.values(), 0)
        self._gained, self._recent, self._changes = 0.0, LastThird(), 0
        self._visits: list[float] = []
        """When the first good thing was reached, and the latest."""
        self._first_visit = math.nan

    def record(self, label: str) -> None:
        """Count an interaction that has just ended."""
        pose, value = self._base.pose, self._values.get(label, 0.0)
        self._distance += math.dist(pose[:2], self._last[:2])
        self._last = pose
        self._bumps += label == "bump"
        self._valence.add(value)
        self.interactions += 1
        if self._coverage:
            self._coverage.visit(position(pose), self._base.time)
        if self._room and self._things:
            self._count_things(self._room, label)
        if self._maze and self._scorer:
            self._scorer.record(value, self._cell(self._maze), label == "bump")
            if (action := ACTIONS.get(label)) in FEELS:
                self._feelings += 1
                wall = self._wall(self._maze, pose.then(Motion(yaw=FEELS[action])))
                self._right += wall == label.endswith("_wall")

    def scores(self) -> dict[str, float]:
        """Return the grid's scores where the map has cells, and those of the physics."""
        plain = {"bumps": float(self._bumps), "valence": self._valence.mean()}
        scores = (self._scorer.scores() if self._scorer else plain) | {
            "contacts": float(self._base.contacts),
            "feelings_right": self._right / self._feelings if self._feelings else math.nan,
            "metres": self._distance,
            "simulated_seconds": self._base.time,
        }
        if self._coverage:
            scores |= self._coverage.scores(self._base.time)
        if self._room and self._things:
            scores |= self._thing_scores(self._room)
        return scores

    def truth(self) -> Truth:
        """Return what the `truth` topic carries."""
        scene = self._room.furnishing.scene if self._room else self._base.arena.scene
        return Truth(self._base.pose, self.scores(), scene)

    def _count_things(self, room: Room, label: str) -> None:
        if room.changes != self._changes:
            self._changes = room.changes
            self._recent.restart(self._gained)
        if thing := self._things.get(label):
            self._reached[thing] += 1
            if thing.value > 0:
                self._gained += thing.value
                self._visits = [*self._visits[:1], self._base.time]
                if math.isnan(self._first_visit):
                    self._first_visit = self.interactions
        self._recent.add(self._gained)

    def _thing_scores(self, room: Room) -> dict[str, float]:
        gaps = sum(count for thing, count in self._reached.items() if thing.value > 0) - 1
        between = (self._visits[-1] - self._visits[0]) / gaps if gaps > 0 else math.nan
        best = room.furnishing.best_rate
        return {f"reached_{t.name}": float(count) for t, count in self._reached.items()} | {
            "first_visit": float(self._first_visit),
            "seconds_between_visits": between,
            "share": self._recent.rate(self.interactions) / best if best > 0 else math.nan,
        }

    def _cell(self, maze: Map) -> Cell:
        x, y, _ = self._base.pose
        size = self._base.arena.scene.cell_size
        return maze.cell((x / size, y / size))

    def _wall(self, maze: Map, facing: Motion) -> bool:
        quarter = round(facing.yaw / (math.pi / 2)) % 4
        return maze.at(maze.neighbours(self._cell(maze))[quarter]) in SOLID
