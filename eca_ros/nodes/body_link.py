"""The protocol's body side on ROS topics, for any rclpy node that is a body."""

from __future__ import annotations

import time
from collections.abc import Callable

from rclpy.node import Node

from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.msg import Coupling as CouplingMessage
from eca_ros.msg import EnactedInteraction, IntendedInteraction
from eca_ros.nodes.status import ERROR, OK, WARN, Condition, Status, steady_timer
from eca_ros.nodes.support import topics
from eca_ros.nodes.support.steps import read_request
from eca_ros.protocol.body import RIVAL_BODY, BodySide, RefusedError
from eca_ros.protocol.wire import GAME_OVER, REPEAT, RIVAL_AGENT, Reply, Request
from eca_ros.storage.messages.building import Message, Messages


class BodyLink:
    """Announces a coupling, and calls `enact` once for each step of one agent.

    `enact` returns what was enacted. A body that takes time returns None instead, moves while
    `proceed()` is true, and ends with `answer`. A new call of `enact` replaces a halted motion.
    Make the link after the node's other publishers, so that a recorder matches those first.
    """

    def __init__(
        self,
        node: Node,
        coupling: Coupling,
        enact: Callable[[Intended], Enacted | None],
        *,
        uses_odometry: bool = False,
        status: Status | None = None,
    ) -> None:
        self._side = BodySide(coupling)
        self._enact, self._uses_odometry = enact, uses_odometry
        self._clock = node.get_clock()
        self._status = status or Status(node, self.condition)
        self._messages = Messages(topics.message_type)
        self._answers = 0
        self._enacted = node.create_publisher(EnactedInteraction, "enacted", topics.RECORD)
        node.create_subscription(
            IntendedInteraction, "intended", self._on_intended, topics.RELIABLE, raw=True
        )
        node.create_subscription(
            CouplingMessage, "coupling", self._on_coupling, topics.LATCHED_READER
        )
        self._coupling = node.create_publisher(CouplingMessage, "coupling", topics.LATCHED)
        self._announcer = steady_timer(node, REPEAT, self._announce)
        self._announce()

    @property
    def pending(self) -> Request | None:
        """The intention that is accepted and not yet answered, with its run and step."""
        return self._side.pending

    def proceed(self) -> bool:
        """Say whether the started motion may go on: ask at each turn of the control loop."""
        return self._side.proceed(time.monotonic())

    def answer(self, enacted: Enacted, stamp: int | None = None) -> None:
        """End the started interaction. `stamp` is in nanoseconds of odometry's clock, or now."""
        reply = self._side.answer(enacted.canonical(), self._now() if stamp is None else stamp)
        if reply is not None:
            self._answers += 1
            self._send(reply)

    def report(self, fault: str) -> None:
        """Halt for a fault, which the agent hears until it is cleared with empty text."""
        if fault != self._side.fault:
            self._side.report(fault)
            if fault and self.pending is not None:
                self._send_fault(self.pending, fault)

    def lose_pose(self) -> None:
        """Drop the pending intention and take a new id: after an odometry reset or forced stop."""
        self._side.lose_pose()
        self._announce_soon()

    def condition(self) -> Condition:
        """Return how the link is, for diagnostics."""
        now, values = time.monotonic(), {"body_id": self._side.id, "enacted": self._answers}
        if trouble := self._side.trouble(now):
            return Condition({RIVAL_BODY: ERROR, GAME_OVER: OK}.get(trouble, WARN), trouble, values)
        if self._side.leased(now):
            return Condition(OK, "enacting", values)
        return Condition(OK, "waiting for an intention on `intended`", values)

    def _on_intended(self, data: bytes) -> None:
        side, now = self._side, time.monotonic()
        try:
            request = read_request(data)
        except InputError as error:
            self._status.refuse("intended", error)
            return
        try:
            if reply := side.receive(request, now):
                self._send(reply)
                if reply.fault == RIVAL_AGENT:
                    self._status.refuse("intended", "two agents want this body")
            if side.pending == request:
                self._serve(request, now)
        except RefusedError as error:
            self._status.refuse("intended", error)
        except InputError as error:
            self._status.refuse("intended", error)
            self._send_fault(request, str(error))
        self._announce_soon()

    def _serve(self, request: Request, now: float) -> None:
        if intended := self._side.start(now):
            if enacted := self._enact(intended):
                self.answer(enacted)
        elif trouble := self._side.trouble(now):
            self._send_fault(request, trouble)

    def _on_coupling(self, message: Message) -> None:
        self._side.receive_announcement(message.body_id, time.monotonic())
        self._announce_soon()

    def _announce_soon(self) -> None:
        if self._side.must_announce and self._announcer.is_canceled():
            self._announce()
            self._announcer.reset()

    def _announce(self) -> None:
        """Publish the coupling if it is wanted. The timer spaces announcements, and else sleeps."""
        side = self._side
        if not side.must_announce:
            self._announcer.cancel()
            return
        side.must_announce = False
        self._coupling.publish(
            self._messages.coupling(side.coupling, side.id, uses_odometry=self._uses_odometry)
        )

    def _send(self, reply: Reply) -> None:
        run_id, step, stamp, enacted, fault = reply
        if enacted is None:
            header = self._messages.header(stamp)
            self._enacted.publish(self._messages.fault(fault, header, run_id, step))
        else:
            self._enacted.publish(topics.packer(run_id, "").enacted(enacted, stamp, step))

    def _send_fault(self, request: Request, fault: str) -> None:
        self._send(Reply(request.run_id, request.step, self._now(), None, fault))

    def _now(self) -> int:
        return int(self._clock.now().nanoseconds)
