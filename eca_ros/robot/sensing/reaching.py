"""Whether a step has reached a thing, and whether that thing counts again yet."""

from __future__ import annotations

from collections.abc import Sequence

from eca_ros.enaction.errors import unknown
from eca_ros.robot.control.motion_controller import ActionResult
from eca_ros.robot.control.motions import Manoeuvre, Pilot
from eca_ros.robot.things import REACH, Thing

TAG_TOPIC = "thing"
"""A `std_msgs/String` with a thing's name, while the robot is at it: from a tag reader, say."""

_TAG_LASTS = 0.3
_SAME_THING = 2.3 * REACH
"""In places: a thing can be reached from either side, and the pose drifts."""


class Reaching:
    """Knows things by `TAG_TOPIC`. A subclass knows them by sight."""

    def __init__(self, things: Sequence[Thing]) -> None:
        self.things = things
        self._interactions = 0
        self._tags: dict[Thing, float] = {}
        self._spent: list[tuple[Thing, complex, int]] = []
        """Each thing that does not count yet, where it was reached, and when it counts again."""

    def take_tag(self, name: str, now: float) -> None:
        """Note that the robot is at the thing of this name."""
        named = {thing.name: thing for thing in self.things}
        if name not in named:
            raise unknown("thing", name, named)
        self._tags[named[name]] = now

    def forget(self) -> None:
        """Forget where things are: the pose is lost."""
        self._spent = []

    def enact(
        self, action: str, pilot: Pilot, motion: Manoeuvre[ActionResult]
    ) -> Manoeuvre[ActionResult]:
        """Carry out `motion`, which is the body's own way to enact `action`."""
        outcome = yield from motion
        self._interactions += 1
        if outcome.label != "step" or outcome.position is None:
            return outcome
        self._spent = [each for each in self._spent if each[2] >= self._interactions]
        here, near = complex(*outcome.position), _SAME_THING * pilot.senses.profile.place_size
        ripe = [
            (thing, at)
            for thing, at in (yield from self._reached(pilot, here))
            if not any(
                kind is thing and abs(where - at) < near + 2 * thing.radius * thing.flat
                for kind, where, _ in self._spent
            )
        ]
        if not ripe:
            return outcome
        # A step has one outcome, and harm is the one not to miss.
        thing, at = min(ripe, key=lambda each: each[0].value)
        self._spent.append((thing, at, self._interactions + thing.regrow))
        return outcome._replace(label=thing.label)

    def _reached(self, pilot: Pilot, here: complex) -> Manoeuvre[list[tuple[Thing, complex]]]:
        """Return the things at the end of a step, with where each is."""
        yield from ()
        return [(t, here) for t, time in self._tags.items() if 0 <= pilot.now - time < _TAG_LASTS]
