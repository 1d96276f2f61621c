"""Asynchronous value iteration over the contexts, with a bonus for novelty and a cost for risk."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eca_ros.eca.sequential.contexts import STABLE, Context, Contexts
from eca_ros.eca.sequential.model import ActionValue, Step
from eca_ros.eca.sequential.parameters import SequenceParameters

MOST_BACKUPS = 8
"""The most contexts that are backed up in one step, besides the one that was just left."""
TOLERANCE = 0.02
"""A change that is too small to go on backing up for, as a share of the span of rewards."""
MOST_UNTRIED = 16
"""How many of the actions that are untried in a context are considered there."""


class _Prior(NamedTuple):
    """What is expected of an action where it is untried: the mean over its outcomes."""

    reward: float
    value: float
    optimistic: float
    harm: float
    risk: float


class ContextModel:
    """The contexts as the states of a Markov decision process.

    Values and optimistic values are kept apart, so that an agent which has stopped learning is not
    drawn for ever to what it has not tried.
    """

    source = "sequence"

    tree: Contexts
    _lowest: float
    _highest: float
    _floor: float
    """A reward below this is a harm."""
    _goes_on: dict[int, bool]
    """By primitive: whether an episode has ever gone on after it."""
    _priors: list[_Prior]
    _ranking: list[int]
    """The actions, the best prior first."""

    def __init__(self, tree: Contexts, parameters: SequenceParameters) -> None:
        self.tree = tree
        self.parameters = parameters
        self._lowest = self._highest = tree.composites.repertoire.values[0]
        self._goes_on = {}
        self._take_stock()

    def restored(self) -> None:
        """Work out the span of rewards again."""
        self._widen(self._lowest)

    @property
    def cautious(self) -> bool:
        """Whether there is any harm to be cautious about."""
        return self.parameters.sequence_caution > 0 and self._lowest < self._floor

    def accommodate(self) -> None:
        """Make room for new primitives and actions."""
        self.tree.accommodate()
        if len(self._priors) < len(self.tree.composites.repertoire.outcomes):
            self._take_stock()

    def action_values(self) -> dict[int, ActionValue]:
        """Return what is expected now of each action that is worth considering."""
        return self._action_values(self.tree.present)

    def action_value(self, action: int) -> ActionValue:
        """Return what is expected now of one action."""
        return self._bellman(self.tree.present, action)

    def value(self) -> float:
        """Return the value of the present context."""
        return self.tree.present.value

    def trials(self, action: int) -> float:
        """Return how often `action` was tried in the context that decides its prediction."""
        tally = self.tree.deciding(action).tallies.get(action)
        return tally.total if tally else 0.0

    def depth(self, latest: Sequence[Step]) -> int:
        """Return the length of the longest context that decides a prediction."""
        deciding = map(self.tree.deciding, self.tree.tried(self.tree.present))
        return max((len(each.shorter) + 1 for each in deciding), default=1)

    def learn(self, step: Step) -> None:
        """Count a step in the present contexts."""
        number, reward, episode_ended = step
        self._goes_on[number] = not episode_ended or self._goes_on.get(number, False)
        if not self._lowest <= reward <= self._highest:
            self._widen(reward)
        self.tree.learn(number, reward)

    def plan(self) -> None:
        """Back up the present context, and then others in turn for as long as that changes them."""
        self._back_up(self.tree.present)
        self.tree.sweep.run(self._take_turn, MOST_BACKUPS, TOLERANCE * self.span)

    def _bellman(self, context: Context, action: int) -> ActionValue:
        """Bellman's equation for one action, less caution about a harm that is uncertain."""
        tree, floor, goes_on = self.tree, self._floor, self._goes_on
        values, parameters = tree.composites.repertoire.values, self.parameters
        outcomes, unseen, reward, novelty = tree.predict(context, action)
        prior = self._priors[action]
        reward += unseen * prior.reward
        ahead, optimistic = unseen * prior.value, unseen * prior.optimistic
        harm, risk = unseen * prior.harm, unseen * prior.risk
        for number, chance in outcomes.items():
            value = values[number]
            reward += chance * value
            if value < floor:
                harm += chance * (floor - value)
                risk += chance
            if goes_on[number]:
                after = tree.after(context, number)
                ahead += chance * after.value
                optimistic += chance * after.optimistic
        now = reward - parameters.sequence_caution * harm * (1 - risk)
        bonus = parameters.sequence_curiosity * self.span * novelty
        discount = parameters.sequence_discount
        return ActionValue(
            now + discount * ahead, now + discount * optimistic + bonus, reward, outcomes
        )

    def _action_values(self, context: Context) -> dict[int, ActionValue]:
        tried = self.tree.tried(context)
        untried = itertools.filterfalse(tried.__contains__, self._ranking)
        actions = sorted([*tried, *itertools.islice(untried, MOST_UNTRIED)])
        return {action: self._bellman(context, action) for action in actions}

    def _take_turn(self, identity: int | None) -> float:
        if identity is None:  # Once in each sweep, which spreads the cost thin.
            self._take_stock()
        return self._back_up(self.tree.known[identity])

    def _back_up(self, context: Context) -> float:
        """Give `context` the values of its best actions, and return how much they changed."""
        expected = self._action_values(context)
        action, best = max(expected.items(), key=lambda item: item[1].optimistic)
        value = max(each.value for each in expected.values())
        change = abs(value - context.value) + abs(best.optimistic - context.optimistic)
        context.value, context.optimistic = value, best.optimistic
        tally = context.tallies.get(action)
        settled = tally and tally.total >= STABLE and best.value == value
        context.plan = best.likeliest if settled else None
        return change

    def _widen(self, *rewards: float) -> None:
        self._lowest, self._highest = min(self._lowest, *rewards), max(self._highest, *rewards)
        # There may be a good as great as the worst harm, or harmful actions would go untried.
        self.span = max(self._highest, -self._lowest) - self._lowest or abs(self._highest) or 1.0
        """The span of the rewards that may be had: the unit of curiosity."""

    def _take_stock(self) -> None:
        """Work out what depends on every primitive: the span, the harms and the priors."""
        composites, after = self.tree.composites, self.tree.primitives
        actions = np.array(composites.repertoire.action_of)
        rewards = np.array([primitive.value for primitive in composites.primitives])
        self._widen(float(rewards.min()), float(rewards.max()))
        worst = np.full(len(composites.repertoire.outcomes), np.inf)
        np.minimum.at(worst, actions, rewards)
        # Harm is a loss beyond what the safest action risks. A lesser gain is no harm.
        self._floor = min(float(worst.max()), 0.0)
        harms = np.maximum(self._floor - rewards, 0)
        goes_on = np.ones(len(actions))
        goes_on[[number for number, went_on in self._goes_on.items() if not went_on]] = 0
        values = goes_on * [context.value for context in after]
        optimistic = goes_on * [context.optimistic for context in after]
        sums = [np.bincount(actions, x) for x in (rewards, values, optimistic, harms, harms > 0)]
        means = np.array(sums) / np.bincount(actions)
        self._priors = list(map(_Prior._make, means.T.tolist()))
        self._ranking = np.argsort(-means[0] - means[2], kind="stable").tolist()
