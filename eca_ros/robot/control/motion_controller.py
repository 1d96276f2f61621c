"""The turtle's actions on a real base: feel, step, and turn by a quarter.

Places are not a fixed grid. The course is squared on near walls, and slants by up to 45° to leave a
pocket. A step is 0.85 to 1.15 places long, or 0.75 to 1.25 in a corridor, and ends up to 0.3 of a
place aside, to centre on walls or to pass a door. The position of a feeling or a step is where the
step would end, or half a place behind the face of what blocks it.

A step whose next place is free is answered on the move. So, on open floor, is each plain feeling
after it, once. The base stops at the next tick unless more has been intended.
"""

from __future__ import annotations

import cmath
import math
from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from eca_ros.enaction.motion import Motion, Point, wrap
from eca_ros.robot.control import alignment, recovery
from eca_ros.robot.control.latency import with_timed_sensors
from eca_ros.robot.control.motions import HELD, NO_ROOM, Ending, Manoeuvre, Pilot
from eca_ros.robot.control.proving import prove_beams
from eca_ros.robot.geometry import Array, position, to_start
from eca_ros.robot.perception import FEELS, GUARD, NOISE, Feeling, feel, walls_from
from eca_ros.robot.sensing.grid import RESOLUTION

TURNS = {"turn_left": math.pi / 2, "turn_right": -math.pi / 2}

PATIENCE = 2.0
"""The seconds for which a step waits for its way to clear before it becomes a bump."""

_ASKEW = 0.035
_OFF_LINE = 0.06
_SHORT = 0.03
_ROOMY = 0.04
"""The metres by which a feeling must be plain, if it is to be had on the move."""
_TRIES = 4
_RECENT = 30
_UNSEEN_SIZE = 0.12
"""Half the size of a thing that was only touched, in metres: about that of a shoe."""

IN_THE_WAY = "something is in the way; waiting for it to move"


class ActionResult(NamedTuple):
    """A label, and where in the senses' frame it happened."""

    label: str
    position: Point | None


