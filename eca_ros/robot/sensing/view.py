"""What one scan shows from the base: returns, and the gaps in which no beam came back."""

from __future__ import annotations

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from eca_ros.robot.geometry import NO_POINTS, Array, Points, surfaces
from eca_ros.robot.profile import Profile
from eca_ros.robot.sensing.scan import Scan

WIDE = math.radians(15)
"""A narrower gap is bridged by its neighbours. A TurtleBot 4's posts shade up to 8°."""

BEARINGS = np.radians(np.arange(360))
"""The whole degrees from the lidar, to the left of the base's forward."""

_ROUGH = 0.05
_STRAIGHT = 0.05
_NEAR_BLIND = 0.04
_EDGE_BEAMS = 12
_MOSTLY_OPEN = math.radians(200)
_DOORWAY = math.radians(21)
_FAR = 2.0


def degree(bearings: Array) -> Array:
    """Return the index in `BEARINGS` that is nearest to each bearing."""
    return np.asarray(np.rint(np.degrees(bearings)).astype(int) % 360)


class Gap(NamedTuple):
    """A wide sector with no return, counter-clockwise from one return to the next."""

    start: float
    width: float
    edges: tuple[complex, complex]
    covered: bool = False
    """Something too near to measure is there, or the lidar does not look that way."""
    fading: bool = False
    """A wall beside it runs out of the lidar's reach."""

    def holds(self, bearings: Array, inset: float = 0.0) -> Array:
        """Tell which bearings lie inside, by at least `inset`."""
        return (bearings - self.start - inset) % math.tau < self.width - 2 * inset


