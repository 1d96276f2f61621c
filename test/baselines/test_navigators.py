import pytest

from eca_ros import InputError, Intended, live, load_agent, make_agent, make_world, save_agent
from eca_ros.enaction.loop import together
from eca_ros.worlds.relabelled import Relabelled

NAVIGATORS = ["bump-and-turn", "wall-following", "frontier"]


def run(agent, name, steps, **parameters):
    world = make_world(name, **parameters)
    list(live(make_agent(agent, world.coupling), world, steps))
    return world.scores()


@pytest.mark.parametrize("world", ["goal", "detour", "feeders"])
@pytest.mark.parametrize("seed", range(2))
def test_the_frontier_explorer_reaches_the_optimum(world, seed):
    assert run("frontier", world, 4500, seed=seed)["share"] == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("world", ["four_rooms", "corridors", "random_hex_loop"])
def test_the_frontier_explorer_visits_every_cell_with_no_bump(world):
    scores = run("frontier", world, 500)
    assert (scores["visited"], scores["bumps"]) == (1, 0)


def test_a_wall_follower_sees_every_end_of_a_tree_once():
    scores = run("wall-following", "labyrinth", 2500)
    assert (scores["ends_seen"], scores["exploration_efficiency"]) == (64, 1)


def test_a_wall_follower_finds_the_wall_of_an_open_hall():
    assert run("wall-following", "harm", 300, start="4,4,0")["visited"] >= 28 / 64


def test_bump_and_turn_turns_once_for_each_bump():
    world = make_world("room")
    agent = make_agent("bump-and-turn", world.coupling, turn_chance=0)
    labels = [each.label for each in live(agent, world, 99)]
    assert [label.startswith("turn") for label in labels[1:]] == [x == "bump" for x in labels[:-1]]
    assert {"turn_left", "turn_right", "step"} < set(labels)
    assert run("bump-and-turn", "room", 1000)["visited"] == 1 > world.scores()["visited"]


@pytest.mark.parametrize("name", NAVIGATORS)
def test_a_saved_navigator_goes_on_alike(name, tmp_path):
    world = make_world("feeders")
    agent = make_agent(name, world.coupling)
    list(live(agent, world, 150))
    save_agent(agent, tmp_path / "saved.eca")
    twin = load_agent(tmp_path / "saved.eca")
    for _ in range(300):
        assert twin.intend() == agent.intend()
        twin.learn(agent.learn(world.enact(agent.intend())))


@pytest.mark.parametrize("name", NAVIGATORS)
def test_a_navigator_needs_the_turtles_labels(name):
    with pytest.raises(InputError, match="reads the turtle's labels"):
        make_agent(name, Relabelled(make_world("room")).coupling)


def test_turtles_in_one_maze_are_walls_to_each_other_and_share_its_food():
    world = make_world("feeders", bodies=3)
    bodies = [world, *world.others]
    agents = [make_agent("frontier", world.coupling) for _ in bodies]
    for _ in together(agents, world, 600):
        assert len({body.stance.cell for body in bodies}) == 3
    assert all(body.scores()["visited"] > 0.5 for body in bodies)
    assert 0 < sum(body.scores()["meals"] for body in bodies) <= 2 * 600 / world.state.regrow + 2
    world = make_world("room", bodies=2)
    world.others[0].carry((5, 5))
    world.carry((1, 1), 0)
    world.others[0].carry((2, 1))
    assert [world.enact(Intended(x)).label for x in ("feel_front_empty", "step")] == [
        "feel_front_wall",
        "bump",
    ]
