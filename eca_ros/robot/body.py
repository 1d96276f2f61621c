"""The TurtleBot's body: sensors and a clock in; a velocity, an answer or a fault out."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.motion import Motion, Point
from eca_ros.enaction.parameters import parameter
from eca_ros.enaction.turtle import TurtleValues, value_parameter
from eca_ros.robot.control.motion_controller import PATIENCE, ActionResult, MotionController
from eca_ros.robot.control.motions import Manoeuvre, Pilot
from eca_ros.robot.localization.odometry import STOP, Velocity
from eca_ros.robot.profile import Profile, load_profile
from eca_ros.robot.sensing.custom_actions import CustomSensor
from eca_ros.robot.sensing.hazards import Hazard
from eca_ros.robot.sensing.reaching import Reaching
from eca_ros.robot.sensing.scan import Scan
from eca_ros.robot.sensing.senses import Senses
from eca_ros.robot.things import Thing, load_things, thing_interactions

if TYPE_CHECKING:
    from eca_ros.robot.sensing.sight import Sight

TICK = 0.05
"""The seconds between calls of `Body.tick`."""

UNCOMMANDED = "the robot moves uncommanded, by a reflex, a push or teleop; waiting for it to stop"
JUMPED = "odometry was reset or jumped, so the pose is lost"


@dataclass(frozen=True)
class BodyParameters(TurtleValues):
    """Which robot this is, and what its interactions are worth."""

    robot: str = parameter(
        "tb3_burger", "`tb3_burger`, `tb3_waffle`, `tb4_standard`, `tb4_lite` or a profile's path."
    )
    place_size: float = parameter(
        0.0, "The length of a step in metres; 0 for the profile's.", low=0, high=5
    )
    things: str = parameter("", "`cones`, or a file of things to reach or avoid; empty for none.")
    camera: bool = parameter(True, "Whether things are known by sight, or by the topic `thing`.")
    look_value: float = value_parameter(-1.0, "a look, whatever it sees")

    def profile(self) -> Profile:
        """Return the profile that these parameters name."""
        return load_profile(self.robot).with_place_size(self.place_size)


class Report(NamedTuple):
    """What one tick gives."""

    velocity: Velocity = STOP
    enacted: Enacted | None = None
    """The answer to the intention, given once."""
    fault: str = ""
    """What is wrong now, whether or not anything is intended."""
    pose_lost: bool = False
    """Given once: the intention was dropped unanswered, and the agent must be interrupted."""


class Body:
    """Enacts one intention at a time. Every `now` is in seconds on the clock that drives `tick`."""

    def __init__(self, profile: Profile, values: TurtleValues | None = None) -> None:
        own = [outcome for action in profile.actions.values() for outcome in action.outcomes]
        interactions = [*(values or TurtleValues()).interactions(), *own]
        self.reaching: Reaching | None = None
        self.sight: Sight | None = None
        """Takes the camera's messages, where the body has things to see."""
        if isinstance(values, BodyParameters) and (things := load_things(values.things)):
            interactions += thing_interactions(things, values.look_value if values.camera else None)
            self.sight = _sight(things, profile) if values.camera else None
            self.reaching = self.sight or Reaching(things)
        self.coupling = Coupling(interactions, place_size=profile.place_size)
        self._now = self._ticked = self._hazard_since = -math.inf
        self._loss = ""
        self._hazards: list[Hazard] = []
        self._manoeuvre: Manoeuvre[ActionResult] | None = None
        self._origin: Motion | None = None
        """The pose at the last answer."""
        self._restart(profile)

    @property
    def profile(self) -> Profile:
        """The robot, with its lidar where it was last said to be."""
        return self.senses.profile

    @property
    def busy(self) -> bool:
        """Whether an intention awaits its answer."""
        return self._manoeuvre is not None

    def take_scan(self, scan: Scan, now: float) -> None:
        """Take a scan."""
        self._keep_time(now)
        self.senses.take_scan(scan, now)
        if self.senses.carried:
            self.lose_pose("the robot was carried elsewhere, so the pose is lost")
        if self.sight:
            self.sight.take_scan(scan, now)

    def take_odometry(self, stamp: float, pose: Motion, now: float) -> None:
        """Take an odometry message's stamp and pose."""
        self._keep_time(now)
        if not self.senses.take_odometry(stamp, pose, now):
            self._start_afresh(JUMPED)
        if self.sight:
            self.sight.take_pose(self.senses.pose, now)

    def take_hazards(self, hazards: Collection[Hazard], now: float) -> None:
        """Take all the hazards that hold now. They last until a later call leaves them out."""
        self._keep_time(now)
        if hazards and not self._hazards:
            self._hazard_since, self._pilot.disturbed = now, True
            self._struck = self._pilot.velocity.linear > 0 and Hazard.WHEEL_DROP not in hazards
            if self._struck:
                self._controller.mark_ahead()
        if Hazard.WHEEL_DROP in {*hazards} ^ {*self._hazards}:
            self.lose_pose("the robot was lifted, so the pose is lost")
        self._hazards = [hazard for hazard in Hazard if hazard in hazards]

    def take_reading(
        self, action: str, label: str, position: Point | None, stamp: float, now: float
    ) -> None:
        """Take a reading for one of `profile.actions`; its position is in the base's frame."""
        self._keep_time(now)
        self._sensors[action].take(label, position, stamp, now)

    def mount_lidar(self, mount: Motion, *, inverted: bool = False) -> None:
        """Replace the profile's mount by the one on `/tf_static`."""
        old = self.profile.lidar
        self.senses.profile = self.profile.with_mount(mount, inverted=inverted)
        if inverted != old.inverted or max(map(abs, mount.since(old.mount))) > 0.02:
            used = self.busy or self._origin is not None
            self.lose_pose("the lidar's mount has changed, so the pose is lost" if used else "")

    def begin(self, intended: Intended) -> None:
        """Start on an intention, in place of any other. A bad one raises `InputError`."""
        action = self.coupling.resolve(intended).action
        sensor = self._sensors.get(action)
        self._manoeuvre = sensor.enact(self._pilot) if sensor else self._controller.enact(action)
        if self.reaching:
            self._manoeuvre = self.reaching.enact(action, self._pilot, self._manoeuvre)
        self._halted, self._struck = True, False

    def abandon(self) -> None:
        """Drop the intention, and count displacement from here: for a new run."""
        self._manoeuvre, self._origin = None, None

    def lose_pose(self, reason: str) -> None:
        """Drop the intention and all that is remembered, as after an emergency stop."""
        self.senses.forget()
        self._start_afresh(reason)

    def tick(self, now: float, *, leased: bool = True, trouble: str = "") -> Report:
        """Advance by one tick.

        A motion starts, or resumes after a fault, only while `leased`; one that is under way goes
        on to its end. `trouble` is a fault of the caller's own, which halts it like any other.
        """
        self._keep_time(now)
        elapsed, self._ticked = min(now - self._ticked, 2 * TICK), now
        if self._loss:
            report, self._loss = Report(fault=self._loss, pose_lost=True), ""
        else:
            fault = trouble or self.senses.trouble(now) or self._disturbance(now)
            self._halted = bool(fault) or (self._halted and not leased)
            if self._halted or self._manoeuvre is None or self.senses.local_map.view is None:
                report = Report(fault=fault)
            else:
                report = self._advance(self._manoeuvre, now, elapsed)
        self._pilot.velocity = report.velocity
        self.senses.odometry.command(now, elapsed, report.velocity)
        return report

    def _advance(self, manoeuvre: Manoeuvre[ActionResult], now: float, elapsed: float) -> Report:
        pose = self.senses.pose
        origin = self._origin = self._origin or pose
        self._pilot.advance(now, elapsed)
        try:
            velocity = next(manoeuvre)
        except StopIteration as end:
            label, place = end.value
            self._manoeuvre, self._origin, self._struck = None, pose, False
            enacted = Enacted(label, place and origin.to_end(place), pose.since(origin))
            # Unless the next step has been intended by the next tick, that tick stops the base.
            rolling = self._pilot.velocity.linear if self._controller.rolling else 0.0
            return Report(Velocity(rolling), enacted.canonical())
        if self._hazards and velocity != STOP and velocity.linear >= 0:
            self._struck = False  # Only backing away is allowed.
            return Report(fault=self._hazards[-1].value)
        # A complaint is a fault like any other: the motion goes on only under a lease.
        self._halted = bool(self._pilot.complaint)
        return Report(velocity, fault=self._pilot.complaint)

    def _disturbance(self, now: float) -> str:
        if self._hazards:
            # A step that struck something may back away from it, or a pressed bumper would last.
            if self._struck and now - self._hazard_since > PATIENCE:
                return ""
            self._pilot.disturbed = True
            return self._hazards[-1].value
        if self.senses.odometry.uncommanded():
            # A Create 3 backs away by reflex from what its bumper or cliff sensors have met.
            backing = self.senses.odometry.velocity().linear < -0.04
            self._pilot.disturbed |= backing and self.profile.drive.reflexes
            return UNCOMMANDED
        return ""

    def _keep_time(self, now: float) -> None:
        if now < self._now - TICK:
            self._restart(self.profile)
            self._loss = "the clock went back, so the pose is lost"
        self._now = now

    def _restart(self, profile: Profile) -> None:
        self.senses = Senses(profile)
        self._sensors = {name: CustomSensor(action) for name, action in profile.actions.items()}
        self._hazard_since = self._ticked = -math.inf
        self._start_afresh("")

    def _start_afresh(self, loss: str) -> None:
        self._pilot = Pilot(self.senses)
        self._controller = MotionController(self._pilot)
        if self.reaching:
            self.reaching.forget()
        self.abandon()
        self._halted, self._struck, self._loss = True, False, loss or self._loss


def _sight(things: tuple[Thing, ...], profile: Profile) -> Sight:
    from eca_ros.robot.sensing.sight import Sight  # Only a robot that sees needs OpenCV.

    return Sight(things, profile)
