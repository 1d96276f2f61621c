"""What the body must know about one kind of robot, read from a file."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from eca_ros.enaction.errors import InputError, unknown, within
from eca_ros.enaction.interaction import Interaction
from eca_ros.enaction.motion import Motion
from eca_ros.enaction.parameters import Declaration, Parameters, parameter
from eca_ros.enaction.turtle import ACTIONS
from eca_ros.resources import resource
from eca_ros.robot.footprint import Footprint
from eca_ros.storage.yaml_files import mapping, read_mapping

MARGIN = 0.03
"""The room that the body plans to leave around itself, in metres."""

LIDARS = ("lds01", "lds02", "lds03", "rplidar", "rplidar_1080", "gazebo")
HAZARD_TYPES = ("turtlebot3_msgs/msg/SensorState", "irobot_create_msgs/msg/HazardDetectionVector")

_REQUIRED = ("place_size", "footprint", "drive", "lidar")
_KEYS = (*_REQUIRED, "based_on", "camera", "hazards", "actions", "simulation")
_MOST_CORNERS = 100
_MOST_ANCESTORS = 8
_SLACK = 0.02
_PLACE = Declaration(0.0, "", 0.1, 5)
_RADIUS = Declaration(0.0, "", 0.02, 2)
_COORDINATE = Declaration(0.0, "", -2, 2)
_NUMBER = Declaration(0.0, "")


@dataclass(frozen=True)
class DriveLimits(Parameters):
    """The base's limits."""

    max_speed: float = parameter(0.2, "The top speed in m/s.", low=0.05, high=2)
    max_turn_rate: float = parameter(1.0, "The top rate of turn in rad/s.", low=0.3, high=10)
    acceleration: float = parameter(0.5, "The limit in m/s².", low=0.05, high=5)
    turn_acceleration: float = parameter(3.0, "The limit in rad/s².", low=0.3, high=20)
    reflexes: bool = parameter(True, "Whether the base backs away by itself from what it meets.")


@dataclass(frozen=True)
class Lidar(Parameters):
    """Where the lidar sits, and what it truly sees, whatever its messages declare."""

    x: float = parameter(0.0, "Metres ahead of the axle's centre.", low=-2, high=2)
    y: float = parameter(0.0, "Metres to the left of it.", low=-2, high=2)
    yaw: float = parameter(0.0, "Radians to the left of forward.", low=-6.3, high=6.3)
    inverted: bool = parameter(False, "Whether it hangs upside down.")
    blind: float = parameter(0.16, "It sees nothing nearer, in metres.", low=0, high=1)
    reach: float = parameter(8.0, "It sees nothing farther, in metres.", low=1, high=200)
    rate: float = parameter(5.0, "Scans a second, at least.", low=3, high=100)

    @property
    def mount(self) -> Motion:
        """Its pose on the base."""
        return Motion(self.x, self.y, self.yaw)


@dataclass(frozen=True)
class Camera(Parameters):
    """Where the camera sits, and its topics. It is read only if the body is given things."""

    topic: str = parameter("", "Its images. A name that ends in /compressed has compressed ones.")
    x: float = parameter(0.0, "Metres ahead of the axle's centre.", low=-2, high=2)
    y: float = parameter(0.0, "Metres to the left of it.", low=-2, high=2)
    z: float = parameter(0.1, "Metres above the floor.", low=0.02, high=2)
    roll: float = parameter(0.0, "Radians about its axis: 3.14 is upside down.", low=-3.2, high=3.2)
    pitch: float = parameter(0.0, "Radians below level.", low=-0.5, high=1)
    yaw: float = parameter(0.0, "Radians to the left of forward.", low=-0.5, high=0.5)
    fov: float = parameter(1.09, "Its width in radians, if it is uncalibrated.", low=0.3, high=2.5)

    @property
    def position(self) -> complex:
        """Its place on the base."""
        return complex(self.x, self.y)

    @property
    def compressed(self) -> bool:
        """Whether its topic carries `CompressedImage`."""
        return self.topic.endswith("/compressed")

    @property
    def info_topic(self) -> str:
        """The topic of its `CameraInfo`, which lies beside that of the images."""
        folder, slash, _ = self.topic.removesuffix("/compressed").rpartition("/")
        return f"{folder}{slash}camera_info"


@dataclass(frozen=True)
class Simulated(Parameters):
    """What only the simulator needs to know."""

    lidar: str = parameter("lds01", "The lidar whose faults are imitated.", choices=LIDARS)
    mass: float = parameter(2.0, "Kilograms.", low=0.2, high=100)
    wheel_radius: float = parameter(0.033, "Metres.", low=0.02, high=0.1)
    wheel_separation: float = parameter(0.2, "Metres.", low=0.05, high=2)
    command_step: float = parameter(0.0, "Commands are truncated to this.", low=0, high=0.02)
    command_timeout: float = parameter(0.0, "Seconds until it stops; 0 for never.", low=0)
    posts: bool = parameter(False, "Whether it has the TurtleBot 4's tower.")
    loads_gazebo_sensors: bool = parameter(
        False, "Whether its Gazebo model loads the Sensors system, which may be loaded only once."
    )
    reliable_scan: bool = parameter(False, "Whether `scan` is reliable or best effort.")
    reliable_odom: bool = parameter(True, "Whether `odom` is reliable or best effort.")


class SensorAction(NamedTuple):
    """An action of the user's own, whose outcome and position are read from a topic."""

    topic: str
    outcomes: tuple[Interaction, ...]
    max_age: float
    """The seconds without a reading after which the sensor is at fault."""


