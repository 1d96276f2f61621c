"""Asynchronous value iteration: a few backups at each step, so that a step's cost stays flat."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)


class Sweep(Generic[K]):
    """The states that have a value, in the order in which they are next backed up."""

    _states: OrderedDict[K, None]

    def __init__(self) -> None:
        self._states = OrderedDict()

    def __len__(self) -> int:
        return len(self._states)

    def add(self, state: K, *, first: bool = False) -> None:
        """Give a state its turn, after all the others or `first`. One that has a turn keeps it."""
        if state not in self._states:
            self._states[state] = None
            self._states.move_to_end(state, last=not first)

    def discard(self, state: K) -> None:
        """Take a state's turn away, if it has one."""
        self._states.pop(state, None)

    def run(self, backup: Callable[[K], float], most: int, tolerance: float = 0.0) -> None:
        """Back up at most `most` states in turn, until one changes by less than `tolerance`.

        `backup` applies Bellman's equation to a state, and returns how much its value changed.
        """
        states = self._states
        for _ in range(most if states else 0):
            state = next(iter(states))
            states.move_to_end(state)
            if abs(backup(state)) < tolerance:
                return
