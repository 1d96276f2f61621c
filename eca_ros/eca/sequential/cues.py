"""Cues: one interaction, some steps back, that tells what an action will earn now."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from typing import Any

from eca_ros.eca.composites import FORGETTING
from eca_ros.memory.utility import UtilityMemory

MOST_CUES = 256
PROVEN = 5.0
"""The squared error, in spans of values, that a delay must have saved before it is heeded."""

_MOST_SAVED = 4 * PROVEN
_AVERAGED = 100
_NEAREST = 2


class Cues:
    """Sequences with a gap, for what lies too far back to be a context.

    A context that reaches back k steps must be learned for every way to fill the gap. A cue
    ignores the gap, and is heeded only at a delay that has foretold rewards better than contexts.
    """

    def __init__(self, reach: int) -> None:
        self.delay = 0
        """How many steps back the cue lies; 0 while no delay is proven."""
        self._recent: deque[int] = deque(maxlen=reach)
        self._saved = [0.0] * (reach + 1)
        # By cue, then by delay and action: how often, and the mean reward.
        self._rewards: dict[int, dict[tuple[int, int], tuple[int, float]]] = {}
        self._utility: UtilityMemory[int] = UtilityMemory(MOST_CUES, FORGETTING)

    def foretell(self, action: int) -> float | None:
        """Return the reward that the present cue foretells for `action`, if it does."""
        if not 0 < self.delay <= len(self._recent):
            return None
        known = self._rewards.get(self._recent[self.delay - 1], {}).get((self.delay, action))
        return known[1] if known else None

    def learn(self, action: int, reward: float, expected: float, span: float) -> None:
        """Take in the reward of an action, and the one that the contexts `expected`."""
        recent, saved = self._recent, self._saved
        if len(recent) < _NEAREST:
            return
        self._rewards.setdefault(recent[0], {})
        self._utility.decay()
        self._utility.reinforce(recent[0])
        for cue in self._utility.trim():
            del self._rewards[cue]
        # A cue must halve the error, or luck would prove one in time.
        allowed = ((reward - expected) / span) ** 2 / 2
        for delay, cue in enumerate(recent, 1):
            rewards = self._rewards.get(cue)
            if delay >= _NEAREST and rewards is not None:
                count, mean = rewards.get((delay, action)) or (0, expected)
                gain = saved[delay] + allowed - ((reward - mean) / span) ** 2
                saved[delay] = min(max(gain, -_MOST_SAVED), _MOST_SAVED)
                count = min(count + 1, _AVERAGED)
                rewards[delay, action] = count, mean + (reward - mean) / count
        best = max(saved)
        self.delay = saved.index(best) if best > PROVEN else 0

    def follow(self, number: int) -> None:
        """Take in the primitive that was just enacted."""
        self._recent.appendleft(number)

    def forget_situation(self) -> None:
        """Forget the recent primitives."""
        self._recent.clear()

    def snapshot(self) -> dict[str, Any]:
        """Return the cues as JSON data."""
        return {
            "delay": self.delay,
            "recent": list(self._recent),
            "saved": self._saved,
            "rewards": [
                [cue, [[*key, *known] for key, known in rewards.items()]]
                for cue, rewards in self._rewards.items()
            ],
            "utility": self._utility.snapshot(),
        }

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Make these new cues the ones that gave `snapshot`."""
        self.delay = int(snapshot["delay"])
        self._recent.extend(snapshot["recent"])
        self._saved = list(map(float, snapshot["saved"]))
        self._rewards = {
            cue: {(delay, action): (int(count), float(mean)) for delay, action, count, mean in rows}
            for cue, rows in snapshot["rewards"]
        }
        self._utility.restore(snapshot["utility"])
