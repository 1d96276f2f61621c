"""The paper's two random strategies for the stripe game."""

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
class BrcParameters(Parameters):
    """How often BRC trusts what it knows."""

    probability: float = parameter(0.8, "Chance of submitting a known match.", low=0, high=1)


class Grc(StatefulAgent):
    """Greedy random cognition: submit the known pattern that ends latest, else a random prefix."""

    _hits: dict[tuple[float, ...], int]
    _view: tuple[float, ...] = ()

    def __init__(
        self, coupling: Coupling, *, seed: int = 0, parameters: Parameters | None = None
    ) -> None:
        super().__init__(coupling, seed=seed, parameters=parameters)
        self._actions = StreamActions(self, "symbols")
        self._hits = {}

    def choose(self) -> Intended:
        """Submit a match, the longest on ties, or guess."""
        starts, lengths = self._actions.arguments
        view = self._view
        if len(view) < lengths.low:
            return self._actions.idle
        if self._trusts():
            for end in range(len(view), 0, -1):
                for start in range(max(0, end - lengths.high), min(end, starts.high + 1)):
                    if view[start:end] in self._hits:
                        return self._actions.submission(start, end - start)
        length = self.random.randint(lengths.low, min(lengths.high, len(view)))
        return self._actions.submission(starts.low, length)

    def assimilate(self, number: int, enacted: Enacted) -> None:
        """Keep whatever was a hit."""
        stretch = self._actions.submitted(number, self.pending)
        if self.learning and stretch and self.repertoire.reward(number, enacted) > 0:
            pattern = self._view[stretch[0] : sum(stretch)]
            self._hits[pattern] = self._hits.get(pattern, 0) + 1
        self._view = enacted.sensed

    def forget_situation(self) -> None:
        """Forget the view."""
        self._view = ()

    def knowledge(self) -> dict[str, Any]:
        """List the patterns that were hits, with how often."""
        return {"patterns": [{"pattern": list(p), "hits": n} for p, n in self._hits.items()]}

    def migrate(
        self, snapshot: dict[str, Any], format_version: int, parameters: Mapping[str, Any]
    ) -> dict[str, Any]:
        """Give format 1's keys the attributes' names."""
        return {"_hits": snapshot["hits"], "_view": snapshot["view"]}

    def _trusts(self) -> bool:
        return True


class Brc(Grc):
    """Balanced random cognition: as GRC, but now and then it guesses despite a match."""

    Parameters = BrcParameters
    parameters: BrcParameters

    def _trusts(self) -> bool:
        return self.random.random() < self.parameters.probability
