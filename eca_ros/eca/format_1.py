"""`eca` as 0.1.0 saved it, as today's state. It had no map, so it begins with an empty one."""

from collections.abc import Mapping
from typing import Any

from eca_ros.eca import composites
from eca_ros.eca.arbitration import Arbitration
from eca_ros.eca.sequential.system import Sequences
from eca_ros.eca.spatial.mixture import Bundle
from eca_ros.eca.spatial.selection import Proposition
from eca_ros.eca.spatial.system import SpatialSystem
from eca_ros.enaction import state
from eca_ros.memory import geometry

_NOISELESS = 1e-3
"""0.1.0's estimate of the variance began above zero, and never quite fell to it."""


def migrate(
    saved: Mapping[str, Any], sequences: Sequences, spatial: SpatialSystem
) -> dict[str, Any]:
    """Return a snapshot of format 1 as one of today. Both systems must be new."""
    intended, progress = saved["timeline"]["intended"], saved["timeline"]["progress"]
    if saved["spatial"]:
        _load_body(spatial, saved["spatial"]["body"])
        _load_bundles(spatial, saved["spatial"]["bundles"])
        spatial.accommodate()
    return {
        "composites": composites.from_format_1(saved["composites"]),
        "timeline": {
            "intended": None if intended is None else composites.reference(intended),
            "progress": progress,
        },
        "sequences": sequences.migrate(saved["sequences"]),
        "spatial": _renumbered(state.dump(spatial)) if saved["spatial"] else None,
        "arbitration": state.dump(Arbitration(spatial_leads=spatial.approaches.mobile)),
        "_propositions": [Proposition(*each)._asdict() for each in saved["proposals"]],
    }


def _load_body(spatial: SpatialSystem, saved: Mapping[str, Any]) -> None:
    variance = saved["noise"][0]
    scatter = [[number, [variance, variance]] for number, *_ in saved["geometry"]["motions"]]
    known = {
        "geometry": geometry.from_format_1(saved["geometry"]),
        "counts": saved["counts"],
        "_rewards": saved["rewards"],
        "_scatter": scatter if variance > _NOISELESS else [],
    }
    state.load(spatial.body, state.dump(spatial.body) | known)


def _load_bundles(spatial: SpatialSystem, saved: Mapping[str, Any]) -> None:
    known = {
        "_counts": saved["counts"],
        **dict(zip(("_places", "_unfitted", "_surprised"), saved["schedule"], strict=True)),
        "_bundles": [Bundle(*each)._asdict() for each in saved["bundles"]],
        "_errors": saved["errors"],
    }
    state.load(spatial.bundles, state.dump(spatial.bundles) | known)


def _renumbered(data: Any) -> Any:
    """Keep the numbers of shared objects apart from those of the composites."""
    if isinstance(data, dict):
        return {
            k: f"spatial {v}" if k in {"$id", "$ref"} else _renumbered(v) for k, v in data.items()
        }
    return list(map(_renumbered, data)) if isinstance(data, list) else data
