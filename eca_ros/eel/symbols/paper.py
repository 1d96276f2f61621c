"""The paper's settings for the stripe game, with the least repair that works."""

from __future__ import annotations

from eca_ros.eel.decision import draw, weight
from eca_ros.eel.learner import Credit, Experience, Instant
from eca_ros.eel.policies import Policy
from eca_ros.eel.representation import Pattern
from eca_ros.eel.symbols.representation import substrings
from eca_ros.eel.symbols.strings import Submitter
from eca_ros.enaction.interaction import Intended

FIRST_UTILITY = 0.5
LAMBDA_2 = 0.6
GAMMA = 0.5


def policy_utility(before: float, effective: bool) -> float:
    """Eq. 13, for a pattern that was submitted."""
    return LAMBDA_2 * before + (1 - LAMBDA_2) * effective


class PaperSymbolLearner(Submitter):
    """Builds up common substrings, and submits each with a chance that follows its record."""

    policy_forgetting = 1.0  # Eq. 13 leaves a policy alone until it is used.
    by_rate = False

    def decide(self) -> Intended:
        """Toss the paper's coin for each substring in view, rewarded first, until one is taken."""
        self.reasons = []
        for start, pattern in sorted(self._matches(), key=self._priority, reverse=True):
            policy = self.policy(pattern)
            utility = self.policies.utility(policy) if policy else FIRST_UTILITY
            weights = weight(utility, GAMMA), weight(1 - utility, GAMMA)
            taken = draw(weights, self.agent.random) == 0
            self.propose("taken" if taken else "declined", pattern, weights[0] / sum(weights))
            if taken:
                return self.actions.submission(start, len(pattern))
        self.reasons.append((self.actions.idle_number, "nothing taken", 1.0))
        return self.actions.idle

    def credit(self, instant: Instant) -> Credit:
        """Apply eq. 13 to what was submitted, and eq. 12 to the new view."""
        lengths = self.actions.arguments[1]
        held = self.patterns
        perceived = {
            each: 1.0
            for each in substrings(self.view, lengths.low, lengths.high)
            # A new pattern is one that is held, and one more symbol.
            if len(each) == lengths.low or each[:-1] in held or each in held
        }
        submitted = self.actions.submitted(instant.number, self.agent.pending)
        if not (submitted and instant.before):
            return Credit(perceived)
        pattern = instant.before[0][submitted[0] : sum(submitted)]
        reward = self.agent.repertoire.reward(instant.number, instant.enacted)
        if reward <= 0 and pattern not in self.patterns:
            return Credit(perceived)
        known = self.policy(pattern)
        before = self.policies.utility(known) if known else 0.0
        after = policy_utility(before if known else FIRST_UTILITY, reward > 0)
        return Credit(perceived, [Experience(pattern, self.action, reward, after - before)])

    def refine(self, policy: Policy, experience: Experience) -> None:
        """Mark a policy that has been rewarded, and keep its pattern."""
        if experience.reward > 0:
            policy.vector = [experience.reward]
            self.keep(policy.pattern)

    def _matches(self) -> list[tuple[int, Pattern]]:
        view, (starts, lengths) = self.view, self.actions.arguments
        return [
            (start, view[start:end])
            for start in range(starts.low, min(starts.high + 1, len(view)))
            for end in range(start + lengths.low, min(start + lengths.high, len(view)) + 1)
        ]

    def _priority(self, substring: tuple[int, Pattern]) -> tuple[int, float]:
        """Rank rewarded patterns by their length, and then all by u_k."""
        pattern = substring[1]
        if pattern not in self.patterns:
            return 0, 0.0
        policy = self.policy(pattern)
        return len(pattern) if policy and policy.vector else 0, self.patterns.utility(pattern)
