from __future__ import annotations

import enum
import json
import math
import random
from collections import Counter, defaultdict, deque
from collections.abc import Hashable
from dataclasses import dataclass, field, make_dataclass
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

import numpy as np
import pytest
from numpy.typing import NDArray

from eca_ros import Motion, Parameters
from eca_ros.enaction.state import StateError, Transient, dump, load

K = TypeVar("K")


class Side(enum.Enum):
    LEFT = 1


class Edge(NamedTuple):
    to: int
    motion: Motion | None


@dataclass(frozen=True, slots=True)
class Key:
    name: str


@dataclass(slots=True)
class Node:
    visits: int = 0
    next: Node | None = None
    cache: Transient[list[int]] = field(default_factory=list)
    stale: Transient[bool] = True


@dataclass
class Store(Generic[K]):
    weights: dict[K, float]


class Paths(Store[tuple[int, ...]]):
    pass


def copied(owner, into):
    load(into, json.loads(json.dumps(dump(owner), allow_nan=False)))
    return into


def holder(hint):
    return make_dataclass("Holder", [("value", hint, None)])


@pytest.mark.parametrize(
    ("hint", "value"),
    [
        (list[float], [0.1, 3, -0.0, math.inf, -math.inf, math.nan, 5e-324]),
        (tuple[int, str, bool], (10**30, "é", True)),
        (tuple[complex, ...], (1j, complex(math.inf, 2))),
        (deque[tuple[int, int]], deque([(1, 2)], maxlen=3)),
        (set[int], {1, 2}),
        (dict[frozenset[int], bytes], {frozenset({2}): b"\xff", frozenset(): b""}),
        (dict[Key, list[Edge]], {Key("b"): [Edge(1, Motion(1.0))], Key("a"): [Edge(2, None)]}),
        (Counter[str], Counter("abca")),
        (defaultdict[int, list[int]], defaultdict(list, {1: [2]})),
        (list[int | str | Edge | None], [1, "inf", None, Edge(0, None)]),
        (list[float | str], ["inf", math.inf, 1]),
        (Literal["a", "b"], "b"),
        (Side, Side.LEFT),
        (Hashable, (1, ("a", 2.5), None, frozenset({True}))),
        (Any, {(1, 2): [math.inf, {"k": 1j}]}),
        (list[Node], [Node(1, Node(2))]),
        (Store[tuple[int, int]], Store({(1, 2): 0.5})),
        (list[Store], [Paths({(1, 2, 3): 0.5})]),
        (NDArray[np.float32], np.array([[0.1, np.nan], [1, 2]], np.float32).T),
        (np.ndarray | None, np.zeros((0, 3), bool)),
    ],
    ids=str,
)
def test_a_value_comes_back_exactly(hint, value):
    kind = holder(hint)
    assert repr(copied(kind(value), kind()).value) == repr(value)


@pytest.mark.parametrize(
    ("hint", "data", "cause"),
    [
        (int, 1.5, "value: .*integer"),
        (float, "1", "value: expected float"),
        (list[str], "ab", "value: expected list"),
        (tuple[int, int], [1], "value: "),
        (Literal["a"], "b", "value: "),
        (int | str, [], "value: expected one of int, str"),
        (Edge, {"to": 1}, "value.motion: missing"),
        (Node, {"visits": 1, "next": None, "age": 1}, "value.age: not expected"),
        (Node, {"visits": 1, "next": {"visits": "x", "next": None}}, "value.next.visits: "),
        (Node, {"$class": "os.system"}, "no known kind of Node"),
        (np.ndarray, {"dtype": "O", "shape": [1], "data": "AAAAAAAAAAA="}, "value: "),
    ],
    ids=str,
)
def test_data_that_does_not_fit_is_refused_with_its_path(hint, data, cause):
    with pytest.raises(StateError, match=cause):
        load(holder(hint)(), {"value": data})


@pytest.mark.parametrize(("hint", "value"), [(int, 0.5), (random.Random, random.Random())])
def test_what_could_not_be_loaded_is_not_saved(hint, value):
    with pytest.raises(StateError, match="value: "):
        dump(holder(hint)(value))


def test_an_object_in_two_places_stays_one():
    ring = Node(1)
    ring.next = Node(2, ring)
    kind = holder(list[Node])
    first, second = copied(kind([ring, ring.next]), kind()).value
    assert (first.visits, second.visits) == (1, 2)
    assert first.next is second
    assert second.next is first


class Part:
    counts: list[int]

    def __init__(self, collaborator):
        self.collaborator, self.counts, self.total = collaborator, [], 0

    def restored(self):
        self.total = sum(self.counts)


class Whole:
    limit: ClassVar[int] = 3
    parameters: Parameters
    part: Part

    def __init__(self):
        self.part = Part(self)


def test_a_part_keeps_its_collaborators_and_rebuilds_its_caches():
    whole = Whole()
    whole.part.counts += [1, 2]
    assert dump(whole) == {"part": {"counts": [1, 2]}}
    again = copied(whole, Whole())
    assert (again.part.collaborator, again.part.total) == (again, 3)
