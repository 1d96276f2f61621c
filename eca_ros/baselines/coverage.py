"""Two strategies for the coverage game that learn nothing."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from eca_ros.enaction.agent import StatefulAgent
from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.parameters import Parameters, parameter
from eca_ros.enaction.stream import StreamActions


@dataclass(frozen=True)
class RsaParameters(Parameters):
    """How eagerly RSA starts."""

    probability: float = parameter(0.1, "Chance of a cover at each free sample.", low=0, high=1)


@dataclass(frozen=True)
class FixedDelayParameters(Parameters):
    """When the fixed delay starts."""

    delay: int = parameter(34, "Samples from each valley to its cover.", low=1)


class _SignalBaseline(StatefulAgent):
    def __init__(
        self, coupling: Coupling, *, seed: int = 0, parameters: Parameters | None = None
    ) -> None:
        super().__init__(coupling, seed=seed, parameters=parameters)
        self._actions = StreamActions(self, "signal")


class Rsa(_SignalBaseline):
    """The paper's random strategy algorithm."""

    Parameters = RsaParameters
    parameters: RsaParameters

    def choose(self) -> Intended:
        """Toss a coin."""
        starts = self.random.random() < self.parameters.probability
        return self._actions.trial if starts else self._actions.idle

    def assimilate(self, number: int, enacted: Enacted) -> None:
        """Learn nothing."""


class FixedDelay(_SignalBaseline):
    """Covers a fixed time after each valley. The default is tuned to the default Lorenz signal."""

    Parameters = FixedDelayParameters
    parameters: FixedDelayParameters
    _last: float | None = None
    _falling: bool = False
    _since_valley: int | None = None

    def choose(self) -> Intended:
        """Cover if the delay is just up."""
        due = self._since_valley == self.parameters.delay
        return self._actions.trial if due else self._actions.idle

    def assimilate(self, number: int, enacted: Enacted) -> None:
        """Count the samples since the signal last turned upward."""
        for sample in enacted.sensed:
            if self._last is not None and sample != self._last:
                if self._falling and sample > self._last:
                    self._since_valley = 0
                self._falling = sample < self._last
            if self._since_valley is not None:
                self._since_valley += 1
            self._last = sample

    def forget_situation(self) -> None:
        """Wait for a new valley."""
        self._last, self._falling, self._since_valley = None, False, None

    def migrate(
        self, snapshot: dict[str, Any], format_version: int, parameters: Mapping[str, Any]
    ) -> dict[str, Any]:
        """Name what format 1 listed."""
        return dict(zip(("_last", "_falling", "_since_valley"), snapshot["situation"], strict=True))
