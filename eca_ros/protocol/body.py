"""The body's side of the protocol: once only, under a lease, for one agent."""

from __future__ import annotations

import math

from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.protocol.wire import (
    LEASE,
    REPLACED,
    RIVAL_AGENT,
    Reply,
    Request,
    RetiredIds,
    check_id,
    new_id,
)

RIVAL_BODY = "another body is on these topics; stop one, or give each its own namespace"


class RefusedError(InputError):
    """An intention that is for another body. It gets no reply."""


class BodySide:
    """Decides which intentions a body enacts. `now` is always in seconds of a steady clock.

    Give each intention to `receive` and send what it returns. Then enact whatever `start` returns,
    and send what `answer` makes. A motion that takes time goes on only while `proceed` is true.
    """

    def __init__(self, coupling: Coupling) -> None:
        self.coupling = coupling
        self.id = new_id()
        self.pending: Request | None = None
        """The intention that was accepted and is not yet answered."""
        self.fault = ""
        """The body's own trouble, which it sets and clears."""
        self.must_announce = True
        """Set when someone needs to hear the coupling; cleared by whoever sends it."""
        self._run_id: str | None = None
        self._step = 0
        self._last_stamp = self._handover_stamp = 0
        self._answer: Reply | None = None
        self._started = self._moving = False
        self._lease_renewed = self._rival_time = -math.inf
        self._retired_runs, self._retired_ids = RetiredIds(), RetiredIds()

    def receive(self, request: Request, now: float) -> Reply | None:
        """Take an intention, and return any reply that is due at once: a kept answer, or a fault.

        Raises `RefusedError`, or `InputError` for an intention that the coupling does not allow.
        """
        if request.body_id not in (self.id, ""):
            self.must_announce = True
            if request.body_id in self._retired_ids:
                return None
            raise RefusedError("an intention names another body; a played-back bag moves nothing")
        if request.run_id != self._run_id:
            if refusal := self._refuse_other_run(request, now):
                return refusal
        elif request.step <= self._step:
            return self._repeat(now) if request.step == self._step else None
        if request.step < 1:
            raise InputError("steps count from 1")
        self.coupling.resolve(request.intended)
        return None if self._moving else self._accept(request, now)

    def receive_announcement(self, body_id: str, now: float) -> None:
        """Take an announcement. Rivals answer each other's, and both stand until one is gone."""
        if body_id != self.id and body_id not in self._retired_ids:
            self._rival_time = now
            self._moving = False
            self.must_announce = True

    def trouble(self, now: float) -> str:
        """Return why the body may not move; empty if it may."""
        return RIVAL_BODY if now - self._rival_time < LEASE else self.fault

    def leased(self, now: float) -> bool:
        """Say whether an agent has lately sent or repeated its intention."""
        return now - self._lease_renewed < LEASE

    def start(self, now: float) -> Intended | None:
        """Return the pending intention once, when it may begin. It replaces any halted one."""
        if self.pending is None or self._started or not self._may_begin(now):
            return None
        self._started = self._moving = True
        return self.pending.intended

    def proceed(self, now: float) -> bool:
        """Say whether the started motion may go on. Once halted, it resumes only under a lease."""
        if self._started and not self._moving:
            self._moving = self._may_begin(now)
        return self._moving

    def report(self, fault: str) -> None:
        """Halt for a fault, or clear it with empty text. The pending intention stays."""
        self.fault = fault
        if fault:
            self._moving = False

    def answer(self, enacted: Enacted, stamp: int) -> Reply | None:
        """End the started interaction. Returns None if it was dropped in the meantime."""
        if self.pending is None or not self._started:
            return None
        self._answer = Reply(self.pending.run_id, self.pending.step, stamp, enacted)
        self._last_stamp = stamp
        self._drop()
        return self._answer

    def lose_pose(self) -> None:
        """Drop the pending intention and take a new id, so that no false motion is learned."""
        self._retired_ids.add(self.id)
        self.id = new_id()
        self.must_announce = True
        self._drop()

    def _repeat(self, now: float) -> Reply | None:
        self._lease_renewed = now
        if self._answer is None and self.pending is None:
            raise InputError("this step was dropped when the body lost its pose; send the next")
        return self._answer

    def _may_begin(self, now: float) -> bool:
        return self.leased(now) and not self.trouble(now)

    def _refuse_other_run(self, request: Request, now: float) -> Reply | None:
        check_id("run_id", request.run_id)
        if self.leased(now):
            return Reply(request.run_id, request.step, self._last_stamp, None, RIVAL_AGENT)
        if request.run_id in self._retired_runs:
            return self._replaced(request.run_id, request.step)
        return None

    def _accept(self, request: Request, now: float) -> Reply | None:
        """Take the intention. If its run is new, return the notice for the one that it replaces."""
        notice = None
        if self._run_id is not None and self._run_id != request.run_id:
            self._retired_runs.add(self._run_id)
            self._handover_stamp = self._last_stamp
            notice = self._replaced(self._run_id, self._step)
        self._run_id, self._step, self._lease_renewed = request.run_id, request.step, now
        self.pending, self._answer, self._started = request, None, False
        return notice

    def _replaced(self, run_id: str, step: int) -> Reply:
        """Its stamp tells the new run, which also receives it, where the old runs' motion ended."""
        return Reply(run_id, step, self._handover_stamp, None, REPLACED)

    def _drop(self) -> None:
        self.pending = None
        self._started = self._moving = False
