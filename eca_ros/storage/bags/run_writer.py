"""The bag of a run in one process, with the topics that the nodes would have published."""

from __future__ import annotations

import time
from pathlib import Path

import numpy as np

from eca_ros.enaction.agent import Agent
from eca_ros.enaction.loop import Decision, Run
from eca_ros.enaction.world import World
from eca_ros.protocol.wire import new_id
from eca_ros.storage.bags.writer import BagWriter
from eca_ros.storage.messages.building import Message, Messages, knowledge_is_due
from eca_ros.storage.messages.typestore import typestore

_LATCHED = frozenset({"/coupling", "/run", "/knowledge"})
_FLUSH_NANOSECONDS = 500_000_000


class RunWriter:
    """Records each decision of `loop.trace`. Use it as a context manager."""

    def __init__(self, path: Path, run: Run, agent: Agent, world: World) -> None:
        self._agent, self._world = agent, world
        self._store = typestore()
        self._messages = Messages(self._store.types.__getitem__, np.asarray)
        self._body_id, self._run_id = new_id(), new_id()
        self._step = 0
        self._now = self._flushed = time.time_ns()
        self._bag = BagWriter(path)
        header = self._messages.header(self._now)
        self._write("/coupling", self._messages.coupling(world.coupling, self._body_id))
        self._write("/run", self._messages.run(run, header, self._run_id, self._body_id))
        self._write("/truth", self._messages.truth(world, header, self._run_id, 0))

    def __enter__(self) -> RunWriter:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._write_knowledge()
        finally:
            self._bag.close()

    def add(self, decision: Decision) -> None:
        """Record a turn of the loop, and the world as that turn left it."""
        # Readers order messages by time, so it must not step back with the system's clock.
        self._now = max(time.time_ns(), self._now + 1)
        self._step = step = decision.step
        messages, run_id = self._messages, self._run_id
        header = messages.header(self._now)
        intended = messages.intended(decision.intended, header, self._body_id, run_id, step)
        self._write("/intended", intended)
        if decision.enacted is not None:
            self._write("/enacted", messages.enacted(decision.enacted, header, run_id, step))
        self._write("/decision", messages.decision(decision, header, run_id))
        self._write("/truth", messages.truth(self._world, header, run_id, step))
        if knowledge_is_due(step):
            self._write_knowledge()
        if self._now - self._flushed > _FLUSH_NANOSECONDS:
            self._flushed = self._now
            self._bag.flush()

    def _write_knowledge(self) -> None:
        header = self._messages.header(self._now)
        knowledge = self._messages.knowledge(self._agent, header, self._run_id, self._step)
        self._write("/knowledge", knowledge)

    def _write(self, topic: str, message: Message) -> None:
        msgtype = message.__msgtype__
        data = self._store.serialize_cdr(message, msgtype)
        self._bag.write(topic, msgtype, self._now, data, latched=topic in _LATCHED)
