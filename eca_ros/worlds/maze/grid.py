"""The ECA paper's turtle in a maze, which may also hold food, goals, prey and harm."""

from __future__ import annotations

import copy
import math
import random
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.errors import InputError, unknown
from eca_ros.enaction.interaction import Enacted, Intended, Interaction
from eca_ros.enaction.motion import Motion, Point
from eca_ros.enaction.world import Scene, World
from eca_ros.worlds.maze import optimum
from eca_ros.worlds.maze.bodies import FRONT, LEFT, RIGHT, FreeTurtle, LatticeTurtle, Turtle
from eca_ros.worlds.maze.chaser import chaser_rate
from eca_ros.worlds.maze.generators import GENERATED, make_maze
from eca_ros.worlds.maze.maps import (
    CONTENTS,
    EDIBLE,
    FOOD,
    GOAL,
    HARM,
    PREY,
    SOLID,
    WALL,
    Cell,
    Map,
    Start,
)
from eca_ros.worlds.maze.parameters import GridParameters
from eca_ros.worlds.maze.scoring import LastThird, Scorer
from eca_ros.worlds.maze.state import MazeState
from eca_ros.worlds.maze.text_map import draw_map

_FEELS = {"feel_front": FRONT, "feel_left": LEFT, "feel_right": RIGHT}
_TURNS = {"turn_left": LEFT, "turn_right": RIGHT}
_FELT = {WALL: "_wall", HARM: "_harm"} | dict.fromkeys(EDIBLE, "_food")
_MOVES = ("step", "eat", "hurt")
_LARGEST_SEARCH = 20_000
"""The most cells in which the best endless walk is sought."""


