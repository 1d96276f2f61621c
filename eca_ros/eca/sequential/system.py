"""The part of `eca` that learns and plans from sequences alone, for a body with no sigma or tau."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from eca_ros.eca.composites import Composites, Scheme
from eca_ros.eca.sequential.anticipation import Anticipation, Prospect
from eca_ros.eca.sequential.contexts import STABLE, Contexts
from eca_ros.eca.sequential.cues import Cues
from eca_ros.enaction.interaction import Enacted
from eca_ros.enaction.parameters import Parameters, parameter

_MOST_PROPOSED = 8


@dataclass(frozen=True)
class SequenceParameters(Parameters):
    """The parameters of learning without space."""

    sequence_length: int = parameter(
        8, "Without space: the most interactions in a context.", low=1, high=32
    )
    sequence_reach: int = parameter(
        8, "Without space: how many steps back a lone cue may lie; 0 for no cues.", low=0, high=128
    )
    sequence_foresight: float = parameter(
        0.93, "Without space: what a reward is worth one step sooner.", low=0, high=0.999
    )
    sequence_curiosity: float = parameter(
        0.7, "Without space: what an untried action is worth, in spans of values.", low=0, high=100
    )
    sequence_caution: float = parameter(
        7.0, "Without space: the extra weight of a harm that is uncertain.", low=0, high=100
    )


class Sequences:
    """Learns composites from the timeline, and proposes those that lead somewhere good."""

    def __init__(self, composites: Composites, parameters: SequenceParameters) -> None:
        self.composites = composites
        self.contexts = Contexts(composites, parameters.sequence_length)
        self.anticipation = Anticipation(
            self.contexts,
            foresight=parameters.sequence_foresight,
            curiosity=parameters.sequence_curiosity,
            caution=parameters.sequence_caution,
        )
        self.cues = Cues(parameters.sequence_reach)
        self._actions = 0
        # An ordered set, with the action whose worst outcome is mildest first.
        self._untried: dict[int, None] = {}
        self.accommodate()

    def propose(self, *, learning: bool = True) -> list[tuple[Scheme, str, float]]:
        """Return proposals as (scheme, source, weight). The first scheme has the highest total."""
        anticipation, present = self.anticipation, self.contexts.present
        if learning and self._untried:
            scheme = self._scheme(next(iter(self._untried)), None)
            return [(scheme, "curiosity", anticipation.curiosity * anticipation.span)]
        prospects = anticipation.appraise(present)
        cued = [self._cued(action, prospect) for action, prospect in enumerate(prospects)]
        totals = [
            (prospect.hope if learning else prospect.worth) + cue
            for prospect, cue in zip(prospects, cued, strict=True)
        ]
        proposals: list[tuple[Scheme, str, float]] = []
        for action in heapq.nlargest(_MOST_PROPOSED, range(len(totals)), key=totals.__getitem__):
            prospect = prospects[action]
            scheme = self._scheme(action, prospect.likeliest)
            if not proposals and not self.cues.delay:
                scheme = self._whole(scheme)
            proposals.append((scheme, "sequence", prospect.worth))
            if cued[action]:
                proposals.append((scheme, "cue", cued[action]))
            if learning and prospect.hope > prospect.worth:
                proposals.append((scheme, "curiosity", prospect.hope - prospect.worth))
        return proposals

    def record(self, number: int, enacted: Enacted, *, learning: bool = True) -> None:
        """Take in an enacted primitive, whatever was intended."""
        contexts = self.contexts
        if learning:
            self._learn(number, enacted)
        if enacted.episode_ended:
            # The interaction that ends an episode is all that the next one starts with.
            self.forget_situation()
        contexts.present = contexts.after(contexts.present, number)
        self.cues.follow(number)

    def forget(self, forgotten: Iterable[Scheme]) -> None:
        """Drop all that rested on the composites that `Composites.decay` has forgotten."""
        self.contexts.forget(forgotten)

    def forget_situation(self) -> None:
        """Forget how the timeline ends."""
        self.contexts.present = self.contexts.blank
        self.cues.forget_situation()

    def accommodate(self) -> None:
        """Make room for new primitives, once the composites have."""
        self.contexts.accommodate()
        self.anticipation.accommodate()
        repertoire = self.composites.repertoire
        actions, value = repertoire.outcomes, repertoire.values.__getitem__
        new = range(self._actions, len(actions))
        self._untried |= dict.fromkeys(sorted(new, key=lambda a: -min(map(value, actions[a]))))
        self._actions = len(actions)

    def snapshot(self) -> dict[str, Any]:
        """Return all but the composites as JSON data."""
        return {
            "contexts": self.contexts.snapshot(),
            "anticipation": self.anticipation.snapshot(),
            "cues": self.cues.snapshot(),
            "untried": list(self._untried),
        }

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Go on from `snapshot`. The composites are already restored."""
        self.contexts.restore(snapshot["contexts"])
        self.anticipation.restore(snapshot["anticipation"])
        self.cues.restore(snapshot["cues"])
        self._untried = dict.fromkeys(snapshot["untried"])

    def _learn(self, number: int, enacted: Enacted) -> None:
        anticipation, present = self.anticipation, self.contexts.present
        repertoire = self.composites.repertoire
        action, reward = repertoire.action_of[number], repertoire.reward(number, enacted)
        if enacted.reward is not None:
            self.composites.reward(number, reward)
        self._untried.pop(action, None)
        anticipation.note(number, reward, episode_ended=enacted.episode_ended)
        expected = anticipation.prospect(present, action).reward
        self.cues.learn(action, reward, expected, anticipation.span)
        self.contexts.learn(number, reward)
        anticipation.rehearse(present)

    def _cued(self, action: int, prospect: Prospect) -> float:
        """Return by how much a cue corrects the reward that the contexts expect."""
        foretold = self.cues.foretell(action)
        return 0.0 if foretold is None else foretold - prospect.reward

    def _scheme(self, action: int, outcome: int | None) -> Scheme:
        """Return the primitive that stands for an action: `outcome`, or else its first."""
        outcomes = self.composites.repertoire.outcomes[action]
        return self.composites.primitives[outcomes[0] if outcome is None else outcome]

    def _whole(self, scheme: Scheme) -> Scheme:
        """Return the longest stable composite that starts with `scheme` and follows the plans."""
        contexts, primitives = self.contexts, self.composites.primitives
        context = contexts.after(contexts.present, scheme.steps[0])
        while (number := context.plan) is not None:
            longer = scheme.followers.get(primitives[number])
            if longer is None or longer.weight < STABLE:
                break
            scheme, context = longer, contexts.after(context, number)
        return scheme
