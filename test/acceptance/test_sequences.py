"""The figures of docs/sequences.md. No seed here was used for tuning."""

from statistics import mean

import pytest
from small_loop_runs import from_every_pose, run

from eca_ros.eca.sequential import anticipation, contexts
from eca_ros.enaction.loop import live

pytestmark = pytest.mark.acceptance

SEEDS = (8000, 8001, 8002)
REPEAT = "popgym-RepeatPreviousEasy-v0"


def evaluated(task, seed, **parameters):
    """The mean return of 100 episodes with learning off, after 100,000 steps."""
    agent, world = run("eca", f"gym:{task}", seed, 100_000, parameters)
    agent.learning = False
    last = world.scores()["episodes"] + 101
    for enacted in live(agent, world, 100_000):
        if enacted.episode_ended and world.scores()["episodes"] == last:
            return round(world.scores()["return"], 3)
    return float("-inf")


def loop(first_seed=8000, **parameters):
    return from_every_pose("eca", first_seed, parameters, spatial=False)


@pytest.mark.parametrize("lesson", ["constant", "alternate", "second"])
def test_lesson(lesson):
    scores = [run("eca", f"lesson_{lesson}", seed, 1000)[1].scores() for seed in range(8000, 8040)]
    print(f"\nlatest mistake: step {max(each['settled_step'] for each in scores)}")
    assert all(each["settled_step"] <= 100 for each in scores)


@pytest.mark.parametrize("first_seed", [8000, 8100, 8200, 8300, 8400])
def test_small_loop_without_space(first_seed):
    figures = loop(first_seed)
    print(f"\n{figures}")
    assert figures["settled"] >= 40
    assert figures["bumps"] <= 9


def test_large_loop_without_space():
    figures = from_every_pose("eca", 8000, world="large_loop", spatial=False)
    print(f"\n{figures}")
    assert figures["settled"] >= 0.75 * figures["poses"]


@pytest.mark.parametrize(
    ("task", "least"),
    [
        (REPEAT, 0.8),
        ("MiniGrid-Empty-5x5-v0", 0.8),
        ("FrozenLake-v1", 0.5),
        ("CliffWalking-v1", -13),
        ("Taxi-v4", 5),
    ],
)
def test_outside_task(task, least):
    returns = [evaluated(task, seed) for seed in SEEDS]
    print(f"\n{task}: {returns}")
    assert mean(returns) >= least


def test_a_far_cue_is_found_within_reach():
    task = "popgym-RepeatPreviousMedium-v0"
    near, far = evaluated(task, 8000), evaluated(task, 8000, sequence_reach=32)
    print(f"\n{task}: {near} by default, {far} with a reach of 32")
    assert far >= 0.8


def test_memory_stays_within_its_budget():
    settings = {"spatial": False, "noise": 0.3}
    agent, world = run("eca", "gym:Taxi-v4", 1000, 0, {"memory": 1000})
    assert max(len(agent.composites) for _ in live(agent, world, 30_000)) <= 1010
    agent, world = run("eca", "changing_loops", 1000, 100_000, **settings)
    print(f"\n{len(agent.composites)} composites after 100,000 noisy steps")
    assert len(agent.composites) <= agent.parameters.memory


@pytest.mark.parametrize(
    "without",
    [{"sequence_length": 1}, {"sequence_foresight": 0}, {"sequence_curiosity": 0}],
    ids=str,
)
def test_the_loop_is_lost(without):
    figures = loop(**without)
    print(f"\n{figures}")
    assert figures["settled"] < 40


def test_without_caution_it_bumps():
    figures = loop(sequence_caution=0)
    print(f"\n{figures}")
    assert figures["bumps"] > 9


@pytest.mark.parametrize(
    ("module", "name", "value"), [(anticipation, "MOST_REHEARSED", 0), (contexts, "YOUTH", 1e9)]
)
def test_the_loop_is_settled_by_fewer(monkeypatch, module, name, value):
    whole = loop()
    monkeypatch.setattr(module, name, value)
    figures = loop()
    print(f"\n{figures}")
    assert figures["settled"] < whole["settled"]


def test_without_cues_the_cards_are_forgotten():
    earned = evaluated(REPEAT, 8000, sequence_reach=0)
    print(f"\n{earned}")
    assert earned < 0.8


def test_contexts_that_lengthen_unproven_fill_the_memory(monkeypatch):
    def known():
        return len(run("eca", "gym:FrozenLake-v1", 8000, 30_000)[0].sequences.contexts.known)

    proven = known()
    monkeypatch.setattr(contexts, "DISTRUST", 1.0)
    unproven = known()
    print(f"\n{unproven} contexts against {proven}")
    assert unproven > 3 * proven


@pytest.mark.xfail(reason="what must be remembered lies at no fixed distance", strict=True)
def test_the_first_card_is_remembered():
    earned = evaluated("popgym-RepeatFirstEasy-v0", 8000)
    print(f"\n{earned}")
    assert earned >= 0.8
