import numpy as np
import pytest
from eel_runs import play

from eca_ros import InputError, make_agent, make_world
from eca_ros.conformance import check_agent
from eca_ros.eel.signal.extrema import Extrema
from eca_ros.eel.signal.representation import relative_distance


def test_equation_15_is_the_largest_relative_difference():
    assert relative_distance((1, 10, 0), (3, 11, 0)) == 0.5
    assert relative_distance((1, 10), (-1, 10)) == 1


def test_a_half_period_is_a_slope_and_a_duration():
    assert Extrema().follow([5, 3, 1, 2, 3, 4, 7, 6, 1, 2]) == [[(1.5, 4)], [(-3, 2)]]


@pytest.mark.parametrize(
    "settings",
    [{}, {"noise": 0.5}, {"time_scale": 2}, {"time_scale": 0.5}, {"cover_length": 10}],
    ids=str,
)
def test_eel_covers_nearly_every_period_within_its_memory(settings):
    scores, agent = play("eel", "lorenz", samples=50_000, **settings)
    assert min(scores["second_half_efficiency"], scores["second_half_accuracy"]) > 94
    knowledge = agent.knowledge()
    assert 0 < len(knowledge["patterns"]) <= 100
    assert 0 < len(knowledge["policies"]) <= 30


def test_the_phase_is_learned_from_the_reward():
    def delay(cover_length):
        _, agent = play("eel", "lorenz", samples=30_000, cover_length=cover_length)
        return agent.knowledge()["policies"][0]["delay"]

    assert delay(20) > delay(90) + 15


def test_eel_needs_no_particular_units(tmp_path):
    wave = np.sin(np.arange(30_000) / 40) + np.random.default_rng(0).normal(0, 0.2, 30_000)
    np.savetxt(tmp_path / "wave.csv", 1e-6 * wave - 3)
    scores, _ = play("eel", tmp_path / "wave.csv")
    assert min(scores["second_half_efficiency"], scores["second_half_accuracy"]) > 94


def test_eel_learns_to_abstain_where_no_start_can_succeed(tmp_path):
    np.savetxt(tmp_path / "saw.csv", -(np.arange(20_000) % 100))
    scores, _ = play("eel", tmp_path / "saw.csv")
    assert scores["second_half_failures"] < 25  # Of 100 periods.


def test_the_papers_agent_beats_rsa():
    paper, rsa = (play(name, "lorenz", samples=40_000)[0] for name in ("eel-paper", "rsa"))
    assert paper["efficiency"] > rsa["efficiency"]
    assert paper["accuracy"] > 3 * rsa["accuracy"]


@pytest.mark.parametrize("name", ["eel", "eel-paper"])
def test_a_tight_memory_keeps_the_contract(name):
    check_agent(name, world="lorenz", steps=4000, pattern_memory=3, policy_memory=2)


def test_the_papers_agent_refuses_a_body_that_the_paper_has_no_settings_for():
    with pytest.raises(InputError, match="use eel"):
        make_agent("eel-paper", make_world("small_loop").coupling)
