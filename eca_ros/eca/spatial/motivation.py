"""The objective: expected value, curiosity, and a habituation that recovers.

Each term is a gain for acting on a place, measured from the value of idling. The planner adds them
along a route, and divides by the route's time.
"""

from __future__ import annotations

import math
from functools import lru_cache, partial

from eca_ros.eca.spatial.approaches import Approach, Probe
from eca_ros.eca.spatial.attempts import attempt
from eca_ros.eca.spatial.localization import Localization
from eca_ros.eca.spatial.parameters import SpatialParameters
from eca_ros.eca.spatial.places import NEVER, MapPlace, PlaceMap
from eca_ros.eca.spatial.simulation import Belief, Forecast, Simulation, doubted
from eca_ros.eca.spatial.vision import SeenThing, Vision

_CURIOSITY = 60
"""The interactions that a new place is worth."""
_SEARCH = 0.1
"""The share of that which a known place is worth, if what went missing may be there."""
_RECOVERY = 8
"""The time constant of habituation."""
_ARRIVAL = 1 / 60_000
"""The chance, for each interaction, that something good comes to a place."""
_FRUITLESS = 400
"""With a living to make, new places lose worth this long after the last find."""
_UNSETTLED = 100
"""The same, after a way has closed or has done harm."""
_LOCALIZING = 0.1
"""The share of a new place's value that a feeling has for finding the pose."""
_MARGINAL = 30
"""The margins of known ground lose value this long after the body was last on wholly new ground."""
_SHARPNESS = 8
"""The power of its distance from trodden ground by which a point counts as new."""
_WIDEST_HARM, _HARM_EDGE = 1.4, 0.2
_OVERLOOKED = 0.25
_ALONG_SIGHT = 0.25


