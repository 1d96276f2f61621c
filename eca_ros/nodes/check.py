"""The `check` node: listens to a robot for a few seconds, and says whether it is ready.

It has no publisher for velocities or intentions, so it cannot move the robot.
"""

from __future__ import annotations

import functools
import json
import math
import os
import sys
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rclpy.qos import qos_profile_sensor_data

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.parameters import parameter
from eca_ros.msg import WatchdogStatus
from eca_ros.nodes.base import BaseNode, run
from eca_ros.nodes.status import OK, Condition, one_line, steady_timer
from eca_ros.nodes.support import discovery, topics
from eca_ros.nodes.turtlebot_io.clock import NO_CLOCK, PAUSED
from eca_ros.nodes.turtlebot_io.live_graph import LiveGraph
from eca_ros.nodes.turtlebot_io.senses import TRANSFORMS, hear_transforms
from eca_ros.nodes.turtlebot_io.velocity import NEWEST, STATUS_TOPIC
from eca_ros.nodes.watchdog import CmdVelParameters
from eca_ros.robot.diagnostics import wiring
from eca_ros.robot.diagnostics.camera_check import CameraInspection
from eca_ros.robot.diagnostics.check import Finding, Inspection, ready
from eca_ros.robot.profile import Camera, Profile, load_profile, profile_names
from eca_ros.robot.sensing.scan import Scan
from eca_ros.robot.things import load_things
from eca_ros.storage.messages.building import Message
from eca_ros.storage.messages.parsing import read_stamp

NOT_READY = 1
INTERRUPTED = 130

_DISCOVERY_SECONDS = 3.0
_MOST_MESSAGES = 20_000
_SAME_CLOCK = 5.0


@dataclass(frozen=True)
class CheckParameters(CmdVelParameters):
    """What is checked, and how it is told."""

    robot: str = parameter("", "The robot's profile; empty to guess it.")
    seconds: float = parameter(3.0, "How long to listen, once messages come.", low=1, high=60)
    things: str = parameter("", "A file of things to look for, which makes the camera needed.")
    image: str = parameter("", "A new .png file for what the camera sees.")
    json: bool = parameter(False, "Print JSON.")


class _Arrival(NamedTuple):
    topic: str
    message: Message
    system: float
    simulated: float


