import math
import random

import pytest

from eca_ros import InputError, Intended, make_world
from eca_ros.worlds.maze import optimum
from eca_ros.worlds.maze.generators import make_maze
from eca_ros.worlds.maze.labyrinth import ends
from eca_ros.worlds.maze.maps import FOOD, GOAL, HARM
from eca_ros.worlds.maze.text_map import parse_map


def play(world, *labels):
    return [world.enact(Intended(label)) for label in labels]


def labels(world, *intended):
    return [each.label for each in play(world, *intended)]


def drawn(tmp_path, text, name=None, **parameters):
    path = tmp_path / "map.txt"
    path.write_text(text)
    return make_world(name, map=str(path), **parameters) if name else make_world(path, **parameters)


def walk(world, cells):
    """Go into one of the cells by a shortest way, and return the last interaction."""
    graph = optimum.PoseGraph(world.maze)
    pose = graph.number(world.stance)
    for onward in graph.way(pose, graph.trips_to(cells)):
        turn = "turn_left" if onward == graph.turned(pose, 1) else "turn_right"
        play(world, "step" if onward == graph.ahead[pose] else turn)
        pose = onward
    return play(world, "step")[0]


@pytest.mark.parametrize("name", ["corridors", "four_rooms"])
def test_generated_mazes_are_connected_varied_and_have_loops(name):
    mazes = [make_maze(name, seed) for seed in range(30)]
    assert len({maze.rows for maze in mazes}) == 30
    for maze in mazes:
        assert 50 <= len(maze.floor) == len(maze.holding(".")) <= 68
        links = sum(maze.at(near) == "." for cell in maze.floor for near in maze.neighbours(cell))
        assert links // 2 >= len(maze.floor)


@pytest.mark.parametrize("name", ["goal", "detour", "moved_goal", "carried"])
@pytest.mark.parametrize("seed", range(3))
def test_a_body_that_knows_the_goal_has_the_whole_share(name, seed):
    world = make_world(name, seed=seed)
    first = world.maze
    while world.scorer.interactions < 4500:
        walk(world, world.maze.holding(GOAL))
    scores = world.scores()
    assert scores["share"] == pytest.approx(1, abs=0.15 if name == "carried" else 0.03)
    assert scores["first_short_trip"] < 50
    assert (world.maze != first) == (name in {"detour", "moved_goal"})


@pytest.mark.parametrize("seed", range(3))
def test_feeders_are_best_visited_in_turn(seed):
    world = make_world("feeders", seed=seed)
    while world.scorer.interactions < 3000:
        assert [walk(world, [cell]).label for cell in world.maze.holding(FOOD)][-1] == "eat"
    assert 0.9 < world.scores()["share"] < 1.03


def test_a_goal_ends_the_episode_and_returns_the_body(tmp_path):
    world = drawn(tmp_path, "#####\n#>.*#\n#####")
    start = world.pose
    step, felt, meal = play(world, "step", "feel_front_wall", "step")
    assert (felt.label, meal.label) == ("feel_front_food", "eat")
    assert (step.episode_ended, meal.episode_ended, world.pose) == (False, True, start)


def test_a_slipped_step_is_reported_and_not_made():
    world = make_world("small_loop", slip=1)
    start = world.pose
    assert play(world, "step")[0].displacement == (1, 0, 0)
    assert world.pose == start


def test_harm_is_felt_costs_and_is_counted(tmp_path):
    world = drawn(tmp_path, "#####\n#>h.#\n#####")
    assert labels(world, "feel_front_wall", "step", "step") == ["feel_front_harm", "hurt", "step"]
    assert (world.scores()["hurt"], world.coupling.by_label["hurt"].value) == (1, -100)
    assert make_world("harm", seed=3).maze.holding(HARM)


def test_food_is_seen_ahead_and_not_through_walls(tmp_path):
    world = drawn(tmp_path, "######\n#...p#\n#>#.f#\n######", prey_moves=0)
    assert labels(world, "look_food") == ["look_nothing"]
    play(world, "turn_left", "step", "turn_right")
    (seen,) = play(world, "look_nothing")
    assert (seen.label, seen.position, seen.displacement) == ("look_food", (3, 0), (0, 0, 0))


def test_a_body_that_knows_where_food_reappears_has_the_whole_share():
    world = make_world("sight", seed=1)
    while world.scorer.interactions < 3000:
        assert walk(world, list(world.state.prey)).label == "eat"
    assert world.scores()["share"] == pytest.approx(1, abs=0.12)


