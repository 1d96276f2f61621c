"""The loop: the agent intends an interaction, the body enacts one, the agent learns."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from eca_ros.enaction.agent import Agent
from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.explanation import Explanation
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.parameters import Value
from eca_ros.enaction.world import World


class Run(NamedTuple):
    """How an agent started. With its decisions, this is enough to replay it."""

    version: str
    agent: str
    seed: int
    parameters: Mapping[str, Value]
    coupling: Coupling
    state: bytes = b""
    """The saved agent that was resumed; empty for a fresh one."""
    learning: bool = True


class Decision(NamedTuple):
    """One turn of the loop."""

    step: int
    intended: Intended
    explanation: Explanation
    enacted: Enacted | None
    """Exactly what was learned; None where the intention was dropped by an interruption."""


class StepCounter:
    """Numbers an agent's steps from 1, and gives the record of each."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self.step = 1
        """The number of the pending intention."""
        self._explanation: Explanation | None = None

    def intend(self) -> Intended:
        """Return the pending intention."""
        return self.agent.intend()

    def explain(self) -> Explanation:
        """Return the pending intention's reasons, which the step's record will hold."""
        if self._explanation is None:
            self._explanation = self.agent.explain()
        return self._explanation

    def learn(self, enacted: Enacted) -> Decision:
        """Close this step with what was enacted."""
        agent = self.agent
        decision = Decision(self.step, agent.intend(), self.explain(), agent.learn(enacted))
        self.step, self._explanation = self.step + 1, None
        return decision

    def interrupt(self) -> Decision:
        """Close this step unlearned. It is recorded, as choosing may have changed the agent."""
        decision = Decision(self.step, self.agent.intend(), self.explain(), None)
        self.agent.interrupt()
        self.step, self._explanation = self.step + 1, None
        return decision


def live(agent: Agent, world: World, steps: int | None = None) -> Iterator[Enacted]:
    """Run the loop for `steps` interactions or until the world ends, and yield each as enacted."""
    for _ in _numbers(steps):
        if world.finished:
            return
        yield agent.learn(world.enact(agent.intend()))


def trace(agent: Agent, world: World, steps: int | None = None) -> Iterator[Decision]:
    """Run the same loop as `live`, and yield each decision with its reasons."""
    for step in _numbers(steps):
        if world.finished:
            return
        intended = agent.intend()
        yield Decision(step, intended, agent.explain(), agent.learn(world.enact(intended)))


def together(
    agents: Sequence[Agent], world: World, steps: int | None = None
) -> Iterator[tuple[int, Decision]]:
    """Run an agent on the world's body and one on each of its `others`, all at the same time.

    Yield each decision with the number of its body. One that has had its `steps` stands still.
    """
    bodies, counters = [world, *world.others], list(map(StepCounter, agents))
    if len(agents) != len(bodies):
        raise InputError(f"the world has {len(bodies)} bodies, and {len(agents)} agents came")
    members = list(enumerate(zip(counters, bodies, strict=True)))
    left = math.inf if steps is None else steps * len(counters)
    while left > 0 and not world.finished:
        for number, (counter, body) in members:
            if steps is not None and counter.step > steps:
                body.wait()
            elif (enacted := body.advance(counter.intend())) is not None:
                left -= 1
                yield number, counter.learn(enacted)


def body_namespace(number: int) -> str:
    """Return the name of one of several bodies, numbered from 0, on ROS and in bags."""
    return f"robot{number + 1}"


def _numbers(steps: int | None) -> Iterable[int]:
    return itertools.count(1) if steps is None else range(1, steps + 1)
