"""Three games of chance: the tiger, biased rock-paper-scissors and Kuhn poker."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from eca_ros.worlds.classic.pomdp import Pomdp, Transition


class Tiger(Pomdp[str]):
    """One door hides gold and the other a tiger. Listening is right 85% of the time."""

    actions = ("listen", "open_left", "open_right")
    best_valence, trivial_valence = 1.0838, -1.0

    def states(self) -> Sequence[str]:
        """Return the sides that the tiger may be on."""
        return "left", "right"

    def transitions(self, state: str, action: str) -> Iterator[Transition]:
        """Opening a door starts the next trial."""
        for side in self.states():
            if action == "listen":
                yield Transition(0.85 if side == state else 0.15, state, side, -1)
            elif action == f"open_{state}":
                yield Transition(0.5, side, "tiger", -100)
            else:
                yield Transition(0.5, side, "gold", 10)


class RockPaperScissors(Pomdp[bool]):
    """The opponent plays at random, but repeats a rock that has won."""

    actions = ("rock", "paper", "scissors")
    best_valence, trivial_valence = 0.25, 0.0

    def states(self) -> Sequence[bool]:
        """Return whether the opponent has just won with rock."""
        return False, True

    def transitions(self, state: bool, action: str) -> Iterator[Transition]:
        """Show the opponent's move. A win pays 1, and a loss costs 1."""
        replies = ("rock",) if state else self.actions
        for reply in replies:
            reward = (self.actions.index(action) - self.actions.index(reply) + 1) % 3 - 1
            yield Transition(1 / len(replies), reply == "rock" and reward < 0, reply, reward)


_Hand = tuple[int, int, bool]
_CARDS = ("jack", "queen", "king")
_BLUFF = 0.2
"""Any chance from 0 to 1/3 of betting on a jack gives a Nash equilibrium."""
_OPENS = (_BLUFF, 0.0, 3 * _BLUFF)
_CALLS = (0.0, _BLUFF + 1 / 3, 1.0)


class KuhnPoker(Pomdp[_Hand]):
    """The agent plays second, one hand a step, against a Nash strategy."""

    actions = ("pass", "bet")
    best_valence, trivial_valence = 0.0556, -0.1111

    def states(self) -> Sequence[_Hand]:
        """Return the agent's card, the opponent's, and whether the opponent has bet."""
        return [hand for hand, _ in self._deals()]

    def transitions(self, state: _Hand, action: str) -> Iterator[Transition]:
        """Settle this hand, and show the next: the agent's card and the opponent's first move."""
        own, other, opened = state
        showdown = 1 if own > other else -1
        if action == "pass":
            payoffs = {-1 if opened else showdown: 1.0}
        else:
            calls = 1.0 if opened else _CALLS[other]
            payoffs = {2 * showdown: calls, 1: 1 - calls}
        for (reward, chance), (hand, dealt) in itertools.product(payoffs.items(), self._deals()):
            if chance:
                seen = f"{_CARDS[hand[0]]}_{self.actions[hand[2]]}"
                yield Transition(chance * dealt, hand, seen, reward)

    @staticmethod
    def _deals() -> Iterator[tuple[_Hand, float]]:
        for own, other in itertools.permutations(range(len(_CARDS)), 2):
            for opened, chance in ((True, _OPENS[other]), (False, 1 - _OPENS[other])):
                if chance:
                    yield (own, other, opened), chance / 6
