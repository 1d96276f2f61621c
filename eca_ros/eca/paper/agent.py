"""The paper's two agents: the Sequential System alone, and the whole architecture."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from eca_ros.eca.composites import Composites, Scheme
from eca_ros.eca.paper import format_1
from eca_ros.eca.paper.behavior_selection import BehaviorSelection, Proposition
from eca_ros.eca.paper.sequential_system import SequentialSystem
from eca_ros.eca.paper.spatial_system import SpatialSystem
from eca_ros.eca.timeline import Timeline
from eca_ros.enaction.agent import StatefulAgent
from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.explanation import Explanation, Place, Proposal
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.parameters import Parameters, parameter
from eca_ros.memory.geometry import in_places

_THRESHOLD = "The weight that a composite must pass to be stable."
_LONGEST = "The most primitives in a composite that is enacted as a whole."


@dataclass(frozen=True)
class SequentialParameters(Parameters):
    """The defaults are those of the authors' run of the Sequential System alone."""

    threshold: int = parameter(6, _THRESHOLD, low=0)
    longest: int = parameter(10, _LONGEST, low=1, high=32)
    memory: int = parameter(20_000, "The most composites that are kept.", low=100, high=1_000_000)


@dataclass(frozen=True)
class PaperParameters(SequentialParameters):
    """The defaults are those of the paper's experiment."""

    threshold: int = parameter(7, _THRESHOLD, low=0)
    longest: int = parameter(4, _LONGEST, low=1, high=32)
    persistence: int = parameter(
        10, "Steps that a place lasts in spatial memory.", low=1, high=1000
    )
    spatial_weight: float = parameter(
        10.0, "CONST: how many reinforcements an evoked phenomenon counts for.", low=0, high=1e9
    )
    curiosity: float = parameter(
        20.5, "The weight given to feeling a neighbouring place that is unknown.", low=0, high=1e9
    )


class SequentialEca(StatefulAgent):
    """The Sequential System alone. It makes no use of positions or displacements."""

    Parameters = SequentialParameters
    parameters: SequentialParameters
    composites: Composites
    timeline: Timeline
    sequential: SequentialSystem
    _propositions: list[Proposition]

    def __init__(self, coupling: Coupling, **options: Any) -> None:
        super().__init__(coupling, **options)
        self.composites = Composites(self.repertoire, self.parameters.memory)
        self.timeline = Timeline(self.composites)
        self.sequential = SequentialSystem(
            self.composites, threshold=self.parameters.threshold, longest=self.parameters.longest
        )
        self.selection = BehaviorSelection(self.composites)
        self._propositions = []

    def choose(self) -> Intended:
        """Go on with the intended scheme, or start a decision cycle."""
        intended = self.timeline.intended
        if intended is None:
            self._propositions = self._propose()
            intended = self.selection.select(self._propositions)
            self.timeline.begin(intended)
        return self.repertoire.intentions[intended.steps[self.timeline.progress]]

    def assimilate(self, number: int, enacted: Enacted) -> None:
        """Follow the timeline, and learn when a decision cycle ends."""
        if self.learning and enacted.reward is not None:
            self.composites.reward(number, enacted.reward)
        intended = self.timeline.intended
        whole = self.timeline.advance(number, learning=self.learning)
        self._track(number, whole, enacted)
        if whole:
            self._propositions = []
            self.sequential.learn(intended, whole, learning=self.learning)
            if self.learning and self.composites.decay():
                self._forget()
        if enacted.episode_ended:
            self.forget_situation()

    def forget_situation(self) -> None:
        """Drop the intended scheme and the context."""
        self.timeline.begin(None)
        self.sequential.forget_situation()
        self._propositions = []

    def accommodate(self) -> None:
        """Know each new interaction and value."""
        self.composites.accommodate()
        self.selection.accommodate()

    def explain(self) -> Explanation:
        """Show the total that each source gave to each candidate."""
        self.intend()
        totals: dict[tuple[Scheme, str], float] = {}
        for scheme, source, weight in self._propositions:
            key = self.selection.candidate(scheme), source
            totals[key] = totals.get(key, 0.0) + weight
        labels = self.composites.labels
        proposals = [Proposal(labels(s), source, round(w, 3)) for (s, source), w in totals.items()]
        proposals.sort(key=lambda proposal: -proposal.weight)
        return self.timeline.explain(proposals)

    def knowledge(self) -> dict[str, Any]:
        """Return the strongest composites."""
        return {"bundles": [], "composites": self.composites.describe()}

    def restored(self) -> None:
        """Let the other parts know the loaded primitives."""
        self.accommodate()

    def migrate(
        self, snapshot: dict[str, Any], format_version: int, parameters: Mapping[str, Any]
    ) -> dict[str, Any]:
        """Name what format 1 listed."""
        return format_1.migrate(snapshot)

    def _propose(self) -> list[Proposition]:
        return [(target, "sequence", weight) for _, target, weight in self.sequential.propose()]

    def _track(self, number: int, whole: Scheme | None, enacted: Enacted) -> None:
        """Take in where a primitive happened, with the scheme that it ends."""

    def _forget(self) -> None:
        self.sequential.forget()


class PaperEca(SequentialEca):
    """The whole of Figure 4: the Sequential System, spatial memory and bundles."""

    Parameters = PaperParameters
    parameters: PaperParameters
    spatial: SpatialSystem

    def __init__(self, coupling: Coupling, **options: Any) -> None:
        super().__init__(coupling, **options)
        self.spatial = SpatialSystem(self.composites, persistence=self.parameters.persistence)

    def forget_situation(self) -> None:
        """Drop the places too."""
        super().forget_situation()
        self.spatial.forget_situation()

    def accommodate(self) -> None:
        """Let the spatial system know of each new interaction and value too."""
        super().accommodate()
        self.spatial.clear_caches()

    def explain(self) -> Explanation:
        """Show the places and the bundles too."""
        labels, index = self.repertoire.labels, self.spatial.bundles.index
        places = [
            Place(round(x, 3), round(y, 3), age, labels[scheme.steps[0]], index.get(scheme, -1))
            for x, y, age, scheme in self.spatial.memory
            if scheme.pre is None
        ]
        return super().explain()._replace(places=places, bundles=self._bundles())

    def knowledge(self) -> dict[str, Any]:
        """Return the bundles too."""
        return {**super().knowledge(), "bundles": self._bundles()}

    def _propose(self) -> list[Proposition]:
        spatial, parameters = self.spatial, self.parameters
        afforded, feelings = spatial.evoke()
        propositions = [
            (target, "sequence", weight)
            for post, target, weight in self.sequential.propose()
            if spatial.consistent(post)
        ]
        propositions += [(s, "phenomenon", s.value * parameters.spatial_weight) for s in afforded]
        propositions += [
            (s, "curiosity", parameters.curiosity) for s in feelings + spatial.untried()
        ]
        return propositions

    def _track(self, number: int, whole: Scheme | None, enacted: Enacted) -> None:
        position, motion = in_places(enacted, self.coupling.place_size)
        self.spatial.track(number, whole, position, motion, learning=self.learning)

    def _forget(self) -> None:
        super()._forget()
        self.spatial.forget()

    def _bundles(self) -> list[list[str]]:
        labels = self.composites.labels
        return [[" ".join(labels(s)) for s in bundle] for bundle in self.spatial.bundles.bundles]
