"""The camera as a sense of the body: it looks, and it knows when a step has reached a thing."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.motion import Motion, wrap
from eca_ros.robot.control.motion_controller import ActionResult
from eca_ros.robot.control.motions import Manoeuvre, Pilot
from eca_ros.robot.geometry import NO_POINTS, Points, position, to_end, to_start
from eca_ros.robot.localization.odometry import STOP
from eca_ros.robot.profile import Profile
from eca_ros.robot.sensing.camera import Foot, Lens, Picture, Sighting
from eca_ros.robot.sensing.freshness import Freshness
from eca_ros.robot.sensing.images import decode
from eca_ros.robot.sensing.reaching import Reaching
from eca_ros.robot.sensing.scan import Scan
from eca_ros.robot.things import LOOK, NOTHING, Thing

MAX_AGE = 1.0
"""The seconds after which an image is stale."""

_SAME_CLOCK = 5.0
_POSES = 100
_STEADY = 0.03
_RECENT = 0.35
_MOST = 64
_RIM = np.exp(1j * np.linspace(0, math.tau, 24, endpoint=False))
_REMEMBERED = 4.0
"""A cone that has left the view is remembered while it is within this many places."""


class Sight(Reaching):
    """Keeps the newest image, and reads it only when an action needs it."""

    def __init__(self, things: Sequence[Thing], profile: Profile) -> None:
        super().__init__(things)
        if profile.camera is None:
            raise InputError(f"{profile.name} has no `camera` in its profile; set camera to false")
        for thing in things:
            if twin := next((t for t in things if t.colour == thing.colour and t != thing), None):
                raise InputError(
                    f"{thing.name} and {twin.name} are both {thing.colour}; change one"
                )
        if LOOK in profile.actions:
            raise InputError(f"things give the body the action {LOOK!r}; rename your own")
        self._camera = profile.camera
        self._lens: Lens | None = None
        self.forget()

    def forget(self) -> None:
        """Forget the images too, as they belong to poses that are lost."""
        super().forget()
        self._freshness = Freshness(self._camera.topic, MAX_AGE)
        self._message: Any = None
        self._taken = -math.inf
        self._scan: tuple[Scan, float] | None = None
        self._poses: deque[tuple[float, Motion]] = deque(maxlen=_POSES)
        self._seen: tuple[Picture, Motion] | None = None
        self._flaw = ""
        self._feet: list[Foot] = []
        self._cones: list[Sighting] = []
        """In the senses' frame."""

    def take_info(self, message: Any) -> None:
        """Take a CameraInfo."""
        self._lens = Lens.from_message(message)

    def take_image(self, message: Any, stamp: float, now: float) -> None:
        """Take an Image or a CompressedImage."""
        if self._freshness.admit(stamp or now, now):
            self._message, self._taken = message, self._freshness.time
            # A delay that never varies shows only against another sensor of the same computer.
            if self._scan and abs(since := stamp - self._scan[0].stamp) < _SAME_CLOCK:
                self._taken = min(self._taken, self._scan[1] + since)

    def take_scan(self, scan: Scan, now: float) -> None:
        """Take a scan, for the range of what is seen."""
        self._scan = scan, now

    def take_pose(self, pose: Motion, now: float) -> None:
        """Note the pose, so that a late image is read from where it was taken."""
        self._poses.append((now, pose))

    def enact(
        self, action: str, pilot: Pilot, motion: Manoeuvre[ActionResult]
    ) -> Manoeuvre[ActionResult]:
        """Look; or carry out `motion`, and see the floor before a step covers it."""
        if action == "forward":
            yield from self._see(pilot)
        return (
            yield from super().enact(action, pilot, self._look(pilot) if action == LOOK else motion)
        )

    def _look(self, pilot: Pilot) -> Manoeuvre[ActionResult]:
        yield from pilot.look()
        picture, pose = yield from self._see(pilot)
        if not picture.sightings:
            return ActionResult(NOTHING, None)
        thing, seen = picture.sightings[0]
        return ActionResult(thing.sight, pose.to_start((seen.real, seen.imag)))

    def _reached(self, pilot: Pilot, here: complex) -> Manoeuvre[list[tuple[Thing, complex]]]:
        mats = []
        if self._seen:
            before, pose = self._seen
            mats = before.mats_at(complex(*pose.to_end((here.real, here.imag))))
        yield from self._see(pilot)
        place, returns = pilot.senses.profile.place_size, self._returns(pilot)
        return [(mat, here) for mat in mats] + [
            cone
            for cone in self._cones
            if abs(cone.position - here) < cone.thing.reach(place)
            and not _walled_off(cone, here, returns)
        ]

    def _see(self, pilot: Pilot) -> Manoeuvre[tuple[Picture, Motion]]:
        """Wait for a sound image that was taken from about here, facing this way."""
        while True:
            pose, here = self._pose_at(self._taken), pilot.senses.pose
            late = pilot.now - self._taken > MAX_AGE
            near = abs(position(pose) - position(here)) < _RECENT * pilot.senses.profile.place_size
            if not late and near and abs(wrap(pose.yaw - here.yaw)) < _STEADY:
                if self._message is not None:
                    self._read(pilot, pose)
                if self._seen:
                    return self._seen
            stale = f"{self._camera.topic} is stale: it arrives late; use its compressed topic"
            pilot.complaint = self._freshness.trouble(pilot.now) or (stale if late else self._flaw)
            yield STOP

    def _read(self, pilot: Pilot, pose: Motion) -> None:
        message, self._message, self._seen, self._flaw = self._message, None, None, ""
        returns = to_end(pose, self._returns(pilot))
        try:
            picture = Picture(decode(message), self._camera, self._lens, self.things, returns)
        except InputError as error:
            self._flaw = f"on {self._camera.topic}, {error}"
            return
        self._seen, memory = (picture, pose), _REMEMBERED * pilot.senses.profile.place_size

        def kept(point: complex) -> bool:
            seen = complex(*pose.to_end((point.real, point.imag)))
            return abs(seen) < memory and not picture.covers(seen)

        def placed(seen: complex) -> complex:
            return complex(*pose.to_start((seen.real, seen.imag)))

        cones = [Sighting(thing, placed(at)) for thing, at in picture.sightings if not thing.flat]
        self._cones = [*(each for each in self._cones if kept(each.position)), *cones][-_MOST:]
        feet = [Foot(placed(centre), radius) for centre, radius in picture.feet]
        self._feet = [*(each for each in self._feet if kept(each.centre)), *feet][-_MOST:]
        rims = [centre + radius * _RIM for centre, radius in self._feet]
        pilot.senses.local_map.seen_by_camera = np.concatenate([NO_POINTS, *rims])

    def _returns(self, pilot: Pilot) -> Points:
        """Return the newest scan's points in the senses' frame."""
        if self._scan is None:
            return NO_POINTS
        scan, arrival = self._scan
        middle = arrival - min(abs(scan.time_increment) * len(scan.ranges), 0.3) / 2
        return to_start(self._pose_at(middle), scan.returns(pilot.senses.profile.lidar))

    def _pose_at(self, time: float) -> Motion:
        earlier = (pose for when, pose in reversed(self._poses) if when <= time)
        return next(earlier, self._poses[0][1] if self._poses else Motion())


def _walled_off(cone: Sighting, here: complex, returns: Points) -> bool:
    """Tell whether the lidar finds something between the robot and a cone."""
    way = cone.position - here
    along = (returns - here) * np.exp(-1j * np.angle(way))
    short = (along.real > 0) & (along.real < abs(way) - cone.thing.radius - 0.1)
    return bool((short & (np.abs(along.imag) < 0.04)).any())
