"""The spatial system: it follows the body through space, and learns from what is enacted there."""

from __future__ import annotations

from random import Random

from eca_ros.eca.spatial import calibration
from eca_ros.eca.spatial.approaches import Approaches
from eca_ros.eca.spatial.body_schema import BodySchema
from eca_ros.eca.spatial.bundles import Bundles
from eca_ros.eca.spatial.localization import Localization
from eca_ros.eca.spatial.memory import Observation, PlaceMemory
from eca_ros.eca.spatial.mixture import Evidence
from eca_ros.eca.spatial.motivation import Motivation
from eca_ros.eca.spatial.parameters import SpatialParameters
from eca_ros.eca.spatial.selection import Proposition, Selection
from eca_ros.eca.spatial.simulation import Simulation
from eca_ros.eca.spatial.vision import Vision
from eca_ros.enaction.motion import Motion, Point
from eca_ros.enaction.repertoire import Repertoire

_MOST_EVIDENCE = 8


class SpatialSystem:
    """Joins the body schema, the bundles, the memory of places, vision and selection."""

    body: BodySchema
    bundles: Bundles
    memory: PlaceMemory
    localization: Localization
    vision: Vision
    selection: Selection
    time: int
    _still: int
    """The interactions since the last move."""
    _fresh: list[tuple[complex, Evidence]]
    """What has been met at each point since the last move."""
    _history: list[int]
    """The first interactions of an unbroken path, for calibration."""

    def __init__(
        self, repertoire: Repertoire, parameters: SpatialParameters, random: Random
    ) -> None:
        self._repertoire, self._parameters = repertoire, parameters
        self.body = BodySchema(repertoire)
        self.bundles = Bundles(repertoire, bundling=parameters.bundles)
        self.simulation = Simulation(repertoire, self.bundles)
        self.vision, self.selection = Vision(), Selection(random, habits=parameters.habits)
        self.time, self._still, self._history = 0, 0, []
        self._begin_map()

    def restored(self) -> None:
        """Work out again all that follows from the body schema."""
        self.approaches = Approaches(self._repertoire, self.body.schema)
        self._simulate()

    def propose(self, *, learning: bool) -> list[Proposition]:
        """Return every proposition that was weighed, best first."""
        if learning and (experiment := self.selection.experiment(self._fresh, self.body)):
            return [experiment]
        return self.selection.propose(self.time)

    def track(
        self,
        number: int,
        position: Point | None,
        motion: Motion | None,
        reward: float | None,
        *,
        learning: bool,
    ) -> None:
        """Take in an enaction, in place widths."""
        self.time += 1
        if learning and self.body.learn(number, position, motion, reward):
            self._reshape()
        approaches, where, action = (
            self.approaches,
            self.localization,
            self._repertoire.action_of[number],
        )
        shift, yaw = self.body.moved(number, motion)
        moved = approaches.schema.moves[number]
        if action in approaches.distal:
            self._see(number, position, learning=learning)
        elif moved:
            seen = Observation(where.point, where.point + where.facing * shift, number, self.time)
            # Most moves of a life are along a known route, with nothing felt or seen to bundle.
            if self._fresh or self.vision.sightings or not (learning and where.confirm(seen)):
                self._meet(number, seen.target, learning=learning)
            self.memory.count_move(usual=shift == approaches.schema.shifts[number])
            self._fresh = []
        elif (locus := approaches.loci.get(action, approaches.schema.loci[action])) is not None:
            self._meet(number, where.point + where.facing * locus, learning=learning)
        self._still = 0 if moved else self._still + 1
        self.memory.stuck = self._still > approaches.patience
        if shift or yaw:
            where.move(shift, yaw)
        if learning and len(self._history) < calibration.CHECKS[-1]:
            self._history.append(number)
            if len(self._history) in calibration.CHECKS:
                self._calibrate()

    def doubt(self, event: str, *, learning: bool) -> None:
        """Allow that the body is now elsewhere."""
        self.localization.doubt(event, self.time + 1, learning=learning)
        self.vision.forget_situation(self.time)
        self.selection.forget_situation()
        self._fresh = []
        if len(self._history) < calibration.CHECKS[-1]:
            self._history = []

    def accommodate(self) -> None:
        """Follow a repertoire that has grown or has new values."""
        self.body.review()
        self.bundles.accommodate()
        self.restored()

    def _begin_map(self) -> None:
        self.memory = PlaceMemory(self._repertoire, self._parameters.places)
        self.localization, self._fresh = Localization(self.memory), []
        self.vision.forget_situation(self.time)
        self.selection.forget_situation()
        self.restored()

    def _simulate(self) -> None:
        self.simulation.revise(self.approaches)
        self.memory.simulation = self.simulation
        self.selection.motivation = Motivation(
            self.simulation, self.localization, self.vision, self._parameters
        )

    def _reshape(self) -> None:
        """Follow a new body schema. A map that was laid out by mistaken means is given up."""
        old, new = self.approaches.schema, self.body.schema
        motions = zip([*old.shifts, *old.yaws], [*new.shifts, *new.yaws], strict=True)
        if new.noisy and any(before and abs(before - now) > 1e-3 for before, now in motions):
            self._begin_map()
            return
        valuable, where = self.approaches.valuable, self.localization
        self.restored()
        # A meal on the very first step shows as one only once an ordinary move has been met.
        if (prizes := self.approaches.valuable - valuable) and where.frame and not where.local:
            for seen in where.trail:
                if seen.number in prizes:
                    self.memory.write(where.frame.chart, where.frame.lay(seen))

    def _calibrate(self) -> None:
        body = self.body
        if body.steady and (scale := calibration.turn_scale(self._history, self.simulation)):
            body.turn_scale = scale * (body.turn_scale or 1)
            body.review()
            self._begin_map()

    def _see(self, number: int, position: Point | None, *, learning: bool) -> None:
        where = self.localization
        offset = complex(*position) / self.approaches.schema.unit if position else None
        self.vision.see(number, where.point, where.facing, offset, self.time)
        if offset:
            seen = Observation(where.point, where.point + where.facing * offset, number, self.time)
            where.see(seen, learning=learning)
            if learning and self.selection.motivation.attracts(number):
                for source in where.chart.sources_near(where.laid(where.chart, seen.target)):
                    source.reprieve()
        for place in self.vision.view(where, where.point, where.facing):
            place.inspected = self.time

    def _meet(self, number: int, target: complex, *, learning: bool) -> None:
        """Put an enaction in memory, and let the bundles learn from what it overlaps."""
        approaches, where, time = self.approaches, self.localization, self.time
        action = approaches.action_of[number]
        before: Evidence = ()
        for index, (point, evidence) in enumerate(self._fresh):
            if abs(point - target) < approaches.overlap:
                before = evidence
                del self._fresh[index]
                break
        valuable, effector = number in approaches.valuable, action in approaches.successes
        if not valuable:
            self._fresh.append((target, (*before[:_MOST_EVIDENCE], number)))
        if self.vision.sightings and (valuable or approaches.schema.moves[number]):
            chart, place, _ = where.recall(where.point, target, time)
            outcome = None if number == approaches.bare(action) else number
            self.vision.meet(
                target, outcome, time, spent=chart.spent(place, time), learning=learning
            )
        # A known route meets only what it expects, which says nothing of the bundles.
        if learning and (before or not effector or not where.knows(target)):
            self.bundles.count(before, number, approaches.successes)
            if self.bundles.mixture is not self.simulation.mixture:
                self._simulate()
        if action in approaches.loci:
            where.observe(Observation(where.point, target, number, time, before), learning=learning)
