import math
from copy import deepcopy
from dataclasses import replace
from itertools import pairwise

import pytest
from rings import BUILDS, ring_scores

from eca_ros import Coupling, Enacted, Interaction, Motion, make_agent, make_world
from eca_ros.catalog import decode_agent, encode_agent
from eca_ros.conformance import check_agent
from eca_ros.eca.spatial.planning import Search
from eca_ros.enaction.loop import live, trace
from eca_ros.worlds.relabelled import Relabelled

FEELERS = ("feel_front", "feel_left", "feel_right")
EMPTY = {"step", *(f"{feeler}_empty" for feeler in FEELERS)}
WALL = {"bump", *(f"{feeler}_wall" for feeler in FEELERS)}


def born(name="small_loop", seed=0, settings=None, **parameters):
    world = Relabelled(make_world(name, seed=seed, **parameters), seed)
    return make_agent("eca", world.coupling, seed=seed, **(settings or {})), world


def lived(agent, world, steps):
    return [world.original[enacted.label] for enacted in live(agent, world, steps)]


def bundles(agent, world):
    return [{world.original[label] for label in each} for each in agent.knowledge()["bundles"]]


def drawn(tmp_path, *rows):
    path = tmp_path / f"{len(list(tmp_path.iterdir()))}.txt"
    path.write_text("\n".join(rows))
    return str(path)


def test_it_finds_both_bundles_and_the_best_tour_after_one_bump():
    agent, world = born()
    lived(agent, world, 600)
    scores = world.scores()
    assert scores["bumps"] == 1
    assert scores["settled_step"] < 30
    assert scores["valence"] == pytest.approx(scores["best_valence"], abs=0.06)
    assert sorted(bundles(agent, world), key=sorted) == [WALL, EMPTY]


@pytest.mark.parametrize("name", BUILDS)
def test_it_learns_to_tour_without_feeling_whatever_its_body(name, request):
    if BUILDS[name].turn == 15:
        reason = "With 24 headings it is still exploring, and turns back for it"
        request.applymarker(pytest.mark.xfail(reason=reason, strict=True))
    scores = ring_scores(BUILDS[name], seed=3, steps=700)
    assert scores["settled"]
    assert scores["bumps"] <= 3
    assert scores["last_feelings"] <= 10


@pytest.mark.parametrize(("turn", "valence"), [(45, 3.6), (60, 4.6)])
def test_a_free_body_learns_ways_that_need_no_feeling(turn, valence):
    agent, world = born(turn=turn)
    lived(agent, world, 1000)
    assert world.scores()["valence"] > valence


def test_noise_does_not_merge_the_bundles():
    agent, world = born(noise=0.1, settings={"habits": False})
    lived(agent, world, 1000)
    assert sorted(bundles(agent, world), key=sorted) == [WALL, EMPTY]


def test_glass_feels_like_empty_space_and_bumps_like_a_wall():
    agent, world = born("glass")
    lived(agent, world, 600)
    (glass,) = [each for each in bundles(agent, world) if each not in (EMPTY, WALL)]
    assert "bump" in glass
    assert glass - {"bump"} < EMPTY
    assert world.scores()["settled"]


def test_a_body_that_meets_glass_before_anything_else_still_moves():
    agent, world = born("glass", start="3,1,0")
    assert lived(agent, world, 300).count("step") > 50


def test_food_is_tried_out_of_curiosity(tmp_path):
    room = drawn(tmp_path, "######", "#^..f#", "#....#", "#....#", "######")
    agent, world = born(room)
    assert "eat" in lived(agent, world, 300)
    assert any({"eat", "feel_front_food"} <= each for each in bundles(agent, world))


def test_in_another_maze_it_goes_back_to_feeling_and_then_tours_again():
    agent, world = born("swapped_loop", swap_at=400)
    assert not any("feel" in label for label in lived(agent, world, 400)[300:])
    after = lived(agent, world, 600)
    assert after.count("bump") <= 3
    assert sum("feel" in label for label in after[:100]) > 20
    assert not any("feel" in label for label in after[-100:])


def test_a_corridor_longer_than_any_context_costs_one_bump(tmp_path):
    wall, floor = "#" * 47, "#" + "." * 45 + "#"
    loop = drawn(tmp_path, wall, "#^" + floor[2:], "#." + "#" * 43 + ".#", floor, wall)
    agent, world = born(loop)
    assert lived(agent, world, 3000).count("bump") <= 2
    assert world.scores()["settled"]


def test_a_way_that_was_shut_is_found_once_it_opens(tmp_path):
    shut = drawn(tmp_path, "######", "#...##", "#.#..#", "#.####", "#^...#", "######")
    agent, world = born(shut, swap_map="small_loop", swap_at=600)
    lived(agent, world, 3500)
    assert world.scores()["settled"]


