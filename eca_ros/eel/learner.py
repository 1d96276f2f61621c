"""The paper's generic cycle (Fig. 1 and 2), which every EEL agent runs."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from eca_ros.eel import format_1
from eca_ros.eel.parameters import MemoryParameters
from eca_ros.eel.patterns import PatternMemory
from eca_ros.eel.policies import Policy, PolicyMemory
from eca_ros.eel.representation import Pattern, Representation
from eca_ros.eel.working_memory import WorkingMemory
from eca_ros.enaction.agent import StatefulAgent
from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.explanation import Explanation, Proposal
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.state import Transient

Reason = tuple[int, str, float]
"""A proposal by number: its interaction, its source and its weight."""


class Instant(NamedTuple):
    """One tick of the paper's time t: an interaction, or a half-period of a signal."""

    before: Sequence[Pattern]
    """The patterns that were shown until now. The new ones are in working memory."""
    number: int
    enacted: Enacted


class Experience(NamedTuple):
    """The paper's <Φ, a, r>: on this pattern, this action earned this reward."""

    pattern: Pattern
    action: int
    reward: float
    gain: float = 1.0
    """What its policy's utility gains: μ2 of eq. 7."""
    detail: Pattern | None = None
    """Whatever else `refine` needs, such as the pattern that followed."""


class Credit(NamedTuple):
    """What one instant teaches."""

    patterns: Mapping[Pattern, float] = {}
    """How often each pattern was perceived: IS of eq. 12."""
    experiences: Sequence[Experience] = ()
    elapsed: int = 1
    """By how many steps the policies age."""


class Learner(ABC):
    """A representation with its three memories, and the cycle that fills them.

    A subclass says what earned a reward (`credit`) and how to act (`decide`). The other hooks are
    optional. Whatever it annotates in its class body is saved with the agent.
    """

    pattern_memory = 2_000
    policy_share = 1.0
    """The default N_R, as a multiple of N_P."""
    pattern_forgetting = 0.995
    """λ1 of eq. 6."""
    policy_forgetting = 0.995
    """λ2 of eq. 7."""
    beta = 0.99
    """β of eq. 17."""
    by_rate = True
    """Whether sampling judges a utility by the time watched. The paper takes it as it stands."""

    working: WorkingMemory
    patterns: PatternMemory
    policies: PolicyMemory
    reasons: list[Reason]
    """What was weighed for the pending intention."""

    def __init__(self, agent: EelAgent, representation: Representation) -> None:
        self.agent = agent
        self.representation = representation
        limits = agent.parameters
        self.working = WorkingMemory(representation)
        self.patterns = PatternMemory(
            representation, limits.pattern_memory or self.pattern_memory, self.pattern_forgetting
        )
        self.policies = PolicyMemory(
            representation,
            limits.policy_memory or math.ceil(self.policy_share * self.patterns.capacity),
            agent.random,
            forgetting=self.policy_forgetting,
            beta=self.beta,
            selection=limits.selection,
            by_rate=self.by_rate,
        )
        self.reasons = []

    def cycle(self, number: int, enacted: Enacted) -> None:
        """Run the modules of Fig. 1 on an interaction, up to the next decision."""
        for grounds in self.perceive(number, enacted):
            instant = Instant(self.working.patterns, number, enacted)
            self.working.extend(grounds)
            if self.agent.learning:
                self._learn(*self.credit(instant))
            self.prepare(instant)

    def perceive(self, number: int, enacted: Enacted) -> Iterable[Iterable[Pattern]]:
        """State perception: return the ground patterns of each instant that has passed.

        By default an interaction is one instant. One that ends an episode shows the next's start.
        """
        if enacted.episode_ended:
            self.representation.reset()
            self.working.grounds = []
        return [self.representation.ground(number, enacted)]

    @abstractmethod
    def credit(self, instant: Instant) -> Credit:
        """Credit assignment: return what was perceived, and what earned which reward."""

    @abstractmethod
    def decide(self) -> Intended:
        """Decision selection: return an intention, and leave the `reasons`."""

    def refine(self, policy: Policy, experience: Experience) -> None:  # noqa: B027
        """Update the decision vector of a policy that has just taken in an experience."""

    def forget(self, pattern: Pattern) -> None:  # noqa: B027
        """Drop whatever hangs on a pattern that has been evicted."""

    def prepare(self, instant: Instant) -> None:  # noqa: B027
        """Get ready for the next decision. This runs with learning off too."""

    def forget_situation(self) -> None:
        """Forget the present."""
        self.working.clear()

    def explain(self) -> Sequence[Reason]:
        """Return what was weighed for the pending intention."""
        return self.reasons

    def describe(self, policy: Policy) -> dict[str, Any]:
        """Return what people need to read a policy, beside its pattern, utility and reward."""
        return {}

    def _learn(
        self, patterns: Mapping[Pattern, float], experiences: Sequence[Experience], elapsed: int
    ) -> None:
        """Policy learning (Algorithm 1), then pattern representation learning (eq. 6)."""
        if elapsed:
            self.policies.decay(elapsed)
        for experience in experiences:
            if policy := self.policies.learn(*experience[:4]):
                self.refine(policy, experience)
        if patterns:
            for evicted in self.patterns.perceive(patterns):
                self.forget(evicted)