@dataclass(frozen=True)
class Profile:
    """One kind of robot."""

    name: str
    place_size: float
    footprint: Footprint
    drive: DriveLimits
    lidar: Lidar
    hazards: Mapping[str, str]
    """Each hazard topic, with its type."""
    actions: Mapping[str, SensorAction]
    simulation: Simulated
    camera: Camera | None = None

    @property
    def stopping_radius(self) -> float:
        """The radius that must be free where the robot stops, so that it can turn and still see."""
        blind = self.lidar.blind + math.hypot(self.lidar.x, self.lidar.y)
        return max(self.footprint.radius + MARGIN, blind + 0.01)

    def with_place_size(self, place_size: float) -> Profile:
        """Return this robot with another length of step; 0 keeps its own."""
        size = float(_PLACE.read("place_size", place_size or self.place_size))
        least = math.ceil(200 * (self.stopping_radius + _SLACK)) / 100
        if size < least:
            raise InputError(
                f"{self.name} needs places at least {least} m wide to turn and see the walls; "
                f"raise place_size from {size}"
            )
        return replace(self, place_size=size)

    def with_mount(self, mount: Motion, *, inverted: bool = False) -> Profile:
        """Return this robot with its lidar where `/tf_static` puts it."""
        lidar = replace(self.lidar, x=mount.x, y=mount.y, yaw=mount.yaw, inverted=inverted)
        return replace(self, lidar=lidar)


def profile_names() -> list[str]:
    """List the robots that come with the package."""
    return sorted(path.stem for path in resource("config", "robots").glob("*.yaml"))


def load_profile(robot: str | os.PathLike[str]) -> Profile:
    """Return the profile of a listed robot, or the one in a YAML file."""
    path = _locate(os.fspath(robot), Path())
    data = _inherited(path, _MOST_ANCESTORS)
    with within(path):
        if missing := [key for key in _REQUIRED if not data.get(key)]:
            raise InputError(
                f"it lacks {', '.join(missing)}; add that, or a line such as `based_on: tb3_burger`"
            )
        sections: dict[str, Any] = {}
        for key, read in _SECTIONS.items():
            with within(key):
                sections[key] = read(mapping(data.get(key)))
        profile = Profile(path.stem, 0.0, _footprint(data["footprint"]), **sections)
        return profile.with_place_size(float(_PLACE.read("place_size", data["place_size"])))


def _locate(robot: str, folder: Path) -> Path:
    if robot in profile_names():
        return resource("config", "robots", f"{robot}.yaml")
    path = folder / os.path.expanduser(robot)  # noqa: PTH111 - Path's raises for an unknown user.
    if path.suffix or "/" in robot or os.path.isfile(path):  # noqa: PTH113 - Path's may raise.
        return path
    raise unknown("robot", robot, profile_names())


def _inherited(path: Path, ancestors: int) -> dict[str, Any]:
    """Return a file's settings on top of those of the profile that it is based on."""
    with within(path):
        own = read_mapping(path)
        for key in own:
            if key not in _KEYS:
                raise unknown("setting", key, _KEYS)
        if "based_on" not in own:
            return own
        parent = _locate(str(own["based_on"]), path.parent)
        if not ancestors:
            raise InputError("based_on goes round in a circle; end it with one of our robots")
    data = _inherited(parent, ancestors - 1)
    for key, value in own.items():
        merge = isinstance(value, dict) and isinstance(data.get(key), dict)
        data[key] = data[key] | value if merge else value
    return data


def _footprint(data: object) -> Footprint:
    if isinstance(data, str):
        return Footprint.circle(float(_RADIUS.read("footprint", data)))
    if not (
        isinstance(data, list)
        and 3 <= len(data) <= _MOST_CORNERS
        and all(isinstance(corner, list) and len(corner) == 2 for corner in data)
    ):
        raise InputError(f"footprint must be a radius, or 3 to {_MOST_CORNERS} corners as [x, y]")
    corners = [[float(_COORDINATE.read("a footprint's corner", n)) for n in each] for each in data]
    return Footprint([(x, y) for x, y in corners])


def _hazards(data: dict[str, Any]) -> dict[str, str]:
    for kind in data.values():
        if kind and kind not in HAZARD_TYPES:
            raise unknown("type", str(kind), HAZARD_TYPES)
    return {topic: kind for topic, kind in data.items() if kind}


def _actions(data: dict[str, Any]) -> dict[str, SensorAction]:
    actions, labels = {}, set(ACTIONS)
    for name, entry in data.items():
        with within(name):
            if name in ACTIONS.values():
                raise InputError("the body already has this action; choose another name")
            actions[name] = _action(name, mapping(entry))
            for outcome in actions[name].outcomes:
                if outcome.label in labels:
                    raise InputError(f"the label {outcome.label!r} is taken; choose another")
                labels.add(outcome.label)
    return actions


def _action(name: str, entry: dict[str, Any]) -> SensorAction:
    for key in entry:
        if key not in SensorAction._fields:
            raise unknown("setting", key, SensorAction._fields)
    topic, outcomes = entry.get("topic"), mapping(entry.get("outcomes"))
    if not (topic and isinstance(topic, str) and outcomes):
        raise InputError("an action needs a `topic`, and `outcomes` with a value for each label")
    interactions = tuple(
        Interaction(label, name, float(_NUMBER.read(f"the value of {label}", value)))
        for label, value in outcomes.items()
    )
    max_age = Declaration(0.0, "", 0.05, 60).read("max_age", entry.get("max_age", 1.0))
    return SensorAction(topic, interactions, float(max_age))


_SECTIONS: dict[str, Any] = {
    "drive": DriveLimits.of,
    "lidar": Lidar.of,
    "camera": lambda data: camera if (camera := Camera.of(data)).topic else None,
    "hazards": _hazards,
    "actions": _actions,
    "simulation": Simulated.of,
}
