"""Hidden Markov models of several sizes, trained in turn on a replay of the timeline."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import default_rng

from eca_ros.eca.sequential.hmm import Alphabet, Floats, HiddenMarkovModel, Integers
from eca_ros.eca.sequential.model import ActionValue, LogLoss, Step
from eca_ros.eca.sequential.parameters import SequenceParameters
from eca_ros.enaction.repertoire import Repertoire

REPLAY = 50_000
"""How many of the latest steps are kept for training."""
STRETCH = 32
"""The length of a replayed stretch, and the fewest stretches in a minibatch."""
SIZES = (1 / 24, 1 / 9, 1 / 3, 1)
"""The sizes of the models, as shares of the largest."""
MOST_SYMBOLS = 512
"""Outcomes that are more varied than this are left to the contexts."""
MOST_COUNTS = 500_000
"""A model gives up states rather than hold more numbers than this, which bounds a step's work."""
FIRST_TRAINED = 256
"""The step at which training starts."""
INTERVAL = 20
"""The steps between two minibatches: this, and one more for each 1,000 that are kept."""
RATE = 3000
"""EM's step size is this over the steps that are kept, and at most `HIGHEST_RATE`."""
HIGHEST_RATE = 0.6
PARSIMONY = 0.005
"""A smaller model is preferred while its log loss is within this many nats of the best."""

_Key = tuple[int, int, int, bool]


def _key(step: Step) -> _Key:
    """Return what makes a symbol: the primitive, its reward's sign and octave, and an ending."""
    number, reward, episode_ended = step
    return number, (reward > 0) - (reward < 0), math.frexp(reward)[1], episode_ended


@dataclass(slots=True)
class _Symbol:
    index: int
    number: int
    episode_ended: bool
    count: int = 0
    surplus: float = 0.0
    """By how much its rewards have exceeded the value of its primitive, on average."""


