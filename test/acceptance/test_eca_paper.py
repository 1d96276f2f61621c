import pytest
from small_loop_runs import from_every_pose

from eca_ros import make_agent, make_world
from eca_ros.enaction.loop import live, trace

pytestmark = pytest.mark.acceptance


@pytest.mark.parametrize("first_seed", [1000, 2000, 3000])
def test_the_architecture_settles_and_bumps_far_less_than_its_sequential_system(first_seed):
    whole = from_every_pose("eca-paper", first_seed)
    alone = from_every_pose("eca-sequential", first_seed)
    print(f"\neca-paper {whole}\neca-sequential {alone}")
    assert whole["settled"] >= 30
    assert whole["bumps"] <= 4
    assert alone["bumps"] >= 3 * whole["bumps"]


def test_the_papers_run():
    world = make_world("small_loop")
    agent = make_agent("eca-paper", world.coupling)
    first_enacted = {}
    for decision in trace(agent, world, 1000):
        shown = decision.explanation
        if shown.sequence[shown.progress :] == (decision.enacted.label,):
            first_enacted.setdefault(shown.level, (decision.step, shown.sequence))
    scores = world.scores()
    print(f"\n{scores}\nfirst enacted whole, by level: {first_enacted}")
    print(agent.knowledge()["bundles"])
    assert scores["settled"]
    assert scores["bumps"] <= 4
    assert {2, 3} <= first_enacted.keys()


def test_the_work_of_a_step_does_not_grow_with_age():
    world = make_world("small_loop")
    agent = make_agent("eca-paper", world.coupling)
    proposed = []
    for steps in (1000, 98_000, 1000):
        weighed = sum(len(agent.sequential.propose()) for _ in live(agent, world, steps))
        proposed.append(weighed / steps)
    print(f"\nproposals a step: {proposed}; composites: {len(agent.composites)}")
    assert proposed[-1] <= 2 * proposed[0]


def test_without_the_curiosity_that_the_paper_omits_most_poses_do_not_settle():
    incurious = from_every_pose("eca-paper", 1000, {"curiosity": 0})
    print(f"\ncuriosity=0 {incurious}")
    assert incurious["settled"] < incurious["poses"] / 2
