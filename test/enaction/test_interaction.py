import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eca_ros import Argument, Coupling, Enacted, InputError, Intended, Interaction, Motion

SUBMIT = Interaction("hit", action="submit", value=1, arguments=[Argument("start", 0, 10)])


def test_geometry_is_rounded_to_a_millionth():
    enacted = Enacted("step", [1 + 1e-9, -1e-9], Motion(0.1234567, 0, math.tau + 0.5)).canonical()
    assert enacted == Enacted("step", (1.0, 0.0), Motion(0.123457, 0.0, 0.5))


def test_a_half_turn_has_one_sign():
    left, right = (Enacted("u", None, Motion(yaw=yaw)).canonical() for yaw in (math.pi, -math.pi))
    assert left == right


@given(st.floats(-1e9, 1e9), st.floats(-100, 100))
def test_rounding_twice_changes_nothing(x, yaw):
    once = Enacted("step", (x, 0), Motion(x, 0, yaw)).canonical()
    assert once.canonical() == once


def test_numpy_numbers_become_plain_ones():
    enacted = Enacted("a", np.ones(2, np.float32), None, np.float32(2), np.arange(3)).canonical()
    assert {type(each) for each in (*enacted.position, enacted.reward, *enacted.sensed)} == {float}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"position": (math.nan, 0)}, "position must be finite"),
        ({"position": (1, 2, 3)}, r"position is \(x, y\)"),
        ({"displacement": Motion(y=1e300)}, "displacement must be finite"),
        ({"displacement": Motion(yaw=math.inf)}, "yaw must be finite"),
        ({"reward": math.nan}, "reward must be finite"),
        ({"sensed": (1, math.inf)}, "sensed number must be finite"),
        ({"sensed": (math.nan,)}, "sensed number must be finite"),
        ({"sensed": (0,) * 100_001}, "the limit is 100,000"),
    ],
)
def test_bad_numbers_are_refused(fields, cause):
    with pytest.raises(InputError, match=cause):
        Enacted("step", **fields).canonical()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Coupling([]), "1 to 100,000 interactions"),
        (lambda: Coupling([SUBMIT, SUBMIT]), "'hit' is used twice"),
        (lambda: Coupling([SUBMIT], place_size=0), "place_size"),
        (lambda: Coupling([SUBMIT], senses="symbol"), "did you mean 'symbols'"),
        (lambda: Interaction("", action="a", value=0), "label must be text"),
        (lambda: Interaction("a", action="a", value=math.nan), "must be finite"),
        (lambda: Argument("start", 3, 2), "low <= high"),
    ],
)
def test_bad_couplings_are_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


@pytest.mark.parametrize(
    ("intended", "cause"),
    [
        (Intended("hat", (1,)), "did you mean 'hit'"),
        (Intended("hit"), "takes 1 arguments"),
        (Intended("hit", (11,)), "from 0 to 10"),
        (Intended("hit", (1.5,)), "whole number"),
    ],
)
def test_bad_intentions_are_refused(intended, cause):
    with pytest.raises(InputError, match=cause):
        Coupling([SUBMIT]).resolve(intended)


def test_an_action_is_intended_by_its_name():
    count = Argument("count", 1, 3)
    coupling = Coupling([Interaction("rang", "ring", 1, (count,)), Interaction("x", "wait", 0)])
    assert coupling.intention("ring", 2) == Intended("rang", (2,))
    with pytest.raises(InputError, match="did you mean 'ring'"):
        coupling.intention("rign")
    with pytest.raises(InputError, match="takes 1 arguments"):
        coupling.intention("ring")
