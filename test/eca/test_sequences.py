import random
from pathlib import Path

import pytest
from small_loop_runs import run

from eca_ros import Coupling, Enacted, Interaction, load_agent, make_agent, make_world
from eca_ros.catalog import decode_agent, encode_agent
from eca_ros.eca.composites import Composites
from eca_ros.eca.sequential import belief_model, cues, system
from eca_ros.eca.sequential.parameters import SequenceParameters
from eca_ros.enaction.loop import live, trace
from eca_ros.enaction.repertoire import Repertoire

COUPLING = Coupling(
    [Interaction(f"{a}{sign}", a, value) for a in "ab" for sign, value in (("+", 1), ("-", -1))]
)


def play(agent, good, steps):
    """Give `good` the actions so far, and return the signs that came of them."""
    actions = ""
    for _ in range(steps):
        actions += agent.intend().label[0]
        yield agent.learn(Enacted(actions[-1] + "-+"[good(actions)])).label[1]


@pytest.mark.parametrize("lesson", ["constant", "alternate", "second"])
@pytest.mark.parametrize("seed", range(3))
def test_each_lesson_is_learned_within_100_steps(lesson, seed):
    assert run("eca", f"lesson_{lesson}", seed, 300)[1].scores()["settled_step"] <= 100


def test_a_longer_regularity_is_found():
    signs = list(play(make_agent("eca", COUPLING), lambda actions: actions[-4:] == "abba", 600))
    assert signs[-90:].count("+") == 30


def test_a_reversed_rule_is_learned_again():
    agent = make_agent("eca", COUPLING)
    for favourite in "ab":
        signs = list(play(agent, lambda actions: actions[-1] == favourite, 1500))  # noqa: B023
        assert set(signs[-100:]) == {"+"}


def test_it_tours_without_space_enacting_wholes_for_reasons_that_it_shows():
    world = make_world("small_loop", spatial=False)
    shown = [each.explanation for each in trace(make_agent("eca", world.coupling), world, 1500)]
    assert world.scores()["settled"]
    assert any(each.progress > 0 for each in shown)
    for each in shown:
        totals = {}
        for labels, _, weight in each.proposals:
            totals[labels] = totals.get(labels, 0) + weight
        assert totals[each.sequence] == max(totals.values())


def test_each_memory_is_dated_from_the_present_step_even_within_a_composite():
    world = make_world("small_loop", spatial=False)
    decisions = list(trace(make_agent("eca", world.coupling), world, 600))
    assert any(each.explanation.progress and each.explanation.memories for each in decisions)
    for now, each in enumerate(decisions):
        for label, age in each.explanation.memories:
            assert decisions[now - age].enacted.label == label


def test_the_mildest_actions_are_tried_first():
    world = make_world("small_loop", spatial=False)
    first = [each.label for each in live(make_agent("eca", world.coupling), world, 6)]
    assert [label[:4] for label in first] == ["feel"] * 3 + ["turn"] * 2 + ["step"]


def test_a_cue_is_heeded_across_a_gap():
    coupling = Coupling([Interaction(f"{a}{card}", a, 0) for a in "012" for card in "012"])
    agent, chance, cards, rewards = make_agent("eca", coupling), random.Random(0), "0" * 6, []
    for step in range(1600):
        agent.learning = step < 1500
        action = agent.intend().label[0]
        rewards.append(float(action == cards[-6]))
        cards += chance.choice("012")
        agent.learn(Enacted(action + cards[-1], reward=rewards[-1]))
    assert sum(rewards[-100:]) >= 95
    assert "cue" in {proposal.source for proposal in agent.explain().proposals}
    label, age = agent.explain().memories[0]
    assert (label[1], age) == (cards[-6], 6)


def test_with_learning_off_it_takes_the_best_way_that_it_knows():
    agent, world = run("eca", "gym:FrozenLake-v1", 0, 3000, options="{is_slippery: false}")
    agent.learning = False
    assert sum(each.reward for each in live(agent, world, 126)) >= 20  # The shortest way takes 6.


