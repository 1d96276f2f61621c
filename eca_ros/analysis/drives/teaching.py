"""Teaching by driving: a teleoperated drive, as the interactions that the body would have had.

A person drives in curves, and a body in steps and quarter turns. So the real `Body` retraces the
drive on an ideal base, among the points that the lidar recorded near each part of the way. People
keep away from walls, which are all that a body feels, so it then roams the floor that was in view.
"""

from __future__ import annotations

import math
from collections import Counter, deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from itertools import compress
from typing import NamedTuple

import numpy as np

from eca_ros.analysis.drives.sensors import Sensors
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.motion import Motion
from eca_ros.robot.body import TICK, Body
from eca_ros.robot.geometry import Array, Points, position, to_end, to_start
from eca_ros.robot.perception import FEELS
from eca_ros.robot.profile import Profile
from eca_ros.robot.sensing.scan import Scan

_SPACING = 0.1
"""The metres between the scans that are kept."""
_TURNING = 0.12
"""A scan during which the robot turned by more radians is smeared."""
_NEIGHBOURS = 12
_BEAMS = 360
_TICKS_A_SCAN = 3
_LONGEST_ACTION = 60.0
_LOST = 12
"""After so many steps that get no further along the drive, the body is carried on."""
_BUMPS = 3
"""How often the body tries a wall that it felt on each side, so that the agent knows what it is."""
_STALE = 25
"""Roaming ends after so many steps in a row on trodden ground."""
_IN_VIEW = 3.0
"""Beyond so many metres, a scan's points are too far apart to show what can be passed."""
_SECTORS = 90
_WAYS = {0: (), 1: ("turn_left",), -1: ("turn_right",), 2: ("turn_left", "turn_left")}


class Keyframe(NamedTuple):
    """Where the robot was, and what its lidar met, both in the frame of the drive."""

    pose: Motion
    points: Points


class _Odometry(NamedTuple):
    stamp: float
    pose: Motion


def watched(sensors: Sensors, profile: Profile, *, roam: bool = True) -> Iterator[Enacted | None]:
    """Yield the interactions that a drive amounts to, with None where the pose is lost."""
    for stretch in keyframes(sensors, profile):
        while len(stretch) > 1:
            retracing = _Retracing(stretch, profile)
            reached = yield from retracing.follow()
            if roam:
                yield from retracing.roam()
            stretch = stretch[reached + 1 :]  # noqa: PLW2901
            yield None


def keyframes(sensors: Sensors, profile: Profile) -> list[list[Keyframe]]:
    """Return the drive as the body's scan matching has it, split where odometry jumps."""
    body, stretches = Body(profile), [list[Keyframe]()]
    rows = np.frombuffer(sensors.poses).reshape(-1, 5).tolist()
    odometry = [(arrival, _Odometry(stamp, Motion(*pose))) for arrival, stamp, *pose in rows]
    events: list[tuple[float, Scan | _Odometry]] = [*odometry, *sensors.scans]
    poses: deque[tuple[float, Motion]] = deque(maxlen=100)
    for now, sample in sorted(events, key=lambda event: event[0]):
        if not isinstance(sample, Scan):
            body.take_odometry(*sample, now)
            if body.tick(now).pose_lost:
                stretches.append([])
                poses.clear()
            poses.append((now, body.senses.pose))
            continue
        body.take_scan(sample, now)
        before = next((pose for time, pose in reversed(poses) if time <= now - 0.15), None)
        pose, kept = body.senses.pose, stretches[-1]
        if before is None or sample.flaw(profile.lidar) or abs(pose.since(before).yaw) > _TURNING:
            continue
        if not kept or math.dist(kept[-1].pose[:2], pose[:2]) > _SPACING:
            x, y, yaw = before.since(pose)
            returns = sample.returns(profile.lidar)
            outside = returns[np.abs(returns) > profile.footprint.radius]
            kept.append(Keyframe(pose, to_start(pose.then(Motion(x / 2, y / 2, yaw / 2)), outside)))
    return stretches


class _Views:
    """Which keyframes had a clear line of sight to a point."""

    def __init__(self, frames: Sequence[Keyframe]) -> None:
        self._frames, self._origins = frames, np.array([position(each.pose) for each in frames])
        self._ranges = np.full((len(frames), _SECTORS), np.inf)
        for ranges, origin, frame in zip(self._ranges, self._origins, frames, strict=True):
            np.minimum.at(ranges, _sector(frame.points - origin), np.abs(frame.points - origin))
        self._ranges[np.isinf(self._ranges)] = 0.0

    def of(self, point: complex) -> list[Keyframe]:
        ways = point - self._origins
        ranges = self._ranges[np.arange(len(ways)), _sector(ways)]
        return list(compress(self._frames, np.abs(ways) < ranges.clip(max=_IN_VIEW)))


def _sector(ways: Points) -> Array:
    return np.asarray(np.rint(np.angle(ways) / math.tau * _SECTORS).astype(int) % _SECTORS)


