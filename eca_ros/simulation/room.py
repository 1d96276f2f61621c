"""One arena with all that is in it: things, doors, and one robot or several."""

from __future__ import annotations

import math
import random
from dataclasses import replace

import numpy as np

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.motion import Motion
from eca_ros.robot.geometry import position
from eca_ros.simulation.arena import load_arena
from eca_ros.simulation.base import Base, SimulationParameters
from eca_ros.simulation.furnishing import Furnishing
from eca_ros.simulation.layout import Change, load_layout
from eca_ros.simulation.shapes import Box

_NOWHERE = 1e7
_APART = 1.0


class Room:
    """Each robot has physics of its own, in which the others are solids that the room moves."""

    def __init__(self, parameters: SimulationParameters, seed: int) -> None:
        self.profile = profile = parameters.profile()
        self._random = random.Random(f"starts {seed}")
        drawn = parameters.start.strip().lower() == "random"
        start = "" if drawn else parameters.start
        self.arena = load_arena(parameters.map, profile.place_size, start, seed)
        layout = load_layout(parameters.things, self.arena.doorways)
        # Things keep their places from one start to another, as they would in a real room.
        self.furnishing = Furnishing(self.arena, profile, layout, seed)
        if verb := {"move": "move", "door": "shut"}.get(parameters.change):
            layout.changes.append(Change(parameters.change_at, verb))
        changes = sorted(layout.changes, key=lambda change: change.after)
        self._changes = list(map(self.furnishing.settle, changes))
        self.changes = 0
        """How many have been made."""
        starts = [] if drawn else [self.arena.start]
        while len(starts) < parameters.bodies:
            starts.append(self.vacant(starts))
        cones = [box for box in self.furnishing.solids if box]
        doors = [box._replace(x=_NOWHERE) for box in self.furnishing.doors.values()]
        self._solids = len(cones) + len(doors)
        self.bases: list[Base] = []
        for number, pose in enumerate(starts):
            others = [Box(o.x, o.y, 0, 0, yaw=o.yaw, shape="robot") for o in starts if o != pose]
            arena, props = replace(self.arena, start=pose), [*cones, *doors, *others]
            self.bases.append(
                Base(parameters, seed=seed + (number << 63), arena=arena, props=props)
            )
        self.elapse(0)

    def show(self, moved: Base) -> None:
        """Let the other robots meet this one where it is now."""
        if len(self.bases) > 1:
            pose, number = moved.pose, self.bases.index(moved)
            for viewer, base in enumerate(self.bases):
                if base is not moved:
                    base.move_prop(self._solids + number - (number > viewer), *pose)

    def elapse(self, interactions: int) -> None:
        """Make the changes that are due once the first robot has enacted so many."""
        while self._changes and self._changes[0].after <= interactions:
            robots = [position(base.pose) for base in self.bases]
            if not self.furnishing.apply(self._changes[0], robots):
                return
            del self._changes[0]
            self.changes += interactions > 0
            for base in self.bases:
                for index, box in enumerate(self.furnishing.solids):
                    base.move_prop(index, box.x if box else _NOWHERE, box.y if box else 0)

    def vacant(self, taken: list[Motion]) -> Motion:
        """Draw a start apart from the others: in a cell of a text map, or else anywhere."""
        maze, size, floor = self.arena.maze, self.profile.place_size, self.furnishing.floor
        if maze:
            spots = np.array([complex(*maze.centre(cell)) * size for cell in maze.floor])
            spots = spots[floor.reachable[floor.pixels(spots)]]
        else:
            spots = floor.points[
                floor.reachable & (floor.clearance > self.profile.stopping_radius + 0.1)
            ]
        for other in taken:
            spots = spots[np.abs(spots - position(other)) > _APART - 1e-6]
        if not len(spots):
            raise InputError(f"the map has room for only {len(taken)} robots; use a larger one")
        spot, turns = spots[self._random.randrange(len(spots))], self._random.uniform(-2, 2)
        return Motion(spot.real, spot.imag, (round(turns) if maze else turns) * math.pi / 2)
