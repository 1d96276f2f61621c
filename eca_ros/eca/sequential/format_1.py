"""Opens the Sequential System of an agent that 0.1.0 saved."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from eca_ros.eca.sequential.cues import PROVEN

_PRESENT = "present context"


def migrate(saved: Mapping[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """Return `new`, the state of a new system, with the contexts and the cues of `saved`."""
    contexts, planning, cues = saved["contexts"], saved["anticipation"], saved["cues"]
    _, lowest, highest, floor = planning["stock"]
    fields = "reward", "value", "optimistic", "harm", "risk"
    new["_contexts"] |= {
        "tree": {
            "known": [[row[0], _context(row, contexts["present"])] for row in contexts["known"]],
            "present": {"$ref": _PRESENT},
            "sweep": {"_states": [[row[0], None] for row in contexts["known"]]},
            "_age": contexts["age"],
            "_concentrations": contexts["surprises"],
        },
        "_lowest": lowest,
        "_highest": highest,
        "_floor": floor,
        "_goes_on": planning["goes_on"],
        "_priors": [dict(zip(fields, each, strict=True)) for each in planning["guesses"]],
    }
    new["_cues"]["_recent"]["items"] = cues["recent"]
    new["_cues"] |= {
        "_estimates": [
            [[delay, cue, action], [PROVEN, trials, reward]]
            for cue, rows in cues["rewards"]
            for delay, action, trials, reward in rows
        ],
        "_saved": [[delay, error] for delay, error in enumerate(cues["saved"]) if error],
    }
    return new | {"_untried": [[action, None] for action in saved["untried"]]}


def _context(row: list[Any], present: int | None) -> dict[str, Any]:
    *fields, tallies = row
    names = "id", "suffix", "ambiguous", "value", "optimistic", "plan"
    context = dict(zip(names, fields, strict=True))
    context["tallies"] = [
        [action, dict(zip(("counts", "total", "surplus", "weight"), tally, strict=True))]
        for action, *tally in tallies
    ]
    return context | {"$id": _PRESENT} if context["id"] == present else context
