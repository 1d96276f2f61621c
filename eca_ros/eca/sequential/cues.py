"""Cues: one interaction, at any distance back, that tells what an action will earn now."""

from __future__ import annotations

import math
from collections import OrderedDict, deque
from collections.abc import Mapping
from typing import NamedTuple

from eca_ros.eca.sequential.model import SURPRISING

MOST_CUES = 8192
"""The most estimates that are kept. The one that was longest out of use goes first."""
MOST_RECALLED = 32
"""How many different interactions are remembered, however long ago each was last enacted."""
PROVEN = 1.5
"""The squared error, in spans of rewards, that an anchor must have saved before it is heeded."""

_MOST_SAVED = 4 * PROVEN
_AVERAGED = 100
_NEAREST = 2
_Key = tuple[int, int, int]


class Cue(NamedTuple):
    """An earlier interaction, and the reward that it foretells."""

    number: int
    age: int
    """How many steps back it lies: 1 for the latest interaction."""
    reward: float


class Cues:
    """Sequences with a gap, which a context would have to learn for every way to fill it.

    An anchor says where to look. A positive one is a fixed delay. A negative one, ~number, looks
    from that primitive back to when it was enacted before, and takes the best cue on the way.
    """

    _estimates: OrderedDict[_Key, tuple[float, int, float]]
    """By anchor, cue and action: the squared error saved, the trials and the mean reward."""
    _saved: dict[int, float]
    """By anchor: the squared error that its best cues have saved."""
    _recent: deque[int]
    """The latest primitives, the latest first."""
    _enacted: dict[int, int]
    """When each primitive was last enacted, the latest last."""
    _time: int
    _present: dict[int, list[int]]
    """The primitives that each anchor finds now."""

    def __init__(self, reach: int) -> None:
        self._estimates = OrderedDict()
        self._recent = deque(maxlen=reach)
        self._saved, self._enacted, self._present = {}, {}, {}
        self._time = 0

    def anchor(self, number: int, proof: float = PROVEN) -> int | None:
        """Return the best anchor that is proven for the step after a primitive, if any is."""
        saved = self._saved
        anchors = filter(saved.__contains__, (~number, *range(_NEAREST, len(self._recent) + 1)))
        best = max(anchors, key=saved.__getitem__, default=None)
        return best if best and saved[best] > proof else None

    def heeded(self, expected: Mapping[int, float], *, exploring: bool) -> dict[int, Cue]:
        """Return the cues that correct the `expected` reward of some actions.

        An agent that explores puts cues to the test: it heeds promises that are not yet proven,
        and ignores warnings, which could otherwise never be disproven.
        """
        proof = -_MOST_SAVED / 2 if exploring else PROVEN
        anchor = self.anchor(self._recent[0], proof) if self._recent else None
        if anchor is None:
            return {}
        cues = {}
        for action, reward in expected.items():
            keys = ((anchor, number, action) for number in self._present.get(anchor, ()))
            if known := list(filter(self._estimates.__contains__, keys)):
                _, number, _ = key = self._best(known)
                saved, _, foretold = self._estimates[key]
                if (saved >= 0 and foretold > reward) if exploring else saved > 0:
                    age = anchor if anchor > 0 else self._time - self._enacted[number] + 1
                    cues[action] = Cue(number, age, foretold)
        return cues

    def learn(self, action: int, reward: float, expected: float, span: float) -> None:
        """Take in the reward of an action, and the one that the contexts `expected`."""
        error, estimates = ((reward - expected) / span) ** 2, self._estimates
        surprised = error > SURPRISING**2
        for anchor, numbers in self._present.items():
            if not surprised and anchor not in self._saved:
                continue
            saved = self._saved.setdefault(anchor, 0.0)
            # A cue must halve the error, or luck would prove one in time. Once it is heeded, the
            # contexts share in its success, and it need only match them.
            allowed = error if saved > PROVEN else error / 2
            keys = [(anchor, number, action) for number in numbers]
            known = list(filter(estimates.__contains__, keys))
            if known:
                miss = (reward - estimates[self._best(known)][2]) / span
                self._saved[anchor] = _bounded(saved + allowed - miss * miss)
            for key in keys if surprised else known:
                # A new cue has foretold nothing, so its first trial leaves it at 0.
                saved, trials, mean = estimates.pop(key, (-error / 2, 0, reward))
                miss = (reward - mean) / span
                trials += trials < _AVERAGED
                saved = _bounded(saved + error / 2 - miss * miss)
                estimates[key] = saved, trials, mean + (reward - mean) / trials
        while len(estimates) > MOST_CUES:
            estimates.popitem(last=False)

    def follow(self, number: int) -> None:
        """Take in the primitive that was just enacted."""
        if not self._recent.maxlen:
            return
        self._time += 1
        self._recent.appendleft(number)
        enacted = self._enacted
        previous = enacted.pop(number, 0)
        if len(enacted) >= MOST_RECALLED:
            del enacted[next(iter(enacted))]
        self._present = {n: [each] for n, each in enumerate(self._recent, 1) if n >= _NEAREST}
        self._present[~number] = [each for each in reversed(enacted) if enacted[each] > previous]
        enacted[number] = self._time

    def forget_situation(self) -> None:
        """Forget the recent primitives."""
        self._recent.clear()
        self._enacted, self._present = {}, {}

    def _best(self, keys: list[_Key]) -> _Key:
        """Return the cue that has saved most; of equals, the latest."""
        return keys[0] if len(keys) == 1 else max(keys, key=lambda key: self._estimates[key][0])


def _bounded(saved: float) -> float:
    """Keep evidence from growing so strong that a changed world could not undo it."""
    return saved if abs(saved) < _MOST_SAVED else math.copysign(_MOST_SAVED, saved)