def test_shut_in_it_soon_stops_bumping_and_leaves_when_it_can():
    agent, world = born()
    lived(agent, world, 100)
    agent.interrupt()
    cell = make_world("small_loop")
    bumps = 0
    for _ in range(300):
        label = (
            world.original[agent.intend().label].replace("empty", "wall").replace("step", "bump")
        )
        bumps += label == "bump"
        report = cell.enact(agent.intend()._replace(label=label))
        motion = report.displacement if "turn" in label else Motion()
        agent.learn(Enacted(world.opaque[label], report.position, motion))
    assert bumps <= 3
    assert "step" in lived(agent, world, 20)


def test_dead_ends_cost_it_little():
    agent, world = born("dead_ends")
    lived(agent, world, 1200)
    assert world.scores()["share"] > 0.95


def test_curiosity_takes_it_everywhere_in_a_room():
    visited = []
    for curiosity in (1, 0):
        agent, world = born("room", settings={"curiosity": curiosity})
        lived(agent, world, 400)
        visited.append(world.scores()["visited"])
    assert visited[0] == 1
    assert visited[1] < 0.9


def test_being_carried_off_does_not_unsettle_the_body_schema():
    agent, world = born()
    lived(agent, world, 60)
    enacted = world.enact(agent.intend())
    agent.learn(enacted._replace(displacement=Motion(500.0, -300.0, 2.0)))
    assert "bump" not in lived(agent, world, 600)
    assert world.scores()["valence"] > 5.4


def test_an_action_on_the_spot_is_done_where_it_pays():
    """Every third place of an endless corridor holds something to pick, once."""
    outcomes = [("step", "go", 1), ("got", "pick", 10), ("nothing", "pick", -2)]
    outcomes += [("ripe", "look", -0.2), ("bare", "look", -0.2)]
    agent = make_agent("eca", Coupling([Interaction(*each) for each in outcomes]))
    place, picked, life = 0, set(), []
    for _ in range(600):
        action, ripe = agent.coupling.resolve(agent.intend()).action, place % 3 == 0
        ripe &= place not in picked
        if action == "go":
            place += 1
            enacted = Enacted("step", (1, 0), Motion(1))
        elif action == "look":
            enacted = Enacted("ripe" if ripe else "bare", (0, 0), Motion())
        else:
            picked.add(place)
            enacted = Enacted("got" if ripe else "nothing", (0, 0), Motion())
        life.append(agent.learn(enacted).label)
    late = life[300:]
    assert late.count("got") >= 0.9 * late.count("step") / 3
    assert late.count("nothing") <= 2


def test_the_proposal_with_the_highest_weight_is_enacted_and_every_source_shows():
    agent, world = born("sight")
    sources, levels = set(), set()
    for decision in trace(agent, world, 900):
        proposals = decision.explanation.proposals
        sources |= {proposal.source for proposal in proposals}
        levels.add(decision.explanation.level)
        assert tuple(proposals[0].labels) == tuple(decision.explanation.sequence)
        assert proposals[0].weight == max(proposal.weight for proposal in proposals)
    assert sources >= {"curiosity", "phenomenon", "sight", "habituation"}
    assert max(levels) >= 4


def test_the_plan_leads_from_its_pose_to_a_place_that_it_values():
    agent, world = born("goal")
    lived(agent, world, 700)
    while world.original[agent.learn(world.enact(agent.intend())).label] != "eat":
        pass
    lived(agent, world, 2)
    why = agent.explain()
    goal = max(agent.knowledge()["places"], key=lambda place: place["value"])
    assert (goal["value"], world.original[goal["label"]]) == (100, "eat")
    assert why.route[-1] == (goal["x"], goal["y"])
    assert why.purpose
    assert all(math.dist(*pair) == 1 for pair in pairwise([why.pose[:2], *why.route]))


def test_the_places_of_an_explanation_are_egocentric():
    agent, world = born()
    decisions = list(trace(agent, world, 200))
    felt = [
        (before.enacted.label, after.explanation)
        for before, after in pairwise(decisions[30:])
        if world.original[before.enacted.label] == "feel_left_wall"
    ]
    assert felt
    for label, explanation in felt:
        place = explanation.places[0]
        assert (place.x, place.y, place.label) == (0, 1, label)
        assert world.opaque["bump"] in explanation.bundles[place.bundle]


