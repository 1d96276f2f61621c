import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eca_ros import Interaction
from eca_ros.eca.composites import Composites
from eca_ros.eca.timeline import Timeline
from eca_ros.enaction import state
from eca_ros.enaction.repertoire import Repertoire


def make(capacity=100):
    interactions = [Interaction(label, label, 10**power) for power, label in enumerate("abcd")]
    return Composites(Repertoire(interactions), capacity)


def test_a_composite_is_described_with_its_parts():
    composites = make()
    a, b, c, _ = composites.primitives
    pair = composites.join(b, c)
    for _ in range(2):
        whole = composites.reinforce(a, pair)
    assert composites.describe()[0] == {
        "id": whole.id,
        "pre": "a",
        "post": pair.id,
        "labels": ["a", "b", "c"],
        "weight": 2,
        "value": 111,
        "level": 3,
    }
    assert composites.describe()[1]["id"] == pair.id


def test_new_values_reach_every_level():
    composites = make()
    a, b, *_ = composites.primitives
    whole = composites.join(composites.join(a, b), a)
    composites.repertoire.revalue(Interaction("a", "a", -1))
    composites.accommodate()
    assert whole.value == 8


def test_a_failure_is_averaged_with_each_later_one():
    composites = make()
    pair = composites.join(*composites.primitives[:2])
    assert [composites.fail(pair, value).value for value in (8, 0, 0)] == [8, 4, 2]


def test_the_least_used_is_forgotten():
    composites = make(capacity=2)
    a, b, c, d = composites.primitives
    for post in (b, b, c, d, d):
        composites.reinforce(a, post)
    assert [composites.labels(each) for each in composites.decay()] == [("a", "c")]


@given(st.lists(st.tuples(st.integers(0, 99), st.integers(0, 99), st.booleans()), max_size=40))
def test_parts_outlive_their_wholes_and_a_restored_twin_forgets_alike(lessons):
    composites = make(capacity=5)
    for first, second, failed in lessons:
        twin = make(capacity=5)
        state.load(twin, json.loads(json.dumps(state.dump(composites))))
        for each in (composites, twin):
            known = [*each.primitives, *(s for s in each if len(s.steps) < 8)]
            whole = each.reinforce(known[first % len(known)], known[second % len(known)])
            if failed:
                each.fail(whole, 1.0)
            each.decay()
        assert state.dump(twin) == state.dump(composites)
        assert len(composites) <= 5
        parts = [part for s in composites for part in (s.pre, s.post, s.failed) if part]
        assert all(part in composites for part in parts)


@pytest.mark.parametrize(
    ("stream", "shape"),
    [
        ("d", "d"),
        ("ad", "(ad)"),
        ("abd", "((ab)d)"),
        ("abcd", "((ab)(cd))"),
        ("abca", "((ab)(ca))"),
    ],
)
def test_what_was_enacted_keeps_the_hierarchy_of_what_was_intended(stream, shape):
    def drawn(scheme):
        return f"({drawn(scheme.pre)}{drawn(scheme.post)})" if scheme.pre else "abcd"[~scheme.id]

    composites = make()
    a, b, c, _ = composites.primitives
    timeline = Timeline(composites)
    timeline.begin(composites.join(composites.join(a, b), composites.join(c, a)))
    *during, enacted = [timeline.advance("abcd".index(label)) for label in stream]
    assert not any(during)
    assert drawn(enacted) == shape
    assert timeline.intended is None
