"""The learner for a rhythm: a remembered cycle's reward is the timing error that it saves."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from eca_ros.eel.discovery.cycles import SHAPE, CycleFinder
from eca_ros.eel.discovery.forecasting import NEIGHBOURS, Autoregression, recall
from eca_ros.eel.discovery.parsing import Floats
from eca_ros.eel.learner import Credit, EelAgent, Experience, Instant, Learner
from eca_ros.eel.policies import Policy
from eca_ros.eel.representation import Pattern, Representation
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.state import Transient

_INTERVALS = 11
"""The latest intervals, whose median is the rhythm's present pace."""
_ERRORS = 100
_LEAST_ERRORS = 8
"""Nothing is unexpected before this many forecasts have been checked."""
_QUANTILE, _MULTIPLE = 0.8, 3.5
"""The tolerance is a multiple of a quantile of recent errors: 4.5 σ, were they Gaussian."""
_LEAST_TOLERANCE = 0.05
"""As a share of the interval. It is also never below one sample."""
_RECENCY = 0.02
_SHARPNESS = 6
"""Each method's weight in the forecast is its recent error to minus this power."""


class NextPeak(NamedTuple):
    """When the next peak should come, in samples from 0."""

    time: float
    tolerance: float
    """A peak farther from that time is unexpected. Infinite while errors are unknown."""


class Event(NamedTuple):
    """A cycle's peak."""

    time: float
    expected: NextPeak | None
    unexpected: bool
    next: NextPeak


class Cycles(Representation):
    """A pattern is a cycle's shape about its mean, then the two intervals that led up to it."""

    span = 3
    finder: CycleFinder

    def __init__(self, period: int) -> None:
        self.finder = CycleFinder(period)

    def ground(self, number: int, enacted: Enacted) -> Iterator[Pattern]:
        """Yield the time and the shape of each cycle that these samples complete."""
        for time, shape in self.finder.follow(enacted.sensed, last=enacted.episode_ended):
            mean = sum(shape) / len(shape)
            yield time, *(level - mean for level in shape)

    def combine(self, grounds: Sequence[Pattern]) -> Iterable[Pattern]:
        """Return the latest shape with its two intervals, once there are two."""
        if len(grounds) < self.span:
            return []
        first, second, third = (ground[0] for ground in grounds)
        return [(*grounds[-1][1:], second - first, third - second)]

    def describe(self, pattern: Pattern) -> Any:
        """Return the shape and the intervals."""
        shape = [float(f"{level:.4g}") for level in pattern[:-2]]
        return {"shape": shape, "intervals": [round(each, 1) for each in pattern[-2:]]}

    def reset(self) -> None:
        """Lose track of the signal."""
        self.finder = CycleFinder(self.finder.period)


class _Pending(NamedTuple):
    """The present forecast, with what is needed to learn from it."""

    forecast: NextPeak
    intervals: list[float]
    """By autoregression, by the last interval, and from memory."""
    neighbours: list[tuple[Pattern, float]]
    """The policies' patterns that memory went by, with their weights."""


class _Upset(NamedTuple):
    """The last interval, where it was unexpected."""

    usual: float
    excess: float


