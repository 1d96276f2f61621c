"""`eca`: the Enactive Cognitive Architecture, with what its paper leaves to future work."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from eca_ros.eca import format_1
from eca_ros.eca.arbitration import Arbitration
from eca_ros.eca.composites import Composites, Scheme
from eca_ros.eca.sequential.parameters import SequenceParameters
from eca_ros.eca.sequential.system import Sequences
from eca_ros.eca.spatial import description
from eca_ros.eca.spatial.parameters import SpatialParameters
from eca_ros.eca.spatial.selection import Proposition
from eca_ros.eca.spatial.system import SpatialSystem
from eca_ros.eca.timeline import Timeline
from eca_ros.enaction.agent import StatefulAgent
from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.explanation import Explanation, Proposal
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.parameters import parameter
from eca_ros.memory.geometry import in_places

_MOST_EXPLAINED = 512


@dataclass(frozen=True)
class EcaParameters(SequenceParameters, SpatialParameters):
    """One set serves every body."""

    retired = {**SequenceParameters.retired, **SpatialParameters.retired}  # noqa: RUF012

    memory: int = parameter(20_000, "The most composites that are kept.", low=1000, high=1_000_000)


class Eca(StatefulAgent):
    """A sequential and a spatial system learn from every interaction, and bid for control."""

    Parameters = EcaParameters
    parameters: EcaParameters

    composites: Composites
    timeline: Timeline
    sequences: Sequences
    spatial: SpatialSystem | None
    """Made when the first position or displacement comes."""
    arbitration: Arbitration
    _propositions: list[Proposition]

    def __init__(self, coupling: Coupling, **options: Any) -> None:
        super().__init__(coupling, **options)
        self.composites = Composites(self.repertoire, self.parameters.memory)
        self.timeline = Timeline(self.composites)
        self.sequences = Sequences(self.composites, self.parameters, self.seed)
        self.spatial, self.arbitration, self._propositions = None, Arbitration(), []
        self._explained: dict[tuple[complex, complex], tuple[object, Explanation]] = {}

    def choose(self) -> Intended:
        """Go on with the intended scheme, or start a decision cycle."""
        timeline, spatial, learning = self.timeline, self.spatial, self.learning
        intended = timeline.intended
        if intended is None:
            if spatial and self.arbitration.decide(spatial.approaches, learning=learning):
                self._propositions = spatial.propose(learning=learning)
                intended = self._compose(self._propositions[0].steps)
            else:
                proposals = self.sequences.propose(learning=learning)
                intended = proposals[0][0]
                self._propositions = [Proposition(each[0].steps, *each[1:]) for each in proposals]
            timeline.begin(intended)
        return self.repertoire.intentions[intended.steps[timeline.progress]]

    def assimilate(self, number: int, enacted: Enacted) -> None:
        """Follow the timeline, and let both systems learn."""
        timeline, spatial, learning = self.timeline, self.spatial, self.learning
        intended, in_space = timeline.intended, self.arbitration.spatial_leads
        planned = bool(intended and in_space and intended.steps[timeline.progress] == number)
        timeline.advance(number, learning=False)
        self.sequences.record(number, enacted, learning=learning)
        if spatial is None and (enacted.position or enacted.displacement):
            spatial = self.spatial = SpatialSystem(self.repertoire, self.parameters, self.random)
        if intended is None and not (spatial and spatial.approaches.mobile):
            self.sequences.catch_up(learning=learning)  # It only watches, so no decision will.
        if spatial:
            position, motion = in_places(enacted, self.coupling.place_size)
            spatial.track(number, position, motion, enacted.reward, learning=learning)
            if not spatial.selection.follow(number, planned=planned) and in_space:
                timeline.begin(None)
            if learning and intended:
                reward = self.repertoire.reward(number, enacted)
                self.arbitration.credit(reward - spatial.approaches.baseline)
            if learning:
                endings = spatial.memory.endings
                (endings.add if enacted.episode_ended else endings.discard)(number)
            if enacted.episode_ended:
                spatial.doubt("episode", learning=learning)
        if enacted.episode_ended:
            timeline.begin(None)
        if learning and timeline.intended is None and (forgotten := self.composites.decay()):
            self.sequences.forget(forgotten)

    def forget_situation(self) -> None:
        """Drop the intended scheme and the contexts, and doubt the pose."""
        self.timeline.begin(None)
        self.sequences.forget_situation()
        if self.spatial:
            self.spatial.doubt("interruption", learning=self.learning)

    def accommodate(self) -> None:
        """Know each new interaction and value."""
        self.composites.accommodate()
        self.sequences.accommodate()
        if self.spatial:
            self.spatial.accommodate()

    def explain(self) -> Explanation:
        """Show each proposal with its source, and the plan or the memories behind the first."""
        self.intend()
        timeline = self.timeline
        now = description.situation(self.spatial) if self.spatial else None
        if now is None or self._propositions[0].source != "habit":
            return self._explain(now)
        # A habit gives the same reasons on each round, and a recording asks for all of them.
        grounds = now, timeline.intended, timeline.progress, self._propositions
        known = self._explained.get(pose := (now.point, now.facing))
        if known is None or known[0] != grounds:
            if len(self._explained) >= _MOST_EXPLAINED:
                self._explained.clear()
            known = self._explained[pose] = grounds, self._explain(now)
        return known[1]

    def knowledge(self) -> dict[str, Any]:
        """Return the bundles, the strongest composites and the places of the present map."""
        spatial = self.spatial
        return {
            "bundles": [list(each) for each in spatial.bundles.described] if spatial else [],
            "composites": self.composites.describe(),
            "places": description.places(spatial, self.repertoire.labels) if spatial else [],
        }

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Take back the state, into a spatial system if there was one."""
        if snapshot["spatial"] is not None:
            self.spatial = SpatialSystem(self.repertoire, self.parameters, self.random)
        super().restore(snapshot)

    def migrate(
        self, snapshot: dict[str, Any], format_version: int, parameters: Mapping[str, Any]
    ) -> dict[str, Any]:
        """Keep the composites, the contexts, the bundles and the body schema of 0.1.0."""
        spatial = SpatialSystem(self.repertoire, self.parameters, self.random)
        return format_1.migrate(snapshot, self.sequences, spatial)

    def _explain(self, now: description.Situation | None) -> Explanation:
        labels = self.repertoire.labels
        proposals = [
            Proposal(tuple([labels[number] for number in steps]), source, weight)
            for steps, source, weight in self._propositions
        ]
        explanation = self.timeline.explain(tuple(proposals))
        if not self.arbitration.spatial_leads:
            memories = tuple((labels[number], age) for number, age in self.sequences.recalled())
            explanation = explanation._replace(memories=memories)
        if self.spatial and now:
            return description.explain(now, self.spatial.bundles, explanation)
        return explanation

    def _compose(self, steps: Sequence[int]) -> Scheme:
        """Return the composite of some primitives; with learning off, the longest known start."""
        composites = self.composites
        scheme = composites.primitives[steps[0]]
        for number in steps[1:]:
            if self.learning:
                scheme = composites.reinforce(scheme, composites.primitives[number])
            elif known := scheme.followers.get(composites.primitives[number]):
                scheme = known
            else:
                break
        return scheme
