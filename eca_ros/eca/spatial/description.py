"""The spatial system as people read it. Lengths are in place widths."""

from __future__ import annotations

import cmath
import itertools
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from eca_ros.eca.spatial.bundles import Bundles
from eca_ros.eca.spatial.localization import Hypothesis
from eca_ros.eca.spatial.mixture import Evidence, Mixture
from eca_ros.eca.spatial.planning import Leg
from eca_ros.eca.spatial.system import SpatialSystem
from eca_ros.enaction.explanation import Explanation, Place
from eca_ros.enaction.motion import Point

_RECENT = 12
_MOST_LEGS = 64
_PURPOSES = {
    "curiosity": "to find out what is there",
    "phenomenon": "for what that place affords",
    "sight": "for a thing that it has seen",
    "habit": "to move on, as it did from here before",
    "habituation": "to move on, over the ground that it left longest ago",
}


class Situation(NamedTuple):
    """All that an explanation shows of the spatial system. Equal ones are explained alike."""

    point: complex
    facing: complex
    unit: float
    recent: tuple[tuple[complex, int, Evidence, int], ...]
    """The latest observations: the target, age, earlier evidence and interaction of each."""
    mixture: Mixture
    frame: tuple[complex, complex] | None
    """The shift and turn that lay the pose on the map that is shown, if it lies there."""
    route: tuple[Leg, ...]
    source: str


def situation(system: SpatialSystem) -> Situation:
    """Return the present one."""
    where, plan, now = system.localization, system.selection.plan, system.time
    latest = itertools.islice(reversed(where.trail), _RECENT)
    frame = where.frame or Hypothesis(where.chart)
    return Situation(
        where.point,
        where.facing,
        system.body.schema.unit,
        tuple([(at, now - time, before, number) for _, at, number, time, before in latest]),
        system.bundles.mixture,
        (frame.shift, frame.turn) if frame.chart is where.shown else None,
        tuple(plan.route),
        plan.source,
    )


def explain(now: Situation, bundles: Bundles, explanation: Explanation) -> Explanation:
    """Add the places that were met last, the bundles, the pose and the plan."""
    recent: dict[Point, Place] = {}
    labels, scale = now.mixture.repertoire.labels, now.unit / now.facing
    for target, age, before, number in now.recent:
        x, y = point = _point((target - now.point) * scale)
        if point not in recent:
            recent[point] = Place(x, y, age, labels[number], bundles.evoked((*before, number)))
    places = tuple(recent.values())
    if now.frame is None:
        return explanation._replace(places=places, bundles=bundles.described)
    shift, turn = (each * now.unit for each in now.frame)
    legs = now.route[:_MOST_LEGS][:-1] + now.route[-1:]
    return explanation._replace(
        places=places,
        bundles=bundles.described,
        pose=(*_point(shift + turn * now.point), round(cmath.phase(turn * now.facing), 3)),
        route=tuple([_point(shift + turn * leg.target) for leg in legs]),
        purpose=_PURPOSES[now.source] if legs else "",
    )


def places(system: SpatialSystem, labels: Sequence[str]) -> list[dict[str, Any]]:
    """Return each place of the present map, with what was last met there and its value."""
    chart, approaches = system.localization.shown, system.approaches
    described = []
    for place in chart.places.values():
        source, belief = chart.sources.get(place.id), place.traces[-1].belief
        evidence = (source.outcome,) if source else belief[0][0]
        outcomes = [
            system.simulation.likeliest(((evidence, 1.0),), a) for a in approaches.successes
        ]
        x, y = _point(place.point * approaches.schema.unit)
        described.append(
            {
                "x": x,
                "y": y,
                "bundle": system.bundles.evoked(evidence),
                "label": labels[evidence[-1]],
                "value": max((approaches.schema.values[n] for n in outcomes), default=0.0),
            }
        )
    return described


@lru_cache(4096)
def _point(point: complex) -> Point:
    return round(point.real, 3) + 0.0, round(point.imag, 3) + 0.0
