"""A TurtleBot's base in MuJoCo: a velocity in; scans, odometry, time and contacts out.

The robot is a hull with the profile's outline, on two driven wheels and frictionless casters. Each
wheel's slip changes twice a second. A TurtleBot 3 truncates commands to steps of 0.01 and obeys
them for ever; a TurtleBot 4 drops one after 0.5 s.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import mujoco
import numpy as np

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.motion import Motion, Point, wrap
from eca_ros.enaction.parameters import parameter
from eca_ros.robot.body import TICK, BodyParameters
from eca_ros.robot.geometry import Array
from eca_ros.robot.localization.odometry import STOP, Velocity
from eca_ros.robot.profile import LIDARS, Profile
from eca_ros.robot.sensing.scan import Scan
from eca_ros.simulation.arena import Arena, load_arena
from eca_ros.simulation.lidars import MODELS
from eca_ros.simulation.model import LIDAR_HEIGHT, TIMESTEP, model_xml
from eca_ros.simulation.paints import LIGHTS
from eca_ros.simulation.shapes import Box

_STEPS = round(TICK / TIMESTEP)
_GRIP_TICKS = 10
_VISIBLE = np.array([0, 1, 0, 0, 0, 0], np.uint8)


@dataclass(frozen=True)
class SimulationParameters(BodyParameters):
    """The robot, its surroundings and its faults."""

    map: str = parameter(
        "small_loop", "A maze's name, `random_flat`, a text map, or a Nav2 map's `.yaml`."
    )
    start: str = parameter(
        "", "ROW,COLUMN,HEADING on a text map, X,Y,DEGREES on any other, `random`, or empty."
    )
    slip: float = parameter(
        0.05,
        "The mean share of the wheels' motion that is lost. Each wheel's varies by half of that.",
        low=0,
        high=0.3,
    )
    yaw_bias: float = parameter(
        0.05,
        "The radians that the robot veers left in a metre, unseen by odometry.",
        low=-1,
        high=1,
    )
    lidar: str = parameter(
        "profile", "The lidar whose faults are imitated.", choices=("profile", *LIDARS)
    )
    light: str = parameter("day", "The light that the camera sees by.", choices=tuple(LIGHTS))
    change: str = parameter(
        "none",
        "`move` puts a good thing elsewhere, and `door` shuts a door on the best way.",
        choices=("none", "move", "door"),
    )
    change_at: int = parameter(2000, "The interactions after which the change comes.", low=1)
    bodies: int = parameter(1, "How many robots share the room.", low=1, high=16)


class Sample(NamedTuple):
    """What the base publishes in one tick."""

    time: float
    odometry: Motion
    velocity: Velocity
    """As the wheels measure it."""
    scan: Scan | None


class Base:
    """The physics, the motors' controller and the lidar's driver."""

    def __init__(
        self,
        parameters: SimulationParameters,
        *,
        seed: int = 0,
        arena: Arena | None = None,
        props: Sequence[Box] = (),
    ) -> None:
        self.parameters = parameters
        self.profile: Profile = parameters.profile()
        self.arena = arena or load_arena(parameters.map, self.profile.place_size, parameters.start)
        chosen = (
            self.profile.simulation.lidar if parameters.lidar == "profile" else parameters.lidar
        )
        self.lidar = MODELS[chosen]
        self.time = 0.0
        self.odometry = Motion()
        self.contacts = 0
        """How many times the hull has come to touch anything."""
        self.touching = False
        self._random = np.random.default_rng(seed)
        self._model = mujoco.MjModel.from_xml_string(
            model_xml(self.profile, self.arena.boxes, props)
        )
        self._data = mujoco.MjData(self._model)
        self._ticks = 0
        self._command, self._commanded = STOP, 0.0
        self._grip = 1.0, 1.0
        self._begin_sweep(0.0)
        self.place(self.arena.start)
        if self._data.contact.geom1.any():
            raise InputError(
                f"{self.profile.name} touches something at its start; choose another start"
            )

    @property
    def pose(self) -> Motion:
        """The true pose in the arena."""
        x, y, _, w, _, _, z = self._data.qpos[:7].tolist()
        return Motion(x, y, wrap(2 * math.atan2(z, w)))

    def place(self, pose: Motion) -> None:
        """Put the robot down somewhere. Its odometry does not notice."""
        half = pose.yaw / 2
        self._data.qpos[:7] = pose.x, pose.y, 0, math.cos(half), 0, 0, math.sin(half)
        mujoco.mj_forward(self._model, self._data)

    def move_prop(self, index: int, x: float, y: float, yaw: float | None = None) -> None:
        """Put one of the `props` somewhere else."""
        self._data.mocap_pos[index, :2] = x, y
        if yaw is not None:
            self._data.mocap_quat[index] = math.cos(yaw / 2), 0, 0, math.sin(yaw / 2)

    def command(self, velocity: Velocity) -> None:
        """Take a `cmd_vel`, clamped and truncated as the firmware does it."""
        if not all(map(math.isfinite, velocity)):
            velocity = STOP
        drive, step = self.profile.drive, self.profile.simulation.command_step
        linear = min(max(velocity.linear, -drive.max_speed), drive.max_speed)
        angular = min(max(velocity.angular, -drive.max_turn_rate), drive.max_turn_rate)
        if step:
            linear, angular = (math.trunc(round(v / step, 6)) * step for v in (linear, angular))
        self._command, self._commanded = Velocity(linear, angular), self.time

    def advance(self) -> Sample:
        """Simulate one `TICK`."""
        simulated, data = self.profile.simulation, self._data
        if 0 < simulated.command_timeout < self.time - self._commanded:
            self._command = STOP
        radius, track = simulated.wheel_radius, simulated.wheel_separation / 2
        if self._ticks % _GRIP_TICKS == 0:
            left, right = 1 - self.parameters.slip * self._random.uniform(0.5, 1.5, 2)
            veer = self.parameters.yaw_bias * track
            self._grip = float(left) * (1 - veer), float(right) * (1 + veer)
        # A tyre gives the floor only `grip` of what the motor does and its encoder counts.
        linear, angular = self._command
        data.ctrl[0] = (linear - angular * track) / radius * self._grip[0]
        data.ctrl[1] = (linear + angular * track) / radius * self._grip[1]
        data.qpos[7:] = 0
        for _ in range(_STEPS):
            mujoco.mj_step(self._model, data)
            touching = any(data.contact.geom1.tolist())  # The floor is geom 0.
            self.contacts += touching and not self.touching
            self.touching = touching
        left, right = (
            radius * a / g for a, g in zip(data.qpos[7:].tolist(), self._grip, strict=True)
        )
        run, turn = (left + right) / 2, (right - left) / (2 * track)
        arc = Motion(run * math.cos(turn / 2), run * math.sin(turn / 2), turn)
        self.odometry = self.odometry.then(arc)
        self._ticks += 1
        self.time = self._ticks * TICK
        return Sample(self.time, self.odometry, Velocity(run / TICK, turn / TICK), self._sweep())

    def _begin_sweep(self, time: float) -> None:
        self._sweep_start, self._angles = time, self.lidar.angles(self._random)
        self._distances = np.empty(len(self._angles))
        self._cast = 0

    def _sweep(self) -> Scan | None:
        """Cast the beams that are due, so that a scan on the move is smeared as a real one is."""
        lidar, beams = self.lidar, len(self._angles)
        share = (self.time - self._sweep_start) * lidar.rate + 1e-9
        due = beams if share >= 1 else 0 if lidar.instant else int(share * beams)
        if due > self._cast:
            self._distances[self._cast : due] = self._rays(self._angles[self._cast : due])
            self._cast = due
        if due < beams:
            return None
        scan = Scan(
            self.time if lidar.instant else self._sweep_start,
            float(self._angles[0]),
            float(self._angles[1] - self._angles[0]),
            lidar.report(self._distances, self._random).astype(float),
            float(lidar.declares[0]),
            float(lidar.declares[1]),
            0.0 if lidar.instant else 1 / (lidar.rate * beams),
        )
        self._begin_sweep(self._sweep_start + 1 / lidar.rate)
        return scan

    def _rays(self, angles: Array) -> Array:
        mount = self.profile.lidar
        x, y, yaw = self.pose.then(mount.mount)
        return self.cast((x, y), yaw + (-angles if mount.inverted else angles), self.lidar.sees[1])

    def cast(self, origin: Point, angles: Array, cutoff: float) -> Array:
        """Return how far rays go in the arena at the lidar's height; -1 where they meet nothing."""
        rays = np.zeros((len(angles), 3))
        rays[:, 0], rays[:, 1] = np.cos(angles), np.sin(angles)
        distances = np.empty(len(angles))
        mujoco.mj_multiRay(
            m=self._model,
            d=self._data,
            pnt=np.array([*origin, LIDAR_HEIGHT]),
            vec=rays.ravel(),
            geomgroup=_VISIBLE,
            flg_static=True,
            bodyexclude=-1,
            geomid=np.empty(len(angles), np.int32),
            dist=distances,
            normal=None,
            nray=len(angles),
            cutoff=cutoff,
        )
        return distances
