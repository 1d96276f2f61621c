"""The EEL agents that 0.1.0 saved, as today's state."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from eca_ros.eel.signal.representation import logarithms
from eca_ros.memory import geometry, places, utility

Data = dict[str, Any]

_LONG_AGO = -(10**9)
"""Format 1 does not say when a policy was admitted."""
_POLICY = "id", "pattern", "action", "expected_reward", "count", "vector", "successors"
_RISE = "duration", "phase", "latest", "probability", "reward"


def migrate(saved: Mapping[str, Any], fresh: Data) -> Data:
    """Fill `fresh`, the snapshot of a new agent of the same kind, from one of format 1."""
    learner, working, memory = fresh["learner"], saved["working"], saved["policies"]
    policies = [dict(zip(_POLICY, each, strict=True)) for each in memory["policies"]]
    learner["working"] = {"grounds": working["grounds"], "patterns": working["patterns"]}
    learner["patterns"] = utility.from_format_1(saved["patterns"])
    learner["policies"] |= {
        "_policies": [[each["id"], each] for each in policies],
        "_utilities": utility.from_format_1(memory["utilities"]),
        "_admitted": [[each["id"], _LONG_AGO] for each in policies],
        **dict(zip(("_next_id", "contests", "replacements"), memory["counts"], strict=True)),
    }
    learner |= {name: saved[name] for name in learner if name[0] == "_" and name in saved}
    learner["reasons"] = saved["reasons"]
    own = _OWN.get(learner["$class"])
    if own:
        own(saved, learner, fresh["$representation"])
        return fresh
    return fresh | {"$representation": working["perception"]}


def _symbols(saved: Mapping[str, Any], learner: Data, _: Data) -> None:
    beliefs, policies = dict(saved["beliefs"]), learner["policies"]
    beliefs["budget"] = beliefs.pop("credit")
    policies["_clock"] = beliefs["hits"]
    policies["_admitted"] = [[n, int(each["vector"][0]) - 1] for n, each in policies["_policies"]]
    for _number, policy in policies["_policies"]:
        policy["vector"] = policy["vector"][1:]
    fragments = saved["fragments"]
    learner |= {
        "_fragments": {"_weights": fragments["weights"], "_discounts": fragments["doubts"]},
        "_beliefs": beliefs,
        "_grammar": dict(zip(learner["_grammar"], saved["grammar"], strict=True)),
        "_posterior": saved["_hope"],
        "_past": saved["past"],
        "_misses": saved["misses"],
    }


def _half_periods(saved: Mapping[str, Any], _: Data, representation: Data) -> None:
    representation["extrema"] |= saved["working"]["perception"]


def _signal(saved: Mapping[str, Any], learner: Data, representation: Data) -> None:
    def converted(pattern: list[float]) -> tuple[float, ...]:
        return logarithms(zip(pattern[::2], pattern[1::2], strict=True))

    _half_periods(saved, learner, representation)
    learner["working"]["patterns"] = list(map(converted, saved["working"]["patterns"]))
    for entry in learner["patterns"]["_weights"]:
        entry[0] = converted(entry[0])
    for _, policy in learner["policies"]["_policies"]:
        policy["pattern"] = converted(policy["pattern"])
    plan = dict(zip(learner["_plan"], saved["plan"], strict=True))
    plan["forecast"] = plan["forecast"] and dict(zip(_RISE, plan["forecast"], strict=True))
    learner["_start"] = plan["valley"] + plan["delay"] if plan["forecast"] else 0.0
    learner |= {"_plan": plan, "_trial": saved["_trial"] or None, "_draw": saved["_luck"]}


def _sensorimotor(saved: Mapping[str, Any], learner: Data, representation: Data) -> None:
    perception = saved["working"]["perception"]
    representation |= {
        "geometry": geometry.from_format_1(perception["geometry"]),
        "places": places.from_format_1(perception["places"]),
        "sites": perception["sites"],
    }
    learner |= {
        "_values": saved["values"],
        "_sweep": {"_states": [[situation, None] for situation, _ in saved["values"]]},
        "_unrewarded": saved["_hunger"],
    }


_OWN: dict[str, Callable[[Mapping[str, Any], Data, Data], None]] = {
    "SymbolLearner": _symbols,
    "SignalLearner": _signal,
    "PaperSignalLearner": _half_periods,
    "SensorimotorLearner": _sensorimotor,
}