class CheckNode(BaseNode):
    """Keeps what it hears, as only the end shows which clock the robot lives by."""

    def __init__(self) -> None:
        super().__init__("check")
        self._given = self.settings.read(CheckParameters)
        self._stated = load_profile(self._given.robot) if self._given.robot else None
        self._graph, self._inspection = LiveGraph(self), Inspection()
        self._arrivals: deque[_Arrival] = deque(maxlen=_MOST_MESSAGES)
        self._epoch = time.time() - time.monotonic()
        self._simulated, self._clock_moved = math.nan, -math.inf
        self._emergency = ""
        self._patience = time.monotonic() + _DISCOVERY_SECONDS
        self._first: dict[str, float] = {}
        for topic, kind in (("scan", wiring.SCAN), ("odom", wiring.ODOMETRY)):
            hear = functools.partial(self._hear, topic)
            self.create_subscription(topics.message_type(kind), topic, hear, topics.SENSOR)
        clock = topics.message_type("rosgraph_msgs/msg/Clock")
        self.create_subscription(clock, "/clock", self._hear_clock, NEWEST)
        self.create_subscription(WatchdogStatus, STATUS_TOPIC, self._hear_watchdog, NEWEST)
        hear_transforms(self, self._inspection.take_transforms)
        self._things = load_things(self._given.things)
        self._cameras: dict[str, CameraInspection] = {}
        if self._things or self._given.image:
            self._check_image_file()
            for profile in [self._stated] if self._stated else map(load_profile, profile_names()):
                self._watch(profile.camera)
        steady_timer(self, 0.1, self._conclude_when_due)

    def condition(self) -> Condition:
        """Return what it waits for."""
        return Condition(OK, f"listening to the robot in the namespace {self.get_namespace()}")

    def close(self) -> None:
        """An unfinished check is no success."""
        if self.signalled:
            self.finish(INTERRUPTED)

    def _check_image_file(self) -> None:
        image = Path(self._given.image)
        if self._given.image and (image.exists() or image.suffix.lower() != ".png"):
            raise InputError(f"{image}: name a .png file that does not exist yet")
        if not image.parent.is_dir():
            raise InputError(f"{image.parent}: no such folder")

    def _watch(self, camera: Camera | None) -> None:
        if camera and camera.topic not in self._cameras:
            seen = self._cameras[camera.topic] = CameraInspection()
            for topic, kind, take in (
                (
                    camera.topic,
                    wiring.image_type(camera),
                    lambda m: seen.take_image(m, time.monotonic()),
                ),
                (camera.info_topic, wiring.CAMERA_INFO, lambda m: setattr(seen, "info", m)),
            ):
                self.create_subscription(
                    topics.message_type(kind), topic, take, qos_profile_sensor_data
                )

    def _judge_camera(self, profile: Profile) -> Iterator[Finding]:
        camera, needed = profile.camera, self._things or self._given.image
        if camera is None:
            if needed:
                yield Finding(
                    "camera", "error", f"{profile.name} has no camera", "add it to the profile"
                )
        elif missing := wiring.missing(self._graph, camera.topic, wiring.image_type(camera)):
            if needed:
                yield Finding.of("camera", "error", missing)
        elif not needed:
            yield Finding("camera", "ok", f"{camera.topic} is there; name things to try it")
        elif (seen := self._cameras[camera.topic]).image is None:
            yield Finding(
                "camera", "error", f"nothing comes on {camera.topic}", "restart its driver"
            )
        else:
            scans = (each.message for each in reversed(self._arrivals) if each.topic == "scan")
            scan = next(map(Scan.from_message, scans), None)
            yield from seen.findings(profile, self._things, scan, self._given.image)

    def _hear(self, topic: str, message: Message) -> None:
        now = time.monotonic()
        self._first.setdefault(topic, now)
        self._arrivals.append(_Arrival(topic, message, self._epoch + now, self._simulated))

    def _hear_clock(self, message: Message) -> None:
        reading = message.clock.sec + message.clock.nanosec / 1e9
        if reading != self._simulated and not math.isnan(self._simulated):
            self._clock_moved = time.monotonic()
        self._simulated = reading

    def _hear_watchdog(self, status: Message) -> None:
        self._emergency = status.fault if status.stopped else ""

    def _conclude_when_due(self) -> None:
        begun = max(self._first.get(topic, self._patience) for topic in ("scan", "odom"))
        if self.exit_status is None and time.monotonic() > begun + self._given.seconds:
            self._conclude()

    def _conclude(self) -> None:
        inspection, simulated = self._inspection, self._is_simulation()
        for topic, message, system, simulation in self._arrivals:
            take = inspection.take_scan if topic == "scan" else inspection.take_odometry
            if not math.isnan(arrival := simulation if simulated else system):
                take(message, arrival)
        profile = inspection.profile(self._stated)
        wired = list(wiring.findings(self._graph, profile, self._given.cmd_vel_type))
        absent = {each.subject for each in wired if each.level == "error"} - set(self._first)
        now = self._simulated if simulated else self._epoch + time.monotonic()
        findings = [
            *self._judge_network(),
            *wired,
            *(
                each
                for each in inspection.findings(self._stated, now)
                if each.subject not in absent
            ),
            *self._judge_camera(profile),
            *self._judge_clock(simulated=simulated),
            *(self._judge_extras(profile) if self._first else ()),
        ]
        robot = profile.name if self._stated or "scan" in self._first else ""
        sys.stdout.write(_report(findings, robot, self.get_namespace(), as_json=self._given.json))
        sys.stdout.flush()
        self.finish(0 if ready(findings) else NOT_READY)

    def _is_simulation(self) -> bool:
        if not self._arrivals or self._clock_moved == -math.inf:
            return False
        last = self._arrivals[-1]
        return abs(read_stamp(last.message.header) / 1e9 - last.simulated) < _SAME_CLOCK

    def _judge_network(self) -> Iterator[Finding]:
        own = self.get_name(), self.get_namespace()
        if self._first or any(each != own for each in self.get_node_names_and_namespaces()):
            return
        text = f"no other node is found on ROS_DOMAIN_ID {self.context.get_domain_id()}"
        fix = "start the robot's bringup, and use its ROS_DOMAIN_ID, its RMW and its distribution"
        if os.environ.get(discovery.RANGE) == "LOCALHOST":
            text += ", and discovery stays on this machine"
            fix += f"; for another machine, set {discovery.RANGE}=SUBNET"
        yield Finding("network", "error", text, fix)

    def _judge_clock(self, *, simulated: bool) -> Iterator[Finding]:
        wanted = self.get_clock().ros_time_is_active
        if math.isnan(self._simulated):
            if wanted:
                yield Finding.of("clock", "error", NO_CLOCK)
        elif time.monotonic() - self._clock_moved > 1:
            if wanted or simulated or not self._first:
                yield Finding("clock", "error", PAUSED.partition(";")[0], "resume the simulation")
        elif simulated and wanted:
            yield Finding("clock", "ok", "the sensors follow /clock")
        elif simulated:
            text = "the sensors follow /clock, so this is a simulation"
            yield Finding("clock", "warning", text, "launch with use_sim_time:=true")
        elif wanted and self._first:
            yield Finding(
                "clock", "error", "the sensors do not follow /clock", "unset use_sim_time"
            )

    def _judge_extras(self, profile: Profile) -> Iterator[Finding]:
        if self._emergency:
            yield Finding.of("watchdog", "error", self._emergency)
        published = self._graph.topics()
        if any(TRANSFORMS in kinds for kinds in published.values()):
            yield from _judge_package("tf_static", TRANSFORMS)
        for topic, kind in profile.hazards.items():
            if self._graph.writers(topic):
                yield from _judge_package(topic, kind)
            elif kind.startswith("irobot") and not self._is_simulation():
                text = f"nobody publishes {topic}, so bumps and cliffs show only as reflexes"
                fix = "add it to config/republisher.yaml of turtlebot4_bringup"
                yield Finding(topic, "warning", text, fix)


