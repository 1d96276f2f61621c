"""Where in an arena a robot can stand, and how many interactions its shortest trips take."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import ndimage, sparse

from eca_ros.robot.geometry import Array, Points
from eca_ros.robot.profile import Profile
from eca_ros.simulation.arena import Arena, centres, solid_cells
from eca_ros.simulation.shapes import Box

RESOLUTION = 0.05
_MOST_PIXELS = 2_000_000
_NODES_PER_PLACE = 4


class Floor:
    """The arena as pixels of about `RESOLUTION`, less `obstacles`. Points are complex numbers."""

    def __init__(self, arena: Arena, profile: Profile, obstacles: Sequence[Box] = ()) -> None:
        scene, self.profile = arena.scene, profile
        solid = solid_cells(scene)
        wanted = max(RESOLUTION, scene.cell_size * math.sqrt(solid.size / _MOST_PIXELS))
        finer = max(round(scene.cell_size / wanted), 1)
        self.size = scene.cell_size / finer
        solid = solid.repeat(finer, 0).repeat(finer, 1)
        corner = complex(*scene.origin) - (scene.cell_size - self.size) / 2 * (1 + 1j)
        self.points = centres(solid.shape, self.size, corner)
        for box in obstacles:
            solid |= box.distance(self.points) < self.size / 2
        self._solid = solid
        distance = ndimage.distance_transform_edt(~np.pad(solid, 1, constant_values=True))
        self.clearance: Array = (distance[1:-1, 1:-1] - 0.5) * self.size
        """How far each pixel is from anything solid."""
        rooms, _ = ndimage.label(self.clearance >= profile.stopping_radius)
        away = np.where(rooms > 0, np.abs(self.points - complex(*arena.start[:2])), np.inf)
        self.reachable: Array = (rooms == rooms.flat[away.argmin()]) & (rooms > 0)
        """Where the robot can stop, by a way from its start."""

    def pixels(self, points: Points | complex) -> tuple[Array, Array]:
        """Return the row and the column of each point, or of the nearest on the edge."""
        offset, (height, width) = (
            np.asarray(points - self.points[0, 0]) / self.size,
            self.points.shape,
        )
        rows, columns = np.rint(-offset.imag).astype(int), np.rint(offset.real).astype(int)
        return rows.clip(0, height - 1), columns.clip(0, width - 1)

    def window(self, centre: complex, radius: float) -> tuple[slice, slice]:
        """Return the square of pixels around a circle."""
        (top, bottom), (left, right) = self.pixels(centre + radius * np.array([-1 + 1j, 1 - 1j]))
        return slice(top, bottom + 1), slice(left, right + 1)

    def in_sight(self, first: complex, last: complex) -> bool:
        """Tell whether nothing solid lies between two points."""
        line = np.linspace(first, last, 2 + round(2 * abs(last - first) / self.size))
        return not self._solid[self.pixels(line)].any()

    @cached_property
    def grain(self) -> float:
        """The direction along which most walls lie, up to quarter turns."""
        down, right = np.gradient(ndimage.gaussian_filter(self._solid.astype(np.float32), 2))
        normals = (right - 1j * down)[self.clearance > 0]
        return float(np.angle((normals**4).sum())) / 4


class Routes:
    """The robot's trips: steps of one place along the walls' directions, and quarter turns.

    Like the body, it edges a quarter of a place sideways where straight on is blocked.
    """

    def __init__(self, floor: Floor, shunned: Sequence[Box] = ()) -> None:
        self._floor, pitch = floor, floor.profile.place_size / _NODES_PER_PLACE
        unit = pitch * np.exp(1j * floor.grain)
        inside = np.append(floor.points[floor.reachable], floor.points[0, 0]) / unit
        margin = _NODES_PER_PLACE + 2
        xs, ys = (
            np.arange(int(each.min()) - margin, int(each.max()) + margin)
            for each in (inside.real, inside.imag)
        )
        grid = (xs + 1j * ys[:, None]) * unit
        passable = floor.reachable[floor.pixels(grid)]
        stops = passable.copy()
        for box in shunned:
            stops &= box.distance(grid) > 0
        self.points: Points = grid[stops]
        """Where the robot can stop. Its poses there are numbered heading by heading."""
        self._graph = _pose_graph(passable, stops)

    def near(self, centre: complex, radius: float) -> Array:
        """Return which of `points` lie within a circle."""
        return np.asarray(np.abs(self.points - centre) <= radius)

    def trips(self, starts: Array) -> Array:
        """Return the fewest interactions to each of `points` from any of those marked."""
        return np.asarray(self._search(starts)[0].reshape(4, -1).min(axis=0))

    def way(self, starts: Array, ends: Array) -> Points:
        """Return the stops of a shortest trip; none if there is no way."""
        lengths, before = self._search(starts)
        lengths = np.where(np.tile(ends, 4), lengths, np.inf)
        way = []
        pose = lengths.argmin() if np.isfinite(lengths).any() else -1
        while pose >= 0:
            way.append(self.points[pose % len(self.points)])
            pose = before[pose]
        return np.array(way[::-1], complex)

    def _search(self, starts: Array) -> tuple[Array, Array]:
        if not starts.any():
            return np.full(4 * len(starts), np.inf), np.full(4 * len(starts), -1)
        lengths, before, _ = sparse.csgraph.dijkstra(
            self._graph,
            indices=np.flatnonzero(np.tile(starts, 4)),
            min_only=True,
            return_predecessors=True,
        )
        return lengths, before


def _pose_graph(passable: Array, stops: Array) -> sparse.csr_matrix:
    count = int(stops.sum())
    numbers = np.full(stops.shape, -1)
    numbers[stops] = here = np.arange(count)
    rows, columns = np.nonzero(stops)
    edges = [
        (here + heading * count, here + (heading + side) % 4 * count)
        for heading, side in itertools.product(range(4), (1, -1))
    ]
    for heading in range(4):
        blocked = np.ones(count, bool)
        for aside in (0, 1, -1):
            way = np.linspace(0, _NODES_PER_PLACE + aside * 1j, _NODES_PER_PLACE + 1) * 1j**heading
            cells = [(rows + round(each.imag), columns + round(each.real)) for each in way]
            clear = blocked & np.all([passable[each] for each in cells], axis=0)
            taken = clear & stops[cells[-1]]
            edges.append(
                (here[taken] + heading * count, numbers[cells[-1]][taken] + heading * count)
            )
            blocked = blocked if aside else ~clear
    starts, ends = np.concatenate(edges, axis=1)
    return sparse.csr_matrix((np.ones(len(starts)), (starts, ends)), shape=(4 * count,) * 2)
