"""Two round trips, on which the body must remember what happened at the far end."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from eca_ros.worlds.classic.pomdp import Pomdp, Transition

_ROAD = 8


class LoadUnload(Pomdp[tuple[int, bool]]):
    """A cart loads at one end of a road of 8 cells and unloads at the other. It sees only the ends.

    The load is hidden, and a move fails one time in ten.
    """

    actions = ("left", "right")
    best_valence, trivial_valence = 0.0643, 0.0080

    def states(self) -> Sequence[tuple[int, bool]]:
        """Return the cell, and whether the cart is loaded."""
        return [(cell, False) for cell in range(1, _ROAD)] + [(n, True) for n in range(_ROAD - 1)]

    def starts(self) -> Sequence[tuple[int, bool]]:
        """Return the state at the loading end."""
        return [(0, True)]

    def transitions(self, state: tuple[int, bool], action: str) -> Iterator[Transition]:
        """Unloading pays 1."""
        cell, loaded = state
        for probability, move in (0.9, 1 if action == "right" else -1), (0.1, 0):
            after = min(max(cell + move, 0), _ROAD - 1)
            end = {0: "load", _ROAD - 1: "unload"}.get(after, "road")
            laden = end == "load" or (loaded and end == "road")
            yield Transition(probability, (after, laden), end, float(loaded and end == "unload"))


_WAYS = {
    "start": {"north": "stem", "south": "corner"},
    "corner": {"north": "start", "east": "aisle"},
    "aisle": {"west": "corner", "east": "priest"},
    "priest": {"west": "aisle"},
    "stem": {"south": "start", "north": "fork"},
    "fork": {"south": "stem", "west": "west_arm", "east": "east_arm"},
    "west_arm": {"east": "fork"},
    "east_arm": {"west": "fork"},
}
_SIDES = ("west", "east")


class HeavenHell(Pomdp[tuple[str, str]]):
    """One arm of a T ends in heaven and the other in hell. A priest, out of the way, says which."""

    actions = ("north", "east", "south", "west")
    best_valence, trivial_valence = 0.1, 0.0

    def states(self) -> Sequence[tuple[str, str]]:
        """Return the body's cell, which it sees, and heaven's side."""
        return list(itertools.product(_WAYS, _SIDES))

    def starts(self) -> Sequence[tuple[str, str]]:
        """Return the states at the start."""
        return [("start", side) for side in _SIDES]

    def transitions(self, state: tuple[str, str], action: str) -> Iterator[Transition]:
        """Heaven pays 1 and hell costs 1. Either starts the next trial."""
        cell, heaven = state
        if cell == f"{action}_arm":
            for start in self.starts():
                yield Transition(0.5, start, "start", 1 if action == heaven else -1)
        else:
            after = _WAYS[cell].get(action, cell)
            yield Transition(1.0, (after, heaven), heaven if after == "priest" else after, 0)
