"""The default learner for a signal: evolve how far into each rise to start.

Eq. 9 blends the phases of nearby policies, by the distance between logarithms. The learner smooths
to suit the noise, backs off from failures, and abstains where nearly all trials fail.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from eca_ros.eel.learner import Credit, EelAgent, Experience, Instant, Learner, Reason
from eca_ros.eel.policies import Policy
from eca_ros.eel.representation import Pattern
from eca_ros.eel.signal import timing
from eca_ros.eel.signal.extrema import NoisyExtrema
from eca_ros.eel.signal.representation import LogHalfPeriods, logarithms
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.stream import StreamActions

EPSILON = 0.3
SPREAD = 0.05
"""How much earlier or later than its phase each trial starts, as a share of the rise."""
STEP = 0.012
"""How far a trial of ordinary surprise moves the phase."""
MOMENTUM = 1.5
"""How many such steps it adds while trial after trial points the same way."""
LEAST_STEP = 0.04
"""Steps add up until they reach this, or until `MOST_DEFERRED` trials have succeeded."""
MOST_DEFERRED = 16
UNLIKELY = 0.25
RETRY = 0.1
"""The chance of trying all the same where success is rarer than `UNLIKELY`."""
RECENCY = 0.1
"""The weight of the latest trial in the running means of surprise."""
RESCALING = 8
"""Periods after which the size of a typical rise is worked out again."""


class Schedule(NamedTuple):
    """What to do after one valley."""

    valley: int
    delay: float = math.inf
    side: int = 0
    """-1 or 1, for a start earlier or later than the forecast's phase."""
    forecast: timing.Rise | None = None


_NO_PLAN = Schedule(0)


