"""The messages of each step, read from their bytes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rclpy.serialization import serialize_message

from eca_ros import Enacted, InputError, Intended, Motion
from eca_ros.nodes.support import topics
from eca_ros.nodes.support.steps import read_reply, read_request
from eca_ros.storage.messages.building import Messages

pytestmark = pytest.mark.ros

MESSAGES = Messages(topics.message_type)
TEXTS = st.text("aé", max_size=9)


@given(TEXTS, TEXTS, TEXTS, st.lists(st.integers(0, 2**60), min_size=2, max_size=2))
def test_messages_that_differ_only_in_stamp_and_step_keep_their_own(frame, body, run, numbers):
    intended, enacted = Intended("hit", (1, 2)), Enacted("step", (1.0, 0.0), Motion(1.0))
    for number in numbers:
        header, step = MESSAGES.header(number, frame), number + 1
        request = serialize_message(MESSAGES.intended(intended, header, body, run, step))
        assert read_request(request) == (body, run, step, intended)
        answer = serialize_message(MESSAGES.enacted(enacted, header, run, step))
        assert read_reply(answer) == (run, step, number, enacted, "")
        fault = serialize_message(MESSAGES.fault("stuck", header, run, step))
        assert read_reply(fault) == (run, step, number, None, "stuck")


@pytest.mark.parametrize("size", [0, 3, 14, 30, 44, 60])
def test_a_cut_message_is_refused(size):
    data = serialize_message(MESSAGES.enacted(Enacted("step"), MESSAGES.header(1), "run", 1))
    with pytest.raises(InputError):
        read_reply(data[:size])
