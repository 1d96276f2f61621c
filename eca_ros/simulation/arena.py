"""A floor in metres, from a text map or a Nav2 map, and its walls as boxes."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.motion import Motion
from eca_ros.enaction.world import Scene
from eca_ros.robot.geometry import Array
from eca_ros.simulation.nav2_map import read_nav2_map
from eca_ros.worlds.maze.maps import FLOOR, SOLID, WALL, Map
from eca_ros.worlds.maze.text_map import read_map

WALL_HEIGHT = 0.5
MAX_BOXES = 20_000


class Box(NamedTuple):
    """A block on the floor: its centre, and its whole length along x, y and z."""

    x: float
    y: float
    length: float
    width: float
    height: float = WALL_HEIGHT


@dataclass(frozen=True)
class Arena:
    """Where a simulated robot lives."""

    scene: Scene
    start: Motion
    maze: Map | None = None
    """The cells, where the arena was drawn as a text map."""

    @cached_property
    def boxes(self) -> list[Box]:
        """The walls. Runs of cells that repeat from row to row become one box."""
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


def load_arena(source: str, place_size: float, start: str = "") -> Arena:
    """Return a built-in map, a text map or a Nav2 map (`.yaml`).

    `start` is ROW,COLUMN,HEADING on a text map, and X,Y,DEGREES in metres on a Nav2 map.
    """
    if Path(source).suffix.lower() in {".yaml", ".yml"}:
        return _nav2_arena(Path(source), place_size, start)
    if Path(source).suffix.lower() in {".pgm", ".png"}:
        raise InputError(f"{source} is an image, which has no scale; give the map's .yaml file")
    maze = read_map(source)
    if maze.hexagonal:
        raise InputError(f"{source} has hexagons, and a TurtleBot turns by 90°; draw it in squares")
    rows = tuple("".join(WALL if cell in SOLID else FLOOR for cell in row) for row in maze.rows)
    return Arena(
        Scene("grid", rows, place_size), maze.pose(maze.find_start(start), place_size), maze
    )


def _nav2_arena(path: Path, place_size: float, start: str) -> Arena:
    free, resolution, origin = read_nav2_map(path)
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
    roomy = room & fits(1.6)
    cells = np.argwhere(roomy if roomy.any() else room)
    row, column = cells[((cells - cells.mean(axis=0)) ** 2).sum(axis=1).argmin()].tolist()
    return row, column


def _pose(text: str) -> Motion:
    try:
        x, y, degrees = map(float, text.strip("()[] ").replace(",", " ").split())
    except ValueError:
        x = y = degrees = math.nan
    if not math.hypot(x, y, degrees) < 1e9:
        raise InputError(f"start on a Nav2 map must be X,Y,DEGREES, in metres; not {text!r:.80}")
    return Motion(x, y, math.radians(degrees))
