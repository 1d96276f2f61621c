"""A hand-written chaser, against which a hunter of moving prey is scored.

It knows the walls and its own pose. Like any agent, it finds prey only by looking.
"""

from __future__ import annotations

import random

from eca_ros.worlds.maze.bodies import LatticeTurtle
from eca_ros.worlds.maze.maps import Cell
from eca_ros.worlds.maze.optimum import PoseGraph
from eca_ros.worlds.maze.state import MazeState

INTERACTIONS = 20_000
_WANDER = 4
"""The moves that it makes toward a random cell after a full turn has shown nothing."""


def chaser_rate(graph: PoseGraph, prey: int, prey_moves: float) -> float:
    """Return its meals for each interaction.

    It looks, and turns left until it sees prey. It then goes half of the shortest way there, or
    all of a short one, and looks again.
    """
    rng = random.Random("chaser")
    maze = graph.maze
    state = MazeState(maze, 1.0, 0, prey_moves, rng)
    body = LatticeTurtle(maze, maze.start, 1.0)
    state.bodies = [body]
    state.prey = rng.sample(maze.floor, min(prey, len(maze.floor)))
    pose, meals, blind = graph.number(maze.start), 0, 0
    trips: dict[Cell, list[float]] = {}

    def way_to(cell: Cell) -> list[int]:
        if cell not in trips:
            trips[cell] = graph.trips_to([cell])
        way = graph.way(pose, trips[cell])
        last = graph.ahead[way[-1] if way else pose]
        return [*way, last] if last >= 0 else way

    while state.time < INTERACTIONS:
        seen = state.look(body)
        state.tick()
        blind = 0 if seen else blind + 1
        if seen:
            way = way_to(maze.cell(body.pose.to_start(seen)))
            way = way[: max(2, len(way) // 2)]
        elif blind % graph.headings:
            way = [graph.turned(pose, 1)]
        else:
            way = way_to(rng.choice(maze.floor))[:_WANDER]
        for onward in way:
            stepped = onward == graph.ahead[pose]
            if stepped:
                body.step()
            else:
                body.turn(1 if onward == graph.turned(pose, 1) else -1)
            pose = onward
            caught = stepped and body.cell in state.prey
            if caught:
                meals += 1
                state.eat(body.cell)
            state.tick()
            if caught:
                break
    return meals / state.time
