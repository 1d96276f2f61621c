"""The interactions that an agent knows, J: primitives, and composites of them built in pairs."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from eca_ros.enaction.repertoire import Repertoire
from eca_ros.memory import utility as utilities
from eca_ros.memory.utility import UtilityMemory

FORGETTING = 0.9999
"""What is left of a composite's utility after one step."""

_MOST_DESCRIBED = 300
_REWARDS_AVERAGED = 100


class Scheme:
    """A primitive interaction, a composite (pre, post), or the failure token of a composite."""

    __slots__ = (
        "failed", "failure", "followers", "id", "level", "post", "pre", "sound", "steps", "value",
        "weight", "wholes",
    )  # fmt: skip

    id: int
    """Lasts for life. Primitives have negative ids."""
    value: float
    weight: int
    """How often it has been reinforced."""
    pre: Scheme | None
    post: Scheme | None
    failed: Scheme | None
    """For a token, the composite that it stands for."""

    def __init__(
        self,
        identity: int,
        value: float,
        pre: Scheme | None = None,
        post: Scheme | None = None,
        failed: Scheme | None = None,
    ) -> None:
        self.id, self.value, self.weight = identity, value, 0
        self.pre, self.post, self.failed = pre, post, failed
        self.restored()

    def restored(self) -> None:
        """Work out what follows from its parts, and make itself known to them."""
        self.steps: tuple[int, ...] = (~self.id,)
        """The paper's ser: its primitives, by their numbers in the repertoire."""
        self.level: int = 1
        self.sound: bool = True
        """Whether it can be enacted, holding no token."""
        self.followers: dict[Scheme, Scheme] = {}
        """The composites that have this as their pre, by their post, oldest first."""
        self.failure: Scheme | None = None
        """The token that stands for a failed attempt at this composite."""
        self.wholes = 0
        """How many known schemes are made from it."""
        pre, post, failed = self.pre, self.post, self.failed
        if pre and post:
            self.steps, self.level = pre.steps + post.steps, max(pre.level, post.level) + 1
            self.sound = pre.sound and post.sound
            pre.followers[post] = self
        elif failed:
            self.steps, self.level, self.sound = failed.steps, failed.level, False
            failed.failure = self
        for part in _parts(self):
            part.wholes += 1