class EelAgent(StatefulAgent):
    """An agent whose mind is a `Learner`."""

    Parameters: ClassVar[type[MemoryParameters]] = MemoryParameters
    parameters: MemoryParameters
    learner: Learner
    _explained: Transient[tuple[str, object, Explanation] | None] = None
    """The last explanation and its grounds. On a signal, most steps repeat them."""

    def __init__(
        self, coupling: Coupling, *, seed: int = 0, parameters: MemoryParameters | None = None
    ) -> None:
        super().__init__(coupling, seed=seed, parameters=parameters)
        self.learner = self.make_learner()

    @abstractmethod
    def make_learner(self) -> Learner:
        """Return the learner that suits this agent's coupling."""

    def choose(self) -> Intended:
        """Let the learner decide."""
        return self.learner.decide()

    def assimilate(self, number: int, enacted: Enacted) -> None:
        """Run the learner's cycle."""
        self.learner.cycle(number, enacted)

    def forget_situation(self) -> None:
        """Empty working memory."""
        self.learner.forget_situation()

    def explain(self) -> Explanation:
        """Show each proposal with its source and weight."""
        label = self.intend().label
        reasons = tuple(self.learner.explain())
        if self._explained is None or self._explained[:2] != (label, reasons):
            proposals = tuple(
                Proposal((self.repertoire.labels[number],), source, round(weight, 3))
                for number, source, weight in reasons
            )
            self._explained = label, reasons, Explanation(proposals, (label,))
        return self._explained[2]

    def knowledge(self) -> dict[str, Any]:
        """List the patterns and the policies, the most useful first."""
        patterns, policies = self.learner.patterns, self.learner.policies
        describe, repertoire = self.learner.representation.describe, self.repertoire
        return {
            "patterns": [
                {"pattern": describe(pattern), "utility": _figure(patterns.utility(pattern))}
                for pattern in patterns.ranked()
            ],
            "policies": [
                {
                    "pattern": describe(policy.pattern),
                    "action": repertoire.interactions[repertoire.outcomes[policy.action][0]].action,
                    "utility": _figure(policies.utility(policy)),
                    "expected_reward": _figure(policy.expected_reward),
                    "experiences": policy.count,
                    **self.learner.describe(policy),
                }
                for policy in sorted(policies, key=policies.utility, reverse=True)
            ],
            "selection": {"contests": policies.contests, "replacements": policies.replacements},
        }

    def snapshot(self) -> dict[str, Any]:
        """Add the representation, which may save itself in a way of its own."""
        return {**super().snapshot(), "$representation": self.learner.representation.snapshot()}

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Take back the representation and the learner."""
        self.learner.representation.restore(snapshot["$representation"])
        super().restore(snapshot)

    def migrate(
        self, snapshot: dict[str, Any], format_version: int, parameters: Mapping[str, Any]
    ) -> dict[str, Any]:
        """Name what format 1 listed, and start anew what it did not hold."""
        return format_1.migrate(snapshot, self.snapshot())


def _figure(number: float) -> float:
    return float(f"{number:.5g}")
