import math

import pytest

from eca_ros import Coupling, Enacted, InputError, Interaction, make_agent
from eca_ros.catalog import encode_agent
from eca_ros.enaction.loop import StepCounter

ACTIONS = [Interaction(name, action=name, value=0) for name in "abcdefgh"]


def test_an_intention_stands_until_it_is_answered():
    agent = make_agent("random", Coupling(ACTIONS))
    assert len({agent.intend() for _ in range(20)}) == 1


@pytest.mark.parametrize("enacted", [Enacted("z"), Enacted("a", position=(math.inf, 0))])
def test_bad_input_never_reaches_memory(enacted):
    agent = make_agent("random", Coupling(ACTIONS))
    agent.intend()
    before = encode_agent(agent)
    with pytest.raises(InputError):
        agent.learn(enacted)
    assert encode_agent(agent) == before


def test_an_open_coupling_admits_an_outcome_of_the_intended_action():
    agent = make_agent("random", Coupling(ACTIONS, open=True))
    intended = agent.intend()
    agent.learn(Enacted("new", reward=2))
    assert agent.repertoire.interactions[-1] == Interaction("new", intended.label, 2)


def test_a_dropped_intention_takes_a_step_and_is_not_learned():
    life = StepCounter(make_agent("random", Coupling(ACTIONS)))
    dropped, learned = life.interrupt(), life.learn(Enacted("a"))
    assert (dropped.step, dropped.enacted) == (1, None)
    assert (learned.step, learned.enacted, life.agent.age) == (2, Enacted("a"), 1)