class View:
    """A scan that has no `flaw`, in the base's frame, less the robot's own parts."""

    def __init__(self, scan: Scan, profile: Profile) -> None:
        lidar = profile.lidar
        self.origin = complex(lidar.x, lidar.y)
        self.blind = max(lidar.blind, scan.range_min)
        self.reach = min(lidar.reach, scan.range_max)
        self.increment = abs(scan.angle_increment)
        bearings = lidar.yaw + (-scan.angles if lidar.inverted else scan.angles)
        order = slice(None, None, 1 if bearings[0] < bearings[-1] else -1)
        bearings, ranges, kept = bearings[order], scan.ranges[order], scan.returned[order]
        rays = np.exp(1j * bearings)
        too_near = ranges == -math.inf
        close = np.flatnonzero(kept & (ranges < profile.footprint.radius + abs(self.origin)))
        if len(close):
            too_near[close] = profile.footprint.gaps(self.origin + ranges[close] * rays[close]) < 0
        kept = kept & ~too_near
        self.bearings: Array = bearings[kept]
        self.ranges: Array = _smoothed(ranges[kept])
        self.points: Points = self.origin + self.ranges * rays[kept]
        self.widths: Array = np.diff(self.bearings, append=self.bearings[:1] + math.tau)
        """The angle from each return to the next."""
        unswept = np.arange(bearings[-1], bearings[0] + math.tau, self.increment)[1:]
        self.seam = Gap(bearings[-1], bearings[0] + math.tau - bearings[-1], (0j, 0j))
        """From the last beam round to the first. An LDS-02 skips up to 8° there."""
        self._covered = np.concatenate((bearings[too_near], unswept))
        self.gaps = [self._gap(int(index)) for index in np.flatnonzero(self.widths > WIDE)]
        self.silence = sum(gap.width for gap in self.gaps)

    @cached_property
    def surfaces(self) -> tuple[Points, Points]:
        """The points that lie on something flat, and their normals."""
        return surfaces(self.points)

    def between(self, bearings: Array) -> tuple[Array, Array, Array]:
        """Return the ranges of the returns on either side of each bearing, and the angle apart."""
        first = self.bearings[0]
        index = np.searchsorted(self.bearings, first + (bearings - first) % math.tau, "right") - 1
        return self.ranges[index], self.ranges.take(index + 1, mode="wrap"), self.widths[index]

    @cached_property
    def by_degree(self) -> tuple[Array, Array, Array]:
        """What `between` gives for `BEARINGS`."""
        return self.between(BEARINGS)

    @cached_property
    def mostly_open(self) -> bool:
        """Whether most beams are silent, or all that return lie on one straight wall."""
        if not math.pi - self.increment < self.silence < _MOSTLY_OPEN:
            return self.silence >= _MOSTLY_OPEN
        offsets = self.points - self.points.mean()
        across = (offsets * np.exp(-0.5j * np.angle((offsets**2).sum()))).imag
        return bool(np.abs(across).max() < _STRAIGHT)

    def looks_open(self, gap: Gap) -> bool:
        """Tell whether this scan alone accounts for a gap as space beyond the lidar's reach."""
        far = min(abs(edge - self.origin) for edge in gap.edges) > _FAR
        doorway = far and gap.width < _DOORWAY and not self._in_a_wall(gap)
        return gap.fading or self.mostly_open or doorway

    def may_be_open(self, gap: Gap) -> bool:
        """Tell whether the room is large enough for a working beam to meet nothing in a gap."""
        large = self.silence > gap.width + math.pi / 4 or self.ranges.max() > self.reach / 2
        return bool(large) or self.looks_open(gap)

    def unseen_walls(self) -> Points:
        """Return where walls go on unseen: into the blind zone, or as glass or a black panel."""
        walls = [NO_POINTS]
        for gap, index in zip(self.gaps, np.flatnonzero(self.widths > WIDE).tolist(), strict=True):
            walls += [self._continued(gap, index, -1), self._continued(gap, index + 1, 1)]
            if self._in_a_wall(gap):
                first, second = gap.edges
                walls.append(np.linspace(first, second, 2 + int(abs(second - first) / _STRAIGHT)))
        return np.concatenate(walls)

    def _continued(self, gap: Gap, edge: int, away: int) -> Points:
        """Extend the wall at one edge of a gap through the blind zone, if it ends there."""
        if self.ranges.take(edge, mode="wrap") > self.blind + _NEAR_BLIND:
            return NO_POINTS
        beams = edge + away * np.arange(max(_EDGE_BEAMS, int(0.3 / self.increment)))
        wall = self.points.take(beams, mode="wrap")
        wall = wall[np.abs(wall - wall[0]) < self.blind]
        if len(wall) < 4:
            return NO_POINTS
        along = wall[: len(wall) // 2].mean() - wall[len(wall) // 2 :].mean()
        lengths = np.arange(0, 2 * self.blind, 0.01)
        line = wall[:3].mean() + np.exp(1j * np.angle(along)) * lengths - self.origin
        return np.asarray(
            line[(np.abs(line) < self.blind) & gap.holds(np.angle(line))] + self.origin
        )

    def _in_a_wall(self, gap: Gap) -> bool:
        """Tell whether one straight wall goes on from both edges of a gap."""
        first, second = gap.edges
        length = abs(second - first)
        if not length or gap.width > math.pi:
            return False
        along = (self.points - first) * length / (second - first)
        beyond = along.real[np.abs(along.imag) < _STRAIGHT]
        return all((np.abs(beyond - spot) < 0.1).any() for spot in (-0.35, length + 0.35))

    def _gap(self, index: int) -> Gap:
        first, second = self.points.take([index, index + 1], mode="wrap")
        gap = Gap(float(self.bearings[index]), float(self.widths[index]), (first, second))
        before, left, right, after = self.ranges.take(range(index - 1, index + 3), mode="wrap")
        # Along a straight wall, the inverse of the range changes evenly from beam to beam.
        fading = any(
            edge > 0.93 * self.reach
            or (
                edge > self.reach / 3 and inner > edge / 2 and 3 / edge - 2 / inner < 1 / self.reach
            )
            for edge, inner in ((left, before), (right, after))
        )
        covered = gap.holds(self._covered).sum() * self.increment > WIDE
        at_nose = max(left, right) < self.blind + _NEAR_BLIND and gap.width < math.pi
        return gap._replace(covered=bool(covered or at_nose), fading=fading)


def _smoothed(ranges: Array) -> Array:
    """Average each range with four neighbours where all agree, which spares edges and poles."""
    if len(ranges) < 5:
        return ranges
    padded = np.concatenate((ranges[-2:], ranges, ranges[:2]))
    window = np.array([padded[shift : shift + len(ranges)] for shift in range(5)])
    agree = window.max(axis=0) - window.min(axis=0) < _ROUGH * (1 + ranges)
    return np.where(agree, window.sum(axis=0) / 5, ranges)
