"""Anticipation: what each context is worth, worked out a little at each step."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from eca_ros.eca.sequential.contexts import STABLE, Context, Contexts

MOST_REHEARSED = 8
"""The most contexts that are rehearsed in one step, however many are known."""
SETTLED = 0.02
"""A change that is too small to rehearse further for, as a share of the span of values."""


class Prospect(NamedTuple):
    """What an action promises in a context."""

    worth: float
    hope: float
    """Its worth, with curiosity about it and about all that it leads to."""
    reward: float
    """What is expected of this step alone."""
    outcomes: dict[int, float]

    @property
    def likeliest(self) -> int | None:
        """The likeliest outcome, if the action has been tried."""
        return max(self.outcomes, key=self.outcomes.__getitem__, default=None)


class _Guess(NamedTuple):
    """What is expected of an action where it is untried: the mean over its outcomes."""

    reward: float
    worth: float
    hope: float
    harm: float
    risk: float


class Anticipation:
    """Dynamic programming over the contexts, spread over the steps of a life.

    Worth and hope are kept apart so that an agent which has stopped learning is not drawn for ever
    to what it has not tried.
    """

    def __init__(
        self, contexts: Contexts, *, foresight: float, curiosity: float, caution: float
    ) -> None:
        self.contexts = contexts
        self.foresight = foresight
        self.curiosity = curiosity
        self.caution = caution
        self.span = 1.0
        """The span of the rewards that may be had: the unit of curiosity."""
        self._lowest = self._highest = contexts.composites.repertoire.values[0]
        self._floor = 0.0
        self._guesses: list[_Guess] = []
        self._agenda: list[Context] = []
        # By primitive: whether an episode has ever gone on after it.
        self._goes_on: dict[int, bool] = {}
        self.accommodate()

    def accommodate(self) -> None:
        """Make a guess for each new action."""
        if len(self._guesses) < len(self.contexts.composites.repertoire.outcomes):
            self._take_stock()

    def note(self, number: int, reward: float, *, episode_ended: bool) -> None:
        """Learn how far rewards range, and whether anything lies beyond a primitive."""
        self._goes_on[number] = not episode_ended or self._goes_on.get(number, False)
        if not self._lowest <= reward <= self._highest:
            self._widen(reward)

    def prospect(self, context: Context, action: int) -> Prospect:
        """Bellman's equation for one action, less caution about a harm that is uncertain."""
        contexts, floor, goes_on = self.contexts, self._floor, self._goes_on
        values = contexts.composites.repertoire.values
        outcomes, ignorance, reward, novelty = contexts.predict(context, action)
        guess = self._guesses[action]
        reward += ignorance * guess.reward
        worth, hope = ignorance * guess.worth, ignorance * guess.hope
        harm, risk = ignorance * guess.harm, ignorance * guess.risk
        for number, chance in outcomes.items():
            value = values[number]
            reward += chance * value
            if value < floor:
                harm += chance * (floor - value)
                risk += chance
            if goes_on[number]:
                after = contexts.after(context, number)
                worth += chance * after.worth
                hope += chance * after.hope
        now = reward - self.caution * harm * (1 - risk)
        hope = now + self.foresight * hope + self.curiosity * self.span * novelty
        return Prospect(now + self.foresight * worth, hope, reward, outcomes)

    def appraise(self, context: Context) -> list[Prospect]:
        """Return the prospect of each action."""
        return [self.prospect(context, action) for action in range(len(self._guesses))]

    def rehearse(self, context: Context) -> None:
        """Revise `context`, and then the others in turn for as long as that changes them."""
        self._revise(context)
        for _ in range(MOST_REHEARSED):
            context = self._next_on_agenda()
            if self._revise(context) < SETTLED * self.span:
                return

    def snapshot(self) -> dict[str, Any]:
        """Return, as JSON data, all that the contexts do not hold themselves."""
        return {
            "goes_on": list(self._goes_on.items()),
            "stock": [self.span, self._lowest, self._highest, self._floor],
            "guesses": self._guesses,
            "agenda": [context.id for context in self._agenda if self._known(context)],
        }

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Go on from `snapshot`. The contexts are already restored."""
        self._goes_on = dict(snapshot["goes_on"])
        self.span, self._lowest, self._highest, self._floor = map(float, snapshot["stock"])
        self._guesses = [_Guess(*map(float, guess)) for guess in snapshot["guesses"]]
        self._agenda = [self.contexts.known[identity] for identity in snapshot["agenda"]]

    def _revise(self, context: Context) -> float:
        """Let `context` be worth its best prospect, and return how much that changed."""
        prospects = self.appraise(context)
        worths, hopes, _, _ = zip(*prospects, strict=True)
        worth, hope = max(worths), max(hopes)
        best = hopes.index(hope)
        change: float = abs(worth - context.worth) + abs(hope - context.hope)
        context.worth, context.hope = worth, hope
        tally = context.tallies.get(best)
        settled = tally and tally.total >= STABLE and worths[best] == worth
        context.plan = prospects[best].likeliest if settled else None
        return change

    def _known(self, context: Context) -> bool:
        return self.contexts.known.get(context.id) is context

    def _widen(self, *rewards: float) -> None:
        self._lowest, self._highest = min(self._lowest, *rewards), max(self._highest, *rewards)
        # There may be a good as great as the worst harm, or harmful actions would go untried.
        self.span = max(self._highest, -self._lowest) - self._lowest or abs(self._highest) or 1.0

    def _next_on_agenda(self) -> Context:
        while True:
            if not self._agenda:
                self._agenda = list(self.contexts.known.values())
                self._take_stock()
            if self._known(context := self._agenda.pop()):
                return context

    def _take_stock(self) -> None:
        """Work out what depends on every primitive. Once a round, its cost is spread thin."""
        composites = self.contexts.composites
        values = [primitive.value for primitive in composites.primitives]
        actions = composites.repertoire.outcomes
        self._widen(*values)
        # Harm is a loss beyond what the safest action risks. A lesser gain is no harm.
        safest = max(min(values[n] for n in outcomes) for outcomes in actions)
        self._floor = floor = min(safest, 0.0)
        self._guesses = []
        for outcomes in actions:
            ahead = [self.contexts.primitives[n] for n in outcomes if self._goes_on.get(n, True)]
            harms = [floor - values[n] for n in outcomes if values[n] < floor]
            sums = (
                math.fsum(values[n] for n in outcomes),
                math.fsum(context.worth for context in ahead),
                math.fsum(context.hope for context in ahead),
                math.fsum(harms),
                len(harms),
            )
            self._guesses.append(_Guess(*(each / len(outcomes) for each in sums)))
