"""A hidden Markov model with actions: learned by stepwise EM, and planned over its beliefs.

Learning is Baum-Welch on minibatches. Planning is point-based value iteration.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

PRIOR = 0.1
"""How many trials the prior counts for, in each state and action."""
BURN_IN = 4
"""The first steps of a replayed stretch only settle the belief, and are not counted."""

_NEGLIGIBLE = 1e-6
_UNLIKELY = 1e-4
_ONE_THREAD = 2**18


class Alphabet(NamedTuple):
    """What a model knows of each symbol."""

    number: Integers
    """Its primitive."""
    action: Integers
    reward: Floats
    discount: Floats
    """0 for a symbol that ends an episode."""
    unit: float
    """Of rewards and values, which keeps them within single precision."""


class HiddenMarkovModel:
    """Each symbol has a matrix: the probability of it and of the next state, given its action."""

    alphabet: Alphabet
    counts: Floats
    """The expected count of each [symbol, state, next state]."""
    belief: Floats
    alphas: Floats
    """The alpha vectors: what each of some plans is worth in each state."""

    def __init__(self, states: int, alphabet: Alphabet, random: np.random.Generator) -> None:
        self.alphabet = alphabet
        # Uneven counts let the states come to differ.
        self.counts = random.random((len(alphabet.action), states, states), np.float32) ** 4
        self.counts *= 10 / states
        self.alphas = np.zeros((1, states), np.float32)
        self.restored()
        self.belief = self.stationary

    def restored(self) -> None:
        """The M step, smoothed toward what each action gives from any state."""
        action = self.alphabet.action
        self.by_action: Floats = np.eye(action.max() + 1, dtype=np.float32)[:, action]
        """Multiplying by this sums over the symbols of each action."""
        self.actions = len(set(action.tolist()))
        """How many actions it has met."""
        ones = np.ones(self.counts.shape[1], np.float32)
        arrivals = ones @ self.counts + PRIOR
        arrivals *= (PRIOR / (self.by_action @ arrivals.sum(1))[action])[:, None]
        self.matrices = self.counts + arrivals[:, None, :]
        departures = self.matrices @ ones
        self.trials: Floats = self.by_action @ departures
        """By action and state."""
        self.matrices /= self.trials[action][:, :, None]
        self.emissions: Floats = departures / self.trials[action]
        self.stationary: Floats = self.trials.sum(0) / self.trials.sum()
        """The belief of one who remembers nothing."""

    def follow(self, symbol: int) -> float:
        """Revise the belief, and return how likely the symbol was."""
        self.belief, likelihood = self._filter(self.belief, symbol)
        return likelihood

    def resize(self, alphabet: Alphabet, states: int) -> None:
        """Make room for new symbols, and keep only the `states` that are most used."""
        self.alphas *= self.alphabet.unit / alphabet.unit
        self.alphabet = alphabet
        if states < len(self.belief):
            kept = np.argsort(-self.stationary, kind="stable")[:states]
            self.counts = np.ascontiguousarray(self.counts[:, kept][:, :, kept])
            self.alphas = np.ascontiguousarray(self.alphas[:, kept])
            self.belief = self.belief[kept] / self.belief[kept].sum()
        if new := len(alphabet.action) - len(self.counts):
            self.counts = np.pad(self.counts, ((0, new), (0, 0), (0, 0)))
        if self.counts.shape != self.matrices.shape:
            self.restored()

    def train(self, stretches: Integers, rate: float, total: int) -> Floats:
        """Move the counts by `rate` toward those of stretches[time, which], scaled to `total`.

        Return the belief at the end of each stretch.
        """
        (length, batch), states = stretches.shape, len(self.belief)
        forward = np.empty((length + 1, batch, 1, states), np.float32)
        backward = np.ones((length + 1, batch, states, 1), np.float32)
        forward[0] = self.stationary
        for time in range(length):
            joint = forward[time] @ self.matrices.take(stretches[time], 0)
            forward[time + 1] = joint / joint.sum(2, keepdims=True)
        for time in range(length - 1, BURN_IN - 1, -1):
            joint = self.matrices.take(stretches[time], 0) @ backward[time + 1]
            scale = forward[time] @ joint
            backward[time + 1] /= scale
            backward[time] = joint / scale
        seen = stretches[BURN_IN:].ravel()
        order = seen.argsort(kind="stable")
        before = forward[BURN_IN:-1].reshape(-1, states)[order]
        after = backward[BURN_IN + 1 :].reshape(-1, states)[order]
        after *= rate * total / len(seen)
        self.counts *= 1 - rate
        ends = np.bincount(seen).cumsum().tolist()
        for symbol, (start, end) in enumerate(itertools.pairwise([0, *ends])):
            if start < end:
                pairs = _product(before[start:end].T, after[start:end])
                self.counts[symbol] += pairs * self.matrices[symbol]
        self.counts *= self.counts > _NEGLIGIBLE  # Subnormal numbers are slow.
        self.restored()
        return forward[-1, :, 0]

    def plan(self, beliefs: Floats) -> None:
        """Back up the alpha vectors once, at `beliefs` and at the certainty of each state."""
        symbols, states, _ = self.matrices.shape
        points = np.concatenate([np.eye(states, dtype=np.float32), beliefs])
        ahead = _product(self.matrices, np.ascontiguousarray(self.alphas.T))
        best = np.concatenate([ahead.argmax(2), _product(beliefs, ahead).argmax(2)], 1)
        chosen = ahead[np.arange(symbols), :, best.T]
        rewards = (self.by_action * self.alphabet.reward) @ self.emissions
        alphas = (self.by_action * self.alphabet.discount) @ chosen + rewards
        actions = (alphas @ points[:, :, None]).argmax(1)[:, 0]
        self.alphas = alphas[np.arange(len(points)), actions]

    def look_ahead(self, belief: Floats) -> tuple[Floats, Floats, Floats]:
        """Return each action's value and reward at `belief`, and the probability of each symbol."""
        (likely,) = (belief > _UNLIKELY).nonzero()
        joint = belief[likely] @ self.matrices[:, likely] / belief[likely].sum()
        ahead = _product(joint, self.alphas.T).max(1) * self.alphabet.discount
        chances = self.emissions @ belief
        rewards = self.by_action @ (chances * self.alphabet.reward)
        return rewards + self.by_action @ ahead, rewards, chances

    def depth(self, latest: Sequence[int]) -> int:
        """Return the fewest of the `latest` symbols that alone lead to the present best action."""
        choice = self.look_ahead(self.belief)[0].argmax()
        for depth in range(len(latest)):
            belief = self.stationary
            for symbol in reversed(latest[:depth]):
                belief, _ = self._filter(belief, symbol)
            if self.look_ahead(belief)[0].argmax() == choice:
                return depth
        return len(latest)

    def _filter(self, belief: Floats, symbol: int) -> tuple[Floats, float]:
        """Bayes' rule. A symbol that the model does not know makes the belief start afresh."""
        if symbol >= len(self.matrices):
            return self.stationary, 0.0
        joint = belief @ self.matrices[symbol]
        likelihood = float(joint.sum())
        return joint / likelihood, likelihood


def _product(left: Floats, right: Floats) -> Floats:
    """Multiply in blocks that are too small for OpenBLAS to share among threads.

    Threads make a step many times slower on a busy machine, and their number changes the rounding.
    """
    rows = max(_ONE_THREAD // (right.shape[-2] * right.shape[-1]), 2)
    if left.shape[-2] <= rows:
        return left @ right
    blocks = [left[..., row : row + rows, :] @ right for row in range(0, left.shape[-2], rows)]
    return np.concatenate(blocks, -2)
