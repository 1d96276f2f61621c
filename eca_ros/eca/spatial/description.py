"""The spatial system as people read it. Lengths are in place widths."""

from __future__ import annotations

import cmath
import itertools
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from eca_ros.eca.spatial.localization import Hypothesis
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


def explain(system: SpatialSystem, explanation: Explanation, labels: Sequence[str]) -> Explanation:
    """Add the places that were met last, the bundles, the pose and the plan."""
    where, unit, plan = system.localization, system.body.schema.unit, system.selection.plan
    recent: dict[Point, Place] = {}
    here, scale, evoked = where.point, unit / where.facing, system.bundles.evoked
    for _, target, number, time, before in itertools.islice(reversed(where.trail), _RECENT):
        x, y = point = _point((target - here) * scale)
        if point not in recent:
            bundle = evoked((*before, number))
            recent[point] = Place(x, y, system.time - time, labels[number], bundle)
    places, bundles = tuple(recent.values()), system.bundles.described
    frame = where.frame or Hypothesis(where.chart)
    if frame.chart is not where.shown:
        return explanation._replace(places=places, bundles=bundles)
    shift, turn = frame.shift * unit, frame.turn * unit
    return explanation._replace(
        places=places,
        bundles=bundles,
        pose=(*_point(shift + turn * where.point), round(cmath.phase(turn * where.facing), 3)),
        route=[
            _point(shift + turn * leg.target)
            for leg in plan.route[:_MOST_LEGS][:-1] + plan.route[-1:]
        ],
        purpose=_PURPOSES[plan.source] if plan.route else "",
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
