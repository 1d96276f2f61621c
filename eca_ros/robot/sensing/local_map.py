"""What is around the robot: the inverse sensor model that turns scans into an occupancy grid.

A beam that returns frees the cells up to its hit. A silent one may have met open space, something
too near to measure, or a fault, so it frees cells only as far as its health allows.

A beam is silent if it reads 0, NaN, an infinity or `range_max`. A silent sector is taken as:

- like its neighbours, if it is under 15° wide;
- unknown, if it reads -inf, borders on the blind zone, or has replaced things that were seen. What
  went into the blind zone is remembered, and walls are extended through it;
- wall, if it interrupts one straight wall, since it may be glass or a black panel;
- free, if its beams have worked and the room is large;
- unknown, if its beams never returned, unless the scan shows space beyond the lidar's reach.

A wholly silent scan frees nothing. No step enters an unknown cell.
"""

from __future__ import annotations

from collections import deque

import numpy as np

from eca_ros.enaction.motion import Motion
from eca_ros.robot.geometry import NO_POINTS, Array, Points, to_end, to_start
from eca_ros.robot.profile import Profile
from eca_ros.robot.sensing.beams import BeamHealth, runs, widened
from eca_ros.robot.sensing.grid import FREE, OCCUPIED, RESOLUTION, OccupancyGrid
from eca_ros.robot.sensing.movers import Movers
from eca_ros.robot.sensing.view import BEARINGS, WIDE, View, degree

_RADIUS = 2.6
"""In places: the longest step, and the room to stop at the end of the next."""
_SAME_SURFACE = 0.04
"""The metres by which noise and a moving lidar shift a surface from scan to scan."""
_ANSWERED = 3.5
"""The most beams from one return to the next that chance losses explain."""
_BEARING_SLACK = 9
"""The degrees by which a remembered point in the blind zone may be off."""
_SLIDING_ROOM = 0.016
"""The metres left between the robot and a thing that is only suspected, so that it can leave."""
_UPDATE_DISTANCE = 0.05
_FIRST_SCANS = 3
_MOST_CONTACTS = 100


