"""What `eca` achieves without space; see docs/results.md. No seed here was used for tuning."""

from statistics import mean, median

import pytest
from small_loop_runs import from_every_pose, run

from eca_ros.enaction.loop import live
from eca_ros.worlds.classic.pomdp import SCORED_STEPS

pytestmark = pytest.mark.acceptance

SEEDS = (9000, 9001, 9002)
REPEAT = "popgym-RepeatPreviousEasy-v0"
TASKS = [
    "cheese", "tiger", "blind_grid", "rock_paper_scissors", "kuhn_poker", "woods101", "maze6",
    "coloured_room", "t_maze",
]  # fmt: skip


def share(task, seed, steps=30_000, parameters=None, **settings):
    """The share of the way from a trivial policy to the optimum, with learning off."""
    agent, world = run("eca", task, seed, steps, parameters, **settings)
    agent.learning = False
    list(live(agent, world, SCORED_STEPS))
    return round(world.scores()["share"], 3)


def evaluated(task, seed, **parameters):
    """The mean return of 100 episodes with learning off, after 100,000 steps."""
    agent, world = run("eca", f"gym:{task}", seed, 100_000, parameters, masks=False)
    agent.learning = False
    last = world.scores()["episodes"] + 101
    for enacted in live(agent, world, 100_000):
        if enacted.episode_ended and world.scores()["episodes"] == last:
            return round(world.scores()["return"], 3)
    return float("-inf")


def loop(first_seed=9000, **parameters):
    return from_every_pose("eca", first_seed, parameters, spatial=False)


@pytest.mark.parametrize("task", TASKS)
def test_hidden_state(task):
    assert share(task, 9000) >= 0.85


@pytest.mark.soak
@pytest.mark.parametrize(
    ("task", "steps"),
    [
        *[(task, 30_000) for task in TASKS],
        ("tiger", 12_500),
        ("blind_grid", 12_500),
        ("rock_paper_scissors", 5000),
    ],
)
def test_hidden_state_over_ten_seeds(task, steps):
    shares = sorted(share(task, seed, steps) for seed in range(9000, 9010))
    print(f"\n{task}: {shares}")
    assert median(shares) >= 0.95
    assert steps < 30_000 or shares[1] >= 0.85


@pytest.mark.soak
def test_a_sign_is_remembered_for_70_steps():
    assert median(share("t_maze", seed, 100_000, length=70) for seed in SEEDS) >= 0.95


@pytest.mark.parametrize(
    ("lesson", "latest"), [("constant", 16), ("alternate", 19), ("second", 49)]
)
def test_lesson(lesson, latest):
    scores = [run("eca", f"lesson_{lesson}", seed, 1000)[1].scores() for seed in range(9000, 9040)]
    print(f"\nlatest mistake: step {max(each['settled_step'] for each in scores)}")
    assert all(each["settled_step"] <= latest for each in scores)


@pytest.mark.parametrize(
    "first_seed", [9000, *(pytest.param(n, marks=pytest.mark.soak) for n in range(9100, 9500, 100))]
)
def test_small_loop_without_space(first_seed):
    figures = loop(first_seed)
    print(f"\n{figures}")
    assert figures["settled"] >= 40
    assert figures["bumps"] <= 9


@pytest.mark.soak
def test_large_loop_without_space():
    figures = from_every_pose("eca", 9000, world="large_loop", spatial=False)
    print(f"\n{figures}")
    assert figures["settled"] >= 0.75 * figures["poses"]


@pytest.mark.soak
@pytest.mark.parametrize(
    ("task", "least"),
    [
        (REPEAT, 0.97),
        ("popgym-RepeatFirstEasy-v0", 0.95),
        ("MiniGrid-Empty-5x5-v0", 0.94),
        ("FrozenLake-v1", 0.6),
        ("CliffWalking-v1", -13),
        ("Taxi-v4", 7.4),
    ],
)
def test_outside_task(task, least):
    returns = [evaluated(task, seed) for seed in SEEDS]
    print(f"\n{task}: {returns}")
    assert mean(returns) >= least


@pytest.mark.soak
def test_a_far_cue_is_found_within_reach():
    earned = evaluated("popgym-RepeatPreviousMedium-v0", 9000, sequence_reach=32)
    print(f"\n{earned}")
    assert earned >= 0.8


@pytest.mark.soak
def test_memory_stays_within_its_budget():
    agent, world = run("eca", "gym:Taxi-v4", 1000, 0, {"memory": 1000})
    assert max(len(agent.composites) for _ in live(agent, world, 30_000)) <= 1010
    agent, _ = run("eca", "changing_loops", 1000, 100_000, spatial=False, noise=0.3)
    print(f"\n{len(agent.composites)} composites after 100,000 noisy steps")
    assert len(agent.composites) <= agent.parameters.memory


@pytest.mark.soak
@pytest.mark.parametrize(
    "without",
    [{"sequence_length": 1}, {"sequence_discount": 0}, {"sequence_curiosity": 0}],
    ids=str,
)
def test_the_loop_is_lost(without):
    figures = loop(**without)
    print(f"\n{figures}")
    assert figures["settled"] < 40


@pytest.mark.soak
def test_without_caution_it_bumps():
    figures = loop(sequence_caution=0)
    print(f"\n{figures}")
    assert figures["bumps"] > 9


@pytest.mark.soak
@pytest.mark.parametrize(
    ("task", "without"),
    [
        ("tiger", "sequence_states"),
        ("coloured_room", "sequence_states"),
        ("t_maze", "sequence_reach"),
    ],
)
def test_each_model_is_needed(task, without):
    earned = share(task, 9000, parameters={without: 0})
    print(f"\n{task} with {without}=0: {earned}")
    assert earned < 0.95