class Composites:
    """The paper's K, indexed by pre, and kept within `capacity` by utility.

    A scheme is never forgotten before those that are made from it.
    """

    primitives: list[Scheme]
    """By their numbers in the repertoire."""
    _known: dict[int, Scheme]
    _next_id: int
    utility: UtilityMemory[int]

    def __init__(self, repertoire: Repertoire, capacity: int) -> None:
        self.repertoire = repertoire
        self.primitives, self._known, self._next_id = [], {}, 0
        self.utility = UtilityMemory(capacity, FORGETTING)
        self._declared: list[float] = []
        self.accommodate()

    def __len__(self) -> int:
        return len(self._known)

    def __iter__(self) -> Iterator[Scheme]:
        """Yield the composites and tokens, each after its parts."""
        return iter(self._known.values())

    def __contains__(self, scheme: Scheme) -> bool:
        return scheme.id < 0 or scheme.id in self._known

    def __getitem__(self, identity: int) -> Scheme:
        return self.primitives[~identity] if identity < 0 else self._known[identity]

    def get(self, identity: int) -> Scheme | None:
        """Return the composite that has this id, unless it has been forgotten."""
        return self._known.get(identity)

    def accommodate(self) -> None:
        """Follow a repertoire that has grown or has new values."""
        values = self.repertoire.values
        for number in range(len(self.primitives), len(values)):
            self.primitives.append(Scheme(~number, values[number]))
            self._declared.append(values[number])
        if self._declared != values:
            self._declared = list(values)
            for primitive, value in zip(self.primitives, values, strict=True):
                primitive.value = value
            for scheme in self:
                if scheme.pre and scheme.post:
                    scheme.value = scheme.pre.value + scheme.post.value

    def reward(self, number: int, reward: float) -> None:
        """Let a primitive be valued at the running mean of its rewards."""
        primitive = self.primitives[number]
        primitive.weight += 1
        primitive.value += (reward - primitive.value) / min(primitive.weight, _REWARDS_AVERAGED)

    def join(self, pre: Scheme, post: Scheme) -> Scheme:
        """Return the composite (pre, post), which has no weight if it is new."""
        composite = pre.followers.get(post)
        if composite is None:
            composite = self._admit(Scheme(self._next_id, pre.value + post.value, pre, post))
        return composite

    def reinforce(self, pre: Scheme, post: Scheme) -> Scheme:
        """Count one more time that `post` followed `pre`, and return their composite."""
        composite = pre.followers.get(post) or self.join(pre, post)
        composite.weight += 1
        composite.value = pre.value + post.value
        self.utility.reinforce(composite.id)
        return composite

    def fail(self, composite: Scheme, value: float) -> Scheme:
        """Return the failure token of `composite`, with its value averaged with this failure's."""
        token = composite.failure or self._admit(Scheme(self._next_id, value, failed=composite))
        token.value = (token.value + value) / 2
        self.utility.reinforce(token.id)
        return token

    def decay(self) -> list[Scheme]:
        """Let one step pass, forget down to the capacity, and return what was forgotten."""
        utility = self.utility
        utility.decay()
        forgotten = []
        while len(self._known) > utility.capacity:
            forgotten.append(self._known[utility.weakest()])
            self._forget(forgotten[-1])
        return forgotten

    def labels(self, scheme: Scheme) -> tuple[str, ...]:
        """Return the labels of a scheme's primitives."""
        return tuple(map(self.repertoire.labels.__getitem__, scheme.steps))

    def describe(self) -> list[dict[str, Any]]:
        """Return the strongest composites, with their parts, for people to read."""
        waiting = heapq.nlargest(
            _MOST_DESCRIBED, (each for each in self if each.sound), key=lambda each: each.weight
        )
        described: dict[int, dict[str, Any]] = {}
        for scheme in waiting:
            if scheme.pre and scheme.post and scheme.id not in described:
                waiting += (scheme.pre, scheme.post)
                described[scheme.id] = {
                    "id": scheme.id,
                    "pre": self._name(scheme.pre),
                    "post": self._name(scheme.post),
                    "labels": list(self.labels(scheme)),
                    "weight": scheme.weight,
                    "value": scheme.value,
                    "level": scheme.level,
                }
        return list(described.values())

    def _name(self, scheme: Scheme) -> int | str:
        return scheme.id if scheme.pre else self.repertoire.labels[scheme.steps[0]]

    def _admit(self, scheme: Scheme) -> Scheme:
        self._known[scheme.id] = scheme
        self._next_id += 1
        self.utility.reinforce(scheme.id, 0.0)
        for part in _parts(scheme):
            self.utility.protect(part.id)
        return scheme

    def _forget(self, scheme: Scheme) -> None:
        del self._known[scheme.id]
        self.utility.discard(scheme.id)
        if scheme.pre and scheme.post:
            del scheme.pre.followers[scheme.post]
        elif scheme.failed:
            scheme.failed.failure = None
        for part in _parts(scheme):
            part.wholes -= 1
            if not part.wholes:
                self.utility.release(part.id)


def _parts(scheme: Scheme) -> Sequence[Scheme]:
    return [part for part in (scheme.pre, scheme.post, scheme.failed) if part]


def reference(identity: int) -> dict[str, int]:
    """Return what stands for a scheme, by its id, in state that holds `from_format_1`'s."""
    return {"$ref": identity}


def from_format_1(saved: Mapping[str, Any]) -> dict[str, Any]:
    """Return the state of `Composites` that 0.1.0 saved."""

    def scheme(identity: int, weight: int, value: float, *parts: int) -> dict[str, Any]:
        names = ("pre", "post") if len(parts) == 2 else ("failed",)
        own = {"$id": identity, "id": identity, "weight": weight, "value": value}
        links = dict(zip(names, map(reference, parts), strict=False))
        return own | {"pre": None, "post": None, "failed": None} | links

    return {
        "primitives": [scheme(~n, *each) for n, each in enumerate(saved["primitives"])],
        "_known": [[each[0], scheme(*each)] for each in saved["schemes"]],
        "_next_id": saved["next_id"],
        "utility": utilities.from_format_1(saved["utility"]),
    }
