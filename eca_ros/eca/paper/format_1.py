"""The paper's agents as 0.1.0 saved them, as today's state."""

from collections.abc import Mapping
from typing import Any

from eca_ros.eca import composites
from eca_ros.eca.composites import reference
from eca_ros.memory import geometry, places


def migrate(saved: Mapping[str, Any]) -> dict[str, Any]:
    """Return a snapshot of format 1 with each scheme's id as a reference to it."""
    intended, progress = saved["timeline"]["intended"], saved["timeline"]["progress"]
    # Its first list, the part of the context that activated, is within the second.
    _, context, previous = (list(map(reference, ids)) for ids in saved["sequential"]["contexts"])
    state = {
        "composites": composites.from_format_1(saved["composites"]),
        "timeline": {
            "intended": None if intended is None else reference(intended),
            "progress": progress,
        },
        "sequential": {"context": context, "previous_context": previous},
        "_propositions": [[reference(first), *rest] for first, *rest in saved["propositions"]],
    }
    if spatial := saved.get("spatial"):
        state["spatial"] = {
            "memory": places.from_format_1(spatial["memory"], reference),
            "geometry": geometry.from_format_1(spatial["geometry"]),
            "bundles": {"bundles": [list(map(reference, ids)) for ids in spatial["bundles"]]},
            "tried": spatial["tried"],
        }
    return state
