import pytest

from eca_ros import live, make_agent, make_world
from eca_ros.experiments.trial import Evaluation, Trial, attempt

LEARNER = """
from eca_ros import Agent, Intended

class Stubborn(Agent):
    '''Stays put on a frozen lake while it learns, and otherwise goes for the goal.'''
    at = "0"

    def choose(self):
        way = {"0": 1, "4": 1, "8": 2, "9": 1, "13": 2, "14": 2}
        return Intended(f"a{0 if self.learning else way[self.at]}")

    def assimilate(self, number, enacted):
        self.at = enacted.label.split(":")[-1]
"""


@pytest.mark.parametrize(
    ("name", "parameters", "steps"),
    [("food", {"noise": 0.1}, 333), ("stripes", {"occurrences": 300}, 0)],
)
def test_a_trial_is_the_run_that_the_same_seed_gives_in_python(name, parameters, steps):
    outcome = attempt(Trial("random", {}, name, parameters, seed=5, steps=steps))
    world = make_world(name, seed=5, **parameters)
    lived = live(make_agent("random", world.coupling, seed=5), world, steps or None)
    history = [world.scores() for _ in lived]
    assert outcome.scores == pytest.approx(history[-1], nan_ok=True)
    assert outcome.steps[-1] == len(history)
    assert 40 <= len(outcome.steps) <= 100
    for score, curve in outcome.curves.items():
        assert list(curve) == pytest.approx(
            [history[s - 1][score] for s in outcome.steps], nan_ok=True
        )


def test_evaluation_counts_whole_episodes_with_learning_off(tmp_path):
    (tmp_path / "mine.py").write_text(LEARNER)
    lake = "gym:FrozenLake-v1", {"options": "{is_slippery: false}"}
    trial = Trial(
        f"{tmp_path}/mine.py:Stubborn", {}, *lake, 0, 197, evaluate=Evaluation(episodes=10)
    )
    scores = attempt(trial).scores
    assert (scores["episodes"], scores["return"]) == (1, 0)
    assert (scores["eval_episodes"], scores["eval_return"]) == (10, 1)


def test_evaluation_leaves_the_scores_of_training_as_they_were():
    trial = Trial("random", {}, "small_loop", {}, seed=0, steps=400)
    trained, longer = attempt(trial).scores, attempt(trial._replace(steps=700)).scores
    scores = attempt(trial._replace(evaluate=Evaluation(steps=300))).scores
    assert scores["bumps"] == trained["bumps"] == longer["bumps"] - scores["eval_bumps"]
    assert scores["eval_valence"] == pytest.approx(longer["valence"])


def test_a_game_that_is_over_cannot_be_evaluated():
    trial = Trial("random", {}, "stripes", {"occurrences": 9}, 0, 0, evaluate=Evaluation(steps=5))
    assert "lower steps" in attempt(trial).error


def test_an_agent_that_draws_from_the_global_generator_is_seeded_too(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import random\nfrom eca_ros.baselines.chance import RandomAgent\n"
        "class Careless(RandomAgent):\n"
        "    def choose(self):\n        return random.choice(self.repertoire.intentions)\n"
    )
    trial = Trial(f"{tmp_path}/mine.py:Careless", {}, "small_loop", {}, seed=0, steps=200)
    first, again, other = (attempt(trial._replace(seed=s)).curves["valence"] for s in (0, 0, 1))
    assert first == again != other
