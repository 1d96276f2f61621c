import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eca_ros import Interaction
from eca_ros.eca.spatial.bundles import Bundles
from eca_ros.enaction.repertoire import Repertoire

LABELS = ("step", "bump", "front0", "front1", "left0", "left1")
ACTIONS = ("go", "go", "front", "front", "left", "left")
EFFECTORS = {0: [0]}
EMPTY, WALL, GLASS = "front0 left0 step", "front1 left1 bump", "front0 left0 bump"


@pytest.fixture
def bundles():
    return fresh()


def fresh():
    interactions = [Interaction(*pair, 0) for pair in zip(LABELS, ACTIONS, strict=True)]
    return Bundles(Repertoire(interactions), bundling=True)


def numbers(place):
    return tuple(map(LABELS.index, place.split()))


def meet(bundles, *places):
    for evidence in map(numbers, places):
        for index, number in enumerate(evidence):
            bundles.count(evidence[:index], number, EFFECTORS)


def found(bundles):
    return sorted(map(sorted, bundles.described))


def kinds(*places):
    return sorted(sorted(place.split()) for place in places)


def test_overlaps_that_share_an_interaction_make_one_bundle(bundles):
    meet(bundles, "front0 step", "left0 front0")
    assert found(bundles) == kinds(EMPTY)


def test_a_wrong_first_overlap_is_outvoted(bundles):
    meet(bundles, "left1 step", "front0 step")
    assert found(bundles) == kinds("left1 front0 step")
    meet(bundles, *[EMPTY, WALL] * 6)
    assert found(bundles) == kinds(EMPTY, WALL)


def test_a_bundle_splits_in_two_and_drops_the_one_that_is_no_longer_met(bundles):
    meet(bundles, *[EMPTY, WALL] * 20, *["front0 " + GLASS] * 3)
    assert found(bundles) == kinds(EMPTY, WALL, GLASS)
    meet(bundles, *[EMPTY, WALL] * 4000)
    assert found(bundles) == kinds(EMPTY, WALL)


def test_one_place_that_changed_before_a_success_founds_no_bundle(bundles):
    meet(bundles, *[EMPTY, WALL] * 20, "front1 left1 step")
    assert found(bundles) == kinds(EMPTY, WALL)


@pytest.mark.parametrize("seed", range(5))
def test_the_error_of_a_feeler_is_measured(bundles, seed):
    chance = random.Random(seed)
    for _ in range(400):
        wall = chance.random() < 0.5
        front, left = (int(wall != (chance.random() < error)) for error in (0.2, 0.02))
        meet(bundles, f"front{front} left{left} {LABELS[wall]}")
    assert found(bundles) == kinds(EMPTY, WALL)
    assert bundles.mixture.errors[1] == pytest.approx(0.2, abs=0.06)
    assert bundles.mixture.errors[2] < 0.06


@given(st.lists(st.lists(st.sampled_from(LABELS), min_size=1, max_size=12), max_size=30))
def test_any_evidence_gives_probabilities_and_one_outcome_for_each_action(places):
    bundles = fresh()
    meet(bundles, *map(" ".join, places))
    for members in bundles.described:
        assert len({ACTIONS[LABELS.index(label)] for label in members}) == len(members)
    for evidence in map(numbers, map(" ".join, places[:4])):
        steps = tuple(number for number in evidence if number < 2)
        for row in (
            bundles.kinds(evidence),
            *zip(*bundles.mixture.outcomes(0, steps), strict=True),
        ):
            assert min(row) >= 0
            assert sum(row) == pytest.approx(1)
