"""Mazes drawn from a seed: corridors by depth-first search, four rooms, halls and an H-tree."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Callable, Iterable

from eca_ros.worlds.maze.loops import random_loop
from eca_ros.worlds.maze.maps import FLOOR, WALL, Cell, Map, Start
from eca_ros.worlds.maze.text_map import read_map

_SIDES = ((0, 1), (-1, 0), (0, -1), (1, 0))


def corridors(rng: random.Random, cells: int) -> Map:
    """Return a spanning tree of corridors, with a loop for about every 16 cells."""
    junctions = (cells or rng.choice((52, 63))) * 15 / 32
    height = max(2, round(math.sqrt(junctions)))
    width = max(2, round(junctions / height))
    nodes = set(itertools.product(range(1, 2 * height, 2), range(1, 2 * width, 2)))
    floor, stack = {(1, 1)}, [(1, 1)]
    while stack:
        row, column = stack[-1]
        onward = [(row + 2 * down, column + 2 * right) for down, right in _SIDES]
        if fresh := [node for node in onward if node in nodes and node not in floor]:
            node = rng.choice(fresh)
            floor |= {node, ((row + node[0]) // 2, (column + node[1]) // 2)}
            stack.append(node)
        else:
            stack.pop()
    inside = _block(2 * height - 1, 2 * width - 1)
    between = [cell for cell in inside if sum(cell) % 2 and cell not in floor]
    floor.update(rng.sample(between, max(1, round(len(floor) / 16))))
    return _draw(floor, rng)


def four_rooms(rng: random.Random, cells: int) -> Map:
    """Return four furnished rooms, each with a door to both of its neighbours."""
    room = max(2, round(math.sqrt((cells or 60) / 3.7)))
    middle = room + 1
    floor = {cell for cell in _block(2 * room + 1, 2 * room + 1) if middle not in cell}
    for first in (1, middle + 1):
        floor.add((middle, first + rng.randrange(room)))
        floor.add((first + rng.randrange(room), middle))
    _obstruct(floor, sorted(cell for cell in floor if middle not in cell), len(floor) // 10, rng)
    return _draw(floor, rng)


def random_maze(rng: random.Random, cells: int) -> Map:
    """Return corridors or four rooms, with equal chance."""
    return rng.choice((corridors, four_rooms))(rng, cells)


def hall(rng: random.Random, cells: int) -> Map:
    """Return an empty square, by default of 11 by 11 cells."""
    side = max(3, round(math.sqrt(cells or 121)))
    return _draw(_block(side, side), rng)


def pillars(rng: random.Random, cells: int) -> Map:
    """Return a hall with a pillar in one cell of 15."""
    floor = set(hall(rng, cells).floor)
    inner = [(r, c) for r, c in sorted(floor) if all((r + a, c + b) in floor for a, b in _SIDES)]
    _obstruct(floor, inner, len(floor) // 15, rng)
    return _draw(floor, rng)


def ernest_room(rng: random.Random, _cells: int) -> Map:
    """Return the empty room of Ernest 8, of 8 by 6 cells."""
    return _draw(_block(6, 8), rng)


def labyrinth(_rng: random.Random, _cells: int) -> Map:
    """Return Rosenberg's labyrinth: six levels of T-junctions on 15 by 15 places."""
    entrance = Start(15, 1, 0)
    floor = {(15, column) for column in range(1, 16)}
    junctions = [(15, 15)]
    for down, right in ((8, 0), (0, 8), (4, 0), (0, 4), (2, 0), (0, 2)):
        for row, column in junctions:
            rows, columns = range(-down, down + 1), range(-right, right + 1)
            floor.update((row + r, column + c) for r in rows for c in columns)
        junctions = [(r + way * down, c + way * right) for r, c in junctions for way in (-1, 1)]
    return Map(_rows(floor), entrance, thin_walls=True)


_GENERATORS: dict[str, Callable[[random.Random, int], Map]] = {
    each.__name__: each
    for each in (corridors, four_rooms, random_maze, hall, pillars, ernest_room, labyrinth)
}
_LOOPS = {"random_loop": False, "random_hex_loop": True}
GENERATED = (*_LOOPS, *_GENERATORS)
"""The maps that are drawn from the seed."""


def make_maze(name: str, seed: int, cells: int = 0) -> Map:
    """Return the maze that a `map` parameter names. Only a generated one depends on the rest."""
    if name in _LOOPS:
        return random_loop(seed, hexagonal=_LOOPS[name])
    if name in _GENERATORS:
        return _GENERATORS[name](random.Random(f"maze {seed}"), cells)
    return read_map(name)


def _block(height: int, width: int) -> list[Cell]:
    return list(itertools.product(range(1, height + 1), range(1, width + 1)))


def _obstruct(floor: set[Cell], spots: list[Cell], count: int, rng: random.Random) -> None:
    """Take up to `count` spots out of the floor, each only if a body can still go round it."""
    ring = ((-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1))
    rng.shuffle(spots)
    for row, column in spots:
        if not count:
            return
        clear = [(row + down, column + right) in floor for down, right in ring]
        if sum(clear[i] and not clear[i - 1] for i in range(8)) <= 1:
            floor.remove((row, column))
            count -= 1


def _rows(floor: set[Cell]) -> tuple[str, ...]:
    height, width = (max(axis) + 2 for axis in zip(*floor, strict=True))
    return tuple(
        "".join(FLOOR if (row, column) in floor else WALL for column in range(width))
        for row in range(height)
    )


def _draw(floor: Iterable[Cell], rng: random.Random) -> Map:
    cells = sorted(floor)
    return Map(_rows(set(cells)), Start(*rng.choice(cells), rng.randrange(0, 360, 90)))
