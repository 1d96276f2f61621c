import json
import math
import random
import runpy
from pathlib import Path

import pytest

from eca_ros import Coupling, Enacted, Interaction
from eca_ros.conformance import check_agent
from eca_ros.eel.decision import draw, weight
from eca_ros.eel.general import GeneralEel
from eca_ros.eel.patterns import PatternMemory
from eca_ros.eel.policies import PolicyMemory
from eca_ros.eel.representation import Representation
from eca_ros.eel.sampling import density

EXAMPLE = Path(__file__).parents[2] / "examples/own_representation.py"


class Readings(Representation):
    epsilon = 0.1

    def ground(self, number, enacted):
        return [enacted.sensed]


def policies(capacity, selection="sampling", seed=0):
    chance = random.Random(seed)
    return PolicyMemory(
        Readings(), capacity, chance, forgetting=0.5, beta=0.75, selection=selection
    )


def admitted(held, newcomer, gain, selection="sampling"):
    """Return how often a newcomer gets into a full memory."""
    count = 0
    for seed in range(1500):
        memory = policies(len(held), selection, seed)
        for place, utility in held.items():
            memory.learn((place,), 0, 1.0, utility)
        count += memory.learn((newcomer,), 0, 1.0, gain) is not None
        assert len(memory) == len(held)
    return count / 1500


def test_a_near_pattern_reinforces_its_exemplar_by_equation_12():
    memory = PatternMemory(Readings(), 2, 0.75)
    for reading in (1.0, 1.05, 2.0):
        assert memory.perceive({(reading,): 1}) == []
    assert memory.utility((1.0,)) == pytest.approx((0.25 * 0.75 + 0.25) * 0.75)
    assert memory.perceive({(3.0,): 1}) == [(2.0,)]


def test_a_near_experience_is_merged_even_while_there_is_room():
    memory = policies(5)
    first = memory.learn((1.0,), 0, 4.0)
    memory.decay()
    assert memory.learn((1.08,), 0, 2.0) is first
    assert (*first.pattern, first.expected_reward) == pytest.approx((1.04, 3.0))
    assert memory.utility(first) == 1.5
    assert memory.learn((1.04,), 1, 2.0) is not first


def test_a_settled_expected_reward_follows_equation_17():
    memory = policies(1)
    for reward in [8.0] * 10 + [0.0]:
        policy = memory.learn((1.0,), 0, reward)
    assert policy.expected_reward == pytest.approx(0.75 * 8)


def test_step_7_admits_a_lone_newcomer_in_proportion_to_its_utility():
    assert admitted({0: 4.0, 5: 9.0}, 10, 1.0) == pytest.approx(1 / 4, abs=0.04)


def test_step_8_turns_away_a_newcomer_where_memory_is_dense():
    crowd = density([(0.15, 5.0)], 0.1**2)
    assert crowd == pytest.approx(5 * math.exp(-2.25))
    assert admitted({0: 1.0, 5: 5.0}, 5.15, 1.0) == pytest.approx(1 - crowd, abs=0.04)


def test_utilities_of_0_divide_nothing():
    assert admitted({0: 0.0}, 10, 0.0) == 0
    assert admitted({0: 0.0}, 10, 1.0) == 1


@pytest.mark.parametrize(("by_rate", "evicted"), [(False, 5), (True, 0)])
def test_by_rate_a_young_policy_outlasts_an_old_one_that_earns_less_a_step(by_rate, evicted):
    memory = PolicyMemory(
        Readings(), 2, random.Random(0), forgetting=0.9999, beta=0.9, by_rate=by_rate
    )
    memory.learn((0,), 0, 1.0, 5.0)
    memory.decay(1000)
    memory.decay()
    memory.learn((5,), 0, 1.0, 2.0)
    memory.learn((10,), 0, 1.0, 9.0)
    assert {policy.pattern[0] for policy in memory} == {0, 5, 10} - {evicted}


def test_the_two_plain_selections():
    assert [admitted({0: 2.0}, 10, gain, "top") for gain in (1.0, 3.0)] == [0, 1]
    assert admitted({0: 2.0}, 10, 1.0, "random") == 1


def test_algorithm_2_draws_by_the_weights_of_equation_9():
    weights = [weight(4.0, 0.5), weight(4.0, 0.5, distance=1.0, sigma=1 / math.log(3)), 0.0]
    chance = random.Random(0)
    drawn = [draw(weights, chance) for _ in range(2000)]
    assert [drawn.count(each) / 2000 for each in range(3)] == pytest.approx(
        [0.75, 0.25, 0], abs=0.03
    )


@pytest.mark.parametrize("episodic", [False, True])
def test_a_continuous_task_is_learned_from_a_representation_alone(episodic):
    class Sorter(GeneralEel):
        representation = Readings

    bins = [Interaction(name, name, 0) for name in ("small", "large")]
    agent, chance = Sorter(Coupling(bins)), random.Random(0)
    size, right = 0.0, []
    for _ in range(1000):
        label = agent.intend().label
        right.append((label == "large") == (size > 0.5))
        size = chance.random()
        agent.learn(Enacted(label, reward=right[-1] - 3, sensed=(size,), episode_ended=episodic))
    assert sum(right[-300:]) > 270
    json.dumps(agent.knowledge(), allow_nan=False)


def test_the_example_is_short_learns_its_lesson_and_keeps_the_contract():
    assert len(EXAMPLE.read_text(encoding="utf-8").splitlines()) < 40
    assert runpy.run_path(str(EXAMPLE), run_name="__main__")["world"].scores()["valence"] > 0.9
    check_agent(f"{EXAMPLE}:Echo", world="lesson_alternate")
