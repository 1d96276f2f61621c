"""The paper's settings for the coverage game, with the least repair that works."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from eca_ros.eel.decision import draw
from eca_ros.eel.learner import Credit, EelAgent, Experience, Instant, Learner
from eca_ros.eel.patterns import PatternMemory
from eca_ros.eel.policies import Policy
from eca_ros.eel.representation import Pattern
from eca_ros.eel.signal.extrema import Extrema
from eca_ros.eel.signal.representation import HalfPeriods, relative_distance
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.stream import StreamActions

SLOTS = 30
PATTERN_EPSILON = 0.1
POLICY_EPSILON = 0.35
RSA_PROBABILITY = 0.1
_LEAST_WEIGHT = 1e-12


def slot_weight(before: float, effective: bool) -> float:
    """Eq. 18, for a slot in which a selection was started."""
    return before * 1.2 if effective else before / 1.2


def _length(pattern: Pattern) -> float:
    return sum(pattern[1::2])


class PaperSignalLearner(Learner):
    """At each extremum, recalls what followed the last two half-periods, and draws a start."""

    pattern_memory = 100
    policy_share = 0.3
    by_rate = False

    _start: float | None
    _guided: bool
    """Whether a policy matched at the last turning point."""
    _trials: list[tuple[float, float]]
    """The selections of this half-period: how long after its start, and for what reward."""

    def __init__(self, agent: EelAgent) -> None:
        self._extrema = Extrema()
        super().__init__(agent, HalfPeriods(self._extrema, POLICY_EPSILON))
        self.patterns = PatternMemory(
            HalfPeriods(self._extrema, PATTERN_EPSILON),
            self.patterns.capacity,
            self.pattern_forgetting,
        )
        self._actions = StreamActions(agent, "signal")
        self._start, self._guided, self._trials = None, False, []

    def decide(self) -> Intended:
        """Start at the time that was drawn; with no policy, as RSA does."""
        actions = self._actions
        if not self._guided:
            self.reasons = [(actions.trial_number, "chance", RSA_PROBABILITY)]
            return actions.trial if self.agent.random.random() < RSA_PROBABILITY else actions.idle
        due = self._start is not None and self._extrema.now >= self._start
        self.reasons = [(actions.trial_number if due else actions.idle_number, "policy", 1.0)]
        return actions.trial if due else actions.idle

    def perceive(self, number: int, enacted: Enacted) -> Iterable[Iterable[Pattern]]:
        """Note a selection's outcome. An instant is a half-period."""
        signal = self._extrema
        if enacted.episode_ended:
            self.forget_situation()
        elif not self._actions.is_idle(number):
            reward = self.agent.repertoire.reward(number, enacted)
            self._trials = [*self._trials[-SLOTS:], (signal.now - signal.turn_time, reward)]
            self._start = None
        return signal.follow(enacted.sensed)

    def credit(self, instant: Instant) -> Credit:
        """Eq. 14 for the half-period, and eq. 16 for each selection in it."""
        pattern, action = self.working.patterns[0], self._actions.trial_action
        perceived = {self.working.grounds[-1]: 1.0, pattern: 1.0}
        if len(self.working.grounds) < HalfPeriods.span or not self._trials:
            return Credit(perceived)
        known = self.policies.find(pattern, action)
        experiences = [
            Experience(
                pattern, action, reward, known.expected_reward if known else reward, (delay,)
            )
            for delay, reward in self._trials
        ]
        return Credit(perceived, experiences)

    def refine(self, policy: Policy, experience: Experience) -> None:
        """Eq. 18, for the slot in which the selection started."""
        pattern, slots = experience.pattern, policy.vector or [1.0] * SLOTS
        start = _length(pattern[:4]) + sum(experience.detail or ())
        slot = min(int(SLOTS * start / _length(pattern)), SLOTS - 1)
        slots[slot] = slot_weight(slots[slot], experience.reward > 0)
        top = max(slots)
        policy.vector = [max(each / top, _LEAST_WEIGHT) for each in slots]

    def forget_situation(self) -> None:
        """Lose track of the signal."""
        super().forget_situation()
        self._start, self._guided, self._trials = None, False, []

    def describe(self, policy: Policy) -> dict[str, Any]:
        """Add the decision vector."""
        return {"slots": [round(each, 3) for each in policy.vector]}

    def prepare(self, instant: Instant) -> None:
        """Draw a start in the coming half-period from the most useful policy that matches."""
        self._trials = []
        seen = self.working.patterns[0][-4:]
        matches = [
            policy
            for policy in self.policies
            if len(seen) == 4 and relative_distance(seen, policy.pattern) < POLICY_EPSILON
        ]
        self._start, self._guided = None, bool(matches)
        if matches:
            policy = max(matches, key=self.policies.utility)
            width = (_length(seen) + policy.pattern[-1]) / SLOTS
            first = min(int(_length(seen) / width), SLOTS - 1)
            slot = first + draw(policy.vector[first:], self.agent.random)
            start = self._extrema.turn_time - _length(seen) + (slot + 0.5) * width
            # The slot may have gone by during a selection.
            self._start = start if start + width / 2 >= self._extrema.now else None