class Motivation:
    """Gives the gain of each approach. A decision must first `appraise`, and a search `prepare`."""

    def __init__(
        self,
        simulation: Simulation,
        localization: Localization,
        vision: Vision,
        parameters: SpatialParameters,
    ) -> None:
        self.simulation, self.approaches = simulation, simulation.approaches
        self.localization, self.vision, self._parameters = localization, vision, parameters
        self.novelty = parameters.curiosity * _CURIOSITY * self.approaches.price
        """The gain of entering a new place."""
        self._interest, self._returns = self.novelty, False
        self.aversion = parameters.aversion
        values, schema = self.approaches.values, self.approaches.schema
        still = (v for n, v in enumerate(values) if schema.met[n] and not schema.moves[n])
        bump = -min(still, default=0.0)
        # The aversion to a failed move is slight where there is far more to gain.
        caution = self.aversion * (min(2 * bump / max(*values, bump), 1) if bump > 0 else 1)
        self.attempt = lru_cache(4096)(
            partial(attempt, simulation, caution=caution, feeling=parameters.simulation)
        )
        self._missing, self._since = 0.0, NEVER
        self._triggers: dict[tuple[PlaceMap, int], float] = {}
        self._inspections: dict[MapPlace, float] = {}
        self.prize = 0.0
        """The most that any one place that is known of could add."""

    def appraise(self, time: int) -> None:
        """Work out what new ground is worth now."""
        where = self.localization
        # While it finds itself, what it meets is most likely what it has met before.
        charts = where.memory.maps if where.local and not where.memory.lattice else where.charts
        sources = [source for chart in charts for source in chart.sources.values()]
        self._returns = any(source.wide and source.returns for source in sources)
        self._interest = self.novelty
        if self._returns:
            # Off a lattice new ground never runs out, so its worth must fall while none pays.
            found, changed = max(each.found for each in sources), where.chart.ground.changed
            lately = max(_FRUITLESS / (time - found + 1), _UNSETTLED / (time - changed + 1))
            fruitful = min(lately, 1) ** 2
            self._interest *= max(where.strangeness, _LOCALIZING) if where.local else fruitful

    def prepare(self, time: int) -> None:
        """Work out what is missing, and which places would bring a source back."""
        vision, approaches, charts = self.vision, self.approaches, self.localization.charts
        self._missing, self._since, self._triggers, self._inspections = 0.0, NEVER, {}, {}
        self.prize = self.novelty if any(chart.frontier for chart in charts) else 0.0
        for chart in charts:
            for source in chart.sources.values():
                value = approaches.values[source.outcome] - approaches.walk
                self.prize = max(self.prize, value)
                if source.missing > self._missing:
                    self._missing, self._since = source.missing, source.taken[0]
                for place, chance in source.triggers.items():
                    self._triggers[chart, place] = (
                        self._triggers.get((chart, place), 0.0) + chance * value
                    )
        if approaches.distal:
            vision.age(time)
            attractive = [each for each in vision.sightings if self.attracts(each.number)]
            # A thing that comes back where it was is not lost for being out of sight.
            known = any(self.attracts(key[0]) for key in vision.affordances)
            if known and not attractive and not self._returns:
                self._missing, self._since = 1.0, vision.lost
            elif any(each.first > self._since and not self._known(each) for each in attractive):
                self._missing = 0.0
            self._since = int(max(self._since, time - vision.expiry()))

    @property
    def searching(self) -> bool:
        """Whether something good has gone missing."""
        return self._missing > 0

    @property
    def most_in_view(self) -> float:
        """The most that one look could gain."""
        half_angle, reach = self.vision.field
        return _SEARCH * self.novelty * self._missing * half_angle * reach**2 / 2

    def attraction(self, sight: int) -> float:
        """Return what it is worth to go to a thing that was seen."""
        worth = self.vision.worth
        return max(
            worth(sight, self.approaches, beside=each, spent=False) for each in (False, True)
        )

    def recall(
        self, origin: complex, target: complex, time: int
    ) -> tuple[PlaceMap, MapPlace | None, Belief]:
        """Return what memory holds of a way, or else what a line of sight has shown."""
        chart, place, belief = self.localization.recall(origin, target, time)
        if place is None and self.vision.sightings and self.vision.crossed(target):
            belief = doubted(belief, 1 - _ALONG_SIGHT, tuple(self.approaches.plain.values())[:1])
        return chart, place, belief

    def expect(
        self, origin: complex, target: complex, time: int
    ) -> tuple[PlaceMap, MapPlace | None, Belief]:
        """Return the same for a way that is about to be tried, allowing for doubt of the pose."""
        chart, place, belief = self.recall(origin, target, time)
        return chart, place, self.localization.hedged(origin, target, time, belief)

    def feeling(
        self, origin: complex, target: complex, approach: Approach, probe: Probe, time: int
    ) -> tuple[float, Belief]:
        """Return the gain of feeling a way to new ground, or 0 if that is not worth its time."""
        chart, place, belief = self.expect(origin, target, time)
        local = self.localization.local
        # While the pose is in doubt, even a place of the map is new, for it may not be that place.
        mapped = place and chart is (local or chart)
        if not self._parameters.simulation or self.simulation.saturated(belief):
            return 0.0, belief
        success = self.simulation.forecast(belief, approach.action).success
        gain, cost = self._interest * min(success, 1 - success), probe.loss + self.approaches.price
        if local:
            # Ground that is probably known is felt only to find the pose.
            gain *= max(self.localization.strangeness, _LOCALIZING)
        if gain > cost:
            if mapped or not local:
                gain *= self._curiosity(chart, place, target, time) / self._interest
            gain *= self.simulation.information(belief, approach.action, probe.action)
        return gain * (gain > cost), belief

    def looking(self, point: complex, facing: complex, time: int) -> float:
        """Return the gain of a look from a pose."""
        gains = self._inspections
        return sum(
            [
                gains[place]
                if place in gains
                else gains.setdefault(place, self.inspection(place, time))
                for place in self.vision.view(self.localization, point, facing)
            ]
        )

    def strayed(self, point: complex, facing: complex, time: int) -> SeenThing | None:
        """Return a good thing in view that may have moved too far to be reached without a look."""
        if self.vision.repeats(point, facing):
            return None  # A nearer thing hides it, and would do so again.
        for each in self.vision.sightings:
            offset = (each.point - point) / facing
            if (
                self.vision.variance(each, time) > abs(offset) / 4
                and self.vision.covers(offset)
                and self.attracts(each.number)
            ):
                return each
        return None

    def gain(
        self,
        chart: PlaceMap,
        place: MapPlace | None,
        target: complex,
        forecast: Forecast,
        time: int,
    ) -> tuple[float, float, str]:
        """Return the gain of the move itself, that of the place, and what most of the latter is."""
        approaches, value, curiosity = self.approaches, forecast.bonus, 0.0
        if place and (source := chart.sources.get(place.id)):
            action = approaches.action_of[source.outcome]
            if action == approaches.action_of[forecast.likeliest]:
                more = (
                    approaches.values[source.outcome] - approaches.values[approaches.bare(action)]
                )
                more *= source.cover(self.localization.laid(chart, target)) ** 0.5
                value = max(
                    value, source.chance(time) * more * (forecast.passing if forecast.walks else 1)
                )
        if not forecast.walks:
            return 0.0, value, "phenomenon"
        walk, stuck = approaches.walk, self.localization.memory.stuck
        if stuck:
            curiosity = self.novelty  # Habituated to standing still, it finds any move new.
        elif place is None or place.entered == NEVER:
            curiosity = self._curiosity(chart, place, target, time)
        else:
            if walk > 0:
                walk *= 1 - self._parameters.habituation * math.exp(
                    (place.entered - time) / _RECOVERY
                )
            curiosity = self.inspection(place, time)
            if self._triggers:
                value += forecast.success * self._triggers.get((chart, place.id), 0.0)
        curiosity *= forecast.success
        risk = self._risk(chart, target) if chart.harms and not stuck else 0.0
        return (
            walk * forecast.success - risk,
            value + curiosity,
            "curiosity" if curiosity > value else "phenomenon",
        )

    def ends(self, chart: PlaceMap, place: MapPlace | None, forecast: Forecast, time: int) -> bool:
        """Tell whether the episode is likely to end at a place."""
        source = chart.sources.get(place.id) if place else None
        outcome = source.outcome if source and not chart.spent(place, time) else forecast.likeliest
        return outcome in self.localization.memory.endings

    def inspection(self, place: MapPlace, time: int) -> float:
        """Return the gain of finding out whether something good has come to a known place."""
        chance = min(_ARRIVAL * (time - place.inspected), 1) if place.inspected != NEVER else 0.0
        if place.inspected < self._since:
            chance += self._missing
        elif self._missing:
            # It may have been overlooked, so the search is repeated, at ever longer intervals.
            chance += (
                self._missing
                * _OVERLOOKED
                * ((time - place.inspected) / (time - self._since + 1)) ** 2
            )
        return _SEARCH * self.novelty * chance

    def _curiosity(
        self, chart: PlaceMap, place: MapPlace | None, target: complex, time: int
    ) -> float:
        """Return the gain of coming to a point of a place that was never entered."""
        point = self.localization.laid(chart, target)
        gain = self._interest * (place.novelty if place else 1)
        if not self.localization.memory.lattice:
            # Things are then not bound to one place, so each place entered tells of those around.
            unexplored = chart.unexplored(point)
            if place:  # Little is left to learn of one that has also been felt.
                return gain * unexplored**_SHARPNESS
            # Ground that is new all round may lead to whole rooms, so it loses value more slowly.
            beyond = math.sqrt(gain * self.novelty) * unexplored**_SHARPNESS
            return gain * unexplored**2 + beyond * (not self.localization.local)
        trodden, closed = chart.distances(point)
        gain *= trodden**_SHARPNESS
        if trodden < 1 or (closed < 1 and not (place and place.id in chart.frontier)):
            # Off a lattice the margins of known ground never run out, and seldom lead anywhere.
            gain *= min(_MARGINAL / (time - chart.grown + 1), 1) ** 2
        return gain

    def _risk(self, chart: PlaceMap, target: complex) -> float:
        """Return the expected loss from the harms near a point. A harmless stop bounds each."""
        point = self.localization.laid(chart, target)
        return -sum(
            self.approaches.values[number]
            * (1 - distance / _WIDEST_HARM) ** 1.5
            * math.exp(min(chart.distances(point)[0] - distance, 0) / _HARM_EDGE)
            for number, at in chart.harms
            if (distance := abs(at - point)) < _WIDEST_HARM
        )

    def _known(self, sighting: SeenThing) -> bool:
        """Tell whether a sighting is of a thing that is known to come back there."""
        chart = self.localization.chart
        point = self.localization.laid(chart, sighting.point)
        return any(each.wide and each.returns for each in chart.sources_near(point))

    def attracts(self, sight: int) -> bool:
        """Tell whether a thing that was seen is worth going to."""
        return self.attraction(sight) > self.approaches.price
