"""Pattern representation learning, and the pattern exemplar set memory that it fills."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from eca_ros.eel.representation import Pattern, Representation
from eca_ros.memory.utility import UtilityMemory


class PatternMemory(UtilityMemory[Pattern]):
    """The N_P patterns of highest utility."""

    def __init__(self, representation: Representation, capacity: int, forgetting: float) -> None:
        super().__init__(capacity, forgetting)
        self._representation = representation

    def exemplar(self, pattern: Pattern) -> Pattern:
        """Return the nearest held pattern if it is within epsilon, and otherwise `pattern`."""
        epsilon = self._representation.epsilon
        if not epsilon:
            return pattern
        distance = partial(self._representation.distance, pattern)
        nearest = min(self, key=distance, default=pattern)
        return nearest if distance(nearest) < epsilon else pattern

    def perceive(self, counts: Mapping[Pattern, float]) -> list[Pattern]:
        """Eq. 12 and 14, the forms of eq. 6, for one instant. Return the patterns evicted."""
        self.decay()
        gain, merges = 1 - self.forgetting, self._representation.epsilon
        for pattern, count in counts.items():
            self.reinforce(self.exemplar(pattern) if merges else pattern, gain * count)
        return self.trim()

    def count(self, pattern: Pattern) -> float:
        """Return a pattern's utility as a number of perceptions, the older ones discounted."""
        return self.utility(pattern) / (1 - self.forgetting)
