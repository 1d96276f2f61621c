"""What the Sequential System asks of each of its models of the timeline."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

Step = tuple[int, float, bool]
"""An enacted primitive, its reward, and whether it ended an episode."""

RECENT = 0.15
"""The share of a life that counts as recent: running means cover more as the agent ages."""
SURPRISING = 0.2
"""The error in a reward, in spans of rewards, that counts as a surprise."""
LEAST_LIKELIHOOD = 1e-3
"""No step counts as less likely than this, so that no one step decides between models."""


@dataclass(slots=True)
class LogLoss:
    """How badly a model has lately predicted each step before learning it, in nats."""

    mean: float = 0.0
    steps: int = 0

    def add(self, likelihood: float) -> None:
        """Take in the probability that was given to what happened."""
        loss = -math.log(max(likelihood, LEAST_LIKELIHOOD))
        self.mean += (loss - self.mean) / (1 + RECENT * self.steps)
        self.steps += 1


class ActionValue(NamedTuple):
    """What a model expects of an action in one situation."""

    value: float
    """The expected discounted reward."""
    optimistic: float
    """The value, with a bonus for what is little tried."""
    reward: float
    """The expected reward of this step alone."""
    outcomes: dict[int, float]
    """The probability of each primitive that the model names."""

    @property
    def likeliest(self) -> int | None:
        """The likeliest outcome, if the action has been tried."""
        return max(self.outcomes, key=self.outcomes.__getitem__, default=None)


class Model(Protocol):
    """A model that follows the timeline and plans. Each method is about the present situation."""

    source: str
    """Its name in a proposal."""

    def action_values(self) -> dict[int, ActionValue]:
        """Return what is expected of each action that is worth considering."""

    def action_value(self, action: int) -> ActionValue:
        """Return what is expected of one action."""

    def value(self) -> float:
        """Return the value of the situation."""

    def trials(self, action: int) -> float:
        """Return how many trials the prediction for an action rests on."""

    def depth(self, latest: Sequence[Step]) -> int:
        """Return how many of the `latest` steps, given from the last back, decide its choice."""
