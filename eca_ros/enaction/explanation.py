"""Why an agent intends what it does."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from eca_ros.enaction.motion import Point

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Proposal(NamedTuple):
    """A sequence of interactions that was put forward, by which part of the agent, how strongly."""

    labels: Sequence[str]
    source: str
    weight: float


class Place(NamedTuple):
    """A place in spatial memory, in place widths from the body: x forward, y left."""

    x: float
    y: float
    age: int
    label: str
    """The interaction that was last enacted there."""
    bundle: int = -1
    """The index in `Explanation.bundles` of the bundle that it evokes, or -1."""


class Explanation(NamedTuple):
    """An agent's reasons for its pending intention."""

    proposals: Sequence[Proposal] = ()
    """What was weighed when `sequence` was chosen."""
    sequence: Sequence[str] = ()
    """The composite interaction that is being enacted, as its primitives."""
    progress: int = 0
    """How many of those are already enacted."""
    level: int = 1
    """The height of that composite in the hierarchy; 1 for a primitive."""
    places: Sequence[Place] = ()
    bundles: Sequence[Sequence[str]] = ()
    """Each bundle's members: labels, with those of a composite joined by spaces."""
    pose: Sequence[float] = ()
    """Where the agent believes it is, in the frame of `knowledge()["places"]`: x, y and yaw."""
    route: Sequence[Point] = ()
    """The places that its plan goes through, in the same frame. The last is where it leads."""
    purpose: str = ""
    """Why it goes there, in a few words."""
    memories: Sequence[tuple[str, int]] = ()
    """The remembered interactions that decided for `sequence`, each with how many steps back."""

    def to_json(self) -> str:
        """Return the text that the `decision` topic carries."""
        try:
            if list not in map(type, self):
                return _remembered_json(*self)
            return _remembered_json(*[tuple(x) if type(x) is list else x for x in self])
        except TypeError:  # It holds lists within lists, which may change.
            return _encode(self._asdict())

    @classmethod
    def from_json(cls, text: str) -> Explanation:
        """Return the explanation that `to_json` wrote."""
        data = json.loads(text)
        return cls(
            [
                Proposal(tuple(labels), source, weight)
                for labels, source, weight in data["proposals"]
            ],
            tuple(data["sequence"]),
            data["progress"],
            data["level"],
            [Place(*place) for place in data["places"]],
            [tuple(bundle) for bundle in data["bundles"]],
            tuple(data.get("pose", ())),
            tuple((x, y) for x, y in data.get("route", ())),
            data.get("purpose", ""),
            tuple((label, age) for label, age in data.get("memories", ())),
        )


@lru_cache(maxsize=512)
def _remembered_json(*fields: object) -> str:
    """An agent with habits gives the same reasons again and again."""
    return _encode(dict(zip(Explanation._fields, fields, strict=True)))
