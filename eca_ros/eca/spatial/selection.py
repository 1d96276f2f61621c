"""Behaviour selection: experiments, what is worth doing on the spot, and the plan as composites."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from eca_ros.eca.spatial.approaches import Approach, Probe
from eca_ros.eca.spatial.body_schema import BodySchema
from eca_ros.eca.spatial.mixture import Evidence
from eca_ros.eca.spatial.motivation import Motivation
from eca_ros.eca.spatial.places import NEVER, RADIUS
from eca_ros.eca.spatial.planning import HORIZON, NEARBY, Plan, Search
from eca_ros.eca.spatial.simulation import Belief
from eca_ros.enaction.state import Transient

_MOST_LEGS = 4
_ASTRAY = 0.35
"""How far from its route the body may be before it plans again, in moves."""
_ALLOWANCE, _MOST_SAVED = 30, 10_000
"""The poses that each interaction adds to the budget for far searches, and the most it holds."""
_REPLANNING = 10
"""How much oftener a body plans again off a lattice, where it strays from every route."""
_MOST_HABITS = 256
_LIFETIME = 1000
"""A habit is decided afresh after so many interactions, since memories age."""
_DOUBT, _DARE = 0.005, 0.02
"""Before turning back, a way this likely to be open is felt again; or tried, if that is no use."""
_PATIENCE = 6
"""A sense that has shown nothing is tried this often, times the root of the moves so far."""


class Proposition(NamedTuple):
    """Some primitives, the source that proposed them, and its weight."""

    steps: tuple[int, ...]
    source: str
    weight: float


class Habit(NamedTuple):
    """What was decided at a pose while there was nothing to do but move on."""

    steps: tuple[int, ...]
    plan: Plan
    until: int


class Selection:
    """Keeps a plan until something unexpected happens."""

    plan: Plan
    _habits: dict[tuple[int, int, int], Habit]
    """By pose. They last while nothing is sensed and nothing is unexpected."""
    _budget: int
    _moves: int
    _arrival: complex
    """The way that the body faced at its last move."""
    _sensed: list[int]
    """The actions since the last move."""
    motivation: Transient[Motivation]

    def __init__(self, random: Random, *, habits: bool) -> None:
        self._forms_habits = habits
        self._random, self._budget, self._moves, self._arrival = random, 0, 0, 1 + 0j
        self.forget_situation()

    def forget_situation(self) -> None:
        """Drop the plan."""
        self.plan, self._sensed = Plan(0.0, [], "curiosity"), []
        self._habits = {}

    def propose(self, time: int) -> list[Proposition]:
        """Return the habit of this pose, or else the best plan's next part and its rivals."""
        where = self.motivation.localization
        if habit := self._habit(where.point, where.facing, time):
            self.plan = Plan(habit.plan.rate, habit.plan.route.copy(), "habit")
            return [Proposition(habit.steps, "habit", habit.plan.rate)]
        propositions = self._deliberate(time)
        steps, source, _ = propositions[0]
        # Turning back is decided each time, or one short-sighted choice could cut a tour for good.
        onward = source in {"habituation", "habit"} and not self._turns_back(self.plan)
        if self._forms_habits and onward and not where.local:
            if len(self._habits) >= _MOST_HABITS:
                self._habits.clear()
            plan = self.plan._replace(route=self.plan.route.copy())
            self._habits[_pose(where.point, where.facing)] = Habit(steps, plan, time + _LIFETIME)
        return propositions

    def _habit(self, point: complex, facing: complex, time: int) -> Habit | None:
        habit = self._habits.get(_pose(point, facing)) if self._habits else None
        return habit if habit and time < habit.until else None

    def _turns_back(self, plan: Plan) -> bool:
        return not self.motivation.approaches.toward(plan.route[0].facing / self._arrival).onward

    def _deliberate(self, time: int) -> list[Proposition]:
        motivation = self.motivation
        approaches, where = motivation.approaches, motivation.localization
        motivation.appraise(time)
        if here := self._on_the_spot(where.point, where.facing, time):
            return [here]
        rivals: list[Plan] = []
        if not (steps := self._next_steps(time)):
            search = Search(motivation, time, self._random)
            plans = search.run(NEARBY + self._budget)
            self._budget -= max(search.imagined - NEARBY, 0)
            if not plans or (plans[0].rate <= 0 and approaches.idle is not None):
                self.plan.route.clear()
                return [Proposition((approaches.idle or 0,), "idle", 0.0)]
            if way_on := self._way_on(plans[0], time):
                self.plan.route.clear()
                return [Proposition(way_on, "curiosity", plans[0].rate)]
            self.plan, *rivals = plans
            steps = self._next_steps(time)
        propositions = [Proposition(steps, self.plan.source, self.plan.rate)]
        for rate, (leg, *_), source in rivals:
            turns = approaches.toward(leg.facing / where.facing).turns
            propositions.append(
                Proposition((*turns, approaches.schema.usual[leg.action]), source, rate)
            )
        return propositions

    def follow(self, number: int, *, planned: bool) -> bool:
        """Take in an enacted primitive. Return False if it puts an end to the plan."""
        motivation, route = self.motivation, self.plan.route
        approaches, where = motivation.approaches, motivation.localization
        action, moved = approaches.action_of[number], approaches.schema.moves[number]
        if self._budget < _MOST_SAVED:
            self._budget += _ALLOWANCE * (1 if where.memory.lattice else _REPLANNING)
        if moved:
            self._moves, self._sensed, self._arrival = self._moves + 1, [], where.facing
        elif action not in self._sensed:
            self._sensed.append(action)
        feeling, looking = action in approaches.feelers, action in approaches.distal
        if feeling or looking or not planned:
            self._habits.clear()
        if not route:
            return True
        if feeling:
            # A wall that was expected, beside the route, changes nothing.
            felt = where.trail[-1].target
            beside = planned and all(abs(leg.target - felt) > RADIUS for leg in route)
            planned = beside or motivation.simulation.opens(number)
        if planned and not (looking or (where.shifted and action in approaches.loci)):
            leg = route.pop(0) if action == route[0].action else None
            if not (leg and moved and abs(leg.target - where.point) > _ASTRAY):
                return True
        route.clear()
        self._habits.clear()
        return False

    def experiment(
        self, fresh: Sequence[tuple[complex, Evidence]], body: BodySchema
    ) -> Proposition | None:
        """Propose an action that was never tried, or never on a kind of thing that is at hand."""
        steps = self._untried(body)
        if self.motivation.novelty:
            for point, evidence in fresh:
                steps = steps or self._untried_on(point, evidence)
        if not steps:
            return None
        self.plan.route.clear()
        return Proposition(steps, "curiosity", self.motivation.novelty / (len(steps) + HORIZON))

    def _untried(self, body: BodySchema) -> tuple[int, ...]:
        approaches = self.motivation.approaches
        if approaches.untried:
            worst = [approaches.worst[action] for action in approaches.untried]
            return (max(self._random.sample(worst, len(worst)), key=approaches.values.__getitem__),)
        for action in approaches.unplaced:
            if action not in self._sensed and body.elusive(
                action, _PATIENCE * math.sqrt(1 + self._moves)
            ):
                return (approaches.schema.usual[action],)
        return ()

    def _untried_on(self, point: complex, evidence: Evidence) -> tuple[int, ...]:
        simulation, where = self.motivation.simulation, self.motivation.localization
        approaches, belief = simulation.approaches, ((evidence, 1.0),)
        actions = simulation.untried(evidence)
        if where.memory.stuck and not approaches.plain:
            # Bundles of failures alone cannot say where an effector would succeed.
            done = [approaches.action_of[number] for number in evidence]
            actions = [action for action in approaches.successes if action not in done]
        if not actions:
            return ()
        offset = (point - where.point) / where.facing
        ways = [
            each
            for each in approaches.all.values()
            if abs(each.target - offset) < approaches.overlap
        ]
        # Feelings come first, since an effector may take the body away or use the thing up.
        if probes := [probe for way in ways for probe in way.probes if probe.action in actions]:
            return self._felt(min(probes, key=lambda probe: len(probe.turns)), belief)
        for way in ways:
            if way.action in actions:
                return *way.heading.turns, simulation.likeliest(belief, way.action)
        return ()

    def _way_on(self, plan: Plan, time: int) -> tuple[int, ...]:
        """Feel the ways on before doubling back, as one that is passed over may never be tried."""
        motivation, simulation = self.motivation, self.motivation.simulation
        approaches, where = motivation.approaches, motivation.localization
        roaming = plan.source in {"habituation", "curiosity"} and not motivation.searching
        if not (roaming and self._turns_back(plan) and motivation.novelty):
            return ()
        ways = []
        for approach in approaches.all.values():
            target = where.point + where.facing * approach.target
            heading = approaches.toward(where.facing * approach.heading.facing / self._arrival)
            if not (approach.probes and heading.onward):
                continue
            belief = motivation.recall(where.point, target, time)[2]
            forecast = simulation.forecast(belief, approach.action)
            # A wrong feeling that is believed would cut the tour for life.
            chance = forecast.success * (plan.source == "habituation" and forecast.success <= 0.5)
            if simulation.saturated(belief):
                if chance > _DARE:
                    ways.append((*approach.heading.turns, forecast.likeliest))
            elif chance > _DOUBT or not where.tried(target):
                ways.append(self._felt(min(approach.probes, key=lambda p: len(p.turns)), belief))
        return min(ways, key=len, default=())

    def _on_the_spot(self, point: complex, facing: complex, time: int) -> Proposition | None:
        """Propose what gains more than its time is worth on the spot, and so forgoes no route."""
        motivation, where = self.motivation, self.motivation.localization
        best = None
        for approach, probe in motivation.approaches.at_hand:
            target = point + facing * approach.target
            # A body that is stuck gains most by a move, and would doubt each feeling at once.
            if probe and (where.memory.stuck or where.trodden(target)):
                continue
            if probe:
                gain, belief = motivation.feeling(point, target, approach, probe, time)
                found = (
                    Proposition(self._felt(probe, belief), "curiosity", gain / (1 + HORIZON))
                    if gain
                    else None
                )
            else:
                found = self._in_reach(point, target, approach, time)
            if found and not (best and best.weight >= found.weight * self._random.gauss(1, 0.05)):
                best = found
        if not best and (sighting := motivation.strayed(point, facing, time)):
            gain = motivation.attraction(sighting.number)
            return Proposition((sighting.number,), "sight", gain / (1 + HORIZON))
        return best

    def _in_reach(
        self, point: complex, target: complex, approach: Approach, time: int
    ) -> Proposition | None:
        motivation = self.motivation
        chart, place, belief = motivation.expect(point, target, time)
        forecast, probe, delay, loss, _ = motivation.attempt(belief, approach)
        gain = motivation.gain(chart, place, target, forecast, time)[1] - loss
        # A feeling costs little, and the effector's own time is spent only if it is worth it.
        if gain <= motivation.approaches.price * (delay - (1 - forecast.success) * bool(probe)):
            return None
        steps = (
            self._felt(probe, belief) if probe else (*approach.heading.turns, forecast.likeliest)
        )
        return Proposition(steps, "phenomenon", gain / (delay + HORIZON))

    def _next_steps(self, time: int) -> tuple[int, ...]:
        """Return the next legs of the plan, up to any habit or sensing; or else that sensing."""
        motivation = self.motivation
        approaches, where = motivation.approaches, motivation.localization
        point, facing = where.point, where.facing
        steps: tuple[int, ...] = ()
        for leg in self.plan.route[:_MOST_LEGS]:
            then = point, facing, time + len(steps)
            if steps and (self._habit(*then) or self._on_the_spot(*then)):
                break
            turns = (heading := approaches.toward(leg.facing / facing)).turns
            if leg.action in approaches.distal:
                return *steps, *turns, approaches.schema.usual[leg.action]
            approach = approaches.all.get((leg.action, turns))
            if (
                not approach
                or abs((target := point + facing * approach.target) - leg.target) > _ASTRAY
            ):
                break
            facing *= heading.facing
            chart, place, belief = motivation.expect(point, target, time)
            if (
                approaches.distal
                and not (place and place.entered != NEVER)
                and motivation.vision.unseen(point, facing)
            ):
                return steps or (*turns, approaches.schema.usual[approaches.distal[0]])
            forecast, probe, *_ = motivation.attempt(belief, approach)
            if probe:
                return steps or self._felt(probe, belief)
            source = chart.sources.get(place.id) if place else None
            ready = (
                source
                and approaches.action_of[source.outcome] == leg.action
                and not chart.spent(place, time + len(steps))
            )
            steps = *steps, *turns, source.outcome if source and ready else forecast.likeliest
            if not (forecast.walks and forecast.passing > 0.5):
                break
            point = target
        return steps

    def _felt(self, probe: Probe, belief: Belief) -> tuple[int, ...]:
        return *probe.turns, self.motivation.simulation.likeliest(belief, probe.action)


def _pose(point: complex, facing: complex) -> tuple[int, int, int]:
    """Round a pose to a thousandth of a move, and of a full turn."""
    turn = round(cmath.phase(facing) * 1000 / math.tau) % 1000
    return round(1000 * point.real), round(1000 * point.imag), turn
