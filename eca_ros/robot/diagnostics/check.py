"""Whether a robot's scans and odometry will do, judged from messages: live, or from a bag."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from eca_ros.enaction.errors import InputError
from eca_ros.robot.localization.mount import Frames, Mount, likeliest_profile
from eca_ros.robot.localization.odometry import Odometry
from eca_ros.robot.perception import feel_scan
from eca_ros.robot.profile import DriveLimits, Profile
from eca_ros.robot.sensing.freshness import MAX_AGE, Freshness
from eca_ros.robot.sensing.scan import Scan
from eca_ros.storage.messages.parsing import read_odometry, read_stamp

Level = Literal["ok", "warning", "error"]

_LEAST_RATE = {"scan": 3.0, "odom": 8.0}
_CLOCKS_AGREE = 1.0
_MOST_SAMPLES = 200
_OFTEN = 0.2
_SPARSE = 0.5
FASTEST = DriveLimits(max_speed=1.0, max_turn_rate=4.0)
"""Limits by which any TurtleBot's odometry is judged to have jumped."""


class Finding(NamedTuple):
    """One thing that was checked. With an error, the body would not move, or not safely."""

    subject: str
    level: Level
    text: str
    fix: str = ""

    @classmethod
    def of(cls, subject: str, level: Level, fault: str) -> Finding:
        """Return the finding for a fault, which reads "cause; fix"."""
        cause, _, fix = fault.partition("; ")
        return cls(subject, level, cause, fix)


def ready(findings: Iterable[Finding]) -> bool:
    """Tell whether nothing keeps the robot from a run."""
    return all(finding.level != "error" for finding in findings)


