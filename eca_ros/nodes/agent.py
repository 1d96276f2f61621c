"""The `agent` node: any agent of the catalog, for whichever body announces itself."""

from __future__ import annotations

import contextlib
import math
import sys
import time
from dataclasses import dataclass

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.motion import Motion
from eca_ros.enaction.parameters import Parameters, parameter
from eca_ros.msg import Coupling, EnactedInteraction
from eca_ros.nodes.base import CRASHED, BaseNode, run
from eca_ros.nodes.display.agent_markers import AgentMarkers, AgentView
from eca_ros.nodes.status import ERROR, OK, WARN, Condition, steady_timer
from eca_ros.nodes.support import topics
from eca_ros.nodes.support.agent_topics import AgentTopics
from eca_ros.nodes.support.checkpointer import Checkpointer
from eca_ros.nodes.support.steps import read_reply
from eca_ros.protocol.agent import AgentSide
from eca_ros.protocol.odometry import StampedPose
from eca_ros.protocol.wire import REPEAT, Announcement, check_id
from eca_ros.storage.messages import parsing, types
from eca_ros.storage.messages.building import Message

_RECORDER_MATCH_SECONDS = 3.0
_DELIVERY_SECONDS = 5.0
_SIGNALLED_DELIVERY_SECONDS = 0.2


@dataclass(frozen=True)
class RunParameters(Parameters):
    """When the agent node starts and stops."""

    steps: int = parameter(0, "Exit after this many interactions; 0 for no limit.", low=0)
    paused: bool = parameter(False, "Start paused.")
    wait_for_recorder: bool = parameter(False, "Begin only once a recorder node has matched.")
    listeners: int = parameter(0, "Begin only once `decision` has this many readers.", low=0)
    base_frame: str = parameter("base_link", "Markers' frame while there is no odometry.")


