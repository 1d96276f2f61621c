"""What is around the robot: what it sees, what it can no longer see, and what it cannot know."""

from __future__ import annotations

import math
from collections import deque

import numpy as np

from eca_ros.enaction.motion import Motion
from eca_ros.robot.geometry import NO_POINTS, Array, Points, position, thinned, to_end, to_start
from eca_ros.robot.profile import Profile
from eca_ros.robot.sensing.beams import Beams
from eca_ros.robot.sensing.view import Gap, View

_SECTORS = 72
_SECTOR = math.tau / _SECTORS
_SECTOR_BEARINGS = (np.arange(_SECTORS) + 0.5) * _SECTOR
_MOSTLY_OPEN = math.radians(200)
_NARROW = math.radians(21)
_FAR = 2.0
_STRAIGHT = 0.05
_BESIDE_BLIND = 0.08
_BEARING_SLACK = 0.15
_MARK_LIFE = 60.0
_RECENT_SCANS = 4
_FEW_RETURNS = 6
_LAST_SIGHT = 0.15
_LONGEST_BLIND_RUN = 1.0


class Surroundings:
    """Obstacles in a fixed frame, kept up from scans.

    A beam that returns nothing may have met open space, something too near to measure, or a fault.
    So a wide gap counts as open only on evidence, and as unknown otherwise.
    """

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.view: View | None = None
        """The newest view that was not smeared by a turn."""
        self.pose = Motion()
        """Where that was seen from."""
        self.obstacles: Points = NO_POINTS
        """All that was seen, remembered, inferred or touched."""
        self.hidden: Points = NO_POINTS
        """A sprinkling of the floor that something keeps the lidar from seeing."""
        self.doubtful: Points = NO_POINTS
        """The same for floor that is not yet shown to be open. No step starts onto it."""
        self.blinded = False
        """Whether no beam returned, and nothing explains it."""
        self.beams = Beams()
        self._known = self._steady = NO_POINTS
        self._recent = deque([NO_POINTS], maxlen=_RECENT_SCANS)
        self._marks: list[tuple[float, Points]] = []
        self._proven = np.zeros(_SECTORS, bool)
        self._lost = _Lost()
        self._clearing = 0j, 0.0
        """The centre and radius of the floor on which a scan may be wholly silent."""

    def see(self, view: View, pose: Motion, now: float = 0.0) -> None:
        """Take in a view from `pose`."""
        if len(view.points):
            self._clearing = position(pose), _clearing(view)
        self.blinded = self._unexplained(view, pose)
        self.beams.note(view)
        self._proven[_sectors(view.bearings)] = True
        before = to_end(pose, self._known)
        near = before[np.abs(before - view.origin) < view.blind + _BESIDE_BLIND]
        unseen = [near[view.misses(near, _BEARING_SLACK)] if len(near) else near]
        guessed = view.continuations() if view.gaps else NO_POINTS
        hidden, doubtful, open_gaps = [NO_POINTS], [NO_POINTS], []
        for gap in view.gaps:
            vanished = _vanished(before, view, gap)
            if len(vanished) or gap.covered or self.blinded or not _roomy(view, gap):
                self._proven[gap.holds(_SECTOR_BEARINGS)] = False
                hidden.append(self._wedge(view, gap))
                unseen.append(vanished)
                # Beams that were silent all along have not just been hidden by something near.
                sudden = gap.covered or self.view is None or self.beams.ever_returned(gap)
                if sudden and not (len(self.hidden) or len(guessed) or self.blinded):
                    unseen.append(self._suspects(view, gap))
            else:
                doubtful.append(self._doubt(view, gap))
                open_gaps.append(gap)
        kept = np.concatenate(unseen)
        kept = thinned(kept, 0.01) if len(kept) else kept
        self._known = to_start(pose, np.concatenate((view.points, kept)))
        self._marks = [mark for mark in self._marks if mark[0] > now]
        self._steady = self.obstacles = np.concatenate(
            (
                self._known,
                self._skipped(view, pose),
                self._lost.update(view, pose, before, open_gaps),
                to_start(pose, guessed[self.profile.footprint.gaps(guessed) > 0]),
                *(points for _, points in self._marks),
            )
        )
        self.view, self.pose = view, pose
        self.hidden = to_start(pose, np.concatenate(hidden))
        self.doubtful = to_start(pose, np.concatenate(doubtful))

    def glimpse(self, view: View, pose: Motion) -> None:
        """Take in a view that a turn has smeared: it may show new things, but clears no old one."""
        self.blinded = self._unexplained(view, pose)
        self.beams.note(view)
        self.obstacles = np.concatenate((self._steady, to_start(pose, view.points)))

    def mark(self, points: Points, now: float) -> None:
        """Remember for a minute something that the lidar cannot see, such as a cliff."""
        self._marks.append((now + _MARK_LIFE, points))

    def around(self, pose: Motion, *, doubts: bool = False) -> Points:
        """Return all that must not be driven into, as seen from `pose`."""
        doubtful = self.doubtful if doubts else NO_POINTS
        return to_end(pose, np.concatenate((self.obstacles, self.hidden, doubtful)))

    def _unexplained(self, view: View, pose: Motion) -> bool:
        centre, radius = self._clearing
        return not (len(view.points) or abs(position(pose) - centre) < radius)

    def _skipped(self, view: View, pose: Motion) -> Points:
        """Return what the last few scans saw where this one lost its beams, such as a thin pole."""
        earlier = np.concatenate(self._recent)
        self._recent.append(to_start(pose, view.points[view.ranges < 2 * self.profile.place_size]))
        return earlier[view.skips(to_end(pose, earlier))]

    def _suspects(self, view: View, gap: Gap) -> Points:
        """Return where in the blind zone a thing would stand that has just hidden a gap."""
        rays = np.exp(1j * (gap.start + np.arange(_SECTOR, gap.width - _SECTOR, _SECTOR)))
        zone = view.origin + np.outer(np.arange(0.02, view.blind, 0.02), rays).ravel()
        return zone[self.profile.footprint.gaps(zone) > 0.015]

    def _doubt(self, view: View, gap: Gap) -> Points:
        """Return the part of a gap that is not known to be open."""
        if gap.fading or _mostly_open(view):
            return _chord(gap) if _in_a_wall(view, gap) else NO_POINTS
        if not (_doorway(view, gap) or self._proven[gap.holds(_SECTOR_BEARINGS, _SECTOR)].any()):
            return self._wedge(view, gap)
        return _chord(gap)

    def _wedge(self, view: View, gap: Gap) -> Points:
        bearings = gap.start + np.arange(_SECTOR / 2, gap.width, _SECTOR)
        ranges = np.arange(0.05, 2 * self.profile.place_size, 0.05)
        wedge = view.origin + np.outer(ranges, np.exp(1j * bearings)).ravel()
        return wedge[np.abs(wedge) > self.profile.berth]


