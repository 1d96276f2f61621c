"""The bag of a run in one process, with the topics that the nodes would have published."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path

import numpy as np

from eca_ros.enaction.agent import Agent
from eca_ros.enaction.loop import Decision, Run
from eca_ros.enaction.world import World
from eca_ros.protocol.wire import new_id
from eca_ros.storage.bags.writer import BagWriter
from eca_ros.storage.messages import types
from eca_ros.storage.messages.building import Message, Messages, knowledge_is_due
from eca_ros.storage.messages.cdr import StepPacker
from eca_ros.storage.messages.typestore import typestore

_FLUSH_NANOSECONDS = 500_000_000
_TRUTH_EVERY = 32
"""On a signal a step is one sample, and the scores change about once in a hundred."""


class RunWriter:
    """Records each decision of `loop.trace`. Use it as a context manager, or call `close`.

    `bag` is a new folder, or an open bag that several runs share and that stays open.
    """

    def __init__(
        self, bag: Path | BagWriter, run: Run, agent: Agent, world: World, *, namespace: str = ""
    ) -> None:
        self._agent, self._world, self._namespace = agent, world, namespace
        self._owns_bag = not isinstance(bag, BagWriter)
        self._bag = bag if isinstance(bag, BagWriter) else BagWriter(bag)
        self._messages = messages = Messages(typestore().types.__getitem__, np.asarray)
        body_id, self._run_id = new_id(), new_id()
        self._packer = StepPacker(self._run_id, body_id)
        self._topics = [
            f"{namespace}/{name}" for name in ("intended", "enacted", "decision", "truth")
        ]
        self._step = self._truth_step = 0
        self._signal = world.coupling.senses == "signal"
        self._flushed = self._bag.now()
        self._write("coupling", messages.coupling(world.coupling, body_id), latched=True)
        self._write("run", messages.run(run, self._header(), self._run_id, body_id), latched=True)
        self.write_truth()

    def __enter__(self) -> RunWriter:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add(self, decision: Decision) -> None:
        """Record a turn of the loop, and the world as that turn left it."""
        write, pack, now = self._bag.write, self._packer, self._bag.now()
        intended, enacted, decided, truth = self._topics
        self._step = step = decision.step
        write(intended, types.INTENDED, now, pack.intended(decision.intended, now, step))
        if decision.enacted is not None:
            write(enacted, types.ENACTED, now, pack.enacted(decision.enacted, now, step))
        write(decided, types.DECISION, now, pack.decision(decision, now))
        if self._messages.scene_is_due(self._world.scene, step):
            self.write_truth()
        elif not (self._signal and step % _TRUTH_EVERY):
            self._truth_step = step
            write(truth, types.TRUTH, now, pack.truth(self._world.truth(), now, step))
        # On a signal there are no places to draw, so once for each doubling of age will do.
        if not (self._signal and step & (step - 1)) and knowledge_is_due(step):
            self._write_knowledge()
        if now - self._flushed > _FLUSH_NANOSECONDS:
            self._flushed = now
            self._bag.flush()

    def write_truth(self) -> None:
        """Record the world as it is now, as after an edit between two steps."""
        self._truth_step = self._step
        self._write(
            "truth", self._messages.truth(self._world, self._header(), self._run_id, self._step)
        )

    def close(self) -> None:
        """Record the final scores and knowledge."""
        with ExitStack() as stack:
            stack.callback(self._bag.close if self._owns_bag else self._bag.flush)
            if self._truth_step < self._step:
                self.write_truth()
            self._write_knowledge()

    def _header(self) -> Message:
        return self._messages.header(self._bag.now())

    def _write_knowledge(self) -> None:
        knowledge = self._messages.knowledge(self._agent, self._header(), self._run_id, self._step)
        self._write("knowledge", knowledge, latched=True)

    def _write(self, name: str, message: Message, *, latched: bool = False) -> None:
        kind = message.__msgtype__
        data = typestore().serialize_cdr(message, kind)
        self._bag.write(f"{self._namespace}/{name}", kind, self._bag.now(), data, latched=latched)
