"""A floor in metres, from a text map or a Nav2 map, and its walls as boxes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.motion import Motion, Point
from eca_ros.enaction.world import Scene
from eca_ros.robot.geometry import Array, Points
from eca_ros.simulation.flats import random_flat
from eca_ros.simulation.nav2_map import read_nav2_map
from eca_ros.simulation.shapes import Box
from eca_ros.worlds.maze.generators import make_maze
from eca_ros.worlds.maze.maps import FLOOR, SOLID, WALL, Map

MAX_BOXES = 20_000
RANDOM_FLAT = "random_flat"

_FLAT_RESOLUTION = 0.05


@dataclass(frozen=True)
class Arena:
    """Where a simulated robot lives."""

    scene: Scene
    start: Motion
    maze: Map | None = None
    """The cells, where the arena was drawn as a text map."""
    walls: Sequence[Box] = ()
    """The walls, where the scene is only a picture of them."""
    doorways: Sequence[Box] = ()

    @cached_property
    def boxes(self) -> list[Box]:
        """The walls. Runs of cells that repeat from row to row become one box."""
        if self.walls:
            return list(self.walls)
        size, boxes = self.scene.cell_size, []
        tops: dict[tuple[int, int], int] = {}
        for row, text in enumerate([*self.scene.rows, ""]):
            solid = np.frombuffer(f"{FLOOR}{text}{FLOOR}".encode(), np.uint8) == ord(WALL)
            edges = np.flatnonzero(np.diff(solid)).tolist()
            runs = {run: tops.pop(run, row) for run in zip(edges[::2], edges[1::2], strict=True)}
            for (left, right), top in tops.items():
                x, y = self.scene.centre(top, left)
                length, width = (right - left) * size, (row - top) * size
                boxes.append(Box(x + (length - size) / 2, y - (width - size) / 2, length, width))
            tops = runs
            if len(boxes) > MAX_BOXES:
                raise InputError(
                    f"the map's walls need over {MAX_BOXES:,} boxes; crop it, or clean its speckle"
                )
        return boxes


def load_arena(source: str, place_size: float, start: str = "", seed: int = 0) -> Arena:
    """Return a built-in or a generated map, a text map or a Nav2 map (`.yaml`).

    `start` is ROW,COLUMN,HEADING on a text map, and X,Y,DEGREES in metres on any other.
    """
    if source == RANDOM_FLAT:
        return _flat_arena(seed, place_size, start)
    if Path(source).suffix.lower() in {".yaml", ".yml"}:
        return _open_arena(source, *read_nav2_map(Path(source)), place_size, start)
    if Path(source).suffix.lower() in {".pgm", ".png"}:
        raise InputError(f"{source} is an image, which has no scale; give the map's .yaml file")
    maze = make_maze(source, seed)
    if maze.hexagonal:
        raise InputError(f"{source} has hexagons, and a TurtleBot turns by 90°; draw it in squares")
    if maze.thin_walls:
        raise InputError(f"{source} has walls with no thickness, which only the turtle can use")
    rows = tuple("".join(WALL if cell in SOLID else FLOOR for cell in row) for row in maze.rows)
    return Arena(
        Scene("grid", rows, place_size), maze.pose(maze.find_start(start), place_size), maze
    )


def solid_cells(scene: Scene) -> Array:
    """Return which of a scene's cells are wall."""
    return np.asarray(_characters(scene) == ord(WALL))


def centres(shape: tuple[int, ...], size: float, corner: complex) -> Points:
    """Return the centres of an image's pixels, of which the bottom left is `corner`."""
    return np.asarray(corner + size * (np.arange(shape[1]) + 1j * np.arange(shape[0])[::-1, None]))


def painted(scene: Scene, marks: Iterable[tuple[Box, str]]) -> Scene:
    """Return a scene in which the floor under each block shows its character."""
    characters = _characters(scene).copy()
    points = centres(characters.shape, scene.cell_size, complex(*scene.origin))
    for box, character in marks:
        distance = box.distance(points)
        characters[(distance <= distance.min()) & (characters != ord(WALL))] = ord(character)
    return replace(scene, rows=tuple(row.tobytes().decode() for row in characters))


def _characters(scene: Scene) -> Array:
    return np.frombuffer("".join(scene.rows).encode(), np.uint8).reshape(len(scene.rows), -1)


def _flat_arena(seed: int, place_size: float, start: str) -> Arena:
    flat, size = random_flat(seed), _FLAT_RESOLUTION
    x, y, length, width, _, yaw, _ = flat.outline
    cos, sin = math.cos(yaw), math.sin(yaw)
    span = complex(length * cos + width * sin, length * sin + width * cos) + 0.4 + 0.4j
    corner = complex(x, y) - span / 2
    points = centres((round(span.imag / size), round(span.real / size)), size, corner)
    free = flat.outline.distance(points) == 0
    for wall in flat.walls:
        free &= wall.distance(points) > 0
    arena = _open_arena(RANDOM_FLAT, free, size, (corner.real, corner.imag), place_size, start)
    return replace(arena, walls=flat.walls, doorways=flat.doorways)


def _open_arena(
    path: str, free: Array, resolution: float, origin: Point, place_size: float, start: str
) -> Arena:
    characters = np.where(free, ord(FLOOR), ord(WALL)).astype(np.uint8)
    scene = Scene("arena", tuple(row.tobytes().decode() for row in characters), resolution, origin)
    if start.strip():
        pose = _pose(start)
        row, column = scene.cell(pose[:2])
        if not (0 <= row < len(free) and 0 <= column < free.shape[1] and free[row, column]):
            raise InputError(f"start {start} is not on the map's free floor; choose another")
        return Arena(scene, pose)
    if middle := _middle_of_largest_room(free, place_size / resolution):
        return Arena(scene, Motion(*scene.centre(*middle)))
    raise InputError(f"{path} has no free square {place_size} m wide; check its resolution")


def _middle_of_largest_room(free: Array, place: float) -> tuple[int, int] | None:
    """Return a roomy cell near the middle of the largest floor on which a place fits everywhere."""
    from scipy import ndimage

    def fits(width: float) -> Array:
        size = 2 * math.ceil(width * place / 2) + 1
        return np.asarray(ndimage.minimum_filter(free, size, mode="constant"))

    rooms, count = ndimage.label(fits(1.0))
    if not count:
        return None
    room = rooms == 1 + np.bincount(rooms.ravel())[1:].argmax()
    # A robot that sees no wall cannot tell its lidar from a dead one, and does not start.
    roomy = room & fits(1.6) & ~fits(6.0)
    cells = np.argwhere(roomy if roomy.any() else room)
    row, column = cells[((cells - cells.mean(axis=0)) ** 2).sum(axis=1).argmin()].tolist()
    return row, column


def _pose(text: str) -> Motion:
    try:
        x, y, degrees = map(float, text.strip("()[] ").replace(",", " ").split())
    except ValueError:
        x = y = degrees = math.nan
    if not math.hypot(x, y, degrees) < 1e9:
        raise InputError(f"start on this map must be X,Y,DEGREES, in metres; not {text!r:.80}")
    return Motion(x, y, math.radians(degrees))
