"""The lab's ear on running nodes. It publishes nothing, and calls only the services asked of it."""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import rclpy
from rclpy.exceptions import InvalidNamespaceException
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from rclpy.validate_namespace import validate_namespace

from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.world import Scene, Truth
from eca_ros.lab.backend import Backend, Command
from eca_ros.lab.history import History
from eca_ros.nodes.support import discovery, topics
from eca_ros.protocol.wire import new_id
from eca_ros.robot.sensing.scan import Scan
from eca_ros.storage.messages import parsing, types
from eca_ros.storage.messages.building import Message

_SERVICES = {
    "pause": "agent/pause",
    "resume": "agent/resume",
    "step": "agent/step",
    "stop": "watchdog/stop",
    "release": "watchdog/release",
}
_LEVELS = {0: "ok", 1: "warning"}
_SPIN_SECONDS = 0.01
_REFRESH_SECONDS = 0.2
_LATE_SECONDS = 3.0
_MOST_NODES = 50
_MOST_POINTS = 720
_TRUTHS_KEPT = 256


class LabLink(Backend):
    """Listens to one namespace. What is sent often it reads as best effort, so no node waits."""

    def __init__(self, namespace: str) -> None:
        super().__init__({name: partial(self._call, name) for name in _SERVICES})
        self._namespace = f"/{namespace.strip('/')}"
        try:
            validate_namespace(self._namespace)
        except InvalidNamespaceException as error:
            raise InputError(f"{namespace!r} is not a ROS namespace") from error
        self._run_id = ""
        self._coupling: Coupling | None = None
        self._summary: dict[str, Any] = {}
        self._scene, self._world = Scene(), None
        self._truths: deque[tuple[str, int, Truth]] = deque(maxlen=_TRUTHS_KEPT)
        self._knowledge: Message = None
        self._scan: tuple[float, Message] | None = None
        self._health: dict[str, tuple[float, Message]] = {}
        self._calls: dict[str, tuple[float, Any]] = {}
        self._decisions = None
        discovery.apply_defaults()
        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        self._node = node = rclpy.create_node(
            f"lab_{new_id()[:8]}",
            namespace=self._namespace,
            start_parameter_services=False,
            enable_rosout=False,
        )
        self._listen(types.RUN, "run", self._hear_run, topics.LATCHED_READER)
        self._listen(types.KNOWLEDGE, "knowledge", self._hear_knowledge, topics.LATCHED)
        self._listen(types.COUPLING, "coupling", self._hear_coupling, topics.LATCHED)
        self._listen(types.TRUTH, "truth", self._hear_truth, topics.SENSOR)
        self._listen(types.SCAN, "scan", self._hear_scan, topics.SENSOR)
        diagnostics = "diagnostic_msgs/msg/DiagnosticArray"
        self._listen(diagnostics, "/diagnostics", self._hear_health, topics.SENSOR)
        self._trigger = topics.message_type("std_srvs/srv/Trigger")
        self._clients = {
            name: node.create_client(self._trigger, s) for name, s in _SERVICES.items()
        }
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(node)
        self.announce()

    def run(self, stopped: Callable[[], bool]) -> None:
        """Take a message and a command in turn, so that a stop never waits behind a backlog."""
        refreshed = -math.inf
        while not stopped():
            self._executor.spin_once(timeout_sec=_SPIN_SECONDS)
            self.attend(0)
            if time.monotonic() > refreshed + _REFRESH_SECONDS:
                refreshed = time.monotonic()
                self.announce()

    def close(self) -> None:
        """Leave the graph."""
        self._executor.shutdown()
        self._node.destroy_node()
        rclpy.shutdown()
        for history in self.histories:
            history.close()

    def describe(self) -> Mapping[str, Any]:
        """Return the scan, the nodes' health, and which services there are."""
        waiting = f"No agent has taken a step in {self._namespace} since the lab began to watch."
        robot = {
            "namespace": self._namespace,
            "waiting": "" if self.histories else waiting,
            "services": {name: each.service_is_ready() for name, each in self._clients.items()},
            "scan": self._scan and _described_scan(*self._scan),
            "findings": [
                *(_answer(name, *call) for name, call in self._calls.items()),
                *(_finding(*heard) for _, heard in sorted(self._health.items())),
            ],
        }
        return {"playing": True, "robot": robot}

    def _listen(self, kind: str, topic: str, hear: Callable[[Message], None], qos: Any) -> Any:
        def take(message: Message) -> None:
            # The nodes themselves report a malformed message; the lab leaves it out.
            with suppress(LookupError, RecursionError, TypeError, ValueError):
                hear(message)

        return self._node.create_subscription(topics.message_type(kind), topic, take, qos)

    def _call(self, name: str, _: Command) -> None:
        client = self._clients[name]
        if not client.service_is_ready():
            raise InputError(f"no node offers {_SERVICES[name]} in {self._namespace}")
        self._calls = {
            _SERVICES[name]: (time.monotonic(), client.call_async(self._trigger.Request()))
        }

    def _hear_coupling(self, message: Message) -> None:
        self._coupling = parsing.read_coupling(message)

    def _hear_run(self, message: Message) -> None:
        run = parsing.read_run(message)
        self._coupling = run.coupling
        self._summary = {"run_id": message.run_id, "agent": run.agent, "seed": run.seed}
        self._listen_to_decisions()

    def _listen_to_decisions(self) -> None:
        """Only once a run has begun: an agent that waits for a recorder counts their readers."""
        self._decisions = self._decisions or self._listen(
            types.DECISION, "decision", self._hear_decision, topics.SENSOR
        )

    def _hear_knowledge(self, message: Message) -> None:
        self._knowledge = message
        self._listen_to_decisions()
        if message.run_id == self._run_id:
            self.histories[0].learn(parsing.read_json(message.knowledge, "knowledge"), whole=True)

    def _hear_truth(self, message: Message) -> None:
        truth = parsing.read_truth(message, self._scene)
        self._scene = truth.scene
        self._truths.append((message.run_id, message.step, truth))
        if message.settings:
            self._world = parsing.read_json(message.settings, "settings").get("world")

    def _hear_decision(self, message: Message) -> None:
        step, intended, explanation, enacted = parsing.read_decision(message)
        if enacted is None or self._coupling is None:
            return
        history = self._history(message.run_id, self._coupling)
        with history.lock:
            if step > history.step:
                if before := self._truth(step - 1):
                    history.observe(before)
                history.intend(intended, explanation, step)
                history.enact(enacted, self._truth(step))
        self.version += 1

    def _history(self, run_id: str, coupling: Coupling) -> History:
        """Return the history of a run. A new run's takes the place of the last."""
        if run_id != self._run_id:
            self._run_id, self.histories = run_id, [History({}, coupling)]
            if self._knowledge:
                self._hear_knowledge(self._knowledge)
        known = self._summary if self._summary.get("run_id") == run_id else {"agent": None}
        self.histories[0].summary = {**known, "world": self._world}
        return self.histories[0]

    def _truth(self, step: int) -> Truth | None:
        kept = reversed(self._truths)
        return next((each for run, at, each in kept if run == self._run_id and at <= step), None)

    def _hear_scan(self, message: Message) -> None:
        self._scan = time.monotonic(), message

    def _hear_health(self, message: Message) -> None:
        for status in message.status:
            own = (status.name.rpartition("/")[0] or "/") == self._namespace
            if own and (status.name in self._health or len(self._health) < _MOST_NODES):
                self._health[status.name] = time.monotonic(), status


def _is_late(since: float) -> bool:
    return time.monotonic() > since + _LATE_SECONDS


def _described_scan(heard: float, message: Message) -> dict[str, Any]:
    scan = Scan.from_message(message)
    kept = np.flatnonzero(scan.returned)
    kept = kept[:: 1 + len(kept) // _MOST_POINTS]
    ranges, angles = scan.ranges[kept], scan.angles[kept]
    points = np.column_stack([ranges * np.cos(angles), ranges * np.sin(angles)])
    return {"points": points, "frame": message.header.frame_id, "late": _is_late(heard)}


def _finding(heard: float, status: Message) -> dict[str, str]:
    if _is_late(heard):
        return {"level": "error", "subject": status.name, "text": "has stopped reporting"}
    level = _LEVELS.get(ord(status.level), "error")
    return {"level": level, "subject": status.name, "text": status.message}


def _answer(service: str, called: float, future: Any) -> dict[str, str]:
    """Say what came of the last call, as a stop that did not arrive must not pass for done."""
    if future.done():
        response = future.result()
        level, text = "ok" if response.success else "error", response.message or "done"
    else:
        level, text = ("error", "has not answered") if _is_late(called) else ("warning", "called")
    return {"level": level, "subject": service, "text": text}
