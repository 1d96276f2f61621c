"""An ordinary drive: what the body would have felt along it, and the bundles that this gives."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from eca_ros import catalog
from eca_ros.analysis.drives.sensors import Sensors, read_sensors
from eca_ros.analysis.recording import Recording
from eca_ros.analysis.runs.trace import Column
from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import Enacted
from eca_ros.enaction.motion import Motion, Point, wrap
from eca_ros.enaction.turtle import TurtleValues
from eca_ros.robot.diagnostics.check import FASTEST, Finding
from eca_ros.robot.localization.odometry import Odometry
from eca_ros.robot.perception import Feeling, feel_scan
from eca_ros.robot.profile import Profile, load_profile
from eca_ros.robot.sensing.scan import Scan

_CLOCKS_AGREE = 1.0
_TURNED = math.radians(80)
_AHEAD = math.radians(50)
_INTO = 0.71
"""The places from a square's centre to its corner."""
_RECENT_WALLS = 12


class Frame(NamedTuple):
    """One scan along the drive, in seconds from its start. A flawed one has no feelings."""

    time: float
    pose: Motion
    scan: Scan
    feelings: dict[str, Feeling]


@dataclass
class RecordedDrive:
    """What an ordinary bag says of one robot."""

    sensors: Sensors
    profile: Profile
    path: Column
    """Rows of time, x, y, yaw."""
    frames: list[Frame] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    experience: list[tuple[float, Enacted | None]] = field(default_factory=list)
    """The interactions that the drive amounts to; None where it amounts to none."""
    bundles: list[list[str]] = field(default_factory=list)

    @property
    def distance(self) -> float:
        """The metres driven, without odometry's jumps."""
        table = np.frombuffer(self.sensors.poses).reshape(-1, 5)
        # Messages may arrive in bursts, and stamps may stand still: the longer interval holds.
        times = np.diff(table[:, :2], axis=0, prepend=table[:1, :2]).max(axis=1).clip(0).cumsum()
        odometry, poses = Odometry(FASTEST), map(Motion._make, table[:, 2:].tolist())
        driven = np.fromiter(map(odometry.add, times.tolist(), poses), bool)[1:]
        return float(np.hypot(*np.diff(table[:, 2:4], axis=0).T)[driven].sum())


def find_drives(recording: Recording, robot: str | None = None) -> list[RecordedDrive]:
    """Analyse each robot that no agent ran. `robot` is a profile; by default it is guessed."""
    stated = load_profile(robot) if robot else None
    ran = {trace.namespace for trace in recording.traces}
    robots, notes = read_sensors(recording.bag, without=ran)
    recording.notes += notes
    return [analyse_drive(sensors, stated) for sensors in robots]


def analyse_drive(sensors: Sensors, stated: Profile | None) -> RecordedDrive:
    """Feel each scan from where it was taken, and let a fresh `eca` learn from the drive."""
    profile = sensors.inspection.profile(stated)
    odometry = np.frombuffer(sensors.poses).reshape(-1, 5)
    arrivals = np.array([arrival for arrival, _ in sensors.scans])
    start = min([*arrivals[:1], *odometry[:1, 0]])
    drive = RecordedDrive(sensors, profile, odometry[:, [0, 2, 3, 4]] - [start, 0, 0, 0])
    drive.findings = [_of_bag(each, sensors) for each in sensors.inspection.findings(stated)]
    for (arrival, scan), pose in zip(sensors.scans, _poses(sensors, odometry), strict=True):
        try:
            feelings = feel_scan(scan, profile)
        except InputError:  # The findings say what is wrong with such scans.
            feelings = {}
        drive.frames.append(Frame(float(arrival - start), pose, scan, feelings))
    drive.experience = list(_experience(drive.frames, profile.place_size))
    coupling = Coupling(TurtleValues().interactions(), place_size=profile.place_size)
    agent = catalog.make_agent("eca", coupling)
    for _, enacted in drive.experience:
        if enacted is None:
            agent.interrupt()
        else:
            agent.learn(enacted)
    drive.bundles = agent.knowledge()["bundles"]
    return drive


def _of_bag(finding: Finding, sensors: Sensors) -> Finding:
    """A sensor that the bag lacks may have been working, and only not recorded."""
    name = finding.subject
    if name in {"scan", "odom"} and getattr(sensors, name) is None:
        return finding._replace(text=f"the bag holds no {name}", fix=f"record {name} too")
    return finding


def _poses(sensors: Sensors, odometry: Column) -> list[Motion]:
    """Return each scan's pose: by stamps where both sensors share a clock, else by arrival."""
    if not (len(odometry) and sensors.scans):
        return [Motion()] * len(sensors.scans)
    scans = np.array([(arrival, scan.stamp) for arrival, scan in sensors.scans])
    lags = [np.median(times[:, 0] - times[:, 1]) for times in (scans, odometry)]
    clock = int(abs(lags[0] - lags[1]) < _CLOCKS_AGREE and (np.diff(odometry[:, 1]) >= 0).all())
    columns = odometry[:, 2], odometry[:, 3], np.unwrap(odometry[:, 4])
    x, y, yaw = (np.interp(scans[:, clock], odometry[:, clock], each).tolist() for each in columns)
    return list(map(Motion, x, y, map(wrap, yaw)))


def _experience(frames: Sequence[Frame], place: float) -> Iterator[tuple[float, Enacted | None]]:
    """Cut a drive into the body's own steps and turns, and feel all round after each.

    Each keeps its true displacement, curved or not. Backing up or a jump is an interruption, and
    so is entering a place that felt like a wall: the body would have bumped there.
    """
    anchor: Motion | None = None
    walls: deque[Point] = deque(maxlen=_RECENT_WALLS)
    for time, pose, _, feelings in frames:
        if not feelings:
            continue
        if anchor is not None:
            moved = pose.since(anchor)
            if math.hypot(moved.x, moved.y) < place and abs(moved.yaw) < _TURNED:
                continue
            movement = _movement(moved, place)
            if movement is None or any(math.dist(w, pose[:2]) < _INTO * place for w in walls):
                movement = None
                walls.clear()
            yield time, movement
        anchor = pose
        walls.extend(pose.to_start(each.position) for each in feelings.values() if each.wall)
        for action, feeling in feelings.items():
            yield time, Enacted(feeling.label(action), feeling.position, Motion())


def _movement(moved: Motion, place: float) -> Enacted | None:
    length, turn = math.hypot(moved.x, moved.y), abs(moved.yaw)
    if length < place and turn < math.pi - _TURNED:
        return Enacted("turn_left" if moved.yaw > 0 else "turn_right", (0.0, 0.0), moved)
    if place <= length < 1.5 * place and abs(math.atan2(moved.y, moved.x)) < _AHEAD:
        return Enacted("step", (moved.x, moved.y), moved)
    return None
