"""What a body whose moves are measured makes of the ground, and how it finds itself there."""

import cmath
import itertools
import math

import pytest

from eca_ros.eca.spatial.ground import Ground
from eca_ros.eca.spatial.matching import Clue, Field
from eca_ros.eca.spatial.places import MemoryTrace, PlaceMap

ROOM = {complex(x, y) for x, y in itertools.product(range(9), range(6)) if x < 4 or y < 2}
"""An L."""


def ways(points):
    for origin, step in itertools.product(points, (1, 1j, -1, -1j)):
        yield origin, origin + step, origin + step in ROOM


@pytest.fixture
def ground():
    known = Ground()
    for origin, target, is_open in ways(ROOM):
        known.note(origin, target, 0, is_open=is_open)
    return known


def test_a_way_between_open_ones_is_open_and_one_into_a_wall_is_not(ground):
    assert ground.chance(1.4 + 2.3j, 2.4 + 2.3j, 1) > 0.9
    assert ground.chance(2.9 + 3.3j, 3.9 + 3.3j, 1) < 0.1
    assert ground.chance(20, 21, 1) < 0.5


def test_what_closes_open_ground_is_believed_for_longer_each_time(ground):
    def shut_for(time):
        ground.note(5, 6, time, is_open=False)
        return next(n for n in range(10_000) if ground.chance(7 + 0.2j, 6 + 0.2j, time + n) > 0.5)

    first = shut_for(10)
    assert first > 0
    assert not ground.changed
    assert shut_for(10 + first) > 2 * first
    assert ground.changed == 10 + first
    ground.note(5, 6, 11 + first, is_open=True)
    assert ground.chance(7, 6, 12 + first) > 0.9


def mapped_room():
    chart = PlaceMap()
    for origin, target, is_open in ways(ROOM):
        place = chart.settle(target, 0)
        chart.store(place, MemoryTrace(origin, target, (), is_open, 0))
        place.entered = 0 if is_open else place.entered
    return chart


def test_while_clues_are_few_most_of_the_odds_lie_outside_the_modes():
    modes, rest = Field(mapped_room(), 4).modes([Clue(0, 1, open=True)], 1, 1)
    assert rest > sum(mode.odds for mode in modes)


def test_a_thing_that_is_not_where_it_was_tells_against_a_pose():
    chart = mapped_room()
    chart.landmarks[7] = [3 + 3j]
    missed = Clue(2 + 3j, 3 + 3j, open=False, landmark=7)
    field = Field(chart, 4)
    assert field.evidence(missed, 0j, 1 + 0j) < -1
    assert field.evidence(missed, 3 + 0j, 1 + 0j) == pytest.approx(0)


@pytest.mark.parametrize("yaw", [0.3, 2.0, -2.5])
def test_a_pose_is_found_from_the_walls_felt_on_a_walk(yaw):
    chart = mapped_room()
    walk = [3 + 5j, 3 + 4j, 3 + 3j, 3 + 2j, *(x + 1j for x in range(3, 9))]
    turn = cmath.rect(1, yaw)
    clues = [Clue(turn * a + 40, turn * b + 40, is_open) for a, b, is_open in ways(walk)]
    (best, second, *_), _ = Field(chart, 4).modes(clues, turn * walk[-1] + 40, turn)
    assert abs(best.point - walk[-1]) < 0.4
    assert abs(cmath.phase(best.facing)) < math.radians(3)
    assert best.odds > 100 * max(second.odds, 1)
