"""Which model acts: a bandit with two arms, paid by what each earns when it does not explore."""

from __future__ import annotations

import math
from dataclasses import dataclass

from eca_ros.eca.sequential.model import RECENT

TURN = 100
"""The steps for which one model acts."""
WARM_UP = 10
"""The first turns, which go to the contexts: they learn from far fewer steps."""
SPACING = 100
"""Every other turn explores at first. Each time this many pass, one more lies in between."""
RETRIAL = 0.8
"""A model that is clearly worse keeps this many times the square root of all recent tests."""


@dataclass(slots=True)
class _Score:
    mean: float = 0.0
    tests: float = 0.0
    """Discounted with age."""


class ModelSelection:
    """Gives out turns: most to the model that has lately earned more, and some to the other.

    Prediction alone cannot judge a model. One that has learned little can still predict the loop
    that it is stuck in.
    """

    turns: int
    exploring: bool
    """Whether this turn has random bonuses. If not, it is a test, and counts toward a score."""
    beliefs_act: bool
    """Whether this turn goes to the belief model, and not to the contexts."""
    beliefs_best: bool
    """Whether the belief model is the one to act with learning off."""
    content: bool
    """Whether the contexts' last turn was rewarded, with no surprise, where harm is possible."""
    _contexts: _Score
    _beliefs: _Score
    _variance: float
    """Of a test's score."""
    _next_exploring: int
    _steps: int
    _earned: float
    _surprised: bool

    def __init__(self) -> None:
        self.turns = self._steps = 0
        self.exploring, self._next_exploring = False, WARM_UP
        self.beliefs_act = self.beliefs_best = self.content = self._surprised = False
        self._contexts, self._beliefs = _Score(), _Score()
        self._variance = self._earned = 0.0

    def add(self, reward: float, *, surprised: bool) -> bool:
        """Count a step of this turn, and return whether the turn is over."""
        self._steps += 1
        self._earned += reward / TURN
        self._surprised |= surprised
        return self._steps >= TURN

    def next_turn(self, *, beliefs_fit: bool, beliefs_simpler: bool, cautious: bool) -> None:
        """Score the turn that is over, and give out the next."""
        self.turns += 1
        if not self.exploring:
            self._score()
        going_well = self._earned > 0 and not self._surprised and not self.beliefs_act
        self.content = cautious and going_well
        self._steps, self._earned, self._surprised = 0, 0.0, False
        if self.content or self.turns < WARM_UP:
            self.exploring = self.beliefs_act = self.beliefs_best = False
            return
        # The model with more parameters is the less steady, so it must win by more than luck.
        lead = self._contexts.mean - self._beliefs.mean
        luck = self._standard_error(self._contexts) + self._standard_error(self._beliefs)
        better = lead <= (luck if beliefs_simpler else -luck)
        self.beliefs_best = beliefs_fit and self._beliefs.tests > 0 and better
        if self.exploring:  # The model that has explored is tested next.
            self.exploring, self.beliefs_act = False, self.beliefs_act and beliefs_fit
            return
        worse = self._contexts if self.beliefs_best else self._beliefs
        tests = self._contexts.tests + self._beliefs.tests
        # While the two are hard to tell apart, trying both costs little.
        retried = worse.tests < (tests / 2 if abs(lead) < 2 * luck else RETRIAL * math.sqrt(tests))
        self.beliefs_act = beliefs_fit and self.beliefs_best != retried
        self.exploring = self.turns >= self._next_exploring
        if self.exploring:
            self._next_exploring = self.turns + 2 + self.turns // SPACING

    def _score(self) -> None:
        window = 1 + RECENT * self.turns
        for each in self._contexts, self._beliefs:
            each.tests *= window / (window + 1)
        score = self._beliefs if self.beliefs_act else self._contexts
        error = self._earned - score.mean
        if score.tests:
            self._variance += (error**2 * score.tests / (score.tests + 1) - self._variance) / window
        score.tests += 1
        score.mean += error / score.tests

    def _standard_error(self, score: _Score) -> float:
        return math.sqrt(self._variance / max(score.tests, 1))
