"""Working memory: the latest ground patterns, and the patterns that they show."""

from __future__ import annotations

from collections.abc import Iterable

from eca_ros.eel.representation import Pattern, Representation


class WorkingMemory:
    """What the process modules share about the present."""

    grounds: list[Pattern]
    patterns: list[Pattern]

    def __init__(self, representation: Representation) -> None:
        self._representation = representation
        self.grounds, self.patterns = [], []

    def extend(self, grounds: Iterable[Pattern]) -> None:
        """Take in new ground patterns, and extract the patterns that are now shown."""
        self.grounds = [*self.grounds, *grounds][-self._representation.span :]
        self.patterns = list(self._representation.combine(self.grounds))

    def clear(self) -> None:
        """Forget the present."""
        self.grounds, self.patterns = [], []
        self._representation.reset()
