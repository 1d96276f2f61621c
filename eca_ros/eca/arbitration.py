"""Behaviour selection between the sequential and the spatial system, as a two-armed bandit."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from eca_ros.eca.spatial.approaches import Approaches

_WINDOW = 100
_TURN = 30
_TRIAL = 300
"""The interactions in control after which a system has lost three quarters of its optimism."""


@dataclass
class Bid:
    """What a system has lately earned for each interaction that it chose, measured from idling."""

    earned: float = 0.0
    steps: int = 0

    def weight(self, best: float, rival: Bid) -> float:
        """Return its earnings, with a fading optimism about the `best` that it might earn."""
        if self.steps < _TURN * math.isqrt(rival.steps // _TRIAL):
            return math.inf  # The loser gets ever rarer turns, as it goes on learning meanwhile.
        return self.earned + best * (_TRIAL / (_TRIAL + self.steps)) ** 2


@dataclass
class Arbitration:
    """Gives control to the higher bid."""

    spatial_leads: bool = False
    spatial: Bid = field(default_factory=Bid)
    sequential: Bid = field(default_factory=Bid)

    def decide(self, approaches: Approaches, *, learning: bool) -> bool:
        """Tell whether the spatial system is to propose."""
        moving, otherwise = approaches.best_by_moving, approaches.best_otherwise
        if learning and approaches.untried:
            self.spatial_leads = True
        elif not approaches.mobile or 2 * otherwise <= moving:
            # A sequence that is no route can earn at most this much, if it needs two actions.
            self.spatial_leads = approaches.mobile
        else:
            spatial, sequential = self.spatial, self.sequential
            if learning:
                bids = spatial.weight(moving, sequential), sequential.weight(otherwise, spatial)
            else:
                bids = spatial.earned, sequential.earned
            self.spatial_leads = bids[0] >= bids[1]
        return self.spatial_leads

    def credit(self, value: float) -> None:
        """Count an interaction for the system that chose it."""
        bid = self.spatial if self.spatial_leads else self.sequential
        bid.steps += 1
        bid.earned += (value - bid.earned) / _WINDOW