class AgentNode(BaseNode):
    """Carries messages to and from the protocol's agent side."""

    def __init__(self) -> None:
        super().__init__("agent")
        self._given = self.settings.read(RunParameters)
        self._checkpointer = Checkpointer(self.settings, self.get_namespace(), self._log)
        self._side: AgentSide | None = None
        self._last_step = self._given.steps or math.inf
        self._pause_at = 0 if self._given.paused else math.inf
        self._body_found = self._began = time.monotonic()
        self._awaited = "the other nodes"
        self._recorded_run = ""
        self._odometry = None
        self._topics = AgentTopics(self, self._advance)
        self._markers = AgentMarkers(self, self._given.base_frame, self._view)
        subscribe = self.create_subscription
        subscribe(EnactedInteraction, "enacted", self._on_enacted, topics.RELIABLE, raw=True)
        subscribe(Coupling, "coupling", self._on_coupling, topics.LATCHED_READER)
        text = topics.message_type("std_msgs/msg/String")
        subscribe(text, "recording", self._on_recording, topics.LATCHED_READER)
        self.on_trigger("~/pause", lambda: self._pause_after(self._enacted()))
        self.on_trigger("~/resume", lambda: self._pause_after(math.inf))
        self.on_trigger("~/step", self._step)
        self.on_trigger("~/save", self._save)
        steady_timer(self, self._checkpointer.parameters.save_interval, self._save_if_changed)

    def check_parameters(self) -> None:
        """Check the agent's own parameters too, as far as they can be known without a body."""
        self._checkpointer.prepare()

    def condition(self) -> Condition:
        """Return what the agent is doing, or waiting for."""
        side, now = self._side, time.monotonic()
        if side is None:
            return Condition(WARN, f"waiting for a body on {self.resolve_topic_name('coupling')}")
        values = {
            "agent": side.agent.name,
            "run_id": side.run_id,
            "body_id": side.body.id,
            "enacted": side.enacted,
            "age": side.agent.age,
        }
        if trouble := side.trouble(now) or self._checkpointer.trouble:
            return Condition(ERROR, trouble, values)
        if waiting := f"waiting for {self._awaited}" if self._awaited else side.waiting(now):
            return Condition(WARN, waiting, values)
        if side.enacted >= self._pause_at:
            return Condition(OK, "paused; waiting for ~/resume or ~/step", values)
        return Condition(OK, f"running {side.agent.name}", values)

    def close(self) -> None:
        """Save, and see the last messages delivered. An agent that crashed may be half-changed."""
        with contextlib.closing(self._checkpointer):
            if self._side is None or self.exit_status == CRASHED:
                return
            enacted, seconds = self._side.enacted, time.monotonic() - self._began
            try:
                self._topics.publish_knowledge()  # First, while a recorder still lingers.
            finally:
                self._save_if_changed()
        self._topics.deliver(_SIGNALLED_DELIVERY_SECONDS if self.signalled else _DELIVERY_SECONDS)
        self._log(f"enacted {enacted:,} interactions, {enacted / seconds:,.1f} a second")
        if self._checkpointer.trouble:
            self.fail(InputError(self._checkpointer.trouble))

    def _on_coupling(self, message: Message) -> None:
        if self.exit_status is not None or (self._side and message.body_id == self._side.body.id):
            return
        try:
            check_id("body_id", message.body_id)
            coupling = parsing.read_coupling(message)
        except InputError as error:
            self.status.refuse("coupling", error)
            return
        body = Announcement(message.body_id, coupling, message.uses_odometry)
        self._topics.body_id = body.id
        if body.uses_odometry:
            self._subscribe_odometry()
        if self._side is None:
            self._start_agent(body)
        else:
            self._side.receive_announcement(body, time.monotonic())
        self._advance()

    def _subscribe_odometry(self) -> None:
        if self._odometry is None:
            kind = topics.message_type(types.ODOMETRY)
            self._odometry = self.create_subscription(
                kind, "odom", self._on_odometry, topics.SENSOR, raw=True
            )

    def _start_agent(self, body: Announcement) -> None:
        try:
            self._topics.agent = self._checkpointer.agent_for(body.coupling)
        except InputError as error:
            self.fail(error)
        else:
            self._body_found = time.monotonic()
            self._topics.has_history = self._checkpointer.resumed
            self._side = AgentSide(self._topics.agent, body, self._topics)

    def _on_enacted(self, data: bytes) -> None:
        if self._side is None:
            return
        try:
            self._side.receive_reply(read_reply(data), time.monotonic())
        except InputError as error:
            self.status.refuse("enacted", error)
        else:
            self._advance()

    def _on_odometry(self, data: bytes) -> None:
        if self._side is None:
            return
        try:
            frame, stamp, pose = parsing.unpack_odometry(data)
            sample = StampedPose(stamp, pose)
            self._markers.add_odometry(frame, sample)
            self._side.receive_odometry(sample)
        except InputError as error:
            self.status.refuse("odom", error)
        self._advance()

    def _on_recording(self, message: Message) -> None:
        if message.data == self._topics.run_id:
            self._recorded_run = message.data
            self._advance()

    def _advance(self) -> None:
        side, now = self._side, time.monotonic()
        if side is None or self.exit_status is not None:
            return
        if self._awaited:
            self._awaited, self._began = self._missing_readers(now - self._body_found), now
        side.limit = 0 if self._awaited else min(self._pause_at, self._last_step)
        try:
            side.advance(now)
        except InputError as error:
            self.status.refuse("enacted", error)
        if side.game_over or side.enacted >= self._last_step:
            self.finish()

    def _missing_readers(self, waited: float) -> str:
        """Name whoever would miss the first steps if the run began now."""
        given = self._given
        if self._topics.listeners < given.listeners:
            return f"{given.listeners} readers of `decision`"
        if self._recorded_run:
            return ""
        # A recorder in the graph may be a killed one, which lingers there.
        in_graph = waited < _RECORDER_MATCH_SECONDS and self.count_publishers("recording")
        if given.wait_for_recorder or in_graph:
            return "the recorder"
        return "the other nodes" if waited < REPEAT and not given.listeners else ""

    def _enacted(self) -> int:
        return 0 if self._side is None else self._side.enacted

    def _pause_after(self, interactions: float) -> str:
        self._pause_at = interactions
        self._advance()
        return "running" if interactions == math.inf else f"paused at {interactions} interactions"

    def _step(self) -> str:
        paused = self._pause_at < math.inf
        return self._pause_after(max(self._enacted(), self._pause_at if paused else 0) + 1)

    def _save(self) -> str:
        if self._side is None:
            raise InputError("there is nothing to save yet: no body has announced itself")
        return self._checkpointer.save(self._side.agent)

    def _save_if_changed(self) -> None:
        if self._side is not None and self._checkpointer.unsaved(self._side.agent):
            # The checkpointer's trouble shows in the condition, and the next interval tries again.
            with contextlib.suppress(InputError):
                self._save()

    def _view(self) -> AgentView | None:
        """Return what the markers show. It is asked for only while they have a reader."""
        self._subscribe_odometry()
        side, last = self._side, self._topics.last_decision
        if side is not None and side.agent.pending:
            explanation, moved = side.agent.explain(), None
        elif side is not None and last is not None:
            # With nothing pending, asking for reasons would make the agent choose.
            explanation, moved = last.explanation, last.enacted and last.enacted.displacement
        else:
            return None
        size = side.agent.coupling.place_size
        return AgentView(explanation, self._topics.knowledge, size, side.stamp, moved or Motion())

    def _log(self, text: str) -> None:
        self.get_logger().info(text)


def main() -> int:
    """Run the node."""
    return run(AgentNode, "agent")


if __name__ == "__main__":
    sys.exit(main())
