import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eca_ros import Motion
from eca_ros.enaction import state
from eca_ros.memory.places import SpatialMemory

lengths = st.floats(-9000, 9000)
motions = st.builds(Motion, lengths, lengths, st.floats(-math.pi, math.pi))


@given(st.tuples(lengths, lengths), st.lists(motions, max_size=20))
def test_moving_the_body_equals_applying_tau_to_each_place(position, path):
    memory = SpatialMemory(10)
    memory.add(position, "wall")
    for motion in path:
        memory.move(motion)
        position = motion.to_end(position)
    [(x, y, _, _)] = memory
    assert (x, y) == pytest.approx(position, abs=1e-6)
    assert memory.at(position) == ["wall"]


def test_places_overlap_within_half_a_width_newest_first():
    memory = SpatialMemory(10)
    for position, content in [((1, 0), "old"), ((1.4, 0.4), "apart"), ((1.3, -0.3), "new")]:
        memory.add(position, content)
    assert memory.at((1, 0)) == ["new", "old"]


def test_a_place_lasts_for_the_persistence():
    memory = SpatialMemory(3)
    memory.add((1, 0), "wall")
    ages = []
    for _ in range(5):
        memory.decay()
        ages += [age for _, _, age, _ in memory]
    assert ages == [1, 2, 3]


def test_a_restored_memory_is_exact():
    memory, twin = SpatialMemory(5), SpatialMemory(5)
    for number in range(8):
        memory.add((1, 0.1 * number), number)
        memory.move(Motion(0.7, 0.1, 1.1))
        memory.decay()
    state.load(twin, json.loads(json.dumps(state.dump(memory))))
    assert list(twin) == list(memory)