def test_it_learns_bundles_by_watching():
    world = Relabelled(make_world("small_loop"))
    watcher = make_agent("eca", world.coupling)
    for enacted in live(make_agent("random", world.coupling), world, 1500):
        watcher.learn(enacted)
    assert sorted(bundles(watcher, world), key=sorted) == [WALL, EMPTY]


def test_with_learning_off_it_tours_on_what_it_knows():
    agent, world = born()
    lived(agent, world, 400)
    agent.interrupt()
    agent.learning = False
    assert "bump" not in lived(agent, world, 600)
    assert world.scores()["valence"] > 5.4


def test_knowledge_carries_over_to_a_body_of_another_size_and_other_values():
    small, large = make_world("small_loop"), make_world("large_loop", place_size=0.4, step_value=50)
    agent = make_agent("eca", small.coupling)
    list(live(agent, small, 300))
    agent.adopt(large.coupling)
    list(live(agent, large, 400))
    assert large.scores()["bumps"] <= 1  # It may take a corridor for one of the old maze.
    assert large.scores()["settled"]


def test_rewards_override_declared_values():
    world = make_world("small_loop")
    flat = [replace(each, value=0) for each in world.coupling.interactions]
    agent = make_agent("eca", replace(world.coupling, interactions=flat))
    for _ in range(800):
        enacted = world.enact(agent.intend())
        agent.learn(enacted._replace(reward=world.coupling.by_label[enacted.label].value))
    assert world.scores()["valence"] > 5.4


def test_memory_keeps_to_its_budget_and_a_saved_agent_forgets_alike():
    agent, world = born("four_rooms", settings={"places": 40})
    lived(agent, world, 1000)
    assert 20 < len(agent.knowledge()["places"]) <= 40
    twin = decode_agent(encode_agent(agent))
    for decision in trace(agent, world, 400):
        assert twin.explain() == decision.explanation
        twin.learn(decision.enacted)


@pytest.mark.parametrize("world", ["glass", "free_loop", "carried", "slip", "prey", "lock"])
def test_it_conforms_in_richer_worlds(world):
    check_agent("eca", world=world)


@pytest.mark.parametrize("without", ["bundles", "simulation"])
def test_without_a_part_that_foresees_walls_it_bumps(without):
    agent, world = born(settings={without: False})
    life = lived(agent, world, 600)
    assert life.count("bump") > 10
    assert life.count("step") > 100


@pytest.mark.parametrize("without", ["curiosity", "habituation", "aversion"])
def test_each_term_of_the_objective_changes_its_life(without):
    whole, ablated = (
        [lived(*born("random_loop", seed, settings, noise=0.05), 400) for seed in range(6)]
        for settings in ({}, {without: 0})
    )
    assert sum(one != other for one, other in zip(whole, ablated, strict=True)) >= 2
    assert all("step" in life for life in ablated)


@pytest.mark.parametrize("habits", [True, False])
def test_habits_take_the_place_of_searches(habits):
    agent, world = born(settings={"habits": habits})
    sources = [each.explanation.proposals[0].source for each in trace(agent, world, 600)]
    assert ("habit" in sources) == habits
    assert world.scores()["valence"] > 5.6


@pytest.mark.parametrize("seed", [175, 219, 267])
def test_it_does_not_turn_back_on_a_ring_that_is_too_long_to_imagine_whole(seed):
    assert ring_scores(BUILDS["turns of 45 degrees"], seed)["settled"]


def test_a_wall_that_it_expected_beside_its_route_leaves_the_plan(monkeypatch):
    agent, world = born("large_loop")
    lived(agent, world, 600)
    agent.spatial.time += 50_000  # Its memories have aged, so it feels each wall again.
    searches, search = [], Search.run
    monkeypatch.setattr(Search, "run", lambda *given: searches.append(1) or search(*given))
    life = lived(agent, world, 100)
    assert sum(label in WALL for label in life) > 3 * len(searches) > 0


@pytest.mark.parametrize("name", ["small_loop", "hex_loop", "room"])
def test_the_reasons_for_a_habit_are_those_that_a_copy_works_out_afresh(name):
    agent, world = born(name)
    list(trace(agent, world, 990))  # Habits are about to be decided again.
    sources = set()
    for _ in range(60):
        assert agent.explain() == deepcopy(agent).explain()
        sources |= {each.explanation.proposals[0].source for each in trace(agent, world, 7)}
    assert sources >= {"habit", "habituation"}


def test_a_copy_of_a_free_body_that_makes_a_living_lives_the_same_life():
    world = make_world("feeders", turn=45)
    agent = make_agent("eca", world.coupling)
    list(live(agent, world, 1000))
    for _ in range(12):
        copies = deepcopy(agent), deepcopy(world)
        assert list(live(*copies, 10)) == list(live(agent, world, 10))
