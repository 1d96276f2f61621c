"""Exploration by optimistic posterior sampling: a random bonus for each action, held for a turn."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass

from numpy.random import default_rng

from eca_ros.eca.sequential.model import RECENT

_AVERAGED = 1000


@dataclass(slots=True)
class _Action:
    trials: int = 0
    recent_trials: float = 0.0
    variance: float = 0.0
    """The mean square of its temporal-difference errors."""
    draw: float = 0.0


class Exploration:
    """Scales each action's draw by how unsure its value is, and by how long it was neglected.

    The second term keeps a few unlucky trials from closing an option for good. A draw is held so
    that the agent persists: noise drawn at each step would never cross a long corridor.
    """

    _actions: defaultdict[int, _Action]

    def __init__(self) -> None:
        self._actions = defaultdict(_Action)

    def bonus(self, action: int, trials: float, span: float) -> float:
        """Return the bonus of an action whose prediction here rests on `trials`."""
        known = self._actions[action]
        standard_error = math.sqrt(known.variance / (1 + trials))
        return known.draw * (standard_error + span / (1 + known.recent_trials))

    def learn(self, action: int, error: float) -> None:
        """Take in the temporal-difference error of one trial."""
        known = self._actions[action]
        known.trials += 1
        known.recent_trials += 1
        known.variance += (error * error - known.variance) / min(known.trials, _AVERAGED)

    def draw(self, seed: int, turn: int) -> None:
        """Start a turn: draw anew, and let earlier trials count for less."""
        # Log-normal: always optimistic, and now and then wildly so.
        draws = default_rng([seed, turn, 1]).lognormal(size=len(self._actions))
        for known, draw in zip(self._actions.values(), draws.tolist(), strict=True):
            known.recent_trials *= RECENT * turn / (1 + RECENT * turn)
            known.draw = draw
