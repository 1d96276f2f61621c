"""Random loops: corridors one cell wide that close on themselves."""

from __future__ import annotations

import random

from eca_ros.worlds.maze.maps import FLOOR, WALL, Map, Start

SHORTEST, LONGEST = 8, 40

_Site = tuple[int, int]
# In turning order. Hexagons use axial coordinates, where each row lies half a cell further right.
_SQUARE = ((0, 1), (-1, 0), (0, -1), (1, 0))
_AXIAL = ((0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1), (1, 0))


def random_loop(seed: int, *, hexagonal: bool = False) -> Map:
    """Return a loop of 8 to 40 cells whose length, windiness and start depend only on `seed`."""
    rng = random.Random(f"loop {seed}")
    length = rng.randrange(SHORTEST, LONGEST + 1, 1 if hexagonal else 2)
    straightness = rng.choice((0.5, 1.0, 2.0, 4.0))
    sites = None
    while sites is None:
        sites = _walk(rng, length, straightness, _AXIAL if hexagonal else _SQUARE)
    top = min(row for row, _ in sites) - 1
    cells = [(row - top, column + hexagonal * ((row - top) // 2)) for row, column in sites]
    left = min(column for _, column in cells) - 1
    cells = [(row, column - left) for row, column in cells]
    height, width = (max(axis) + 2 for axis in zip(*cells, strict=True))
    rows = tuple(
        "".join(FLOOR if (row, column) in cells else WALL for column in range(width))
        for row in range(height)
    )
    start = Start(*rng.choice(cells), rng.randrange(0, 360, 60 if hexagonal else 90))
    return Map(rows, start, 1 if hexagonal else None)


def _walk(
    rng: random.Random, length: int, straightness: float, moves: tuple[_Site, ...]
) -> list[_Site] | None:
    """Try one walk that touches itself only where it closes, after exactly `length` cells."""
    heading = rng.randrange(len(moves))
    path = [(0, 0), moves[heading]]
    taken = set(path)
    while len(path) < length:
        left = length - len(path)
        options, weights = [], []
        for turn in (-1, 0, 1):
            down, right = moves[(heading + turn) % len(moves)]
            row, column = site = path[-1][0] + down, path[-1][1] + right
            touched = sum((row + down, column + right) in taken for down, right in moves)
            home = abs(row) + abs(column)
            if moves is _AXIAL:
                home = (home + abs(row + column)) // 2
            if site not in taken and home <= left and touched == (2 if left == 1 else 1):
                options.append((turn, site))
                weights.append(1.0 if turn else straightness)
        if not options:
            return None
        ((turn, site),) = rng.choices(options, weights)
        heading += turn
        path.append(site)
        taken.add(site)
    return path
