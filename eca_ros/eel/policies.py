"""Policy learning (Algorithm 1), and the decision policy set memory that it fills."""

from __future__ import annotations

import itertools
import random
from collections import OrderedDict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from eca_ros.eel import sampling
from eca_ros.eel.representation import Pattern, Representation
from eca_ros.memory.utility import UtilityMemory

SELECTIONS = ("sampling", "top", "random")
_EXAMINED = 32
"""Rates have no lasting order to index, so a contest examines this many policies, in turn."""
_PRIOR_WATCH = 3
"""A rate starts from this many steps without a gain for each place in memory."""


@dataclass(slots=True, eq=False)
class Policy:
    """The paper's R_l: on this pattern, this action, for this reward. Memory holds its utility."""

    id: int
    pattern: Pattern
    action: int
    expected_reward: float
    count: int = 1
    """How many experiences it combines."""
    vector: list[float] = field(default_factory=list)
    """The decision vector, for an action that has more to it than its number."""
    successors: dict[Pattern, float] = field(default_factory=dict)
    """What has followed it, each with its probability."""


def expected_reward(before: float, reward: float, beta: float) -> float:
    """Eq. 17."""
    return beta * before + (1 - beta) * reward


class PolicyMemory:
    """At most N_R policies, whose utilities follow eq. 7.

    When it is full, `selection` decides on a newcomer: by the paper's evolutionary sampling, by
    keeping the top N_R, or by evicting at random.

    A utility is a sum over time, so the latest newcomer has nearly always the least. With `by_rate`
    sampling compares utilities per step watched, which gives a newcomer time to prove itself.
    """

    contests: int
    """How many newcomers have found the memory full."""
    replacements: int
    """How many of them were let in."""
    _policies: dict[int, Policy]
    _utilities: UtilityMemory[int]
    _next_id: int
    _clock: int
    _admitted: OrderedDict[int, int]
    """When each policy's watch began, in the order in which they are next examined."""
    _elapsed: int
    """The length of the latest step, in which a newcomer earned its gain."""

    def __init__(
        self,
        representation: Representation,
        capacity: int,
        chance: random.Random,
        *,
        forgetting: float,
        beta: float,
        selection: str = "sampling",
        by_rate: bool = False,
    ) -> None:
        self.capacity = capacity
        self.forgetting = forgetting
        self.beta = beta
        self.on_evict: Callable[[Policy], None] = lambda _: None
        self._representation = representation
        self._chance = chance
        self._victim = {"sampling": self._sample, "top": self._top, "random": self._any}[selection]
        self._by_rate, self._prior = by_rate, _PRIOR_WATCH * capacity
        self.contests = self.replacements = self._next_id = self._clock = 0
        self._policies, self._admitted, self._elapsed = {}, OrderedDict(), 1
        self._utilities = UtilityMemory(capacity, forgetting)
        self.restored()

    def restored(self) -> None:
        """Rebuild the index of exact matches."""
        exact = () if self._representation.epsilon else self
        self._exact = {(policy.pattern, policy.action): policy for policy in exact}

    def __len__(self) -> int:
        return len(self._policies)

    def __iter__(self) -> Iterator[Policy]:
        return iter(self._policies.values())

    def utility(self, policy: Policy) -> float:
        """Return a policy's utility."""
        return self._utilities.utility(policy.id)

    def watched(self, policy: Policy) -> float:
        """Return the steps for which a policy has been held, discounted as its utility is."""
        return self._discounted(self._clock - self._admitted[policy.id])

    def decay(self, steps: int = 1) -> None:
        """The first term of eq. 7, for every policy."""
        self._utilities.decay(steps)
        self._clock += steps
        self._elapsed = steps

    def reinforce(self, policy: Policy, gain: float) -> None:
        """The second term of eq. 7."""
        self._utilities.reinforce(policy.id, gain)

    def step_size(self, policy: Policy) -> float:
        """Return the weight of a policy's latest experience: a plain mean at first, then 1 - β."""
        return max(1 / policy.count, 1 - self.beta)

    def find(self, pattern: Pattern, action: int) -> Policy | None:
        """Step 4: return the nearest policy with this action, if it is within epsilon."""
        epsilon = self._representation.epsilon
        if not epsilon:
            return self._exact.get((pattern, action))
        distance, nearest = self._representation.distance, None
        for policy in self._policies.values():
            if policy.action == action and (each := distance(pattern, policy.pattern)) < epsilon:
                epsilon, nearest = each, policy
        return nearest

    def learn(
        self, pattern: Pattern, action: int, reward: float, gain: float = 1.0
    ) -> Policy | None:
        """Algorithm 1, for one experience whose mu is `gain`. Return the policy that took it in.

        Step 5 comes before step 3, which would otherwise fill memory with duplicates.
        """
        if policy := self.find(pattern, action):
            self._combine(policy, pattern, reward)
        else:
            if len(self) >= self.capacity:
                self.contests += 1
                victim = self._victim(pattern, action, gain)
                if victim is None:
                    return None
                self.replacements += 1
                self.discard(victim)
            policy = self._admit(pattern, action, reward)
        self._utilities.reinforce(policy.id, gain)
        return policy

    def discard(self, policy: Policy) -> None:
        """Forget a policy, and tell `on_evict`."""
        del self._policies[policy.id], self._admitted[policy.id]
        self._exact.pop((policy.pattern, policy.action), None)
        self._utilities.discard(policy.id)
        self.on_evict(policy)

    def _admit(self, pattern: Pattern, action: int, reward: float) -> Policy:
        policy = self._policies[self._next_id] = Policy(self._next_id, pattern, action, reward)
        self._admitted[policy.id] = self._clock - self._elapsed
        self._next_id += 1
        if not self._representation.epsilon:
            self._exact[pattern, action] = policy
        return policy

    def _combine(self, policy: Policy, pattern: Pattern, reward: float) -> None:
        """Step 5."""
        policy.count += 1
        share = self.step_size(policy)
        policy.expected_reward = expected_reward(policy.expected_reward, reward, 1 - share)
        if pattern != policy.pattern:
            policy.pattern = self._representation.merge(policy.pattern, pattern, share)

    def _discounted(self, steps: int) -> float:
        return (1 - self.forgetting**steps) / (1 - self.forgetting)

    def _fitness(self, policy: Policy) -> float:
        """Return the paper's pi: the utility by which sampling judges a policy."""
        utility = self.utility(policy)
        return utility / (self.watched(policy) + self._prior) if self._by_rate else utility

    def _weakest(self) -> Policy:
        """Step 6."""
        if not self._by_rate:
            return self._policies[self._utilities.weakest()]
        examined = list(itertools.islice(self._admitted, _EXAMINED))
        for each in examined:
            self._admitted.move_to_end(each)
        return min(map(self._policies.__getitem__, examined), key=self._fitness)

    def _density(self, pattern: Pattern, action: int) -> float:
        """Eq. 8. Policies of other actions are infinitely far."""
        epsilon, distance = self._representation.epsilon, self._representation.distance
        if not epsilon:
            same = self.find(pattern, action)
            return self._fitness(same) if same else 0.0
        rivals = (policy for policy in self if policy.action == action)
        neighbours = ((distance(pattern, each.pattern), self._fitness(each)) for each in rivals)
        return sampling.density(neighbours, epsilon**2)

    def _sample(self, pattern: Pattern, action: int, gain: float) -> Policy | None:
        """Steps 6 to 8."""
        old = self._weakest()
        old_fitness = self._fitness(old)
        if self._by_rate:
            gain /= self._discounted(self._elapsed) + self._prior
        if not sampling.received(gain, old_fitness, self._chance):
            return None
        new_density = self._density(pattern, action)
        old_density = self._density(old.pattern, old.action)
        goes = sampling.replaces(gain, new_density, old_fitness, old_density, self._chance)
        return old if goes else None

    def _top(self, pattern: Pattern, action: int, gain: float) -> Policy | None:
        old = self._policies[self._utilities.weakest()]
        return old if gain > self.utility(old) else None

    def _any(self, pattern: Pattern, action: int, gain: float) -> Policy:
        return self._chance.choice(list(self))
