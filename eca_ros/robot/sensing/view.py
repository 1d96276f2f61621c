"""What one scan shows from the base: things, and the gaps in which no beam came back."""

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

_ROUGH = 0.05
_NEAR_BLIND = 0.04
_EDGE_BEAMS = 12


class Gap(NamedTuple):
    """A wide sector with no return, counter-clockwise from one return to the next."""

    start: float
    """Its first bearing from the lidar, to the left of the base's forward."""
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
        self._covered = np.concatenate((bearings[too_near], unswept))
        self.gaps = [self._gap(int(index)) for index in np.flatnonzero(self.widths > WIDE)]
        if not len(self.points):
            self.gaps = [Gap(0.0, math.tau, (0j, 0j), covered=self._covers(len(self._covered)))]
        self.silence = sum(gap.width for gap in self.gaps)

    @cached_property
    def surfaces(self) -> tuple[Points, Points]:
        """The points that lie on something flat, and their normals."""
        return surfaces(self.points)

    def misses(self, points: Points, slack: float) -> Array:
        """Tell which points lie within `slack` radians of several beams that returned nothing."""
        if not len(self.points):
            return np.ones(len(points), bool)
        silent = self.widths > 2.5 * self.increment
        offsets = np.angle(points - self.origin)[:, None] - self.bearings[silent] + slack
        return np.asarray((offsets % math.tau < self.widths[silent] + 2 * slack).any(axis=1))

    def skips(self, points: Points) -> Array:
        """Tell which points lie in a narrow run of beams that returned nothing."""
        if not len(self.points):
            return np.zeros(len(points), bool)
        first = self.bearings[0]
        bearings = first + (np.angle(points - self.origin) - first) % math.tau
        widths = self.widths[np.searchsorted(self.bearings, bearings, "right") - 1]
        return np.asarray((widths > 1.5 * self.increment) & (widths <= WIDE))

    def continuations(self) -> Points:
        """Return where the walls that run into the blind zone would go on."""
        walls = [NO_POINTS]
        for index in np.flatnonzero(self.widths > WIDE):
            gap = Gap(self.bearings[index], self.widths[index], (0j, 0j))
            for edge, away in ((index, -1), (index + 1, 1)):
                beams = edge + away * np.arange(max(_EDGE_BEAMS, int(0.3 / self.increment)))
                wall = self.points.take(beams, mode="wrap")
                wall = wall[np.abs(wall - wall[0]) < self.blind]
                if abs(wall[0] - self.origin) < self.blind + _NEAR_BLIND and len(wall) > 3:
                    along = wall[: len(wall) // 2].mean() - wall[len(wall) // 2 :].mean()
                    lengths = np.arange(0, 2 * self.blind, 0.01)
                    line = wall[:3].mean() + np.exp(1j * np.angle(along)) * lengths - self.origin
                    unseen = (np.abs(line) < self.blind) & gap.holds(np.angle(line))
                    walls.append(line[unseen] + self.origin)
        return np.concatenate(walls)

    def _covers(self, beams: int) -> bool:
        return beams * self.increment > WIDE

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
        covered = self._covers(int(gap.holds(self._covered).sum()))
        at_nose = max(left, right) < self.blind + _NEAR_BLIND and gap.width < math.pi
        return gap._replace(covered=covered or bool(at_nose), fading=fading)


def _smoothed(ranges: Array) -> Array:
    """Average each range with four neighbours where all agree, which spares edges and poles."""
    if len(ranges) < 5:
        return ranges
    padded = np.concatenate((ranges[-2:], ranges, ranges[:2]))
    window = np.array([padded[shift : shift + len(ranges)] for shift in range(5)])
    return np.where(np.ptp(window, axis=0) < _ROUGH * (1 + ranges), window.mean(axis=0), ranges)