class _Retracing:
    """A body on a base with no slip, which makes for each keyframe in turn."""

    def __init__(self, frames: Sequence[Keyframe], profile: Profile) -> None:
        self._frames, self._profile, self._body = frames, profile, Body(profile)
        self._pose, self._velocity = frames[0].pose, (0.0, 0.0)
        self._ticks = self._next = 0
        self._bumps = Counter[int]()
        self._tried: list[complex] = []
        """Where it has stood since it last got further."""
        self._stops: list[complex] = []
        self._points = frames[0].points

    def follow(self) -> Generator[Enacted, None, int]:
        """Yield each interaction, and return the number of the keyframe that it got to."""
        with suppress(TimeoutError):
            while len(self._tried) < _LOST:
                window = self._frames[
                    max(self._next - 2 * _NEIGHBOURS, 0) : self._next + _NEIGHBOURS
                ]
                window = sorted(window, key=lambda each: math.dist(each.pose[:2], self._pose[:2]))
                sides = yield from self._feel(window[:_NEIGHBOURS])
                if not self._advance():
                    break
                yield from self._step(min(sides, key=self._cost))
        return self._next

    def roam(self) -> Iterator[Enacted]:
        """Go to the least trodden place at hand that was in view, while new ones turn up."""
        views, stale = _Views(self._frames[: self._next + 1]), 0
        with suppress(TimeoutError):
            while stale < _STALE and (frames := views.of(position(self._pose))):
                stale = stale + 1 if self._visits(position(self._pose)) else 0
                sides = yield from self._feel(frames[:: 1 + len(frames) // (2 * _NEIGHBOURS)])
                seen = [side for side in sides if views.of(self._end(side))] or [2]
                yield from self._step(min(seen, key=lambda side: self._visits(self._end(side))))

    def _feel(self, frames: Sequence[Keyframe]) -> Generator[Enacted, None, list[int]]:
        """Feel all round among the points of some keyframes, and return the sides to go on by."""
        self._points = np.concatenate([frame.points for frame in frames])
        self._stops.append(position(self._pose))
        felt = [self._enact(f"{action}_wall") for action in FEELS]
        yield from felt
        free = [not each.label.endswith("_wall") for each in felt]
        sides = [side for side, clear in zip((0, 1, -1), free, strict=True) if clear]
        for side in (0, 1, -1):
            if side not in sides and self._bumps[side] < _BUMPS:
                self._bumps[side] += 1
                yield from map(self._enact, (*_WAYS[side], "step", *_WAYS[-side]))
        return [*sides, 2]

    def _step(self, side: int) -> Iterator[Enacted]:
        return map(self._enact, (*_WAYS[side], "step"))

    def _end(self, side: int) -> complex:
        turned = self._pose.then(Motion(yaw=side * math.pi / 2))
        return position(turned.then(Motion(self._profile.place_size)))

    def _visits(self, point: complex) -> int:
        return int((np.abs(np.array(self._stops) - point) < 0.7 * self._profile.place_size).sum())

    def _advance(self) -> bool:
        """Pass the keyframes that are near, and tell whether any is left."""
        here, near = position(self._pose), 0.8 * self._profile.place_size
        self._tried.append(here)
        while self._next < len(self._frames):
            if abs(position(self._frames[self._next].pose) - here) > near:
                return True
            self._next, self._tried = self._next + 1, [here]
        return False

    def _cost(self, side: int) -> float:
        """Return how far a step to one side would end from the next keyframe, in places."""
        place, end = self._profile.place_size, self._end(side)
        again = sum(abs(end - each) < place / 2 for each in self._tried)
        distance = abs(position(self._frames[self._next].pose) - end) / place
        return distance + 2 * again + 0.15 * abs(side)

    def _enact(self, label: str) -> Enacted:
        body = self._body
        body.begin(Intended(label))
        for _ in range(round(_LONGEST_ACTION / TICK)):
            self._ticks += 1
            now, (speed, rate) = self._ticks * TICK, self._velocity
            self._pose = self._pose.then(Motion(speed * TICK, 0.0, rate * TICK))
            body.take_odometry(now, self._pose, now)
            if self._ticks % _TICKS_A_SCAN == 0:
                body.take_scan(self._scan(self._points, now), now)
            self._velocity, enacted, _, _ = body.tick(now)
            if enacted:
                return enacted
        raise TimeoutError

    def _scan(self, points: Points, now: float) -> Scan:
        """Return the nearest of the points in each direction from the lidar."""
        lidar, step = self._profile.lidar, math.tau / _BEAMS
        seen = to_end(self._pose.then(lidar.mount), points)
        beams = (
            np.rint(np.angle(seen.conj() if lidar.inverted else seen) / step).astype(int) % _BEAMS
        )
        ranges = np.full(_BEAMS, np.inf)
        np.minimum.at(ranges, beams, np.abs(seen))
        return Scan(now, 0.0, step, ranges)
