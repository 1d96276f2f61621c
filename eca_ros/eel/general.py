"""EEL on any representation, for tasks whose reward directly follows the action."""

from __future__ import annotations

from collections import Counter
from typing import ClassVar

from eca_ros.eel.decision import draw, weight
from eca_ros.eel.learner import Credit, EelAgent, Experience, Instant, Learner
from eca_ros.eel.policies import Policy
from eca_ros.eel.representation import Pattern, Representation
from eca_ros.enaction.interaction import Intended

GAMMA = 12.0
"""The deformation factor of eq. 9."""


class GeneralLearner(Learner):
    """Learns each action's reward on each pattern, and draws actions by Algorithm 2."""

    policy_share = 4.0
    _rewards: list[float]
    """The least and the greatest reward so far."""

    def __init__(self, agent: EelAgent, representation: Representation) -> None:
        super().__init__(agent, representation)
        self._rewards = []

    def decide(self) -> Intended:
        """Draw an action by the weights of its policies on the present patterns."""
        repertoire = self.agent.repertoire
        weights = [
            sum(self._weight(pattern, action) for pattern in self.working.patterns)
            for action in range(len(repertoire.outcomes))
        ]
        self.reasons = [
            (outcomes[0], "policy", each)
            for outcomes, each in zip(repertoire.outcomes, weights, strict=True)
        ]
        return repertoire.intentions[repertoire.outcomes[draw(weights, self.agent.random)][0]]

    def credit(self, instant: Instant) -> Credit:
        """Credit the patterns on which the action was taken with the reward that followed."""
        repertoire, patterns = self.agent.repertoire, self.patterns
        reward = repertoire.reward(instant.number, instant.enacted)
        self._rewards = [min([reward, *self._rewards]), max([reward, *self._rewards])]
        experiences = [
            Experience(pattern, repertoire.action_of[instant.number], reward)
            for pattern in instant.before
            # Policies are kept only for patterns that have proved worth remembering.
            if patterns.exemplar(pattern) in patterns
        ]
        return Credit(Counter(self.working.patterns), experiences)

    def _weight(self, pattern: Pattern, action: int) -> float:
        policy = self.policies.find(pattern, action)
        if policy is None:
            return float(self.agent.learning)
        epsilon = self.representation.epsilon
        if not epsilon:
            return weight(self._optimistic_value(policy), GAMMA)
        distance = self.representation.distance(pattern, policy.pattern)
        return weight(self._optimistic_value(policy), GAMMA, distance, 4 * epsilon**2)

    def _optimistic_value(self, policy: Policy) -> float:
        """Return the expected reward from 0 to 1, with a bonus for one that is seldom used."""
        low, high = self._rewards
        value = (policy.expected_reward - low) / (high - low) if high > low else 1.0
        bonus = 1 / (1 + self.policies.utility(policy)) if self.agent.learning else 0.0
        return value + bonus * (1 - value)


class GeneralEel(EelAgent):
    """The agent for a task of your own: subclass it, and name your `representation`."""

    representation: ClassVar[type[Representation]]

    def make_learner(self) -> Learner:
        """Run the paper's cycle on that representation."""
        return GeneralLearner(self, self.representation())
