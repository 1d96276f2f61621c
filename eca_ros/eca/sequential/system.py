"""The part of `eca` that learns and plans from sequences alone, with no use for sigma or tau."""

from __future__ import annotations

import heapq
import itertools
from collections import deque
from collections.abc import Iterable, Mapping
from typing import Any

from eca_ros.eca.composites import Composites, Scheme
from eca_ros.eca.sequential import format_1
from eca_ros.eca.sequential.belief_model import STRETCH, BeliefModel
from eca_ros.eca.sequential.context_model import ContextModel
from eca_ros.eca.sequential.contexts import STABLE, Contexts
from eca_ros.eca.sequential.cues import Cue, Cues
from eca_ros.eca.sequential.exploration import Exploration
from eca_ros.eca.sequential.model import SURPRISING, ActionValue, LogLoss, Model, Step
from eca_ros.eca.sequential.parameters import SequenceParameters
from eca_ros.eca.sequential.selection import ModelSelection
from eca_ros.enaction import state
from eca_ros.enaction.interaction import Enacted

MOST_WAITING = 2000
"""The most steps that wait to be learned. Older ones are lost."""
MOST_LEARNED = 32
"""The most steps that are learned for one decision."""
IDLE_PLANNING = 8
"""While they do not act, the contexts plan at one step in this many."""
FIT = 1.05
"""The belief model may act while its log loss is within this factor of the contexts'."""

_MOST_PROPOSED = 8


