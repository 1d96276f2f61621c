"""`eca` where something is worth going to. The acceptance tests hold the figures."""

import json
from pathlib import Path

import pytest

from eca_ros import live, load_agent, make_agent, make_world
from eca_ros.worlds.relabelled import Relabelled

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"


def run(name, steps, seed=1, **parameters):
    world = Relabelled(make_world(name, seed=seed, **parameters), seed)
    agent = make_agent("eca", world.coupling, seed=seed)
    list(live(agent, world, steps))
    return agent, world


@pytest.mark.parametrize("name", ["goal", "feeders"])
def test_it_takes_the_shortest_way_to_food(name):
    scores = run(name, 1200)[1].scores()
    assert scores["share"] > 0.9
    assert scores["first_short_trip"] < 500
    assert scores["bumps"] == 1


@pytest.mark.parametrize("name", ["detour", "moved_goal"])
def test_it_adapts_when_the_way_or_the_goal_changes(name):
    assert run(name, 1800, change_at=700)[1].scores()["share"] > 0.9


def test_it_shuns_harm():
    scores = run("harm", 1000)[1].scores()
    assert scores["hurt"] <= 2
    assert scores["visited"] > 0.8


def test_it_goes_to_what_it_sees():
    assert run("sight", 1200)[1].scores()["share"] > 0.3


def test_it_finds_itself_after_it_is_carried():
    agent, world = run("carried", 2000)
    assert world.scores()["share"] > 0.25
    assert len(agent.knowledge()["places"]) < 2.5 * len(world.world.maze.floor)


def test_with_learning_off_it_still_finds_the_goal_and_its_map_stays():
    agent, world = run("goal", 800)
    agent.learning, known, meals = False, agent.knowledge(), world.scores()["meals"]
    list(live(agent, world, 400))
    assert world.scores()["meals"] - meals > 10
    assert agent.knowledge() == known


@pytest.mark.parametrize(("name", "score"), [("two_eyes", "meals"), ("lock", "openings")])
def test_geometry_removes_no_ability(name, score):
    placed, blind = (run(name, 1000, spatial=each)[1].scores()[score] for each in (True, False))
    assert placed > 0.85 * blind > 50


def test_seeds_break_ties_differently():
    lives = set()
    for seed in range(4):
        world = make_world("room")
        agent = make_agent("eca", world.coupling, seed=seed)
        lives.add(tuple(enacted.label for enacted in live(agent, world, 100)))
    assert len(lives) == 4


def test_an_agent_of_the_first_release_does_not_bump_again_in_its_old_maze():
    saved = json.loads((FORMAT_1 / "eca-small_loop-noise.json").read_text(encoding="utf-8"))
    agent, world = (
        load_agent(FORMAT_1 / "eca-small_loop-noise.eca"),
        make_world(saved["world"]),
    )
    agent.interrupt()
    list(live(agent, world, 600))
    assert world.scores()["bumps"] == 0
    assert world.scores()["settled"]


def test_food_that_is_eaten_on_the_very_first_step_is_remembered(tmp_path):
    maze = tmp_path / "maze.txt"
    maze.write_text("\n".join(["#" * 9, "#>f.....#", "#" * 9]), encoding="utf-8")
    values = {"step_value": -1, "turn_left_value": -1, "turn_right_value": -1}
    agent, _ = run(str(maze), 30, regrow=1000, **values)
    assert max(place["value"] for place in agent.knowledge()["places"]) > 0