class GridWorld(World):
    """A turtle that steps, turns and feels its way through a maze.

    `paint`, `carry` and `revalue` edit it between two interactions. They may replace
    `coupling`, which the agent must then `adopt`.
    """

    Parameters = GridParameters
    parameters: GridParameters
    brushes: ClassVar[Mapping[str, str]] = {drawn: name for name, drawn in CONTENTS.items()}
    """The characters that `paint` takes, and their names."""

    def __init__(self, *, seed: int = 0, parameters: GridParameters | None = None) -> None:
        super().__init__(seed=seed, parameters=parameters)
        given = self.parameters
        self._random = random.Random(f"grid {seed}")
        self._sources = [given.map, given.swap_map] if given.swap_map else [given.map]
        self._swaps = 0
        self._next_change = given.swap_at if given.swap_map else -1
        self._drawn = {name: make_maze(name, seed, given.cells) for name in self._sources}
        maze = self._drawn[given.map]
        self._check_shapes()
        maze = self._furnish(replace(maze, start=maze.find_start(given.start, self._random)))
        self._contents = set("".join(row for m in (maze, *self._drawn.values()) for row in m.rows))
        pitch = 2 if maze.thin_walls else given.stride if given.turn else 1
        self.state = MazeState(
            maze, given.place_size / pitch, given.regrow, given.prey_moves, self._random
        )
        self._enter(maze.start)
        self._couple()
        self._company = [self]
        for _ in range(1, given.bodies):
            self._join()
        self.others = self._company[1:]

    def _join(self) -> None:
        """Add a body on any free floor. It shares the maze, and has scores of its own."""
        cell = self.state.vacant()
        if cell is None:
            raise InputError(f"the maze has room for only {len(self._company)} bodies")
        other = copy.copy(self)
        other._next_change = -1  # noqa: SLF001
        other._enter(Start(*cell, self._random.randrange(0, 360, self.maze.turn)))  # noqa: SLF001
        self._company.append(other)

    def _enter(self, start: Start) -> None:
        """Put a new body in the maze, with scores of its own."""
        self._body = self._make_body(start)
        self.state.bodies.append(self._body)
        self.pose = self._body.pose
        self.scorer = Scorer(self.maze, start.cell, self.parameters)
        self.meals = self._hurt = 0
        self._earned = 0.0
        self._recent_meals, self._recent_value = LastThird(), LastThird()

    @property
    def maze(self) -> Map:
        """The map as it is now, less any prey."""
        return self.state.maze

    @property
    def scene(self) -> Scene:  # type: ignore[override]
        """The picture of the maze."""
        return self.state.scene

    @property
    def stance(self) -> Start:
        """The body's cell and heading."""
        return Start(*self._body.cell, round(math.degrees(self._body.pose.yaw)) % 360)

    def enact(self, intended: Intended) -> Enacted:
        """Step, turn, feel or look."""
        action = self.coupling.resolve(intended).action
        if self.scorer.interactions == self._next_change:
            self._change()
        body, state = self._body, self.state
        enacted = self._act(action)
        value = self._values[enacted.label]
        self.scorer.record(value, body.cell, enacted.label == "bump")
        if enacted.episode_ended:
            self._restart()
        self.pose = body.pose
        self._earned += value
        self._recent_value.add(self._earned)
        self._recent_meals.add(self.meals)
        if body is state.bodies[0]:
            state.tick()
        return self._blur(enacted) if self.parameters.noise else enacted

    def scores(self) -> dict[str, float]:
        """Return the scores that docs/worlds.md lists."""
        scores = self.scorer.scores()
        if self.parameters.turn:
            scores["best_valence"] = math.nan
        if self._contents.intersection(EDIBLE):
            scores["meals"] = float(self.meals)
        if HARM in self._contents:
            scores["hurt"] = float(self._hurt)
        scores["mean_value"] = self._recent_value.rate(self.scorer.interactions)
        recent = self._recent_meals if self._judged_by_meals else self._recent_value
        best = math.nan if self.parameters.turn else self._best_rate
        scores["share"] = recent.rate(self.scorer.interactions) / best if best > 0 else math.nan
        return scores

    def paint(self, point: Point, content: str) -> None:
        """Fill the cell at a point of the scene with one of `brushes`, unannounced."""
        if content not in self.brushes:
            raise unknown("brush", content, self.brushes)
        maze, cell = self.maze, self._inner_cell(point)
        if maze.thin_walls and content not in SOLID and not (cell[0] % 2 or cell[1] % 2):
            raise InputError("that is a corner between thin walls")
        if content in SOLID and any(body.cell == cell for body in self.state.bodies):
            raise InputError("a body stands there")
        maze = maze.with_cells([cell], content)
        if not maze.holding(GOAL):
            maze = replace(maze, start=self.stance)
        elif maze.at(maze.start.cell) in SOLID:
            raise InputError("each episode starts there")
        self.state.prey = [each for each in self.state.prey if each != cell]
        self.state.eaten.pop(cell, None)
        self._load(maze)
        self._contents.add(content)
        for each in self._company:
            each._couple()  # noqa: SLF001

    def carry(self, point: Point, yaw: float | None = None) -> None:
        """Put the body in the cell at a point, unannounced. By default it keeps its heading."""
        maze, cell = self.maze, self._inner_cell(point)
        between = maze.thin_walls and not (cell[0] % 2 and cell[1] % 2)
        if between or self.state.at(cell, self._body) in SOLID:
            raise InputError("that is not free floor")
        self._put(Start(*cell, self.stance.degrees if yaw is None else round(math.degrees(yaw))))
        if cell not in maze.floor:
            self._load(replace(maze, start=self.stance))

    def map_text(self) -> str:
        """Return the maze as a text map, with the prey where it is now."""
        return draw_map(self.maze.with_cells(self.state.prey, PREY))

    def revalue(self, label: str, value: float) -> None:
        """Change the value of an interaction, and of those that share its parameter."""
        if label not in self._values:
            raise unknown("label", label, self._values)
        kind, *_, outcome = label.split("_") * 2
        names = (f"{label}_value", f"{kind}_{outcome}_value", f"{kind}_value")
        name = next((each for each in names if hasattr(self.parameters, each)), None)
        if name is None:
            raise InputError(f"the value of {label!r} is a sum, and has no parameter of its own")
        self.parameters = self.scorer.values = replace(self.parameters, **{name: value})  # type: ignore[arg-type]
        self._couple()
        self._load(self.maze)

    def _inner_cell(self, point: Point) -> Cell:
        size, rows = self.state.cell_size, self.maze.rows
        if math.isfinite(math.hypot(*point)):
            row, column = self.maze.cell((point[0] / size, point[1] / size))
            if 0 < row < len(rows) - 1 and 0 < column < len(rows[0]) - 1:
                return row, column
        raise InputError("that is not inside the maze's outer wall")

    def _furnish(self, maze: Map) -> Map:
        """Add what a task needs to a new maze."""
        return maze

    def _act(self, action: str) -> Enacted:
        if action == "forward":
            return self._forward()
        if action in _TURNS:
            self._body.turn(_TURNS[action])
            return self._reports[action]
        if action in _FEELS:
            return self._reports[self._feel(action)]
        seen = self.state.look(self._body)
        if seen is None:
            return self._reports["look_nothing"]
        report = self._reports["look_food"]
        return report._replace(position=seen) if self.parameters.spatial else report

    def _forward(self) -> Enacted:
        body, slip = self._body, self.parameters.slip
        cell = body.facing(FRONT)
        content = self.state.at(cell, body)
        if content in SOLID:
            return self._reports["bump"]
        if slip and self._random.random() < slip:
            return self._reports["step"]
        for crossed in body.step():
            self.scorer.cross(crossed)
        if content in EDIBLE:
            self._eat(cell)
            report = self._reports["eat"]
            return report._replace(episode_ended=True) if content == GOAL else report
        if content == HARM:
            self._hurt += 1
            return self._reports["hurt"]
        return self._reports["step"]

    def _eat(self, cell: Cell) -> None:
        self.meals += 1
        self.state.eat(cell)

    def _feel(self, action: str) -> str:
        body = self._body
        label = action + _FELT.get(self.state.at(body.facing(_FEELS[action]), body), "_empty")
        if self._feel_error and self._random.random() < self._feel_error:
            others = [each for each in self._reports if each.startswith(action) and each != label]
            return self._random.choice(others)
        return label

    def _restart(self) -> None:
        """Begin an episode at the start, or anywhere if the body is carried or the start taken."""
        start = self.maze.start
        if self.parameters.carried or self.state.at(start.cell, self._body) in SOLID:
            cell = self.state.vacant() or self._body.cell
            start = Start(*cell, self._random.randrange(0, 360, self.maze.turn))
        self._put(start)

    def _put(self, start: Start) -> None:
        self._body.put(start)
        self.pose = self._body.pose
        self.scorer.carry(start.cell)

    def _blur(self, enacted: Enacted) -> Enacted:
        if enacted.displacement is None:
            return enacted
        gauss, angle = self._random.gauss, self.parameters.noise
        length = angle * self.parameters.place_size
        position, (forward, left, yaw) = enacted.position, enacted.displacement
        return enacted._replace(
            position=position and (gauss(position[0], length), gauss(position[1], length)),
            displacement=Motion(gauss(forward, length), gauss(left, length), gauss(yaw, angle)),
        )

    def _couple(self) -> None:
        """Offer the interactions that the maze's contents call for."""
        given = self.parameters
        self.coupling = Coupling(self._interactions(), place_size=given.place_size)
        self._values = {each.label: each.value for each in self.coupling.interactions}
        self._reports = {each.label: self._report(each) for each in self.coupling.interactions}
        self._feel_error = given.noise + given.feel_error * (1 - given.noise)

    def _interactions(self) -> list[Interaction]:
        given = self.parameters
        feelers = {"all": _FEELS, "front": ["feel_front"], "none": []}[given.feelers]
        interactions = [
            each
            for each in given.interactions()
            if each.action in feelers or each.action not in _FEELS
        ]
        if self._contents.intersection(EDIBLE):
            interactions.append(Interaction("eat", "forward", given.eat_value))
            interactions += [Interaction(f"{f}_food", f, given.feel_food_value) for f in feelers]
        if HARM in self._contents:
            interactions.append(Interaction("hurt", "forward", given.hurt_value))
            interactions += [Interaction(f"{f}_harm", f, given.feel_harm_value) for f in feelers]
        if given.look or PREY in self._contents:
            outcomes = ("look_nothing", "look_food")
            interactions += [Interaction(each, "look", given.look_value) for each in outcomes]
        return interactions

    def _report(self, interaction: Interaction) -> Enacted:
        """Return what an interaction reports, before noise."""
        given, size = self.parameters, self.parameters.place_size
        label, action = interaction.label, interaction.action
        angle = math.radians(given.turn or self.maze.turn)
        if not given.spatial:
            return Enacted(label)
        if label.startswith(_MOVES):
            step = Motion(size * (1 + given.step_bias), 0.0, math.radians(given.drift))
            return Enacted(label, (size, 0.0), step).canonical()
        if action == "forward" or action in _FEELS:
            bearing, reach = _FEELS.get(action, FRONT) * angle, size * given.reach
            position = reach * math.cos(bearing), reach * math.sin(bearing)
            return Enacted(label, position, Motion()).canonical()
        yaw = _TURNS.get(action, 0) * angle * (1 + given.turn_bias)
        return Enacted(label, None if action == "look" else (0.0, 0.0), Motion(yaw=yaw)).canonical()

    @cached_property
    def _graph(self) -> optimum.PoseGraph:
        return optimum.PoseGraph(self.maze)

    @cached_property
    def _judged_by_meals(self) -> bool:
        return bool(self.state.prey or self.maze.holding(EDIBLE))

    @cached_property
    def _best_rate(self) -> float:
        """The meals for each interaction of a body that knows everything, or else its value."""
        given, prey = self.parameters, self.state.prey
        goals, feeders = self.maze.holding(GOAL), self.maze.holding(FOOD)
        if bool(goals) + bool(feeders) + bool(prey) > 1:
            return math.nan
        if goals:
            return 1 / optimum.goal_trip(self._graph, goals, from_anywhere=given.carried)
        if feeders:
            return optimum.feeder_rate(self._graph, feeders, self.state.regrow)
        if prey and (given.prey_moves or len(prey) > 1):
            return chaser_rate(self._graph, len(prey), given.prey_moves)
        if prey:
            return 1 / optimum.trip_to_anywhere(self._graph)
        if len(self.maze.floor) > _LARGEST_SEARCH:
            return math.nan
        return optimum.best_mean_value(self._graph, given)

    def _check_shapes(self) -> None:
        shapes = {(maze.hexagonal, maze.thin_walls) for maze in self._drawn.values()}
        if len(shapes) > 1:
            raise InputError("map and swap_map must both be of squares, or both of hexagons")
        if self.parameters.turn and any(thin for _, thin in shapes):
            raise InputError("a body that moves freely needs thick walls; leave turn at 0")

    def _make_body(self, start: Start) -> Turtle:
        given, size = self.parameters, self.state.cell_size
        if given.turn:
            return FreeTurtle(self.maze, start, size, math.radians(given.turn), given.stride)
        return LatticeTurtle(self.maze, start, size)

    def _load(self, maze: Map) -> None:
        """Go on in another maze, and judge the body from now on."""
        self.state.load(maze)
        for each in self._company:
            each._reload()  # noqa: SLF001

    def _reload(self) -> None:
        self._body.remap(self.maze)
        self.scorer.swap(self.maze, self._body.cell)
        self._recent_meals.restart(self.meals)
        self._recent_value.restart(self._earned)
        for name in ("_graph", "_judged_by_meals", "_best_rate"):
            vars(self).pop(name, None)

    def _change(self) -> None:
        """Swap the maze, unannounced. The body keeps its heading, on the nearest floor."""
        given, here = self.parameters, self.stance
        self._swaps += 1
        self._next_change += given.swap_every
        name = self._sources[self._swaps % len(self._sources)]
        maze = self._drawn[name]
        if name in GENERATED:
            maze = make_maze(name, self.seed + (self._swaps << 63), given.cells)
        maze = self._furnish(maze)
        cell = min(maze.floor, key=lambda each: math.dist(each, here.cell))
        self.state.prey, self.state.eaten = [], {}
        self._body.remap(maze)
        self._put(Start(*cell, here.degrees))
        self._load(maze)
