"""A bag as a moving picture, whether nodes, `eca run` or a plain robot left it."""

from __future__ import annotations

import contextlib
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from eca_ros.analysis.runs.topics import namespace_of
from eca_ros.enaction.errors import InputError, unknown
from eca_ros.enaction.loop import Decision
from eca_ros.enaction.motion import Motion, Point
from eca_ros.enaction.world import Scene
from eca_ros.nodes.display.drawing import Drawing, memory_origin
from eca_ros.robot.localization.mount import Frames, Mount, likeliest_profile
from eca_ros.robot.sensing.scan import Scan
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.bags.records import Topic
from eca_ros.storage.messages import parsing
from eca_ros.storage.messages.types import (
    COUPLING,
    DECISION,
    KNOWLEDGE,
    ODOMETRY,
    SCAN,
    TRANSFORMS,
    TRUTH,
)

_LONGEST_SILENCE = 2.0
_ROBOT_PLACE = 0.5
_SAMPLES_SHOWN = 400
_PLOT = 5.0, 4.0


class Playback:
    """Follows one robot's messages, and draws how things stand."""

    def __init__(self, bag: Bag, namespace: str) -> None:
        self._bag = bag
        self._namespace = _choose_namespace(bag, namespace)
        self._takers: dict[str, Callable[[Any], None]] = {
            COUPLING: self._take_coupling,
            DECISION: self._take_decision,
            KNOWLEDGE: self._take_knowledge,
            TRUTH: self._take_truth,
            ODOMETRY: self._take_odometry,
            SCAN: self._take_scan,
            TRANSFORMS: lambda message: self._frames.add(message.transforms),
        }
        self.messages = 0
        self.scene = Scene()
        self.decision: Decision | None = None
        self._knowledge = ""
        self._senses, self._place_size = "", _ROBOT_PLACE
        self._true_poses: deque[tuple[int, Motion]] = deque(maxlen=64)
        self._odometry: Motion | None = None
        self._correction = self._decided_at = self._ended_at = Motion()
        self._frames = Frames()
        self._scan: tuple[Any, Motion] | None = None
        self._sensed: deque[float] = deque(maxlen=_SAMPLES_SHOWN)

    def play(self, shortest_step: float) -> Iterator[float]:
        """Take each message in turn, having yielded the seconds that should pass before it."""
        previous, since_step = None, 0.0
        for topic, time, message in self._bag.messages(self._wanted):
            wait = 0.0 if previous is None else (time - previous) / 1e9
            wait, previous = min(max(wait, 0.0), _LONGEST_SILENCE), time
            since_step += wait
            if topic.type == DECISION:
                wait, since_step = wait + max(shortest_step - since_step, 0.0), 0.0
            yield wait
            with contextlib.suppress(InputError):
                self._takers[topic.type](message)
            self.messages += 1

    def draw(self, drawing: Drawing) -> None:
        """Draw the body, what it senses, and the last decision."""
        size = self._place_size
        if self._true_poses or self._odometry is not None:
            drawing.turtle(self._pose() if self._rolls() else self._decided_at, size)
        if self._scan is not None:
            drawing.points("scan", self._scan_points(*self._scan), 0.06 * size)
        if self._senses == "symbols":
            drawing.stripes(self._sensed)
        elif self._senses:
            drawing.curve("signal", _plotted(self._sensed), 0.03)
        if self.decision is not None:
            step, intended, explanation, enacted = self.decision
            outcome = enacted.label if enacted else "interrupted"
            text = f"{step}: intended {intended.label}, enacted {outcome}"
            drawing.caption("step", text, (0.0, 0.0), size, line=7)
            drawing.explanation(explanation, size, self._decided_at)

    def draw_places(self, drawing: Drawing) -> None:
        """Draw the places that the agent remembered when its knowledge was last recorded."""
        size, decision = self._place_size, self.decision
        origin = decision and memory_origin(decision.explanation, size, self._decided_at)
        drawing.remembered_places(self._knowledge, size, origin)

    def _wanted(self, topic: Topic) -> bool:
        if topic.type == TRANSFORMS:
            return topic.name in ("/tf_static", f"{self._namespace}/tf_static")
        return topic.type in self._takers and namespace_of(topic) == self._namespace

    def _rolls(self) -> bool:
        """Say whether the body moves between steps, so that odometry shows it best."""
        return self._odometry is not None and (self._scan is not None or not self._true_poses)

    def _pose(self) -> Motion:
        return self._correction.then(self._odometry or Motion())

    def _take_coupling(self, message: Any) -> None:
        coupling = parsing.read_coupling(message)
        self._senses, self._place_size = coupling.senses, coupling.place_size

    def _take_decision(self, message: Any) -> None:
        self.decision = decision = parsing.read_decision(message)
        # Its reasons are as seen from where the step before ended.
        before = [pose for step, pose in self._true_poses if step < decision.step]
        self._decided_at = before[-1] if before else self._ended_at
        self._ended_at = self._pose()
        if decision.enacted is not None:
            if self._senses == "symbols":
                self._sensed.clear()
            self._sensed += decision.enacted.sensed

    def _take_knowledge(self, message: Any) -> None:
        self._knowledge = message.knowledge

    def _take_truth(self, message: Any) -> None:
        pose, _, self.scene = parsing.read_truth(message, self.scene)
        if pose is not None:
            self._true_poses.append((message.step, pose))
            self._correction = pose.then(Motion().since(self._odometry or Motion()))

    def _take_odometry(self, message: Any) -> None:
        self._odometry = parsing.read_odometry(message)

    def _take_scan(self, message: Any) -> None:
        self._scan = message, self._pose()

    def _scan_points(self, message: Any, pose: Motion) -> list[Point]:
        scan = Scan.from_message(message)
        mount = self._frames.mount(message.header.frame_id)
        if mount is None:
            lidar = likeliest_profile(scan).lidar
            mount = Mount(lidar.mount, lidar.inverted)
        angles = (-scan.angles if mount.inverted else scan.angles)[scan.returned]
        points = scan.ranges[scan.returned] * np.exp(1j * angles)
        lidar_pose = pose.then(mount.pose)
        return [lidar_pose.to_start((point.real, point.imag)) for point in points.tolist()]


def _choose_namespace(bag: Bag, wanted: str) -> str:
    """Return the namespace that is asked for, or else the first with a run, or with a robot."""
    found = {
        namespace_of(topic): None
        for kind in (DECISION, ODOMETRY, SCAN)
        for topic in bag.topics
        if topic.type == kind and topic.count
    }
    if not found:
        raise InputError(f"{bag.path} has nothing to show: no decisions, odometry or scans")
    if not wanted:
        return next(iter(found))
    namespace = f"/{wanted.strip('/')}".rstrip("/")
    if namespace not in found:
        raise unknown("namespace", wanted, [name or "/" for name in found])
    return namespace


def _plotted(samples: deque[float]) -> list[Point]:
    low, high = min(samples, default=0.0), max(samples, default=0.0)
    width, height = _PLOT
    return [
        (width * index / _SAMPLES_SHOWN, height * (sample - low) / (high - low or 1.0))
        for index, sample in enumerate(samples)
    ]
