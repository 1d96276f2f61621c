import math

import pytest
from protocol.network import COUPLING

from eca_ros import Coupling, Enacted, InputError, Interaction, Motion, make_agent
from eca_ros.protocol.agent import AgentSide
from eca_ros.protocol.odometry import StampedPose
from eca_ros.protocol.wire import GAME_OVER, Announcement, Reply

SECOND = 10**9


class Ear:
    def __init__(self, *, uses_odometry=False):
        self.runs, self.sent, self.decisions = [], [], []
        self.begin, self.send = self.runs.append, self.sent.append
        self.record = self.decisions.append
        self.side = AgentSide(
            make_agent("random", COUPLING), Announcement("b", COUPLING, uses_odometry), self
        )

    def answer(self, enacted, stamp=0, now=0, fault=""):
        self.side.receive_reply(Reply(*self.sent[-1][1:3], stamp, enacted, fault), now)
        self.side.advance(now)

    def pose(self, stamp, x, now=0):
        self.side.receive_odometry(StampedPose(stamp, Motion(x)))
        self.side.advance(now)


def test_an_intention_is_repeated_four_times_a_second_through_a_fault():
    ear = Ear()
    ear.side.advance(0)
    ear.answer(None, fault="lidar is silent", now=0.1)
    assert "lidar is silent" in ear.side.waiting(0.1)
    for tick in range(1, 41):
        ear.side.advance(tick / 20)
    assert ear.sent == [ear.sent[0]] * 9
    assert ear.sent[0].step == 1
    assert "`enacted`" in ear.side.waiting(2)
    assert not ear.decisions
    assert not ear.side.game_over
    ear.answer(None, fault=GAME_OVER)
    assert ear.side.game_over


@pytest.mark.parametrize("bad", [Enacted("fly"), Enacted("go", position=(math.nan, 0))])
def test_a_bad_answer_is_not_learned_and_the_step_is_asked_again(bad):
    ear = Ear()
    ear.side.advance(0)
    with pytest.raises(InputError):
        ear.answer(bad)
    ear.side.advance(1)
    assert [request.step for request in ear.sent] == [1, 1]
    assert ear.side.agent.age == 0


def test_a_body_that_always_takes_seconds_is_reported_only_when_it_is_overdue():
    ear = Ear()
    ear.side.advance(0)
    ear.answer(Enacted("go"), now=3)
    assert not ear.side.waiting(7)
    assert "`enacted`" in ear.side.waiting(10)


def test_two_different_answers_to_one_step_are_noticed():
    ear = Ear()
    ear.side.advance(0)
    ear.answer(Enacted("go"))
    with pytest.raises(InputError, match="two bodies"):
        ear.side.receive_reply(Reply(ear.runs[0], 1, 0, Enacted("stuck")), 0)


def test_displacement_waits_for_the_first_sample_at_or_after_the_answer():
    ear = Ear(uses_odometry=True)
    ear.side.advance(0)
    assert not ear.sent
    assert "first pose" in ear.side.waiting(0)
    ear.pose(10, 1e6)
    ear.pose(20, 1e6 + 0.4)
    ear.answer(Enacted("go"), stamp=30)
    ear.pose(29, 1e6 + 0.9, now=5)
    assert len(ear.sent) == 1
    assert "`odom`" in ear.side.waiting(5)
    ear.pose(31, 1e6 + 1)
    ear.pose(40, 1e6 + 1.5)
    ear.pose(50, 1e6 + 1.7)
    ear.answer(Enacted("go"), stamp=40)
    assert [decision.enacted.displacement.x for decision in ear.decisions] == [1.0, 0.5]


@pytest.mark.parametrize(
    "samples",
    [[(101 * SECOND, 0.0)], [(101 * SECOND, 5000.0)], [(1, 7.1), (2, 7.1), (3, 7.1)]],
    ids=["to the origin", "far away", "in time"],
)
def test_a_reset_of_odometry_interrupts_and_teaches_no_motion(samples):
    ear = Ear(uses_odometry=True)
    ear.pose(100 * SECOND, 7.0)
    for sample in samples[:-1]:
        ear.pose(*sample)
    stamp, x = samples[-1]
    with pytest.raises(InputError, match="reset"):
        ear.pose(stamp, x)
    ear.side.advance(0)
    ear.answer(Enacted("go"), stamp=stamp + 1)
    ear.pose(stamp + 1, x + 1)
    assert [decision.enacted for decision in ear.decisions] == [
        None,
        Enacted("go", displacement=Motion(1.0)),
    ]


def test_a_richer_body_starts_a_new_run_and_an_unrelated_one_is_waited_out():
    ear = Ear()
    ear.side.advance(0)
    ear.side.receive_announcement(Announcement("c", Coupling([Interaction("sing", "sing", 1)])), 0)
    with pytest.raises(InputError, match="unrelated"):
        ear.side.advance(1)
    ear.side.advance(9)
    assert "fits" in ear.side.trouble(9)
    assert len(ear.sent) == 1

    richer = Coupling([*COUPLING.interactions, Interaction("sing", "sing", 1)])
    ear.side.receive_announcement(Announcement("d", richer), 9)
    ear.side.advance(10)
    assert ear.sent[-1][:3] == ("d", ear.runs[1], 1)
    assert ear.side.agent.coupling == richer