class _Lost:
    """Things whose beams fell silent in open space. They stay until working beams miss them."""

    def __init__(self) -> None:
        self._points = NO_POINTS
        self._working = np.zeros(_SECTORS, bool)

    def update(self, view: View, pose: Motion, before: Points, open_gaps: list[Gap]) -> Points:
        """Take the earlier points as seen from `pose`; return all lost ones in the fixed frame."""
        if not (open_gaps or len(self._points)):
            return NO_POINTS
        self._working[_sectors(view.bearings)] = True
        points = to_end(pose, self._points)
        bearings, earlier = np.angle(points - view.origin), np.angle(before - view.origin)
        silent = np.zeros(len(points), bool)
        for gap in view.gaps:
            silent |= gap.holds(bearings)
        # Sectors at the edge of a gap return something and prove nothing.
        sure = self._working & np.roll(self._working, 1) & np.roll(self._working, -1)
        kept = [points[silent & ~sure[_sectors(bearings)] & (np.abs(points) < 2 * view.reach)]]
        for gap in open_gaps:
            if len(lost := before[gap.holds(earlier, _SECTOR / 2)]) > 1:
                self._working[gap.holds(_SECTOR_BEARINGS)] = False
                kept.append(lost)
        self._points = thinned(to_start(pose, np.concatenate(kept)), 0.03)
        return self._points


def _clearing(view: View) -> float:
    """Return how far the robot may go if all falls silent: 0 unless all is about to fade from view.

    A dead lidar looks the same as open space, so it never goes as far as a thing could be.
    """
    nearest = float(view.ranges.min())
    faint = 1.0 if len(view.points) < _FEW_RETURNS else view.reach - _LAST_SIGHT
    return min(nearest / 3, _LONGEST_BLIND_RUN) if nearest > faint else 0.0


def _chord(gap: Gap) -> Points:
    """Return where a wall that reflects nothing would join the two edges of a gap."""
    first, second = gap.edges
    count = 2 + int(abs(second - first) / 0.05) if gap.width < math.pi else 0
    return np.linspace(first, second, count, dtype=complex)


def _in_a_wall(view: View, gap: Gap) -> bool:
    """Tell whether one straight wall goes on from both edges of a gap."""
    first, second = gap.edges
    length = abs(second - first)
    if not length:
        return False
    along = (view.points - first) * length / (second - first)
    beyond = along.real[np.abs(along.imag) < _STRAIGHT]
    return all((np.abs(beyond - spot) < 0.1).any() for spot in (-0.35, length + 0.35))


def _doorway(view: View, gap: Gap) -> bool:
    """Tell whether a gap is a narrow opening between far things."""
    far = min(abs(edge - view.origin) for edge in gap.edges) > _FAR
    return far and gap.width < _NARROW and not _in_a_wall(view, gap)


def _mostly_open(view: View) -> bool:
    """Tell whether most beams are silent, or all that return lie on one straight wall."""
    if view.silence > _MOSTLY_OPEN:
        return True
    offsets = view.points - view.points.mean()
    across = (offsets * np.exp(-0.5j * np.angle((offsets**2).sum()))).imag
    return bool(view.silence > math.pi - view.increment and np.abs(across).max() < _STRAIGHT)


def _roomy(view: View, gap: Gap) -> bool:
    """Tell whether the rest of the view makes it plausible that a gap is open space."""
    if gap.fading or view.silence > gap.width + math.pi / 4 or _mostly_open(view):
        return True
    return bool(view.ranges.max() > view.reach / 2)


def _vanished(before: Points, view: View, gap: Gap) -> Points:
    """Return the earlier points that filled a gap. Walls do not vanish: something hides them."""
    before = before[np.abs(before - view.origin) < 0.9 * view.reach]
    bearings = np.angle(before - view.origin)
    inside = gap.holds(bearings, _SECTOR / 2)
    filled = len(np.unique(_sectors(bearings[inside] - gap.start - _SECTOR / 2))) * _SECTOR
    # A few far specks come and go between beams; a wall gives a point every few degrees.
    dense = np.count_nonzero(inside) > gap.width / (0.6 * _SECTOR)
    return before[inside] if dense and filled > 0.6 * gap.width else NO_POINTS


def _sectors(bearings: Array) -> Array:
    return np.asarray(np.floor(bearings / _SECTOR) % _SECTORS, int)