class BeliefModel:
    """Plans over the beliefs of the hidden Markov model that has lately predicted best."""

    source = "belief"

    _models: list[HiddenMarkovModel]
    """The smallest first."""
    _losses: list[LogLoss]
    _best: int
    _span: float
    _symbols: dict[_Key, _Symbol]
    _enactions: dict[int, int]
    """By primitive."""
    _replay: Integers
    _steps: int
    _due: int
    _minibatches: int
    _points: Floats | None
    """Beliefs from the latest minibatch, until its model has planned at them."""

    def __init__(self, repertoire: Repertoire, parameters: SequenceParameters, seed: int) -> None:
        self.repertoire, self.parameters, self.seed = repertoire, parameters, seed
        self._models, self._losses = [], []
        self._best = self._steps = self._minibatches = 0
        self._symbols, self._enactions = {}, {}
        self._replay = np.zeros(0, np.int64)
        self._due = FIRST_TRAINED
        self._points = None
        self._values: dict[int, ActionValue] | None = None
        self._span = 0.0

    def ready(self) -> bool:
        """Return whether it has a model that knows every action."""
        actions = len(self.repertoire.outcomes)
        return bool(self._models) and self._models[self._best].actions == actions

    def states(self) -> int:
        """Return how many hidden states the chosen model has."""
        return len(self._models[self._best].belief)

    def select(self, span: float) -> float:
        """Take up the model that predicts best. Return its log loss: infinite if none can act."""
        if not self._models:
            return math.inf
        losses = [each.mean for each in self._losses]
        self._best = next(n for n, loss in enumerate(losses) if loss <= min(losses) + PARSIMONY)
        self._span, self._values = span, None
        return losses[self._best] if self.ready() else math.inf

    def action_values(self) -> dict[int, ActionValue]:
        """Return what is expected of each action, by looking one step ahead of the belief."""
        if self._values is None:
            model = self._models[self._best]
            values, rewards, chances = model.look_ahead(model.belief)
            novelties = (1 + model.trials) ** -2 @ model.belief
            likeliest = model.alphabet.number[(model.by_action * chances).argmax(1)]
            unit, bonus = model.alphabet.unit, self.parameters.sequence_curiosity * self._span
            columns = [each.tolist() for each in (values, novelties, rewards, likeliest)]
            self._values = {
                action: ActionValue(unit * v, unit * v + bonus * novelty, unit * r, {number: 1.0})
                for action, (v, novelty, r, number) in enumerate(zip(*columns, strict=True))
            }
        return self._values

    def action_value(self, action: int) -> ActionValue:
        """Return what is expected of one action."""
        return self.action_values()[action]

    def value(self) -> float:
        """Return the value of the belief."""
        return max(each.value for each in self.action_values().values())

    def trials(self, action: int) -> float:
        """Return how often `action` was tried in the states that are believed in."""
        model = self._models[self._best]
        return float(model.trials[action] @ model.belief)

    def depth(self, latest: Sequence[Step]) -> int:
        """Return the fewest of the `latest` steps that alone lead to the present best action."""
        return self._models[self._best].depth(list(map(self._index, latest)))

    def learn(self, step: Step) -> float:
        """Keep a step for replay, and follow it. Return its symbol's share of its primitive."""
        number, reward, episode_ended = step
        if (key := _key(step)) not in self._symbols and len(self._symbols) <= MOST_SYMBOLS:
            self._symbols[key] = _Symbol(len(self._symbols), number, episode_ended)
        symbol = self._symbols.get(key)
        if symbol is None:
            return 1.0
        symbol.count += 1
        symbol.surplus += (reward - self.repertoire.values[number] - symbol.surplus) / symbol.count
        self._enactions[number] = self._enactions.get(number, 0) + 1
        if len(self._replay) == self._steps < REPLAY:
            self._replay = np.pad(self._replay, (0, REPLAY // 50))
        self._replay[self._steps % REPLAY] = symbol.index
        self._steps += 1
        for model, loss in zip(self._models, self._losses, strict=True):
            loss.add(model.follow(symbol.index))
        self._values = None
        return symbol.count / self._enactions[number]

    def follow(self, step: Step) -> None:
        """Revise the beliefs. A step that was never learned makes them start afresh."""
        for model in self._models:
            model.follow(self._index(step))
        self._values = None

    def forget_situation(self) -> None:
        """Let the beliefs start afresh."""
        for model in self._models:
            model.belief = model.stationary
        self._values = None

    def work(self) -> None:
        """Do one bounded piece of training or planning, if any is due."""
        if self._steps < self._due or not self.parameters.sequence_states:
            return
        if len(self._symbols) > MOST_SYMBOLS:
            self._models, self._losses, self._points = [], [], None
        elif self._points is None:
            self._points = self._train()[:STRETCH]
        else:
            self._models[self._minibatches % len(SIZES)].plan(self._points)
            self._points = None
            self._minibatches += 1
            self._due = self._steps + INTERVAL + min(self._steps, REPLAY) // 1000
        self._values = None

    def _train(self) -> Floats:
        """Give the next model a minibatch: the latest stretch, and others at random."""
        random = default_rng([self.seed, self._steps])
        alphabet, most = self._alphabet(), math.isqrt(MOST_COUNTS // len(self._symbols))
        if not self._models:
            sizes = [min(math.ceil(self.parameters.sequence_states * x), most) for x in SIZES]
            self._models = [HiddenMarkovModel(size, alphabet, random) for size in sizes]
            self._losses = [LogLoss() for _ in sizes]
        model = self._models[self._minibatches % len(SIZES)]
        model.resize(alphabet, most)
        kept = min(self._steps, REPLAY)
        # A small model is cheap, and its estimates must be precise: it gets more stretches.
        batch = min(max(STRETCH**2 // len(model.belief), STRETCH), 4 * STRETCH)
        ages = random.integers(STRETCH, kept, batch)
        ages[0] = STRETCH
        stretches = self._replay[(self._steps - ages + np.arange(STRETCH)[:, None]) % REPLAY]
        return model.train(stretches, min(RATE / kept, HIGHEST_RATE), kept)

    def _index(self, step: Step) -> int:
        """Return the index of a step's symbol, or one that no model knows."""
        symbol = self._symbols.get(_key(step))
        return symbol.index if symbol else len(self._symbols)

    def _alphabet(self) -> Alphabet:
        repertoire, symbols = self.repertoire, self._symbols.values()
        discount = self.parameters.sequence_discount
        rewards = np.array([repertoire.values[each.number] + each.surplus for each in symbols])
        unit = max(float(np.abs(rewards).max()), self._span) or 1.0
        return Alphabet(
            np.array([each.number for each in symbols]),
            np.array([repertoire.action_of[each.number] for each in symbols]),
            (rewards / unit).astype(np.float32),
            np.array([0 if each.episode_ended else discount for each in symbols], np.float32),
            unit,
        )
