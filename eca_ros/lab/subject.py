"""One agent in a world of its own: its steps, the edits that it meets, and their record."""

from __future__ import annotations

import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from eca_ros import catalog
from eca_ros.enaction.agent import Agent
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import Intended
from eca_ros.enaction.loop import StepCounter
from eca_ros.enaction.world import World
from eca_ros.lab.history import History
from eca_ros.storage.agents.checkpoints import Checkpoints
from eca_ros.storage.bags.run_writer import RunWriter
from eca_ros.storage.bags.writer import BagWriter

_LOOKING_SHARE = 0.1
"""The most of the time that goes on asking the agent what it knows."""
_PLACES_SECONDS = 0.03
_KNOWLEDGE_SECONDS = 0.5


class Subject:
    """Runs the loop a step at a time. The next intention is always chosen, so that it shows."""

    def __init__(
        self,
        agent: Agent,
        world: World,
        bag: BagWriter,
        namespace: str,
        file: Path,
        *,
        resumed: bool,
    ) -> None:
        self.agent, self.world, self._bag, self._namespace = agent, world, bag, namespace
        summary = {"agent": agent.name, "world": world.name, "seed": agent.seed}
        self.history = History(summary, world.coupling)
        self.surprised = False
        """Whether the last step came out otherwise than intended."""
        self._next_look = self._next_whole = 0.0
        encode = partial(catalog.encode_agent, agent)
        self._checkpoints = Checkpoints(file, encode) if agent.saveable else None
        self._begin_run(resumed=resumed)
        self._show()
        self.look()

    @property
    def can_revalue(self) -> bool:
        """A world that scores values has to learn of a new one, and rewards do not follow them."""
        coupling, scored = self.world.coupling, "valence" in self.world.scores()
        return hasattr(self.world, "revalue") or not (scored or coupling.senses or coupling.open)

    @property
    def actions(self) -> dict[str, str]:
        """The actions that a person may choose, each with one of its labels.

        There are none where the agent could not tell from an outcome what was tried.
        """
        coupling = self.world.coupling
        if coupling.open or any(each.arguments for each in coupling.interactions):
            return {}
        return {each.action: each.label for each in coupling.interactions}

    def step(self, steered: Intended | None = None) -> None:
        """Enact the agent's intention, or a person's in its stead. The agent learns from either."""
        if self.world.finished:
            return
        intended = self._counter.intend()
        decision = self._counter.learn(self.world.enact(steered or intended))
        assert decision.enacted is not None  # noqa: S101
        self._writer.add(decision)
        self.surprised = decision.enacted.label != intended.label
        # The page must not see the step closed and the next not yet intended.
        choice = self._choice()
        with self.history.lock:
            self.history.enact(decision.enacted, self.world.truth(), steered=bool(steered))
            if choice:
                self.history.intend(*choice)
        if time.monotonic() > self._next_look:
            self.look(whole=time.monotonic() > self._next_whole)
        if self._checkpoints and time.monotonic() > self._checkpoints.due:
            self._checkpoints.save()

    def look(self, *, whole: bool = True) -> None:
        """Note what the agent knows now."""
        began = time.monotonic()
        self.history.learn(self.agent.knowledge(), whole=whole)
        self._next_look = began + max((time.monotonic() - began) / _LOOKING_SHARE, _PLACES_SECONDS)
        if whole:
            self._next_whole = began + _KNOWLEDGE_SECONDS

    def revalue(self, label: str, value: float) -> None:
        """Change the value of an interaction. Call `edited` next."""
        world: Any = self.world
        if hasattr(world, "revalue"):
            world.revalue(label, value)
        else:
            own = world.coupling.interactions
            changed = [replace(each, value=value) if each.label == label else each for each in own]
            world.coupling = replace(world.coupling, interactions=changed)

    def edited(self, event: str) -> str | None:
        """Record an edit of the world. The agent is told only of a change to its coupling.

        Then a new run begins in the bag from the agent's saved state, so that it still replays.
        """
        remark = None
        if self.world.coupling == self.agent.coupling:
            self._writer.write_truth()
        elif self.agent.saveable:
            self._writer.close()
            self.agent.adopt(self.world.coupling)
            self._begin_run(resumed=True)
        else:
            self.agent.adopt(self.world.coupling)
            self._writer.write_truth()
            remark = f"{self.agent.name} cannot be saved, so its bag may not replay past here."
        self.history.note("event", event)
        self._show()
        self.look()
        return remark

    def map_text(self) -> str:
        """Return the world's map as a file holds it."""
        if not hasattr(self.world, "map_text"):
            raise InputError("this world has no map")
        return str(self.world.map_text())

    def close(self) -> None:
        """Save the agent, and end the record."""
        self.history.close()
        if self._checkpoints:
            self._checkpoints.finish()
        self._writer.close()

    def _begin_run(self, *, resumed: bool) -> None:
        run = catalog.describe_run(self.agent, resumed=resumed)
        self._counter = StepCounter(self.agent)
        self._writer = RunWriter(self._bag, run, self.agent, self.world, namespace=self._namespace)

    def _choice(self) -> tuple[Intended, Any] | None:
        return None if self.world.finished else (self.agent.intend(), self.agent.explain())

    def _show(self) -> None:
        choice, truth = self._choice(), self.world.truth()
        with self.history.lock:
            self.history.coupling = self.world.coupling
            self.history.observe(truth)
            if choice:
                self.history.intend(*choice)