class RhythmLearner(Learner):
    """An instant is a cycle. A policy holds one, and predicts the interval that followed it.

    The forecast blends the policies near the present cycle with an autoregression and the last
    interval, by how well each has lately done.
    """

    pattern_memory = 100
    policy_share = 2.0
    pattern_forgetting = policy_forgetting = 0.999

    found: Transient[list[Event]]
    """The cycles that the latest interaction completed."""
    _autoregression: Autoregression
    _losses: list[float]
    """The recent error of each method."""
    _errors: deque[float]
    _intervals: deque[float]
    _pending: _Pending | None
    _upset: _Upset | None
    _persistence: float
    """The share of an upset that lasts into the next interval; below 0 if that makes up for it."""

    def __init__(self, agent: EelAgent, period: int) -> None:
        self._cycles = Cycles(period)
        super().__init__(agent, self._cycles)
        self.found, self._autoregression, self._losses = [], Autoregression(), [0.0] * 3
        self._errors, self._persistence = deque(maxlen=_ERRORS), 0.0
        self.policies.on_evict = self._vacate
        self.forget_situation()
        self.restored()

    def restored(self) -> None:
        """Lay the policies out as a table: a pattern and its interval to a row, in their order."""
        rows = [(*policy.pattern, *policy.vector) for policy in self.policies]
        self._table: Floats = np.array(rows).reshape(-1, len(SHAPE) + 3)
        self._held = list(self.policies)

    @property
    def overdue(self) -> NextPeak | None:
        """The forecast of a peak that would by now have been seen, had it come in time."""
        forecast = self._pending and self._pending.forecast
        late = forecast and self._cycles.finder.clear_until() > forecast.time + forecast.tolerance
        return forecast if late else None

    def decide(self) -> Intended:
        """Read on."""
        return self.agent.repertoire.intentions[0]

    def perceive(self, number: int, enacted: Enacted) -> Iterator[list[Pattern]]:
        """Yield each cycle. The end of an episode is the end of the signal."""
        self.found = []
        for ground in self._cycles.ground(number, enacted):
            yield [ground]
        if enacted.episode_ended:
            self.forget_situation()

    def credit(self, instant: Instant) -> Credit:
        """Judge each method by the interval just ended, and remember the cycle before it."""
        if self._pending is None:
            return Credit()
        forecast, predicted, neighbours = self._pending
        before, time = (ground[0] for ground in self.working.grounds[-2:])
        interval = time - before
        errors = [min(abs(each / interval - 1), 0.5) for each in predicted]
        self._losses = [a + _RECENCY * (b - a) for a, b in zip(self._losses, errors, strict=True)]
        self._errors.append(abs(time - forecast.time) / (forecast.time - before))
        if self._upset:
            lasted = min(max((interval - self._upset.usual) / self._upset.excess, -1.0), 1.0)
            self._persistence += (lasted - self._persistence) / 3
        elif self._intervals:
            self._autoregression.learn(self._intervals, predicted[0], interval)
        saved = max(errors[0] - errors[2], 0.0)
        for pattern, weight in neighbours:
            if policy := self.policies.find(pattern, 0):
                self.policies.reinforce(policy, weight * saved)
        # Held in time, this cycle would have saved the error that memory made without it.
        experiences = [Experience(p, 0, errors[2], errors[2], (interval,)) for p in instant.before]
        return Credit(dict(neighbours), () if self._upset else experiences)

    def refine(self, policy: Policy, experience: Experience) -> None:
        """Hold the interval that followed."""
        if not policy.vector:
            policy.vector = list(experience.detail or ())
            self._table = np.vstack([self._table, (*policy.pattern, *policy.vector)])
            self._held.append(policy)

    def prepare(self, instant: Instant) -> None:
        """Say whether this peak came in time, and forecast the next."""
        grounds = self.working.grounds
        time, expected = grounds[-1][0], self._pending.forecast if self._pending else None
        unexpected = bool(expected and self._judge(time - grounds[-2][0], time, expected))
        self._pending = self._forecast(time)
        self.found.append(Event(time, expected, unexpected, self._pending.forecast))

    def forget_situation(self) -> None:
        """Start a new signal."""
        super().forget_situation()
        self._intervals, self._pending, self._upset = deque(maxlen=_INTERVALS), None, None

    def describe(self, policy: Policy) -> dict[str, Any]:
        """Add the interval that it predicts."""
        return {"interval": round(policy.vector[0], 1)}

    def _judge(self, interval: float, time: float, expected: NextPeak) -> bool:
        """Note an interval, and say whether it was unexpected."""
        upset, self._upset, late = self._upset, None, time - expected.time
        unexpected = abs(late) > expected.tolerance
        if upset and -1.5 < (interval - upset.usual) / upset.excess < 0.5:
            # The beat is back in time, and neither interval says anything of its pace.
            self._intervals[-1] = interval = upset.usual
            unexpected = False
        elif upset:
            self._intervals.clear()  # The pace has changed.
        elif unexpected:
            self._upset = _Upset(interval - late, late)
        self._intervals.append(interval)
        return unexpected

    def _forecast(self, time: float) -> _Pending:
        intervals = self._intervals or [self._cycles.finder.span]
        linear, last = self._autoregression.predict(intervals), intervals[-1]
        if upset := self._upset:
            linear = last = max(upset.usual + self._persistence * upset.excess, upset.usual / 2)
        predicted, neighbours = [linear, last, linear], []
        if self.working.patterns and len(self._held) >= NEIGHBOURS:
            pattern = np.array(self.working.patterns[0])
            offsets = self._table[:, :-1] - pattern
            offsets[:, :-2] /= math.hypot(*self.working.patterns[0][:-2]) or 1.0
            offsets[:, -2:] /= linear
            # As a share of the interval before, so that a cycle at another pace still helps.
            share, rows, weights = recall(offsets, self._table[:, -1] / self._table[:, -2])
            predicted[2] = share * float(pattern[-1])
            held = [self._held[row].pattern for row in rows.tolist()]
            neighbours = list(zip(held, weights.tolist(), strict=True))
        shares = [(loss + 1e-9) ** -_SHARPNESS for loss in self._losses]
        interval = sum(a * b for a, b in zip(shares, predicted, strict=True)) / sum(shares)
        return _Pending(NextPeak(time + interval, self._tolerance(interval)), predicted, neighbours)

    def _tolerance(self, interval: float) -> float:
        if len(self._errors) < _LEAST_ERRORS:
            return math.inf
        usual = sorted(self._errors)[int(_QUANTILE * len(self._errors))]
        return max(max(_MULTIPLE * usual, _LEAST_TOLERANCE) * interval, 1.0)

    def _vacate(self, policy: Policy) -> None:
        row = self._held.index(policy)
        del self._held[row]
        self._table = np.delete(self._table, row, axis=0)