def _judge_package(topic: str, kind: str) -> Iterator[Finding]:
    if topics.optional_type(kind):
        yield Finding(topic, "ok", f"{kind} is installed")
    else:
        fix = f"install {kind.partition('/')[0]} where the body runs"
        yield Finding(topic, "warning", f"{topic} cannot be read here", fix)


def _report(findings: list[Finding], robot: str, namespace: str, *, as_json: bool) -> str:
    if as_json:
        report = {"ready": ready(findings), "robot": robot or None, "namespace": namespace}
        return json.dumps({**report, "findings": [f._asdict() for f in findings]}, indent=2) + "\n"
    lines, width = [], max(len(each.subject) for each in findings)
    for subject, level, text, fix in findings:
        lines.append(f"{level:7}  {subject:{width}}  {text}")
        if fix:
            lines.append(f"{'':7}  {'':{width}}  fix: {fix}")
    errors = sum(each.level == "error" for each in findings)
    verdict = f"Not ready: {errors} to fix." if errors else f"Ready, as a {robot}."
    return "".join(f"{one_line(line)}\n" for line in [*lines, verdict])


def main() -> int:
    """Run the node. `--json` stands for its parameter."""
    if "--json" in sys.argv:
        sys.argv.remove("--json")
        sys.argv += ["--ros-args", "-p", "json:=true"]
    return run(CheckNode, "check")


if __name__ == "__main__":
    sys.exit(main())