class MotionController:
    """Keeps a course, from which quarter turns are counted so that their errors do not add up."""

    def __init__(self, pilot: Pilot) -> None:
        self._pilot, self._senses = pilot, pilot.senses
        self.rolling = False
        """Whether the last action ended on the move, so that a step may follow without a stop."""
        self._labels = deque([""], maxlen=_RECENT)
        self._course = 0.0
        self._left = Motion()
        """The pose in which the last action ended."""
        self._reviewed: Motion | None = None
        self._walls: dict[int, bool] = {}
        """What was last felt from this place, by the whole degree of its heading."""
        self._pockets = recovery.PocketDetector(pilot.senses.profile.place_size)

    def enact(self, action: str) -> Manoeuvre[ActionResult]:
        """Carry out one of the turtle's actions."""
        senses, flowing = self._senses, self.rolling and action == "forward"
        self.rolling = self.rolling and action in FEELS and self._feels_in_passing(action)
        if not self.rolling and (action in FEELS or not (flowing or senses.at_rest)):
            yield from self._pilot.look()
        self._review_course()
        outcome = yield from with_timed_sensors(self._pilot, self._act(action))
        self._left = self._senses.pose
        self._labels.append(outcome.label)
        return outcome

    def _act(self, action: str) -> Manoeuvre[ActionResult]:
        if action in FEELS:
            feeling = self._feel(FEELS[action])
            return ActionResult(feeling.label(action), feeling.position)
        if action in TURNS:
            if self._pockets.trapped:
                yield from self._make_room(self._senses.profile.place_size)
            self._course = wrap(self._course + TURNS[action])
            # However long it takes: a turn has no other outcome.
            while not (yield from self._turn(self._course)):
                pass
            return ActionResult(action, self._senses.pose[:2])
        return (yield from self._step())

    def _feels_in_passing(self, action: str) -> bool:
        """Tell whether a feeling needs no stop: it is the first of its kind here, and is plain."""
        since_step = takewhile(lambda label: label != "step", reversed(self._labels))
        if not self._pilot.velocity.linear or any(each.startswith(action) for each in since_step):
            return False
        wall = partial(feel, self._senses.local_map, self._facing(FEELS[action]))
        return self._roomy(self._facing()) and (not wall(_ROOMY).wall or wall(-_ROOMY).wall)

    def _roomy(self, pose: Motion) -> bool:
        return not feel(self._senses.local_map, pose, _ROOMY).wall

    def _facing(self, yaw: float = 0.0) -> Motion:
        return self._senses.pose._replace(yaw=self._course + yaw)

    def _feel(self, yaw: float) -> Feeling:
        """Feel with hysteresis, so that noise does not make a step contradict a feeling."""
        heading = round(math.degrees(self._course + yaw)) % 360
        slack = {None: 0.0, True: NOISE, False: -NOISE}[self._walls.get(heading)]
        feeling = feel(self._senses.local_map, self._facing(yaw), slack)
        self._walls[heading] = feeling.wall
        return feeling

    def _review_course(self) -> None:
        """Once in each place, square the course on the walls; if that leaves no way, find one."""
        pose, local_map = self._senses.pose, self._senses.local_map
        if abs(wrap(pose.yaw - self._left.yaw)) > _OFF_LINE:
            self._course, self._reviewed = pose.yaw, None
        stayed = self._reviewed and abs(position(pose) - position(self._reviewed)) < 2 * _SHORT
        if stayed and sum(self._walls.values()) < 4:
            return
        self._reviewed, self._walls = pose, {}
        seen = walls_from(local_map, self._facing())
        self._course += alignment.squared(*seen, self._senses.profile.place_size)
        self._course += self._pockets.way_out(local_map, self._facing())

    def _turn(self, heading: float, *, in_place: bool = False) -> Manoeuvre[bool]:
        """Face `heading`, or else stand for a while and say why not."""
        if (yield from self._face(heading, in_place=in_place)):
            return True
        stuck = self._pilot.obstacles()
        held = self._senses.profile.footprint.free_turn(stuck, 0.02, math.pi) == math.pi
        yield from self._pilot.wait(PATIENCE, HELD if held else NO_ROOM)
        return False

    def _face(self, heading: float, *, in_place: bool = False) -> Manoeuvre[bool]:
        """Turn to `heading` as the lidar measures it, first making room unless `in_place`."""
        pilot = self._pilot
        for retries in range(_TRIES):
            before, rested = self._senses.odometry.pose, self._senses.at_rest
            ending = yield from pilot.rotate(heading)
            yield from pilot.look()
            if rested:
                self._notice_push(before)
            if abs(wrap(heading - self._senses.pose.yaw)) < _ASKEW:
                return True
            if ending is Ending.BLOCKED and not in_place:
                yield from self._make_room(self._senses.profile.stopping_radius)
            elif ending is Ending.ARRIVED and retries:
                self._senses.doubt_delays()  # Corrections that keep missing follow late scans.
        return abs(wrap(heading - self._senses.pose.yaw)) < 5 * _ASKEW

    def _make_room(self, radius: float) -> Manoeuvre[None]:
        pilot, senses = self._pilot, self._senses
        if plan := recovery.more_room(pilot.obstacles(), senses.profile, radius):
            swing, run = plan
            heading = senses.pose.yaw + swing
            if (yield from pilot.rotate(heading)) is Ending.ARRIVED:
                pilot.disturbed = False
                goal = position(senses.pose) + cmath.rect(run, heading)
                yield from pilot.drive(goal, 1 if run > 0 else -1)
            yield from pilot.look()

    def _step(self) -> Manoeuvre[ActionResult]:
        pilot, senses = self._pilot, self._senses
        if senses.local_map.beams.unproven() and not self._feel(0.0).wall:
            yield from prove_beams(pilot, partial(self._turn, in_place=True), self._course)
        start, feeling = self._facing(), self._feel(0.0)
        if feeling.wall:  # A bump is judged at rest, from a new scan.
            yield from pilot.look()
            start, feeling = self._facing(), self._feel(0.0)
        if feeling.wall:
            return ActionResult("bump", feeling.position)
        pilot.disturbed = False
        # A pose is truest at rest, so steps flow only for an agent that has been chaining them.
        chaining = ("step", "step") in pairwise([*self._labels, "step"])
        goal = Motion(*feeling.position, self._course)
        if chaining:
            onward = not feel(senses.local_map, goal).wall
        else:
            # One that feels between its steps need not stop for that on open floor.
            moves = [label for label in self._labels if not label.startswith("feel_")]
            onward = moves[-2:] == ["step", "step"] and self._roomy(goal)
        ending = yield from self._approach(position(goal), through=onward)
        if ending is Ending.ARRIVED:
            if abs(wrap(self._course - senses.pose.yaw)) > _OFF_LINE:
                yield from pilot.rotate(self._course)
                yield from pilot.look()
            senses.refine_pose()
            self.rolling = pilot.velocity.linear > 0
            return ActionResult("step", senses.pose[:2])
        if ending in (Ending.STALLED, Ending.DISTURBED):
            self.mark_ahead()
        yield from self._retreat(start)
        if ending is Ending.STALLED:
            senses.doubt_delays()  # Late scans, too, show no progress.
        return ActionResult("bump", feeling.position)

    def _approach(self, goal: complex, *, through: bool) -> Manoeuvre[Ending]:
        pilot, senses = self._pilot, self._senses
        waited, near = 0.0, 0.3 * senses.profile.place_size
        for _ in range(100):
            rest = goal - position(senses.pose)
            if (rest * cmath.rect(1, -self._course)).real < _SHORT:
                return Ending.ARRIVED
            # So near the goal, its bearing swings with every millimetre.
            heading = cmath.phase(rest) if abs(rest) > near else self._course
            askew = abs(wrap(heading - senses.pose.yaw))
            # In a narrow way, what blocks the robot may only be a degree or two of its heading.
            aim = askew > _OFF_LINE or (waited and pilot.clearance(1, heading) > abs(rest) + GUARD)
            if aim and not (yield from self._face(heading)):
                return Ending.BLOCKED
            ending = yield from pilot.drive(goal, through=through)
            if ending is Ending.BLOCKED and waited < PATIENCE:
                waited += 0.25
                yield from pilot.wait(0.25, IN_THE_WAY)
            elif ending is Ending.ARRIVED:
                if not through:
                    yield from pilot.look()
                if abs(goal - position(senses.pose)) < near:
                    return ending
            elif ending is not Ending.ASTRAY:
                return ending
            elif abs(goal - position(senses.pose)) < near and askew <= _OFF_LINE:
                return Ending.ARRIVED
        return Ending.BLOCKED

    def _retreat(self, start: Motion) -> Manoeuvre[None]:
        """Back up to where the step began, as far as that is safe."""
        pilot = self._pilot
        yield from pilot.look()
        behind = start.since(self._senses.pose)
        if abs(behind.y) < -0.3 * behind.x < 0.5 * self._senses.profile.place_size:
            pilot.disturbed = False
            yield from pilot.drive(position(start), -1)
            yield from pilot.look()

    def mark_ahead(self) -> None:
        """Remember that something which the lidar cannot see is along the robot's nose."""
        self._mark(self._senses.pose, self._senses.profile.footprint.nose)

    def _notice_push(self, before: Motion) -> None:
        """After a turn on the spot, blame a shift of the wheels on a thing that it struck.

        Among thin legs scan matching may be as far off, and a false mark would trap the robot.
        """
        senses, radius = self._senses, self._senses.profile.footprint.radius
        back = position(before.since(senses.odometry.pose))
        if _SHORT < abs(back) < radius:
            self._mark(senses.pose.then(Motion(yaw=cmath.phase(back))), lambda _: radius)

    def _mark(self, facing: Motion, outline: Callable[[Array], Array | float]) -> None:
        """Mark a patch ahead of `facing`, from just inside the outline, as its edge is unsure."""
        width = self._senses.profile.footprint.half_width + _UNSEEN_SIZE
        across = np.arange(-width, width, RESOLUTION)
        depths = np.linspace(-RESOLUTION, 2 * _UNSEEN_SIZE, 4)[:, None]
        # Nothing is marked behind the axle, which would bar the way back.
        patch = (np.maximum(outline(across) + depths, RESOLUTION) + 1j * across).ravel()
        self._senses.local_map.mark_contact(to_start(facing, patch))
