import itertools
import math
from statistics import fmean, stdev

import pytest

from eca_ros import InputError, Intended, Motion, live, make_agent, make_world
from eca_ros.worlds.maze.loops import random_loop
from eca_ros.worlds.relabelled import Relabelled

BODIES = [
    ("small_loop", {}),
    ("large_loop", {"place_size": 0.3}),
    ("hex_loop", {"place_size": 2}),
    ("random_hex_loop", {}),
    ("free_loop", {}),
    ("room", {"turn": 37, "stride": 1, "place_size": 0.5}),
    ("hex_loop", {"turn": 50}),
]


def play(world, *labels):
    return [world.enact(Intended(label)).label for label in labels]


def follow_the_corridor(world, steps):
    while world.scorer.interactions < steps:
        if play(world, "feel_front_wall") != ["feel_front_wall"]:
            play(world, "step")
        elif play(world, "feel_left_wall") != ["feel_left_wall"]:
            play(world, "turn_left", "step")
        else:
            play(world, "turn_right")
    return world.scores()


def test_the_small_loop_is_the_papers():
    world = make_world("small_loop")
    expected = [
        ("feel_front_empty", -1, (1, 0), (0, 0, 0)),
        ("feel_left_wall", -1, (0, 1), (0, 0, 0)),
        ("feel_right_empty", -1, (0, -1), (0, 0, 0)),
        ("step", 10, (1, 0), (1, 0, 0)),
        ("turn_left", -3, (0, 0), (0, 0, math.pi / 2)),
        ("bump", -10, (1, 0), (0, 0, 0)),
        ("turn_right", -3, (0, 0), (0, 0, -math.pi / 2)),
    ]
    for label, value, position, motion in expected:
        enacted = world.enact(Intended(label))
        assert (enacted.label, enacted.position) == (label, position)
        assert enacted.displacement == pytest.approx(motion, abs=1e-6)
        assert world.coupling.by_label[label].value == value


def test_the_best_tour_earns_the_best_valence():
    world = make_world("small_loop")
    moves = {"^": "step", "<": "turn_left", ">": "turn_right"}
    play(world, *(moves[move] for move in "^^^>^^>^<^>^^>^^^>" * 10))
    scores = world.scores()
    assert (scores["bumps"], scores["tours"], scores["settled_step"]) == (0, 10, 0)
    assert scores["valence"] == pytest.approx(scores["best_valence"])


@pytest.mark.parametrize(("name", "parameters"), BODIES)
def test_motions_add_up_to_the_true_pose_which_is_never_in_a_wall(name, parameters):
    world = make_world(name, **parameters)
    pose = world.pose
    for enacted in live(make_agent("random", world.coupling), world, 1500):
        pose = pose.then(enacted.displacement)
        assert world.pose.since(pose) == pytest.approx(Motion(), abs=1e-2)
        if world.scene.kind == "grid" or "turn" not in parameters:
            row, column = world.scene.cell(world.pose[:2])
            assert world.scene.rows[row][column] == "."
    assert world.scores()["visited"] > 0.3


@pytest.mark.parametrize(("name", "parameters"), BODIES)
def test_a_side_feels_as_a_turn_and_a_step_would_find_it(name, parameters):
    world = make_world(name, **parameters)
    for side in ["left", "left", "right", "left", "right", "right", "left"] * 30:
        felt = world.enact(Intended(f"feel_{side}_wall"))
        turn = world.enact(Intended(f"turn_{side}"))
        step = world.enact(Intended("step"))
        assert felt.label.endswith("wall") == (step.label == "bump")
        assert turn.displacement.to_start(step.position) == pytest.approx(felt.position, abs=1e-5)


@pytest.mark.parametrize("name", ["small_loop", "random_loop", "hex_loop", "random_hex_loop"])
def test_following_the_corridor_settles(name):
    scores = follow_the_corridor(make_world(name, seed=5), 1000)
    assert (scores["settled"], scores["bumps"], scores["visited"]) == (1, 0, 1)


def test_a_free_body_can_settle_and_never_slips_between_diagonal_walls(tmp_path):
    assert follow_the_corridor(make_world("small_loop", turn=45, stride=1), 1000)["settled"]
    (tmp_path / "gap.txt").write_text("####\n##.#\n#>##\n####")
    assert (
        play(make_world(tmp_path / "gap.txt", turn=45, stride=1), "turn_left", "step")[1] == "bump"
    )


@pytest.mark.parametrize("hexagonal", [False, True])
def test_random_loops_are_varied_rings_of_up_to_40_cells(hexagonal):
    mazes = [random_loop(seed, hexagonal=hexagonal) for seed in range(200)]
    assert all(len(maze.ring) == "".join(maze.rows).count(".") for maze in mazes)
    assert {8, 40} <= {len(maze.ring) for maze in mazes} <= set(range(8, 41))
    assert len({maze.rows for maze in mazes}) > 150
    assert mazes[7] == random_loop(7, hexagonal=hexagonal)