def test_a_full_memory_forgets_contexts_and_is_still_saved_exactly():
    coupling = Coupling([Interaction(f"{a}{n}", a, n % 3) for a in "ab" for n in range(8)])
    agent, chance = make_agent("eca", coupling, memory=1000), random.Random(0)
    twin = None
    for step in range(3000):
        if step == 2500:
            twin = decode_agent(encode_agent(agent))
        enacted = Enacted(f"{agent.intend().label[0]}{chance.randrange(8)}")
        agent.learn(enacted)
        if twin:
            twin.intend()
            twin.learn(enacted)
    assert 1000 <= len(agent.composites) <= 1010
    assert encode_agent(twin) == encode_agent(agent)


def valence(agent, world, steps):
    """The mean value of some steps with learning off."""
    agent.learning = False
    values = world.coupling.by_label
    return sum(values[each.label].value for each in live(agent, world, steps)) / steps


@pytest.fixture(scope="module")
def tiger():
    """An agent that has met the tiger for 8,000 steps, as bytes."""
    world = make_world("tiger", seed=1)
    agent = make_agent("eca", world.coupling, seed=1)
    list(live(agent, world, 8000))
    return encode_agent(agent)


def test_it_opens_the_door_that_it_has_heard_enough_about(tiger):
    assert valence(decode_agent(tiger), make_world("tiger"), 3000) > 0.3  # Listening earns -1.


def test_it_names_what_it_heard_as_its_reason_to_open_a_door(tiger):
    agent = decode_agent(tiger)
    agent.learning = False
    agent.interrupt()
    heard = 0
    while agent.intend().label.startswith("listen") and heard < 5:
        agent.learn(Enacted("listen:left:-1"))
        heard += 1
    explanation = agent.explain()
    assert explanation.sequence == ("open_right:gold:10",)
    assert explanation.proposals[0].source == "belief"
    assert explanation.memories == tuple(("listen:left:-1", n) for n in range(heard, 0, -1))


def test_hidden_state_is_saved_exactly_at_any_step_and_explaining_changes_nothing(tiger):
    agent, twin, world = decode_agent(tiger), decode_agent(tiger), make_world("tiger")
    for step in range(300):
        if step % 7 == 0:
            twin = decode_agent(encode_agent(twin))
        twin.explain()
        enacted = world.enact(agent.intend())
        assert twin.intend() == agent.intend()
        agent.learn(enacted)
        twin.learn(enacted)
    assert encode_agent(twin) == encode_agent(agent)


def test_a_sign_is_carried_down_a_corridor_and_named_at_the_fork():
    world = make_world("t_maze", length=12)
    agent = make_agent("eca", world.coupling, sequence_states=0)
    list(live(agent, world, 8000))
    assert valence(agent, world, 1300) > 0.95 * world.best_valence
    next(each for each in live(agent, world, 13) if "fork" in each.label)
    label, age = agent.explain().memories[0]
    assert (f"sign_{agent.intend().label.split(':')[0]}" in label, age) == (True, 13)


def test_the_oldest_interaction_that_is_remembered_can_be_a_cue():
    memory = cues.Cues(reach=8)
    for trial in range(60):
        memory.forget_situation()
        for number in (100, trial % 2, *range(10, 9 + cues.MOST_RECALLED)):
            memory.follow(number)
        heeded = memory.heeded({0: 0.5}, exploring=False)
        memory.learn(0, trial % 2, expected=0.5, span=1)
    assert heeded == {0: cues.Cue(number=1, age=cues.MOST_RECALLED, reward=1)}


def test_a_safe_and_rewarding_life_is_not_put_at_risk():
    agent, world = run("eca", "small_loop", 0, 1000, spatial=False)
    bumps = world.scores()["bumps"]
    list(live(agent, world, 2000))
    assert world.scores()["bumps"] == bumps


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scale", [0, 1e-60, 1e60])
def test_the_size_of_rewards_does_not_matter(scale):
    world = make_world("rock_paper_scissors")
    coupling = Coupling([Interaction(x.label, x.action, 0) for x in world.coupling.interactions])
    agent = make_agent("eca", coupling, sequence_states=8)
    for _ in range(1300):
        label = world.enact(agent.intend()).label
        agent.learn(Enacted(label, reward=scale * world.coupling.by_label[label].value))
    assert decode_agent(encode_agent(agent)).intend() == agent.intend()


