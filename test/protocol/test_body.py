import pytest
from protocol.network import COUPLING

from eca_ros import Enacted, InputError, Intended
from eca_ros.protocol.body import BodySide, RefusedError
from eca_ros.protocol.wire import REPLACED, RIVAL_AGENT, Request

GO = Intended("go")


@pytest.fixture
def body():
    return BodySide(COUPLING)


def ask(body, step, now, run="a", intended=GO):
    """Return what the body starts, if anything."""
    body.receive(Request(body.id, run, step, intended), now)
    return body.start(now)


def test_a_repeat_gets_the_same_answer_and_a_lower_step_none(body):
    assert ask(body, 5, 0) == GO
    assert ask(body, 5, 0.25) is None
    answer = body.answer(Enacted("stuck"), 77)
    assert body.receive(Request(body.id, "a", 5, GO), 100) == answer
    assert body.receive(Request(body.id, "a", 4, GO), 100) is None
    assert body.start(100) is None


def test_an_intention_for_another_body_is_refused_and_one_for_any_is_taken(body):
    assert BodySide(COUPLING).id != body.id
    with pytest.raises(RefusedError, match="another body"):
        body.receive(Request("recorded", "a", 1, GO), 0)
    body.receive(Request("", "a", 1, GO), 0)
    assert body.start(0) == GO


def test_another_run_needs_the_lease_to_lapse_and_retires_the_first(body):
    ask(body, 1, 0)
    body.answer(Enacted("go"), 0)
    assert body.receive(Request(body.id, "b", 1, GO), 0.99).fault == RIVAL_AGENT
    assert body.start(0.99) is None
    assert ask(body, 1, 1.0, "b") == GO
    body.answer(Enacted("go"), 0)
    assert body.receive(Request(body.id, "a", 2, GO), 1.5).fault == RIVAL_AGENT
    assert body.receive(Request(body.id, "a", 2, GO), 100).fault == REPLACED
    assert body.start(100) is None


def test_a_motion_ends_without_its_agent_but_does_not_resume_without_it(body):
    ask(body, 1, 0)
    assert body.proceed(5)
    assert ask(body, 1, 5, "b") is None
    body.report("blocked")
    assert not body.proceed(5)
    body.report("")
    assert not body.proceed(6)
    assert ask(body, 1, 7) is None
    assert body.proceed(7)


def test_a_new_run_replaces_a_halted_motion(body):
    ask(body, 1, 0)
    body.report("blocked")
    assert ask(body, 1, 2, "b", Intended("turn")) is None
    assert body.answer(Enacted("go"), 0) is None
    body.report("")
    assert body.start(3.5) is None
    assert ask(body, 1, 4, "b", Intended("turn")) == Intended("turn")


def test_a_lost_pose_drops_the_step_for_good(body):
    ask(body, 1, 0)
    old = body.id
    body.lose_pose()
    assert body.id != old
    assert not body.proceed(0)
    assert body.answer(Enacted("go"), 0) is None
    assert body.receive(Request(old, "a", 2, GO), 0) is None
    assert body.start(0) is None
    with pytest.raises(InputError, match="dropped"):
        body.receive(Request("", "a", 1, GO), 0)
    body.receive_announcement(old, 0)
    assert ask(body, 2, 0) == GO


@pytest.mark.parametrize(
    ("run", "step", "intended"),
    [("x", 1, Intended("fly")), ("x", 1, Intended("go", (3,))), ("x", 0, GO), ("x" * 999, 1, GO)],
)
def test_a_bad_intention_takes_neither_the_lease_nor_a_step(body, run, step, intended):
    with pytest.raises(InputError):
        ask(body, step, 0, run, intended)
    assert ask(body, 1, 0) == GO