class Timing:
    """When one sensor's messages came, and what their stamps said."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.count = self.refused = self.stalls = 0
        self.first = self.last = self.longest_gap = self.lag = 0.0
        self.freshness = Freshness(name)

    def note(self, stamp: float, arrival: float) -> bool:
        """Note a message, and tell whether the body would use it."""
        if self.count:
            self.longest_gap = max(self.longest_gap, arrival - self.last)
            self.stalls += arrival - self.last > MAX_AGE
        else:
            self.first = arrival
        self.count, self.last, self.lag = self.count + 1, arrival, arrival - stamp
        usable = self.freshness.admit(stamp, arrival)
        self.refused += not usable
        return usable

    def findings(self, now: float | None) -> Iterator[Finding]:
        """Judge the rate, the gaps and the stamps."""
        name, least = self.name, _LEAST_RATE[self.name]
        rate = (self.count - 1) / (self.last - self.first) if self.last > self.first else 0.0
        network = "run the robot half on the robot, and look at its load and its network"
        if now is not None and now - self.last > 2 * MAX_AGE:
            yield Finding.of(name, "error", self.freshness.trouble(now))
        elif rate < least:
            text = f"{name} comes at {rate:.1f} Hz, and the body needs {least:.0f} Hz"
            yield Finding(name, "error", text, f"raise its driver's rate, or {network}")
        elif self.stalls:
            text = (
                f"{name} comes at {rate:.1f} Hz with gaps of up to {self.longest_gap:.2f} s, "
                f"and the body halts after {MAX_AGE} s"
            )
            yield Finding(name, "warning", text, network)
        else:
            yield Finding(name, "ok", f"{name} comes at {rate:.1f} Hz")
        if self.refused:
            text = f"{self.refused:,} of {self.count:,} stamps on {name} are late or do not advance"
            fix = "see that one node publishes it, restart its driver, and match use_sim_time"
            yield Finding(name, _by_share(self.refused / self.count), text, fix)
        elif abs(self.lag) > _CLOCKS_AGREE:
            way = "behind" if self.lag > 0 else "ahead of"
            text = f"the stamps on {name} are {_duration(abs(self.lag))} {way} this clock"
            fix = "the body copes, but RViz does not: sync the clocks, or set use_sim_time"
            yield Finding("clock", "warning", text, fix)


class Inspection:
    """Takes messages from rclpy or rosbags, with their arrival in seconds, in constant memory."""

    def __init__(self) -> None:
        self.scan, self.odom = Timing("scan"), Timing("odom")
        self.frames = Frames()
        self.scan_frame = self.base_frame = ""
        self._samples: list[Scan] = []
        self._stride = 1
        self._odometry = Odometry(FASTEST)
        self._beam_counts: Counter[int] = Counter()
        self._returns = self._jumps = 0
        self._bad_poses: list[str] = []

    def take_scan(self, message: Any, arrival: float) -> None:
        """Take a LaserScan."""
        self.scan_frame = message.header.frame_id
        scan = Scan.from_message(message)
        self._beam_counts[len(scan.ranges)] += 1
        self._returns += int(np.count_nonzero(scan.returned))
        if self.scan.count % self._stride == 0:
            if len(self._samples) == _MOST_SAMPLES:
                del self._samples[1::2]
                self._stride *= 2
            self._samples.append(scan)
        self.scan.note(read_stamp(message.header) / 1e9, arrival)

    def take_odometry(self, message: Any, arrival: float) -> None:
        """Take an Odometry."""
        self.base_frame = message.child_frame_id
        if self.odom.note(read_stamp(message.header) / 1e9, arrival):
            try:
                pose = read_odometry(message)
            except InputError as error:
                self._bad_poses[:] = [str(error)]
            else:
                self._jumps += not self._odometry.add(self.odom.freshness.time, pose)

    def take_transforms(self, message: Any) -> None:
        """Take a TFMessage from `tf_static`."""
        self.frames.add(message.transforms)

    @property
    def mount(self) -> Mount | None:
        """Where the transforms put the lidar, if they do."""
        return self.frames.mount(self.scan_frame, self.base_frame)

    def profile(self, stated: Profile | None = None) -> Profile:
        """Return the stated robot or else the likeliest, with its lidar where transforms put it."""
        mount = self.mount
        profile = stated or likeliest_profile(next(iter(self._samples), None), mount)
        if mount is None or mount.flaw:
            return profile
        return profile.with_mount(mount.pose, inverted=mount.inverted)

    def findings(self, stated: Profile | None = None, now: float | None = None) -> list[Finding]:
        """Judge what has come. `now` is for a live robot, whose messages must still be coming."""
        findings: list[Finding] = []
        for timing in (self.scan, self.odom):
            if timing.count:
                findings += timing.findings(now)
            else:
                findings.append(Finding.of(timing.name, "error", timing.freshness.trouble(0.0)))
        findings += self._judge_odometry()
        if self._samples:
            findings += [*self._judge_lidar(self.profile(stated)), self._judge_mount(stated)]
        return findings

    def _judge_odometry(self) -> Iterator[Finding]:
        for text in self._bad_poses:
            level: Level = "warning" if self._odometry else "error"
            yield Finding("odom", level, f"on odom, {text}", "restart the base's driver")
        if self._jumps:
            text = f"odometry jumps in {self._jumps:,} of {self.odom.count:,} messages"
            fix = "each jump interrupts the agent; see that only one base publishes odom"
            yield Finding("odom", _by_share(self._jumps / self.odom.count), text, fix)

    def _judge_lidar(self, profile: Profile) -> Iterator[Finding]:
        flaws: Counter[str] = Counter()
        for scan in self._samples:
            try:
                feel_scan(scan, profile)
            except InputError as error:
                flaws[str(error)] += 1
        if flaws:
            share = sum(flaws.values()) / len(self._samples)
            finding = Finding.of("lidar", _by_share(share), flaws.most_common(1)[0][0])
            sampled = f"{len(self._samples)} sampled" if self._stride > 1 else "the"
            yield finding._replace(text=f"in {share:.0%} of {sampled} scans, {finding.text}")
            if finding.level == "error":
                return
        fewest, most = min(self._beam_counts), max(self._beam_counts)
        beams = f"{fewest:,}" if fewest == most else f"{fewest:,} to {most:,}"
        returned = self._returns / max(sum(size * n for size, n in self._beam_counts.items()), 1)
        text = f"scans have {beams} beams, of which {returned:.0%} return"
        if returned < _SPARSE:
            fix = "the body never steps where it cannot see: use matt, opaque walls within reach"
            yield Finding("lidar", "warning", text, fix)
        else:
            yield Finding("lidar", "ok", text)

    def _judge_mount(self, stated: Profile | None) -> Finding:
        mount, likeliest = self.mount, likeliest_profile(self._samples[0], self.mount)
        profile = stated or likeliest
        instead = f"if this is a {likeliest.name}, say robot:={likeliest.name}"
        if mount is None:
            text = f"no transform places the lidar, so {profile.name}'s mount is used"
            if abs(likeliest.lidar.mount.since(profile.lidar.mount).yaw) > 1:
                text += f", but the scans look like a {likeliest.name}'s, whose lidar is turned"
                return Finding("mount", "warning", text, instead)
            return Finding("mount", "ok", text)
        if mount.flaw:
            fix = "correct the robot's description: the body needs a level lidar on the robot"
            return Finding("mount", "error", f"by tf_static, {mount.flaw}", fix)
        x, y, yaw = mount.pose
        text = f"the lidar is at ({x:.3f}, {y:.3f}) m, turned by {math.degrees(yaw):.0f} degrees"
        text += ", upside down" if mount.inverted else ""
        if mount.agrees(profile.lidar):
            return Finding("mount", "ok", f"{text}, as on a {profile.name}")
        if mount.agrees(likeliest.lidar):
            text += f", as on a {likeliest.name} and not a {profile.name}"
            return Finding("mount", "error", text, f"{instead}; otherwise give it its own profile")
        fix = "the body uses this mount; if the outline differs too, give it its own profile"
        return Finding("mount", "warning", f"{text}, unlike a {profile.name}'s", fix)


def _by_share(share: float) -> Level:
    return "error" if share > _OFTEN else "warning"


def _duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.1f} s"
