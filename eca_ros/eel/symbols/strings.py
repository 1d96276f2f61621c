"""What the learners for symbols share: a policy for each string that has earned a reward."""

from __future__ import annotations

from eca_ros.eel.learner import EelAgent, Learner
from eca_ros.eel.policies import Policy
from eca_ros.eel.representation import Pattern
from eca_ros.eel.symbols.representation import Symbols
from eca_ros.enaction.stream import StreamActions


class StringLearner(Learner):
    """A policy lasts only while its pattern is held, and a rewarded pattern while its policy is."""

    action = 0
    """That of every policy."""

    def __init__(self, agent: EelAgent) -> None:
        super().__init__(agent, Symbols())
        self.policies.on_evict = lambda policy: self.patterns.release(policy.pattern)

    def policy(self, pattern: Pattern) -> Policy | None:
        """Return the policy of a pattern, if there is one."""
        return self.policies.find(pattern, self.action)

    def keep(self, pattern: Pattern) -> None:
        """Hold a rewarded pattern, however seldom it is seen."""
        self.patterns.reinforce(pattern, 0.0)
        self.patterns.protect(pattern)

    def forget(self, pattern: Pattern) -> None:
        """Drop the pattern's policy."""
        if policy := self.policy(pattern):
            self.policies.discard(policy)


class Submitter(StringLearner):
    """In the stripe game, a policy is to submit its pattern where it is in view."""

    pattern_memory = 200

    def __init__(self, agent: EelAgent) -> None:
        super().__init__(agent)
        self.actions = StreamActions(agent, "symbols")
        self.action = self.actions.trial_action

    @property
    def view(self) -> Pattern:
        """The symbols in view, oldest first."""
        return self.working.grounds[-1] if self.working.grounds else ()

    def propose(self, source: str, pattern: Pattern, weight: float) -> None:
        """Give the submission of a pattern as a reason."""
        named = source + " %.10g" * len(pattern) % pattern
        self.reasons.append((self.actions.trial_number, named, weight))