class Sequences:
    """Learns from the timeline, and proposes the interactions that lead somewhere good.

    `record` only takes notes. All learning waits for `propose`, so that it costs nothing while
    another system is in control.
    """

    _contexts: ContextModel
    _cues: Cues
    _beliefs: BeliefModel
    _loss: LogLoss
    """The contexts'."""
    _selection: ModelSelection
    _exploration: Exploration
    _untried: dict[int, None]
    """An ordered set, with the action whose worst outcome is mildest first."""
    _time: int
    """Counts the recorded steps, and skips one where continuity is lost."""
    _followed: int
    """The time that the models stand at."""
    _latest: deque[Step]
    """The latest first."""
    _waiting: deque[tuple[int, Step, bool]]
    """The steps to learn: the time of each, and whether its action was the one proposed."""
    _proposed: list[int]
    """The actions of the best proposal that are still to come, the next last."""
    _grounds: tuple[bool, Cue | None] | None
    """Whether the belief model made that proposal, and the cue that it heeded."""

    def __init__(
        self, composites: Composites, parameters: SequenceParameters, seed: int = 0
    ) -> None:
        self.composites, self.parameters = composites, parameters
        self._seed = abs(seed)
        self._contexts = ContextModel(Contexts(composites, parameters.sequence_length), parameters)
        self._cues = Cues(parameters.sequence_reach)
        self._beliefs = BeliefModel(composites.repertoire, parameters, self._seed)
        self._loss, self._selection = LogLoss(), ModelSelection()
        self._exploration = Exploration()
        self._time = self._followed = self._actions = 0
        self._latest = deque(maxlen=max(STRETCH, parameters.sequence_reach))
        self._waiting = deque(maxlen=MOST_WAITING)
        self._untried, self._proposed, self._grounds = {}, [], None
        self.accommodate()

    def propose(self, *, learning: bool = True) -> list[tuple[Scheme, str, float]]:
        """Return proposals as (scheme, source, weight). The first scheme has the highest total."""
        self.catch_up(learning=learning)
        if learning and self._untried:
            action = next(iter(self._untried))
            self._proposed, self._grounds = [action], None
            bonus = self.parameters.sequence_curiosity * self._contexts.span
            return [(self._scheme(action, None), "curiosity", bonus)]
        model = self._acting(learning=learning)
        expected, exploring = model.action_values(), learning and self._selection.exploring
        rewards = {action: each.reward for action, each in expected.items()}
        cues = self._cues.heeded(rewards, exploring=exploring) if model is self._contexts else {}
        weights = {action: {model.source: each.value} for action, each in expected.items()}
        for action, cue in cues.items():
            weights[action]["cue"] = cue.reward - rewards[action]
        if learning:
            for action, each in expected.items():
                if bonus := self._bonus(model, action, each):
                    weights[action]["curiosity"] = bonus
        ranked = heapq.nlargest(_MOST_PROPOSED, weights, key=lambda a: sum(weights[a].values()))
        schemes = [self._scheme(action, expected[action].likeliest) for action in ranked]
        # A composite follows the plans, which would undo the bonuses of an exploring turn.
        if model is self._contexts and not exploring:
            schemes[0] = self._whole(schemes[0])
        self._proposed = [self.composites.repertoire.action_of[n] for n in schemes[0].steps[::-1]]
        self._grounds = model is self._beliefs, next(filter(None, map(cues.get, ranked)), None)
        return [
            (scheme, source, weight)
            for scheme, action in zip(schemes, ranked, strict=True)
            for source, weight in weights[action].items()
        ]

    def recalled(self) -> list[tuple[int, int]]:
        """Return the primitives that decided the last proposals, each with how many steps back."""
        if self._grounds is None:
            return []
        by_beliefs, cue = self._grounds
        since = self._time - self._followed  # A composite has gone on for this long.
        latest = list(itertools.islice(self._latest, since, None))
        depth = (self._beliefs if by_beliefs else self._contexts).depth(latest)
        ages = {age: step[0] for age, step in enumerate(latest[:depth], 1)}
        if cue:
            ages[cue.age] = cue.number
        return [(ages[age], since + age) for age in sorted(ages, reverse=True)]

    def record(self, number: int, enacted: Enacted, *, learning: bool = True) -> None:
        """Take note of an enacted primitive, whoever intended it."""
        repertoire, proposed = self.composites.repertoire, self._proposed
        action = repertoire.action_of[number]
        step = number, repertoire.reward(number, enacted), enacted.episode_ended
        own = bool(proposed) and proposed.pop() == action
        if learning:
            if enacted.reward is not None:
                self.composites.reward(number, enacted.reward)
            self._untried.pop(action, None)
            self._waiting.append((self._time, step, own))
        self._latest.appendleft(step)
        self._time += 1

    def catch_up(self, *, learning: bool = True) -> None:
        """Learn the oldest steps that wait, and bring the models to the present."""
        if learning and self._waiting:
            for _ in range(min(len(self._waiting), MOST_LEARNED)):
                time, step, own = self._waiting.popleft()
                if time != self._followed:
                    self._reset()
                self._learn(step, own=own)
                self._followed = time + 1
            if not self._selection.content:
                self._beliefs.work()
        behind = self._time - self._followed
        if behind > len(self._latest):
            self._reset()
        for step in reversed(list(itertools.islice(self._latest, behind))):
            self._beliefs.follow(step)
            self._follow(step)
        self._followed = self._time

    def forget(self, forgotten: Iterable[Scheme]) -> None:
        """Drop all that rested on the composites that `Composites.decay` has forgotten."""
        self._contexts.tree.forget(forgotten)

    def forget_situation(self) -> None:
        """Forget how the timeline ends."""
        self._time += 1
        self._latest.clear()
        self._proposed, self._grounds = [], None

    def accommodate(self) -> None:
        """Make room for new primitives, once the composites have."""
        self._contexts.accommodate()
        repertoire = self.composites.repertoire
        actions, value = repertoire.outcomes, repertoire.values.__getitem__
        new = range(self._actions, len(actions))
        self._untried |= dict.fromkeys(sorted(new, key=lambda a: -min(map(value, actions[a]))))
        self._actions = len(actions)

    def migrate(self, saved: Mapping[str, Any]) -> dict[str, Any]:
        """Return the state of this new system, with all that one saved by 0.1.0 had learned."""
        return format_1.migrate(saved, state.dump(self))

    def _acting(self, *, learning: bool = True) -> Model:
        chosen = self._selection.beliefs_act if learning else self._selection.beliefs_best
        return self._beliefs if chosen and self._beliefs.ready() else self._contexts

    def _bonus(self, model: Model, action: int, expected: ActionValue) -> float:
        bonus = expected.optimistic - expected.value
        if self._selection.exploring:
            drawn = self._exploration.bonus(action, model.trials(action), self._contexts.span)
            bonus += self.parameters.sequence_curiosity * drawn
        return bonus

    def _learn(self, step: Step, *, own: bool) -> None:
        """Let every model predict a step and then learn it, and score the one that acted."""
        number, reward, episode_ended = step
        contexts, model, repertoire = self._contexts, self._acting(), self.composites.repertoire
        action = repertoire.action_of[number]
        predicted = contexts.action_value(action)
        expected = predicted if model is contexts else model.action_value(action)
        self._cues.learn(action, reward, predicted.reward, contexts.span)
        contexts.learn(step)
        if (own and model is contexts) or self._loss.steps % IDLE_PLANNING == 0:
            contexts.plan()
        # The contexts predict primitives and not symbols, so each symbol gets its usual share.
        share = self._beliefs.learn(step)
        unseen = (1 - sum(predicted.outcomes.values())) / len(repertoire.outcomes[action])
        self._loss.add(share * (predicted.outcomes.get(number, 0.0) + unseen))
        self._follow(step)
        ahead = 0.0 if episode_ended else self.parameters.sequence_discount * model.value()
        self._exploration.learn(action, reward + ahead - expected.value)
        surprised = abs(reward - expected.reward) > SURPRISING * contexts.span
        if own and self._selection.add(reward, surprised=surprised):
            self._next_turn()

    def _next_turn(self) -> None:
        contexts, beliefs = self._contexts, self._beliefs
        fit = beliefs.select(contexts.span) < FIT * self._loss.mean
        # For each outcome, one model has a parameter a pair of states, and the other one a context.
        simpler = fit and beliefs.states() ** 2 < len(contexts.tree.known)
        self._selection.next_turn(
            beliefs_fit=fit, beliefs_simpler=simpler, cautious=contexts.cautious
        )
        self._exploration.draw(self._seed, self._selection.turns)

    def _follow(self, step: Step) -> None:
        number, _, episode_ended = step
        for part in self._contexts.tree, self._cues:
            if episode_ended:  # The next episode starts with this interaction alone.
                part.forget_situation()
            part.follow(number)

    def _reset(self) -> None:
        for part in self._contexts.tree, self._cues, self._beliefs:
            part.forget_situation()

    def _scheme(self, action: int, outcome: int | None) -> Scheme:
        """Return the primitive that stands for an action: `outcome`, or else its first."""
        outcomes = self.composites.repertoire.outcomes[action]
        return self.composites.primitives[outcomes[0] if outcome is None else outcome]

    def _whole(self, scheme: Scheme) -> Scheme:
        """Return the longest stable composite that starts with `scheme` and follows the plans."""
        tree, primitives = self._contexts.tree, self.composites.primitives
        context = tree.after(tree.present, scheme.steps[0])
        while (number := context.plan) is not None and not self._cues.anchor(scheme.steps[-1]):
            longer = scheme.followers.get(primitives[number])
            if longer is None or longer.weight < STABLE:
                break
            scheme, context = longer, tree.after(context, number)
        return scheme