class SignalLearner(Learner):
    """A policy's pattern is a rise, a fall and the next rise; its action, a phase of that rise.

    Each trial starts a little early or late, and the phase moves toward whichever earns more than
    was expected. Nothing is counted in samples or in the signal's units.
    """

    pattern_memory = 100
    policy_share = 0.3
    pattern_forgetting = 0.94
    beta = 0.9

    _plan: Schedule
    _start: float
    """When the plan is due, or 0."""
    _trial: tuple[float, float] | None
    """When this period's trial started, and what it earned."""
    _draw: float
    """This period's random number, which stands however often noise moves the valley."""
    _surprise: float
    """The mean size of a reward's difference from the forecast."""
    _drift: float
    """The mean of that difference, which a trend in the signal causes."""
    _trend: float
    """The mean direction in which trials have pointed."""
    _deferred: list[float]
    """The steps that the phases have yet to take."""
    _periods: int

    def __init__(self, agent: EelAgent) -> None:
        self._extrema = NoisyExtrema()
        super().__init__(agent, LogHalfPeriods(self._extrema, EPSILON))
        self._actions = StreamActions(agent, "signal")
        self._plan, self._trial, self._draw = _NO_PLAN, None, agent.random.random()
        self._start = self._surprise = self._drift = self._trend = 0.0
        self._deferred, self._periods = [], 0

    def decide(self) -> Intended:
        """Start once the signal has risen from its valley for the planned time."""
        signal = self._extrema
        # Most steps end here: in a planned delay, or in a fall.
        if signal.now < self._start or (signal.direction < 0 and signal.level == signal.extreme):
            return self._actions.idle
        if signal.direction > 0:
            valley = signal.turn_time if signal.extreme - signal.level <= signal.band else 0
        else:
            valley = signal.extreme_time if signal.level - signal.extreme > signal.band else 0
        if not valley or self._trial:
            return self._actions.idle
        if self._plan.valley != valley:
            self._plan = self._make_plan(valley)
            self._start = valley + self._plan.delay if self._plan.forecast else 0.0
        return self._actions.trial if signal.now >= self._start > 0 else self._actions.idle

    def explain(self) -> Sequence[Reason]:
        """Weigh the share of the planned delay that has passed against the whole."""
        actions, plan = self._actions, self._plan
        if not plan.valley or self._trial:
            return [(actions.idle_number, "no rise to cover", 1.0)]
        due = round((self._extrema.now - plan.valley) / plan.delay, 2)
        return [(actions.idle_number, "delay", 1.0), (actions.trial_number, "policy", due)]

    def perceive(self, number: int, enacted: Enacted) -> Iterable[Iterable[Pattern]]:
        """Note a trial's reward. An instant is a period."""
        if enacted.episode_ended:
            self.forget_situation()
        elif number != self._actions.idle_number and not self._actions.is_idle(number):
            self._trial = self._extrema.now, self.agent.repertoire.reward(number, enacted)
        return self._extrema.follow(enacted.sensed)

    def credit(self, instant: Instant) -> Credit:
        """Learn from the rise that has peaked. A start that came too late to try has failed."""
        pattern = self.working.patterns[0]
        perceived = {pattern[-3:]: 1.0}
        valley, delay, side, forecast = self._plan
        duration = self.working.grounds[-1][1]
        if forecast is None or len(self.working.grounds) < LogHalfPeriods.span:
            return Credit(perceived, (), 0)
        start, reward = self._trial or (valley + delay, 0.0)
        if reward > 0:
            expected = forecast.reward
            self._advance(0.0 if expected is None else self._step(side, reward - expected))
        elif not self._trial and delay < duration:
            return Credit(perceived, (), 0)
        elif duration > forecast.duration / 2:  # Or else the fault was not the phase's.
            late = start > self._extrema.turn_time - duration / 2
            timing.retreat(self.policies, pattern, late=late)
        vector = forecast.phase, forecast.latest, 0.0
        return Credit(
            perceived, [Experience(pattern, self._actions.trial_action, reward, 1.0, vector)]
        )

    def refine(self, policy: Policy, experience: Experience) -> None:
        """Start a new policy from the forecast, and keep each one's rate of success."""
        vector = policy.vector = policy.vector or list(experience.detail or ())
        error = (experience.reward > 0) - vector[timing.SUCCESS]
        vector[timing.SUCCESS] += self.policies.step_size(policy) * error

    def prepare(self, instant: Instant) -> None:
        """Wait for the next valley."""
        self._trial, self._plan, self._draw = None, _NO_PLAN, self.agent.random.random()
        self._start = 0.0
        self._periods += 1
        if self.patterns and (self._periods < RESCALING or not self._periods % RESCALING):
            self._rescale()

    def forget_situation(self) -> None:
        """Lose track of the signal."""
        super().forget_situation()
        self._trial, self._plan, self._start = None, _NO_PLAN, 0.0

    def describe(self, policy: Policy) -> dict[str, Any]:
        """Add when it starts, and how often that succeeds."""
        phase, _, success = policy.vector
        delay = round(phase * math.exp(policy.pattern[-1]), 1)
        return {"phase": round(phase, 3), "delay": delay, "success": round(success, 3)}

    def _rescale(self) -> None:
        """Let the rises in memory say what is too small to be one."""
        total = swing = duration = 0.0
        for each in self.patterns:
            slope, length = math.exp(each[1]), math.exp(each[2])
            # By the time that it fills, so that many ripples do not outvote a few periods.
            share = self.patterns.utility(each) * length
            total += share
            swing += share * slope * length
            duration += share * length
        self._extrema.expect(swing / total, duration / total)

    def _make_plan(self, valley: int) -> Schedule:
        signal, learning = self._extrema, self.agent.learning
        grounds = self.working.grounds + signal.fall
        if signal.direction < 0 and signal.turn_time:
            grounds.append(signal.half_period())
        if len(grounds) < 2:
            return Schedule(valley)
        rise = timing.forecast(self.policies, logarithms(grounds[-2:]))
        if rise.probability < UNLIKELY and not (learning and abs(self._draw - 0.5) < RETRY / 2):
            return Schedule(valley)
        side = (1 if self._draw > 0.5 else -1) * learning
        delay = rise.phase * rise.duration + side * max(0.5, SPREAD * rise.duration)
        return Schedule(valley, max(delay, 1.0), side, rise)

    def _advance(self, step: float) -> None:
        """Move the phases, but only once the steps amount to something: most cancel out."""
        self._deferred.append(step)
        total, count = sum(self._deferred), len(self._deferred)
        if abs(total) >= LEAST_STEP or count >= MOST_DEFERRED:
            timing.advance(self.policies, self.working.patterns[0], total, count)
            self._deferred = []

    def _step(self, side: int, difference: float) -> float:
        """Return how far to move the phase, for a reward that differed so from the forecast."""
        difference -= self._drift
        self._drift += RECENCY * difference
        self._surprise += (abs(difference) - self._surprise) * (RECENCY if self._surprise else 1.0)
        if not self._surprise:
            return 0.0
        pointer = side * min(max(difference / self._surprise, -2.0), 2.0)
        self._trend += RECENCY * (pointer - self._trend)
        return STEP * pointer * (1 + MOMENTUM * self._trend**2)
