"""The agent's side of the protocol: one intention at a time, repeated until it is answered."""

from __future__ import annotations

import math
from typing import Protocol

from eca_ros.enaction.agent import Agent
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.loop import Decision, StepCounter
from eca_ros.protocol.odometry import OdometryTracker, StampedPose
from eca_ros.protocol.wire import (
    GAME_OVER,
    LEASE,
    REPEAT,
    REPLACED,
    RIVAL_AGENT,
    Announcement,
    Reply,
    Request,
    RetiredIds,
    new_id,
)

_REPEAT_DUE = 0.9 * REPEAT  # A timer of that period may fire a little early.
_NEVER = -math.inf
_DECAY = 0.99
_LONGEST_EXPECTED_WAIT = 8.0


class AgentOutput(Protocol):
    """Where the agent's side puts what it has to say."""

    def begin(self, run_id: str) -> None:
        """Record that a run starts from the agent as it is now."""

    def send(self, request: Request) -> None:
        """Send an intention."""

    def record(self, decision: Decision) -> None:
        """Record a turn of the loop."""


class AgentSide:
    """Runs an agent against a distant body. `now` is always in seconds of a steady clock.

    Call `advance` after each message that it receives, and every `REPEAT` seconds. Whatever it
    refuses raises `InputError`, and never reaches the agent.
    """

    def __init__(self, agent: Agent, body: Announcement, output: AgentOutput) -> None:
        self.agent, self.body, self._output = agent, body, output
        self.enacted = 0
        """How many interactions were learned here, over all runs."""
        self.limit = math.inf
        """Nothing is sent while `enacted` has reached this."""
        self.game_over = False
        self._odometry = OdometryTracker(body.coupling.place_size)
        self._retired_bodies = RetiredIds()
        self._incompatibility = self._fault = ""
        self._request: Request | None = None
        self._reply: Reply | None = None
        self._learned: Reply | None = None
        self._unrecorded: Decision | None = None
        self._connected = False
        self._slowest_answer = 0.0
        self._asked = self._sent = self._hold_until = _NEVER
        self._rival_time = self._fault_time = _NEVER
        self._begin()

    @property
    def step(self) -> int:
        """The number of the next intention, or of the one that is out."""
        return self._counter.step

    @property
    def stamp(self) -> int:
        """When the last learned interaction ended, in odometry's clock; 0 before the first."""
        return self._learned.stamp if self._learned else 0

    def receive_announcement(self, body: Announcement, now: float) -> None:
        """Take an announcement. Another id means that continuity was lost."""
        if body.id == self.body.id:
            return
        if body.id in self._retired_bodies:
            # It was replaced and yet it speaks, so there are two.
            self._rival_time, self._hold_until = now, now + LEASE
        else:
            # The old body may yet speak up, and its last odometry may be on its way.
            self._hold_until = max(self._hold_until, now + REPEAT)
        self._retired_bodies.add(self.body.id)
        self._interrupt()
        self.body, self.game_over = body, False
        self._odometry = OdometryTracker(body.coupling.place_size)
        self._incompatibility = ""

    def receive_reply(self, reply: Reply, now: float) -> None:
        """Take an answer or a fault, whichever run it is for."""
        request = self._request
        if request is None or reply.step != request.step or reply.run_id != request.run_id:
            self._receive_unexpected(reply)
        elif reply.fault == REPLACED:
            self._interrupt()
            self._odometry = OdometryTracker(self.body.coupling.place_size)
            self._begin()
        elif reply.enacted is None:
            self._fault, self._fault_time = reply.fault, now
            self.game_over = reply.fault == GAME_OVER
        else:
            self._reply, self._fault_time = reply, _NEVER
            self._slowest_answer = max(now - self._asked, self._slowest_answer * _DECAY)

    def receive_odometry(self, sample: StampedPose) -> None:
        """Take a pose."""
        if self.body.uses_odometry and not self._odometry.receive(sample):
            self._interrupt()
            raise InputError("odometry was reset; the agent forgets its situation and goes on")

    def advance(self, now: float) -> None:
        """Learn the answer if it is complete, and send or repeat an intention if one is due."""
        if self._reply is not None and not self._learn(self._reply):
            return
        try:
            self._send_if_due(now)
        finally:
            self._record()  # Last, so that the body works meanwhile.
        if self._request is not None:
            self._counter.explain()

    def _send_if_due(self, now: float) -> None:
        if self.enacted >= self.limit or now < self._hold_until or self._incompatibility:
            return
        if self._request is None:
            self._ask(now)
        elif now - self._sent >= _REPEAT_DUE:
            self._sent = now
            self._output.send(self._request)

    def trouble(self, now: float) -> str:
        """Return what keeps the agent from its body until someone acts; empty if nothing does."""
        if now - self._rival_time < LEASE:
            return "two bodies are on these topics; stop one, or give each its own namespace"
        # A killed agent's lease lapses by itself, so only a longer refusal is trouble.
        if self._fault == RIVAL_AGENT and now - self._fault_time < LEASE < now - self._asked:
            return RIVAL_AGENT
        return self._incompatibility

    def waiting(self, now: float) -> str:
        """Return what the agent has been waiting for, if that has lasted; otherwise empty text."""
        if now - self._fault_time < LEASE:
            return f"waiting for the body, which reports: {self._fault:.200}"
        if self.enacted >= self.limit or now - self._asked < LEASE:
            return ""
        if self._reply is not None:
            return "waiting for a sample on `odom` stamped at or after the body's answer"
        if self._request is not None:
            # A robot's step takes seconds, and that is no news.
            overdue = now - self._asked > min(2 * self._slowest_answer, _LONGEST_EXPECTED_WAIT)
            return "waiting for the body's answer on `enacted`" if overdue else ""
        return "waiting for a first pose on `odom`" if self.body.uses_odometry else ""

    def _begin(self) -> None:
        self.run_id = new_id()
        self._counter = StepCounter(self.agent)
        self._output.begin(self.run_id)

    def _ask(self, now: float) -> None:
        if self.body.coupling is not self.agent.coupling:
            self._adopt()
        if self.body.uses_odometry and not self._odometry.anchor():
            return
        self._request = Request(
            self.body.id, self.run_id, self._counter.step, self._counter.intend()
        )
        self._asked = self._sent = now
        self._connected = True
        self._output.send(self._request)

    def _adopt(self) -> None:
        """Move to the body's coupling. A change starts a new run, so that each run replays."""
        if self.body.coupling == self.agent.coupling:
            self.body = self.body._replace(coupling=self.agent.coupling)
            return
        try:
            self.agent.adopt(self.body.coupling)
        except InputError as error:
            self._incompatibility = f"waiting for a body that fits: {error}"
            raise
        self._begin()

    def _learn(self, reply: Reply) -> bool:
        enacted = reply.enacted
        if enacted is not None and self.body.uses_odometry:
            displacement = self._odometry.displacement(reply.stamp)
            enacted = displacement and enacted._replace(displacement=displacement)
        if enacted is None:
            return False
        # Should the agent refuse this answer, the intention is repeated.
        self._reply = None
        self._unrecorded = self._counter.learn(enacted)
        if self.body.uses_odometry:
            self._odometry.advance(reply.stamp)
        self._request, self._learned = None, reply
        self.enacted += 1
        return True

    def _record(self) -> None:
        decision, self._unrecorded = self._unrecorded, None
        if decision is not None:
            self._output.record(decision)

    def _receive_unexpected(self, reply: Reply) -> None:
        """Take a reply that is not for the intention that is out."""
        if reply.enacted is not None or reply.fault == REPLACED:
            self._odometry.skip(reply.stamp)
        learned = self._learned
        if learned and reply[:2] == learned[:2] and reply.enacted not in (None, learned.enacted):
            raise InputError(f"step {reply.step} was answered in two ways; are there two bodies?")

    def _interrupt(self) -> None:
        self._request = self._reply = None
        self._fault_time = _NEVER
        if self._connected:
            self._connected = False
            self._output.record(self._counter.interrupt())
