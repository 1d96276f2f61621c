"""`eca`: the Enactive Cognitive Architecture, with what its paper leaves to future work."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from eca_ros.eca.composites import Composites
from eca_ros.eca.sequential.parameters import SequenceParameters
from eca_ros.eca.sequential.system import Sequences
from eca_ros.eca.spatial.parameters import SpatialParameters
from eca_ros.eca.spatial.system import SpatialSystem
from eca_ros.eca.timeline import Timeline
from eca_ros.enaction.agent import Agent
from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.explanation import Explanation, Proposal
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.parameters import parameter
from eca_ros.memory.geometry import in_places


@dataclass(frozen=True)
class EcaParameters(SequenceParameters, SpatialParameters):
    """One set serves every body."""

    memory: int = parameter(20_000, "The most composites that are kept.", low=1000, high=1_000_000)


class Eca(Agent):
    """Thinks in space once its body has shown that it moves, and until then in sequences alone."""

    Parameters = EcaParameters
    parameters: EcaParameters

    def __init__(self, coupling: Coupling, **options: Any) -> None:
        super().__init__(coupling, **options)
        self.composites = Composites(self.repertoire, self.parameters.memory)
        self.timeline = Timeline(self.composites)
        self.sequences = Sequences(self.composites, self.parameters, self.seed)
        self.spatial: SpatialSystem | None = None
        """Made when the first position or displacement comes."""
        self._proposals: list[tuple[tuple[int, ...], str, float]] = []

    def choose(self) -> Intended:
        """Go on with the intended scheme, or start a decision cycle."""
        timeline = self.timeline
        intended = timeline.intended
        if intended is None:
            if self.spatial and self.spatial.approaches.mobile:
                intended, self._proposals = self.spatial.select(learning=self.learning)
            else:
                proposals = self.sequences.propose(learning=self.learning)
                intended = proposals[0][0]
                self._proposals = [
                    (each.steps, source, weight) for each, source, weight in proposals
                ]
            timeline.begin(intended)
        return self.repertoire.intentions[intended.steps[timeline.progress]]

    def assimilate(self, number: int, enacted: Enacted) -> None:
        """Follow the timeline, and let the system that is in charge learn."""
        timeline, spatial, learning = self.timeline, self.spatial, self.learning
        watching = timeline.intended is None
        timeline.advance(number, learning=False)
        if spatial is None and (enacted.position or enacted.displacement):
            spatial = self.spatial = SpatialSystem(self.composites, self.parameters)
        if not (spatial and spatial.approaches.mobile):
            self._record(number, enacted, watching=watching)
        elif learning and enacted.reward is not None:
            self.composites.reward(number, enacted.reward)
        if spatial:
            position, motion = in_places(enacted, self.coupling.place_size)
            arrived = spatial.track(number, position, motion, enacted.reward, learning=learning)
            if arrived and timeline.intended and not spatial.habits.goes_on(timeline):
                timeline.begin(None)
            if enacted.episode_ended:
                spatial.forget_situation()
        if enacted.episode_ended:
            timeline.begin(None)
        if learning and timeline.intended is None and (forgotten := self.composites.decay()):
            self.sequences.forget(forgotten)
            if spatial:
                spatial.habits.forget(forgotten)

    def _record(self, number: int, enacted: Enacted, *, watching: bool) -> None:
        self.sequences.record(number, enacted, learning=self.learning)
        if watching:  # No decision will make it learn.
            self.sequences.catch_up(learning=self.learning)

    def forget_situation(self) -> None:
        """Drop the intended scheme, the contexts and the places."""
        self.timeline.begin(None)
        self.sequences.forget_situation()
        if self.spatial:
            self.spatial.forget_situation()

    def accommodate(self) -> None:
        """Know each new interaction and value."""
        self.composites.accommodate()
        self.sequences.accommodate()
        if self.spatial:
            self.spatial.accommodate()

    def explain(self) -> Explanation:
        """Show each proposal with its source. Those of one sequence add up."""
        self.intend()
        label = self.repertoire.labels.__getitem__
        explanation = self.timeline.explain(
            [
                Proposal(tuple(map(label, steps)), source, round(weight, 3))
                for steps, source, weight in self._proposals
            ]
        )
        if not (self.spatial and self.spatial.approaches.mobile):
            memories = tuple((label(number), age) for number, age in self.sequences.recalled())
            explanation = explanation._replace(memories=memories)
        if self.spatial is None:
            return explanation
        return explanation._replace(
            places=self.spatial.places(), bundles=self.spatial.bundles.described
        )

    def knowledge(self) -> dict[str, Any]:
        """Return the bundles and the strongest composites."""
        bundles = self.spatial.bundles.described if self.spatial else []
        return {
            "bundles": [list(each) for each in bundles],
            "composites": self.composites.describe(),
        }

    def snapshot(self) -> dict[str, Any]:
        """Return the composites, both systems and the decision cycle."""
        return {
            "composites": self.composites.snapshot(),
            "timeline": self.timeline.snapshot(),
            "sequences": self.sequences.snapshot(),
            "spatial": self.spatial and self.spatial.snapshot(),
            "proposals": self._proposals,
        }

    def migrate(
        self, snapshot: dict[str, Any], format_version: int, parameters: Mapping[str, Any]
    ) -> dict[str, Any]:
        """Bring the Sequential System's state up to date."""
        return snapshot | {"sequences": self.sequences.migrate(snapshot["sequences"])}

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Take all that `snapshot` holds."""
        self.composites.restore(snapshot["composites"])
        self.timeline.restore(snapshot["timeline"])
        self.sequences.restore(snapshot["sequences"])
        if snapshot["spatial"] is not None:
            self.spatial = SpatialSystem(self.composites, self.parameters)
            self.spatial.restore(snapshot["spatial"])
        self._proposals = [
            (tuple(steps), str(source), float(weight))
            for steps, source, weight in snapshot["proposals"]
        ]