def test_prey_moves_and_is_scored_against_the_chaser_whenever_scores_are_read():
    early, late = (make_world("prey", seed=2) for _ in range(2))
    rate, cells = early.scores()["chaser_meals"], set()
    for world in (early, late):
        for _ in range(500):
            play(world, "turn_left")
            cells.update(world.state.prey)
    assert (rate, len(cells) > 30) == (0, True)
    assert 5 < early.scores()["chaser_meals"] == late.scores()["chaser_meals"] < 50


def test_the_labyrinths_water_returns_after_the_entrance():
    world = make_world("labyrinth")
    water, entrance = world.maze.holding(FOOD), [world.maze.start.cell]
    assert len(ends(world.maze)) == 64
    assert walk(world, water).label == "eat"
    assert walk(world, water).label == "step"
    while world.scorer.interactions < 6000:
        walk(world, entrance)
        assert walk(world, water).label == "eat"
    assert world.scores()["share"] == pytest.approx(1, abs=0.04)
    for end in ends(world.maze):
        walk(world, [end])
    assert world.scores()["ends_seen"] == 64


def test_two_eyes_report_only_changes(tmp_path):
    world = drawn(tmp_path, "######\n#<..p#\n######", "two_eyes")
    moves = ["turn_left", "turn_left", "step", "step", "step"]
    assert labels(world, *(f"{move}_same_same" for move in moves)) == [
        "turn_left_appeared_same",
        "turn_left_same_appeared",
        "step_closer_closer",
        "step_closer_closer",
        "step_reached_reached",
    ]


def test_the_lock_pays_more_than_touring():
    world = make_world("lock")
    assert labels(world, "push_open", "key", "step", "push_open")[::3] == ["push_shut"] * 2
    play(world, *["key", "push_open"] * 100)
    assert (world.scores()["openings"], world.scores()["share"]) == (100, 1)


@pytest.mark.parametrize("seed", range(6))
def test_the_best_mean_value_is_that_of_value_iteration(seed):
    world = make_world(random.Random(seed).choice(["four_rooms", "random_loop"]), seed=seed)
    graph, totals = optimum.PoseGraph(world.maze), []
    best = [0.0] * len(graph.ahead)
    for _ in range(600):
        best = [
            max(
                10 + best[ahead] if ahead >= 0 else -math.inf,
                *(best[graph.turned(pose, side)] - 3 for side in (1, -1)),
            )
            for pose, ahead in enumerate(graph.ahead)
        ]
        totals.append(max(best))
    expected = (totals[-1] - totals[99]) / 500
    assert optimum.best_mean_value(graph, world.parameters) == pytest.approx(expected, abs=0.05)


def test_a_maze_is_edited_while_it_runs():
    world = make_world("room", place_size=2)
    world.carry((4.2, 3.9), 0)
    for brush, outcome in [("#", "bump"), ("g", "bump"), ("h", "hurt"), ("f", "eat")]:
        world.paint((6, 4), brush)
        assert labels(world, "step") == [outcome]
        world.carry((4, 4))
    world.revalue("eat", 7)
    world.revalue("feel_left_food", -2)
    assert [world.coupling.by_label[each].value for each in ("eat", "feel_left_food")] == [7, -2]
    assert world.scene.rows[-3][3] == "f"


@pytest.mark.parametrize("name", ["food", "hex_loop", "random_hex_loop", "goal", "harm"])
def test_a_maze_is_read_back_from_its_text(name):
    world = make_world(name, seed=5)
    maze = parse_map(world.map_text())
    assert (maze.scene(), maze.start.cell) == (world.scene, world.maze.start.cell)


def test_the_seed_draws_a_random_start():
    starts = [make_world("small_loop", seed=seed % 20, start="random").pose for seed in range(21)]
    assert starts[0] == starts[20]
    assert len(set(starts)) > 12


@pytest.mark.parametrize(
    ("edit", "arguments", "cause"),
    [
        ("paint", ((0, 1), "."), "outer wall"),
        ("paint", ((2, 2), "#"), "a body stands"),
        ("paint", ((1, 1), "x"), "unknown brush"),
        ("carry", ((math.nan, 0),), "outer wall"),
        ("carry", ((3, 3),), "not free floor"),
        ("revalue", ("step", math.nan), "finite"),
    ],
)
def test_a_bad_edit_is_explained_and_changes_nothing(edit, arguments, cause):
    world = make_world("room")
    world.carry((2, 2))
    world.paint((3, 3), "#")
    before = world.scene, world.pose, world.coupling
    with pytest.raises(InputError, match=cause):
        getattr(world, edit)(*arguments)
    assert (world.scene, world.pose, world.coupling) == before