class LocalMap:
    """Points are in the fixed frame of the poses that it is given."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.grid = OccupancyGrid(_RADIUS * profile.place_size)
        self.beams = BeamHealth()
        self.movers = Movers(profile.lidar.rate)
        self.view: View | None = None
        """The newest view that has returns and was not smeared by a turn."""
        self.pose = Motion()
        """Where that was seen from."""
        self.blinded = False
        """Whether no beam returned, and nothing explains it."""
        self._scans = 0
        self._steady = self._glimpsed = self._touched = NO_POINTS
        self._frontier: Points | None = None
        self._walls: deque[Points] = deque(maxlen=OCCUPIED)
        """Inferred walls, which would blur in the grid. They last as long as a cell's hit does."""
        self.seen_by_camera = NO_POINTS
        """What the camera finds on the floor, below the lidar's plane."""
        self._contacts: deque[Points] = deque(maxlen=_MOST_CONTACTS)

    @property
    def ready(self) -> bool:
        """Whether enough scans have come to tell a lost beam from one that something blocks."""
        return self._scans >= _FIRST_SCANS

    @property
    def obstacles(self) -> Points:
        """All that was seen, remembered, inferred or touched."""
        return np.concatenate((self._steady, self._glimpsed, self._touched, self.seen_by_camera))

    def not_free(self, pose: Motion) -> Points:
        """Return the obstacles and the edge of the unknown, as seen from `pose`."""
        if self._frontier is None:
            self._frontier = self.grid.frontier()
        return to_end(pose, np.concatenate((self.obstacles, self._frontier)))

    def see(self, view: View, pose: Motion, *, moving: bool = False) -> None:
        """Take in a view from `pose`. One with no return frees nothing: the lidar may be dead."""
        self.glimpse(view, pose)
        x, _, yaw = pose.since(self.pose)
        # On the move, a scan with no gap is worth a place in the grid only every few centimetres.
        if not len(view.points) or (moving and 0 < x < _UPDATE_DISTANCE and not view.gaps):
            return
        self._scans += 1
        failed_before = self.beams.failed
        self.beams.note_silence(view, pose)
        failed = self.beams.failed
        self.grid.roll_to(complex(*pose.to_start((view.origin.real, view.origin.imag))))
        self._cast_beams(view, pose, failed)
        walls = view.unseen_walls()
        walls = walls[self.profile.footprint.gaps(walls) > 0] if len(walls) else walls
        just_failed = failed & ~failed_before & (abs(yaw) < WIDE)
        hidden = self._hidden(view, runs(just_failed))
        if hidden.any():
            self.grid.occupy(to_start(pose, self._suspects(view, pose, hidden, walls)))
        near = view.points[view.ranges < 2 * _RADIUS * self.profile.place_size]
        remembered = self.grid.occupied()[1]
        self.grid.occupy(to_start(pose, near))
        self._walls.append(to_start(pose, walls))
        self._steady = np.concatenate((remembered, to_start(pose, near), *self._walls))
        self.view, self.pose, self._glimpsed, self._frontier = view, pose, NO_POINTS, None

    def glimpse(self, view: View, pose: Motion) -> None:
        """Take in a view that a turn has smeared: it may show new things, but changes no cell."""
        self.blinded = not (len(view.points) or self.beams.explains_silence(view, pose))
        self._glimpsed = to_start(pose, view.points)
        if len(view.points):
            self.beams.note_returns(view)

    def mark_contact(self, points: Points) -> None:
        """Remember something that the lidar cannot see, such as a shoe. No beam clears it."""
        self._contacts.append(points)
        self._touched = np.concatenate(self._contacts)

    def _cast_beams(self, view: View, pose: Motion, failed: Array) -> None:
        right, left, width = view.by_degree
        depths = np.minimum(right, left) + _SAME_SURFACE + RESOLUTION
        empty = np.zeros(360, bool)
        working = self.beams.working if view.gaps else empty
        for gap in view.gaps:
            inside = gap.holds(BEARINGS)
            trusted = inside & working & view.may_be_open(gap)
            # Unproven beams may promise a way, as no step begins before they are proven.
            promising = inside & ~failed & view.looks_open(gap)
            depths[inside] = np.where(trusted | promising, view.reach, 0)[inside]
            empty = empty | trusted
        self._clear(view, pose, empty, width)
        # What comes out of a narrow shadow, such as a post's, may have stood there all along.
        shaded = (width > _ANSWERED * view.increment) & (width <= WIDE)
        self.movers.update(view, pose, np.where(shaded, 0, depths))
        # The robot stands here, and whatever is in the blind zone is marked as occupied.
        depths = np.maximum(depths, self.profile.stopping_radius)
        turned = degree(BEARINGS - pose.yaw)
        self.grid.sweep(depths[turned], failed[turned])

    def _clear(self, view: View, pose: Motion, empty: Array, widths: Array) -> None:
        """Count down the occupied cells that beams pass through. A new hit replaces an old one."""
        indices, hits = self.grid.occupied()
        rays = to_end(pose, hits) - view.origin
        bearings, ranges = np.angle(rays), np.abs(rays)
        right, left, width = view.between(bearings)
        beyond, degrees = np.minimum(right, left) - ranges, degree(bearings)
        answered = width < _ANSWERED * view.increment
        passed = np.where(width > WIDE, empty[degrees], answered & (beyond > _SAME_SURFACE))
        replaced = (width < 1.5 * view.increment) & ~passed & (beyond > -RESOLUTION)
        # What silences a beam from inside the blind zone is known only from memory.
        blind = ranges < view.blind + np.where(width > WIDE, RESOLUTION / 2, _SAME_SURFACE)
        if blind.any():
            blind &= widened(widths > 2.5 * view.increment, _BEARING_SLACK)[degrees]
        self.grid.cells[indices[passed & ~blind]] -= 1
        self.grid.cells[indices[replaced & ~blind]] = FREE

    def _hidden(self, view: View, just_failed: Array) -> Array:
        """Return the bearings at which something may stand in the blind zone, never seen.

        It was there at the start, or it has just been put there.
        """
        first = self._scans == _FIRST_SCANS
        hidden = just_failed & (not view.mostly_open)
        if first:
            right, left, width = view.by_degree
            in_a_surface = np.maximum(right, left) < np.minimum(
                1.2 * np.minimum(right, left), view.reach / 2
            )
            swept = ~view.seam.holds(BEARINGS, -2 * view.increment)
            hidden |= self.beams.never_returned & (width <= WIDE) & in_a_surface & swept
        for gap in view.gaps:
            if gap.covered:
                hidden |= gap.holds(BEARINGS) & just_failed
            elif first and not view.looks_open(gap):
                hidden |= gap.holds(BEARINGS) & self.beams.never_returned
        return np.asarray(hidden)

    def _suspects(self, view: View, pose: Motion, hidden: Array, walls: Points) -> Points:
        """Return the blind zone at the `hidden` bearings, unless a known thing explains them."""
        known = np.concatenate((walls, to_end(pose, self.grid.occupied()[1]))) - view.origin
        known = known[np.abs(known) < view.blind + _SAME_SURFACE]
        explained = np.bincount(degree(np.angle(known)), minlength=360) > 0
        rays = np.exp(1j * BEARINGS[hidden & ~widened(explained, _BEARING_SLACK)])
        zone = view.origin + np.outer(np.arange(view.blind, 0, -RESOLUTION), rays)
        gaps = self.profile.footprint.gaps(zone)
        # Where the zone is a mere sliver beyond the outline, a thing would reach out of it.
        return np.asarray(zone[(gaps > _SLIDING_ROOM) & (gaps[0] > 2 * _SLIDING_ROOM)])
