"""What a body that knows everything achieves, by search over its poses.

Trips are found by breadth-first search, and the best endless walk by Howard's policy iteration.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from statistics import fmean

from eca_ros.enaction.turtle import TurtleValues
from eca_ros.worlds.maze.maps import HARM, Cell, Map, Start

MOST_FEEDERS = 6
_SAMPLED_TARGETS = 200_000
"""Trips to anywhere are averaged over as many targets as keep the search within this many poses."""
_TIE = 1e-9


class PoseGraph:
    """The poses of a lattice body, numbered, and the steps between them. None enters harm."""

    def __init__(self, maze: Map) -> None:
        self.maze, self.headings = maze, 360 // maze.turn
        self.first = {cell: index * self.headings for index, cell in enumerate(maze.floor)}
        """The number of each cell's pose that faces right; the others follow it."""
        self.ahead = [
            self.first[near] + heading if near in self.first and maze.at(near) != HARM else -1
            for cell in maze.floor
            for heading, near in enumerate(maze.neighbours(cell))
        ]
        """The pose after a step from each, or -1."""
        self.behind = [-1] * len(self.ahead)
        for pose, onward in enumerate(self.ahead):
            if onward >= 0:
                self.behind[onward] = pose

    def number(self, pose: Start) -> int:
        """Return the number of a pose."""
        return self.first[pose.cell] + round(pose.degrees / self.maze.turn) % self.headings

    def cell(self, pose: int) -> Cell:
        """Return the cell of a pose."""
        return self.maze.floor[pose // self.headings]

    def turned(self, pose: int, side: int) -> int:
        """Return the pose after a turn to the left (1) or the right (-1)."""
        heading = pose % self.headings
        return pose - heading + (heading + side) % self.headings

    def entries(self, cells: Iterable[Cell]) -> list[int]:
        """Return the poses in which a step can end in one of these cells."""
        firsts = [self.first[cell] for cell in cells if cell in self.first]
        poses = (first + heading for first in firsts for heading in range(self.headings))
        return [pose for pose in poses if self.behind[pose] >= 0]

    def trips(self, entries: Iterable[int]) -> list[float]:
        """Return, from each pose, the fewest interactions that end with a step into `entries`."""
        lengths = [math.inf] * len(self.ahead)
        queue = [self.behind[pose] for pose in entries]
        for pose in queue:
            lengths[pose] = 1
        for pose in queue:
            length = lengths[pose] + 1
            for before in (self.behind[pose], self.turned(pose, 1), self.turned(pose, -1)):
                if before >= 0 and lengths[before] > length:
                    lengths[before] = length
                    queue.append(before)
        return lengths

    def trips_to(self, cells: Iterable[Cell]) -> list[float]:
        """Return, from each pose, the fewest interactions that take it into one of these cells."""
        return self.trips(self.entries(cells))

    def way(self, pose: int, trips: Sequence[float]) -> list[int]:
        """Return the poses after each interaction of a shortest trip, but for its last step."""
        way = []
        while 1 < trips[pose] < math.inf:
            options = (self.ahead[pose], self.turned(pose, 1), self.turned(pose, -1))
            pose = min((each for each in options if each >= 0), key=trips.__getitem__)
            way.append(pose)
        return way


def goal_trip(graph: PoseGraph, goals: Sequence[Cell], *, from_anywhere: bool) -> float:
    """Return the shortest trip to a goal from the start, or its mean from any other cell."""
    trips = graph.trips_to(goals)
    if from_anywhere:
        return fmean(trip for pose, trip in enumerate(trips) if graph.cell(pose) not in goals)
    return trips[graph.number(graph.maze.start)]


def trip_to_anywhere(graph: PoseGraph) -> float:
    """Return the mean shortest trip from one meal to the next, where food reappears anywhere."""
    cells = [cell for cell in graph.maze.floor if graph.entries([cell])]
    starts = graph.entries(cells)
    every = math.ceil(len(cells) / max(16, _SAMPLED_TARGETS // len(graph.ahead))) or 1
    means = []
    for target in cells[every // 2 :: every]:
        trips = graph.trips_to([target])
        means.append(fmean(trips[pose] for pose in starts if graph.cell(pose) != target))
    return fmean(means) if means else math.inf


def rounds(graph: PoseGraph, feeders: Sequence[Cell]) -> dict[int, float]:
    """Return the length of the shortest round through any one, two and more of the feeders."""
    entries = {cell: graph.entries([cell]) for cell in feeders}
    trips = {pose: graph.trips([pose]) for poses in entries.values() for pose in poses}

    def length(first: int, others: Sequence[Cell]) -> float:
        reached = {first: 0.0}
        for poses in (*(entries[cell] for cell in others), [first]):
            reached = {
                pose: min((s + trips[pose][p] for p, s in reached.items()), default=math.inf)
                for pose in poses
            }
        return reached[first]

    return {
        count: min(
            (
                length(first, others)
                for cell, *others in itertools.permutations(feeders, count)
                if all(cell < other for other in others)
                for first in entries[cell]
            ),
            default=math.inf,
        )
        for count in range(1, len(feeders) + 1)
    }


def feeder_rate(graph: PoseGraph, feeders: Sequence[Cell], regrow: float) -> float:
    """Return the meals for each interaction on the best round, which waits for food to regrow."""
    if len(feeders) > MOST_FEEDERS:
        return math.nan
    return max(count / max(length, regrow + 1) for count, length in rounds(graph, feeders).items())


def best_mean_value(graph: PoseGraph, values: TurtleValues) -> float:
    """Return the highest mean value that steps and turns can keep up: the maximum cycle mean."""
    moves = [
        [(ahead, values.step_value)] * (ahead >= 0)
        + [
            (graph.turned(pose, 1), values.turn_left_value),
            (graph.turned(pose, -1), values.turn_right_value),
        ]
        for pose, ahead in enumerate(graph.ahead)
    ]
    policy = [options[0] for options in moves]
    improved = True
    while improved:
        gains, biases = _evaluate(policy)
        improved = False
        # Sweeping to and fro in place carries an improvement along a whole corridor at once.
        for pose in itertools.chain(range(len(moves)), reversed(range(len(moves)))):
            for move in moves[pose]:
                gain = gains[move[0]]
                bias = move[1] - gain + biases[move[0]]
                if gain > gains[pose] + _TIE or (
                    gain > gains[pose] - _TIE and bias > biases[pose] + 1e3 * _TIE
                ):
                    policy[pose], gains[pose], biases[pose], improved = move, gain, bias, True
    return max(gains)


def _evaluate(policy: Sequence[tuple[int, float]]) -> tuple[list[float], list[float]]:
    """Return each pose's mean value under a policy, and its advantage on the way to its cycle."""
    gains, biases = [math.nan] * len(policy), [0.0] * len(policy)
    seen = [False] * len(policy)
    for first in range(len(policy)):
        path, pose = [], first
        while not seen[pose]:
            seen[pose] = True
            path.append(pose)
            pose = policy[pose][0]
        if math.isnan(gains[pose]):
            cycle = path[path.index(pose) :]
            # A cycle's lowest pose is its zero, so that the biases stay put while it does.
            zero = cycle.index(min(cycle))
            gains[cycle[zero]] = fmean(policy[each][1] for each in cycle)
            path = path[: -len(cycle)] + cycle[zero + 1 :] + cycle[:zero]
        for each in reversed(path):
            onward, value = policy[each]
            gains[each] = gains[onward]
            biases[each] = value - gains[onward] + biases[onward]
    return gains, biases