def test_a_new_action_is_tried_and_then_planned_with(tiger):
    agent = decode_agent(tiger)
    better = Interaction("leave", "leave", 5)
    agent.adopt(Coupling([*agent.coupling.interactions, better]))
    world, left = make_world("tiger"), []
    for step in range(700):
        agent.learning = step < 600
        left.append(agent.intend().label == "leave")
        agent.learn(Enacted("leave") if left[-1] else world.enact(agent.intend()))
    assert sum(left[-100:]) > 90


def test_memory_stops_growing(monkeypatch):
    monkeypatch.setattr(belief_model, "REPLAY", 500)
    monkeypatch.setattr(belief_model, "MOST_COUNTS", 3000)
    monkeypatch.setattr(cues, "MOST_CUES", 200)
    coupling = Coupling([Interaction(f"{a}{n}", a, n % 3) for a in "ab" for n in range(12)])
    agent, chance, sizes = make_agent("eca", coupling, memory=1000), random.Random(0), []
    for step in range(1, 4001):
        agent.learn(Enacted(f"{agent.intend().label[0]}{chance.randrange(12)}"))
        if step % 2000 == 0:
            sizes.append(len(str(agent.snapshot())))
    assert sizes[1] < 1.1 * sizes[0]


def test_outcomes_too_varied_for_hidden_state_are_left_to_the_contexts(tiger, monkeypatch):
    monkeypatch.setattr(belief_model, "MOST_SYMBOLS", 8)
    agent, world = decode_agent(tiger), make_world("tiger")
    for step in range(250):
        agent.explain()
        agent.learn(world.enact(agent.intend())._replace(reward=-(2.0 ** (step % 5))))
    assert "belief" not in {each.source for each in agent.explain().proposals}


def test_it_learns_by_watching():
    agent, chance, last = make_agent("eca", COUPLING), random.Random(0), ""
    for _ in range(200):
        action = chance.choice("ab")
        agent.learn(Enacted(action + "-+"[action != last]))
        last = action
    agent.learning = False
    assert set(list(play(agent, lambda actions: actions[-2:] in ("ab", "ba"), 20))[1:]) == {"+"}


def test_steps_taken_by_another_system_are_learned_later_in_slices():
    composites = Composites(Repertoire(COUPLING.interactions), 1000)
    sequences, chance, last = (
        system.Sequences(composites, SequenceParameters()),
        random.Random(0),
        "",
    )
    for _ in range(3 * system.MOST_WAITING):
        action = chance.choice("ab")
        label = action + "-+"[action != last]
        sequences.record(composites.repertoire.numbers[label], Enacted(label))
        last = action
    assert not composites
    sequences.propose()
    assert 0 < sum(each.weight for each in composites if each.level == 2) <= system.MOST_LEARNED
    for _ in range(5):
        scheme = sequences.propose()[0][0]
    assert composites.labels(scheme)[0] == {"a": "b+", "b": "a+"}[last]


def test_among_thousands_of_actions_only_a_few_are_weighed():
    coupling = Coupling(
        [Interaction(f"{a}:{n}", str(a), a % 97) for a in range(3000) for n in "xy"]
    )
    agent = make_agent("eca", coupling)
    for _ in range(20):
        agent.learn(Enacted(agent.intend().label))
    agent.learning = False
    assert coupling.by_label[agent.intend().label].value == 96


def test_an_agent_of_the_first_release_keeps_what_each_action_gave_in_each_context():
    path = Path(__file__).parents[1] / "fixtures/format-1/eca-gym.eca"
    agent = load_agent(path)
    known = dict(agent.snapshot()["sequences"]["_contexts"]["tree"]["known"])
    shortest = [context for context in known.values() if context["suffix"] is None]
    assert sum(tally["total"] for each in shortest for _, tally in each["tallies"]) == agent.age
    assert len(known) > len(shortest)