def test_noise_flips_its_share_of_feelings_and_blurs_by_its_deviation():
    world = make_world("small_loop", noise=0.1, place_size=2)
    felt = [world.enact(Intended("feel_front_wall")) for _ in range(5000)]
    assert fmean(each.label == "feel_front_wall" for each in felt) == pytest.approx(0.1, abs=0.015)
    assert stdev(each.position[0] for each in felt) == pytest.approx(0.2, rel=0.05)
    assert stdev(each.displacement.yaw for each in felt) == pytest.approx(0.1, rel=0.05)
    assert world.pose == make_world("small_loop", place_size=2).pose


def test_biased_odometry_misreports_and_the_body_moves_as_ever():
    world = make_world("small_loop", step_bias=0.1, turn_bias=-0.2, drift=3)
    assert world.enact(Intended("step")).displacement == pytest.approx((1.1, 0, 0.05236))
    assert world.enact(Intended("turn_left")).displacement.yaw == pytest.approx(0.4 * math.pi)
    assert world.pose == pytest.approx((1, 2, math.pi))


def test_a_body_may_lack_geometry_or_feelers_and_have_other_values():
    world = make_world("small_loop", spatial=False, noise=0.1, feelers="front", bump_value=-1)
    assert world.enact(Intended("step"))[:3] == ("step", None, None)
    assert len(world.coupling.interactions) == 6
    assert world.coupling.by_label["bump"].value == -1
    assert make_world("small_loop", reach=0.5).enact(Intended("feel_left_wall")).position == (
        0,
        0.5,
    )


def test_glass_feels_empty_and_bumps():
    world = make_world("glass", start="1,1,up")
    assert play(world, "feel_front_wall", "step") == ["feel_front_empty", "bump"]


def test_food_is_felt_eaten_and_grows_back():
    world = make_world("food", start="1,1,right", regrow=10)
    assert play(world, "feel_front_wall", "step") == ["feel_front_food", "eat"]
    play(world, "step", "turn_left", "turn_left")
    assert play(world, *["feel_front_wall"] * 8) == ["feel_front_empty"] * 7 + ["feel_front_food"]
    assert (play(world, "step"), world.scores()["meals"]) == (["eat"], 2)


def test_the_map_is_swapped_once_after_its_step():
    world = make_world("swapped_loop", swap_at=100)
    first = world.scene
    play(world, *["turn_left"] * 100)
    assert world.scene is first
    scores = follow_the_corridor(world, 1000)
    assert world.scene == make_world("large_loop").scene
    assert scores["settled_since_swap"] == scores["settled_step"] - 100 < 20


@pytest.mark.parametrize("parameters", [{}, {"turn": 50}])
def test_changing_loops_never_repeat_or_leave_the_body_in_a_wall(parameters):
    world = make_world("changing_loops", swap_at=50, swap_every=50, **parameters)
    mazes = []
    for _ in live(make_agent("random", world.coupling), world, 1000):
        assert world.scene.cell(world.pose[:2]) in world.maze.floor
        mazes.append(world.maze)
    assert [len(list(run)) for _, run in itertools.groupby(mazes)] == [50] * 20


def test_a_swap_that_cannot_work_is_refused_at_the_start():
    for parameters, problem in [
        ({"swap_map": "hex_loop"}, "hexagons"),
        ({"swap_map": "absent.txt"}, r"absent\.txt"),
        ({"swap_every": 100}, "swap_map"),
    ]:
        with pytest.raises(InputError, match=problem):
            make_world("small_loop", **parameters)


@pytest.mark.parametrize("name", ["food", "gym:FrozenLake-v1"])
def test_a_relabelled_world_is_the_same_world_under_other_names(name):
    plain, hidden = make_world(name), Relabelled(make_world(name), 3)
    assert not hidden.coupling.by_label.keys() & plain.coupling.by_label.keys()
    assert list(hidden.original.values()) != list(plain.coupling.by_label)
    agent = make_agent("random", hidden.coupling)
    for _ in range(300):
        expected = plain.enact(Intended(hidden.original[agent.intend().label]))
        enacted = agent.learn(hidden.enact(agent.intend()))
        assert enacted._replace(label=hidden.original[enacted.label]) == expected
        assert hidden.pose == plain.pose
    assert hidden.scores() == pytest.approx(plain.scores(), nan_ok=True)
    with pytest.raises(InputError):
        hidden.enact(Intended(plain.coupling.interactions[0].label))
