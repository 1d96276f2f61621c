"""The ECA paper's turtle in a maze, and its harder relatives."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass

from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import Enacted, Intended, Interaction
from eca_ros.enaction.motion import Motion
from eca_ros.enaction.parameters import parameter
from eca_ros.enaction.turtle import TurtleValues, value_parameter
from eca_ros.enaction.world import World
from eca_ros.worlds.maze.bodies import FRONT, LEFT, RIGHT, Body, FreeBody, LatticeBody
from eca_ros.worlds.maze.loops import random_loop
from eca_ros.worlds.maze.maps import FOOD, SOLID, WALL, Cell, Map, Start
from eca_ros.worlds.maze.scoring import Scorer
from eca_ros.worlds.maze.text_map import read_map

_FEELS = {"feel_front": FRONT, "feel_left": LEFT, "feel_right": RIGHT}
_TURNS = {"turn_left": LEFT, "turn_right": RIGHT}
GENERATED = {"random_loop": False, "random_hex_loop": True}
"""The maps that are drawn from the seed, and whether each is of hexagons."""


@dataclass(frozen=True)
class GridParameters(TurtleValues):
    """The maze, the body and its faults."""

    map: str = parameter(
        "small_loop", "A built-in map, a text file, `random_loop` or `random_hex_loop`."
    )
    start: str = parameter("", "The start pose as ROW,COLUMN,HEADING; empty for the map's arrow.")
    noise: float = parameter(
        0.0,
        "The share of feelings that are wrong, and the deviation of a Gaussian error on every "
        "position and motion, in places and radians.",
        low=0,
        high=1,
    )
    place_size: float = parameter(1.0, "The length of a step.", low=1e-3, high=1e3)
    spatial: bool = parameter(True, "Whether positions and motions are reported at all.")
    feelers: str = parameter("all", "The sides that can feel.", choices=("all", "front", "none"))
    reach: float = parameter(
        1.0,
        "The distance, in places, at which a feeling or a bump is reported; 0.5 is a wall's face.",
        low=0,
        high=1.5,
    )
    step_bias: float = parameter(
        0.0, "The share by which odometry overstates a step.", low=-0.9, high=1
    )
    turn_bias: float = parameter(
        0.0, "The share by which odometry overstates a turn.", low=-0.9, high=1
    )
    drift: float = parameter(
        0.0, "The degrees to the left that odometry adds to a step.", low=-45, high=45
    )
    turn: float = parameter(
        0.0,
        "The degrees of a turn, for a body that moves freely; 0 keeps it to the cells' centres.",
        low=0,
        high=179,
    )
    stride: float = parameter(0.8, "A free body's step, in cells.", low=0.05, high=1)
    eat_value: float = value_parameter(20.0, "stepping onto food")
    feel_food_value: float = value_parameter(-1.0, "feeling food on any side")
    regrow: int = parameter(40, "The interactions after which eaten food is back.", low=0)
    swap_map: str = parameter("", "The map that replaces the first; empty for none.")
    swap_at: int = parameter(1000, "The interactions after which the map is replaced.", low=1)
    swap_every: int = parameter(
        0, "The interactions between further swaps, back and forth; 0 for none.", low=0
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.swap_every and not self.swap_map:
            raise InputError("swap_every needs a map to swap with; set swap_map too")


def make_maze(name: str, seed: int) -> Map:
    """Return the maze that a `map` parameter names. Only a generated one depends on `seed`."""
    return random_loop(seed, hexagonal=GENERATED[name]) if name in GENERATED else read_map(name)


class GridWorld(World):
    """A turtle that steps, turns and feels its way through a maze."""

    Parameters = GridParameters
    parameters: GridParameters

    def __init__(self, *, seed: int = 0, parameters: GridParameters | None = None) -> None:
        super().__init__(seed=seed, parameters=parameters)
        given = self.parameters
        self._random = random.Random(f"grid {seed}")
        self._sources = [given.map, given.swap_map] if given.swap_map else [given.map]
        self._drawn = {name: read_map(name) for name in self._sources if name not in GENERATED}
        self._meals = self._swaps = 0
        self._next_swap = given.swap_at if given.swap_map else -1
        maze = self._next_maze()
        self._check_shapes()
        self.coupling = Coupling(self._interactions(), place_size=given.place_size)
        self._outcomes = self._reports(math.radians(given.turn or maze.turn))
        self._place(maze, maze.find_start(given.start))
        self.scorer = Scorer(maze, self._body.cell, given)

    def enact(self, intended: Intended) -> Enacted:
        """Step, turn or feel."""
        action = self.coupling.resolve(intended).action
        if self.scorer.interactions == self._next_swap:
            self._swap()
        body = self._body
        if action == "forward":
            label = self._forward()
        elif action in _TURNS:
            body.turn(_TURNS[action])
            label = action
        else:
            label = self._feel(action)
        self.pose = body.pose
        enacted, value = self._outcomes[label]
        self.scorer.record(value, body.cell, label == "bump")
        return self._blur(enacted) if self.parameters.noise else enacted

    def scores(self) -> dict[str, float]:
        """Return bumps, tours, settling, valence and the share of cells visited."""
        scores = self.scorer.scores()
        if self.parameters.turn:
            scores["best_valence"] = math.nan
        if "eat" in self._outcomes:
            scores["meals"] = float(self._meals)
        return scores

    def _forward(self) -> str:
        cell = self._body.facing(FRONT)
        content = self.maze.rows[cell[0]][cell[1]]
        if content in SOLID:
            return "bump"
        for crossed in self._body.step():
            self.scorer.cross(crossed)
        if content == FOOD and self._ripe(cell):
            self._eaten[cell] = self.scorer.interactions
            self._meals += 1
            return "eat"
        return "step"

    def _feel(self, action: str) -> str:
        cell = self._body.facing(_FEELS[action])
        content = self.maze.rows[cell[0]][cell[1]]
        if content == WALL:
            label = action + "_wall"
        else:
            label = action + ("_food" if content == FOOD and self._ripe(cell) else "_empty")
        if self.parameters.noise and self._random.random() < self.parameters.noise:
            others = [each for each in self._outcomes if each.startswith(action) and each != label]
            return self._random.choice(others)
        return label

    def _ripe(self, cell: Cell) -> bool:
        return self.scorer.interactions - self._eaten.get(cell, -math.inf) > self.parameters.regrow

    def _blur(self, enacted: Enacted) -> Enacted:
        if enacted.position is None or enacted.displacement is None:
            return enacted
        gauss, angle = self._random.gauss, self.parameters.noise
        length = angle * self.parameters.place_size
        (x, y), (forward, left, yaw) = enacted.position, enacted.displacement
        return Enacted(
            enacted.label,
            (gauss(x, length), gauss(y, length)),
            Motion(gauss(forward, length), gauss(left, length), gauss(yaw, angle)),
        )

    def _interactions(self) -> list[Interaction]:
        given = self.parameters
        feelers = {"all": _FEELS, "front": ["feel_front"], "none": []}[given.feelers]
        interactions = [
            each
            for each in given.interactions()
            if each.action in feelers or each.action not in _FEELS
        ]
        if any(FOOD in row for maze in self._drawn.values() for row in maze.rows):
            interactions.append(Interaction("eat", "forward", given.eat_value))
            interactions += [Interaction(f"{f}_food", f, given.feel_food_value) for f in feelers]
        return interactions

    def _reports(self, angle: float) -> dict[str, tuple[Enacted, float]]:
        """Return, for each label, what is reported before noise, and its value."""
        given, size = self.parameters, self.parameters.place_size
        step = Motion(size * (1 + given.step_bias), 0.0, math.radians(given.drift))
        reports = {}
        for each in self.coupling.interactions:
            if each.action in _TURNS:
                yaw = _TURNS[each.action] * angle * (1 + given.turn_bias)
                enacted = Enacted(each.label, (0.0, 0.0), Motion(yaw=yaw))
            else:
                bearing = _FEELS.get(each.action, FRONT) * angle
                moves = each.label in {"step", "eat"}
                reach = size if moves else size * given.reach
                position = reach * math.cos(bearing), reach * math.sin(bearing)
                enacted = Enacted(each.label, position, step if moves else Motion())
            enacted = enacted.canonical() if given.spatial else Enacted(each.label)
            reports[each.label] = enacted, each.value
        return reports

    def _check_shapes(self) -> None:
        shapes = {
            GENERATED[name] if name in GENERATED else self._drawn[name].hexagonal
            for name in self._sources
        }
        if len(shapes) > 1:
            raise InputError("map and swap_map must both be of squares, or both of hexagons")

    def _next_maze(self) -> Map:
        name = self._sources[self._swaps % len(self._sources)]
        return self._drawn.get(name) or make_maze(name, self.seed + (self._swaps << 63))

    def _place(self, maze: Map, start: Start) -> None:
        given = self.parameters
        cell_size = given.place_size / (given.stride if given.turn else 1)
        self._body: Body = (
            FreeBody(maze, start, cell_size, math.radians(given.turn), given.stride)
            if given.turn
            else LatticeBody(maze, start, cell_size)
        )
        self.maze, self.scene, self.pose = maze, maze.scene(cell_size), self._body.pose
        self._eaten: dict[Cell, int] = {}

    def _swap(self) -> None:
        """Replace the maze, unannounced. The body keeps its heading, on the nearest floor."""
        self._swaps += 1
        self._next_swap += self.parameters.swap_every
        maze, here = self._next_maze(), self._body.cell
        cell = min(maze.floor, key=lambda each: math.dist(each, here))
        self._place(maze, Start(*cell, round(math.degrees(self._body.pose.yaw))))
        self.scorer.swap(maze, cell)
