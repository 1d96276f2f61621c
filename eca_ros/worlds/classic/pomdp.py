"""A partially observable Markov decision process (POMDP) as a world."""

from __future__ import annotations

import itertools
import math
import random
from abc import abstractmethod
from collections import deque
from collections.abc import Hashable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.interaction import Enacted, Intended, Interaction
from eca_ros.enaction.parameters import Parameters
from eca_ros.enaction.world import World
from eca_ros.worlds.maze.scoring import Valence

S = TypeVar("S", bound=Hashable)

SCORED_STEPS = 20_000
"""The latest steps that `share` covers. Rewards are too noisy here for a few hundred to do."""


class Transition(NamedTuple):
    """One way in which an action may turn out."""

    probability: float
    state: Hashable
    observation: str
    reward: float


class Pomdp(World, Generic[S]):
    """A task that never ends. Each distinct action, observation and reward is one interaction."""

    actions: Sequence[str]
    best_valence: float
    """The optimal reward a step, for an agent that knows the rules but not the state."""
    trivial_valence: float
    """The reward a step of acting at random or of always taking one action, whichever is more."""

    def __init__(self, *, seed: int = 0, parameters: Parameters | None = None) -> None:
        super().__init__(seed=seed, parameters=parameters)
        self.table = {
            (state, action): list(self.transitions(state, action))
            for state, action in itertools.product(self.states(), self.actions)
        }
        interactions = {
            Interaction(self.label(action, each), action, each.reward): None
            for (_, action), transitions in self.table.items()
            for each in transitions
        }
        self.coupling = Coupling(list(interactions))
        self._random = random.Random(f"pomdp {seed}")
        self._state: Hashable = self._random.choice(self.starts())
        self._rewards: deque[float] = deque()
        self._total, self._valence = 0.0, Valence()

    @abstractmethod
    def states(self) -> Sequence[S]:
        """Return every hidden state."""

    @abstractmethod
    def transitions(self, state: S, action: str) -> Iterable[Transition]:
        """Return every way in which `action` may turn out in `state`."""

    def starts(self) -> Sequence[S]:
        """Return the states in which a run may begin."""
        return self.states()

    @staticmethod
    def label(action: str, transition: Transition) -> str:
        """Name an interaction, such as `listen:left:-1`."""
        return f"{action}:{transition.observation}:{transition.reward:g}"

    def enact(self, intended: Intended) -> Enacted:
        """Draw one transition."""
        action = self.coupling.resolve(intended).action
        transitions = self.table[self._state, action]  # type: ignore[index]
        drawn = transitions[0]
        if len(transitions) > 1:
            (drawn,) = self._random.choices(transitions, [each.probability for each in transitions])
        self._state = drawn.state
        self._valence.add(drawn.reward)
        self._rewards.append(drawn.reward)
        self._total += drawn.reward
        if len(self._rewards) > SCORED_STEPS:
            self._total -= self._rewards.popleft()
        return Enacted(self.label(action, drawn))

    def scores(self) -> dict[str, float]:
        """Return the valence, and the share of the way from a trivial policy to the optimum."""
        earned = self._total / len(self._rewards) if self._rewards else math.nan
        share = (earned - self.trivial_valence) / (self.best_valence - self.trivial_valence)
        bounds = {"trivial_valence": self.trivial_valence, "best_valence": self.best_valence}
        return {"valence": self._valence.mean(), **bounds, "share": share}
