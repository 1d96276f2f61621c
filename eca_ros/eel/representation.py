"""The symmetry representation model: all that EEL is told about a task."""

from __future__ import annotations

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from eca_ros.enaction import state
from eca_ros.enaction.interaction import Enacted
from eca_ros.enaction.state import Transient

Pattern = tuple[float, ...]
"""A ground pattern, or an abstract one that combines several."""


class Representation(ABC):
    """How experience becomes patterns, and when two patterns are alike.

    Only `ground` is required. By default the latest `span` ground patterns are joined end to end,
    and a pattern matches nothing but itself.
    """

    span: Transient[int] = 1
    """How many ground patterns working memory holds."""
    epsilon: Transient[float] = 0.0
    """Patterns nearer than this are one pattern. At 0 they must be equal, and look-up is O(1)."""

    @abstractmethod
    def ground(self, number: int, enacted: Enacted) -> Iterable[Pattern]:
        """State perception: return the ground patterns that an interaction completes."""

    def combine(self, grounds: Sequence[Pattern]) -> Iterable[Pattern]:
        """Symmetry pattern extraction: return the patterns that the latest ground patterns show."""
        return [tuple(itertools.chain(*grounds))]

    def distance(self, one: Pattern, other: Pattern) -> float:
        """Return how unlike two patterns are; by default, their Euclidean distance."""
        return math.dist(one, other) if len(one) == len(other) else math.inf

    def merge(self, old: Pattern, new: Pattern, share: float) -> Pattern:
        """Return the statistical combination of two near patterns, of which `share` is the new."""
        return tuple([a + share * (b - a) for a, b in zip(old, new, strict=True)])

    def describe(self, pattern: Pattern) -> Any:
        """Return a pattern as JSON data for people to read."""
        return [round(number, 3) for number in pattern]

    def reset(self) -> None:  # noqa: B027
        """Forget the present situation, where `ground` keeps track of one."""

    def snapshot(self) -> dict[str, Any]:
        """Return, as JSON data, whatever `ground` keeps: by default, what is annotated."""
        return state.dump(self)

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Take back what `snapshot` gave."""
        state.load(self, snapshot)
