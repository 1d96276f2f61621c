"""Runs grouped by agent and settings, with the mean of each score and its confidence interval."""

from __future__ import annotations

import json
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from eca_ros.analysis.runs import games
from eca_ros.analysis.runs.independence import independent
from eca_ros.analysis.runs.scores import Curve, Scored, spread
from eca_ros.analysis.statistics import score_estimate
from eca_ros.analysis.summary import Summary

_REPLICATES = ("start",)
"""World parameters that, like a seed, make another sample of the same experiment."""
_LIKE_LENGTH = 1.1


@dataclass(frozen=True)
class RunSample:
    """As much of a run as a comparison needs."""

    identity: tuple[str, Hashable, Hashable]
    """Its start, its seed and its results, as `independent` takes them."""
    settings: Mapping[str, Any]
    unit: str
    length: float
    scores: Mapping[str, float]
    curves: Mapping[str, Curve]


def entries(scored: Scored, run: Summary) -> list[RunSample]:
    """Return the entry of a run, and that of its baseline if it has one."""
    world = {f"world.{key}": value for key, value in run["world_parameters"].items()}
    world = {key: value for key, value in world.items() if key[6:] not in _REPLICATES}
    world["world"] = run["world"] or "unknown world"
    agent = {f"agent.{key}": value for key, value in run["parameters"].items()}
    agent |= {key: run[key] for key in ("version", "resumed", "learning")}
    agent["agent"] = run["agent"] or "unknown agent"
    length = len(scored.stream.items) if scored.stream else run["interactions"]
    start = json.dumps([run["world_parameters"].get(key) for key in _REPLICATES])
    curves = tuple(curve.y.tobytes() for curve in scored.curves.values())
    identity = start, run["seed"], hash((repr(scored.scores), curves))
    found = [RunSample(identity, agent | world, scored.unit, length, scored.scores, scored.curves)]
    if scored.baseline:
        game = start, run["seed"], repr(scored.baseline)
        settings = {"agent": games.BASELINE, **world}
        found.append(
            RunSample(game, settings, "samples", length, scored.baseline, scored.baseline_curves)
        )
    return found


def compare(found: Iterable[RunSample]) -> list[Summary]:
    """Describe each group: what sets it apart, and its scores and curves with 95% intervals."""
    alike: dict[str, list[RunSample]] = {}
    for entry in found:
        alike.setdefault(json.dumps(entry.settings, sort_keys=True), []).append(entry)
    groups = [
        [group[index] for index in independent([entry.identity for entry in group])]
        for each in alike.values()
        for group in _by_length(each)
    ]
    groups.sort(key=lambda group: (group[0].settings["world"], group[0].settings["agent"]))
    return [
        {
            "name": _name(group, groups),
            "settings": group[0].settings,
            "runs": len(group),
            "unit": group[0].unit,
            "length": group[0].length,
            "scores": {
                name: {**score_estimate(name, samples)._asdict(), "samples": samples}
                for name, samples in _gather(entry.scores for entry in group).items()
            },
            "curves": {
                name: _band(name, curves)
                for name, curves in _gather(entry.curves for entry in group).items()
            },
        }
        for group in groups
    ]


def _by_length(alike: Sequence[RunSample]) -> list[list[RunSample]]:
    """Keep apart runs of unlike length, as a count of bumps over each would not be comparable."""
    groups: list[list[RunSample]] = []
    for entry in sorted(alike, key=lambda entry: entry.length):
        if not groups or entry.length > groups[-1][0].length * _LIKE_LENGTH:
            groups.append([])
        groups[-1].append(entry)
    return groups


def _gather(mappings: Iterable[Mapping[str, Any]]) -> dict[str, list[Any]]:
    gathered: dict[str, list[Any]] = {}
    for mapping in mappings:
        for name, value in mapping.items():
            gathered.setdefault(name, []).append(value)
    return gathered


def _name(group: Sequence[RunSample], groups: Sequence[Sequence[RunSample]]) -> str:
    """Name a group by its agent, and by whatever else differs from a group that it could be."""
    own, others = group[0].settings, [each[0] for each in groups if each is not group]
    parts = [str(own["agent"])]
    if any(other.settings["world"] != own["world"] for other in others):
        parts[0] += f" on {own['world']}"
    for key, value in own.items():
        owner = "world" if key.startswith("world.") else "agent"
        peers = [other.settings for other in others if other.settings[owner] == own[owner]]
        if key not in {"agent", "world"} and any(peer.get(key, value) != value for peer in peers):
            parts.append(f"{key.rpartition('.')[2]}={value}")
    lengths = [other.length for other in others if other.settings["world"] == own["world"]]
    if any(max(n, group[0].length) > min(n, group[0].length) * _LIKE_LENGTH for n in lengths):
        parts.append(f"{group[0].length:,} {group[0].unit}")
    return ", ".join(parts)


def _band(name: str, curves: Sequence[Curve]) -> dict[str, Any]:
    """Return the mean curve and its interval, over the stretch that all of the runs cover."""
    x = spread(max(curve.x[0] for curve in curves), min(curve.x[-1] for curve in curves))
    samples = np.array([np.interp(x, *curve) for curve in curves])
    _, mean, low, high, *_ = np.array([score_estimate(name, each) for each in samples.T.tolist()]).T
    return {"x": x, "mean": mean, "low": low, "high": high}
