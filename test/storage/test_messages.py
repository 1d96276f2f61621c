import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eca_ros import (
    Enacted,
    Explanation,
    InputError,
    Intended,
    Motion,
    Proposal,
    make_agent,
    make_world,
)
from eca_ros.catalog import describe_run
from eca_ros.enaction.explanation import Place
from eca_ros.enaction.loop import Decision
from eca_ros.enaction.world import Scene
from eca_ros.storage.messages import parsing
from eca_ros.storage.messages.building import Messages
from eca_ros.storage.messages.typestore import typestore

messages = Messages(typestore().types.__getitem__, np.asarray)
HEADER = messages.header(1_500_000_000)

numbers = st.floats(-1e6, 1e6)
angles = st.floats(-7, 7) | st.sampled_from([math.pi, -math.pi])
answers = st.builds(
    Enacted,
    st.just("étape"),
    st.none() | st.tuples(numbers, numbers),
    st.none() | st.builds(Motion, numbers, numbers, angles),
    st.none() | numbers,
    st.lists(numbers, max_size=3).map(tuple),
    st.booleans(),
).map(Enacted.canonical)


def sent(message):
    store, name = typestore(), message.__msgtype__
    return store.deserialize_cdr(store.serialize_cdr(message, name), name)


@given(answers)
def test_an_answer_arrives_with_the_same_numbers(enacted):
    assert parsing.read_enacted(sent(messages.enacted(enacted, HEADER, "run", 1))) == enacted


@given(st.none() | answers)
def test_a_decision_arrives_whole(enacted):
    explanation = Explanation(
        [Proposal(("a", "b"), "habit", 0.5)], ("a", "b"), 1, 2, [Place(1, 0, 2, "a", 0)], [("a",)]
    )
    decision = Decision(7, Intended("b", (1, 2)), explanation, enacted)
    assert parsing.read_decision(sent(messages.decision(decision, HEADER, "run"))) == decision


def test_a_run_carries_its_coupling_and_state():
    run = describe_run(make_agent("random", make_world("stripes").coupling), resumed=True)
    assert run.state
    assert parsing.read_run(sent(messages.run(run, HEADER, "run"))) == run


def test_the_scene_is_sent_at_the_start_and_when_it_changes():
    world = make_world("lesson_second")
    world.scene = Scene("grid", ("#.#",))

    def scene_at(step):
        return parsing.read_truth(sent(messages.truth(world, HEADER, "run", step)), Scene()).scene

    assert scene_at(0) == world.scene
    assert scene_at(5) == Scene()
    world.scene = Scene("grid", ("###", "#.#", "###"))
    assert scene_at(6) == world.scene


def test_a_zero_quaternion_is_refused():
    message = messages.enacted(Enacted("step", None, Motion()), HEADER, "run", 1)
    message.displacement[0].rotation.w = 0.0
    with pytest.raises(InputError, match="not a rotation"):
        parsing.read_enacted(message)
