import math
from collections import deque

import numpy as np
import pytest

from eca_ros import InputError, Intended, Motion, make_agent, make_world
from eca_ros.enaction.loop import together
from eca_ros.robot.geometry import position
from eca_ros.simulation.arena import load_arena

ROOM = "##########\n" + "#........#\n" * 2 + "#>.......#\n" + "#........#\n" * 2 + "##########\n"
THINGS = """
things:
  cone: {colour: green, value: 100, regrow: 7, at: [%s, %s]}
  mat: {colour: red, value: -100, shape: mat, size: 0.5, at: [%s, %s]}
"""


def furnished(tmp_path, extra="", place=0.5, **parameters):
    """The robot faces a mat two places ahead, and a cone beside the fifth place."""
    spots = tuple(place * each for each in (6, 4, 3, 3))
    (tmp_path / "room.txt").write_text(ROOM)
    (tmp_path / "things.yaml").write_text(THINGS % spots + extra)
    files = {"map": str(tmp_path / "room.txt"), "things": str(tmp_path / "things.yaml")}
    return make_world("turtlebot", **files, **parameters)


def play(world, *labels):
    return [world.enact(Intended(label)).label for label in labels]


@pytest.mark.parametrize(
    "given",
    [
        {"robot": "tb3_burger", "light": "dim"},
        {"robot": "tb3_waffle", "light": "warm", "place": 0.6},
        {"robot": "tb4_standard"},
        {"robot": "tb4_lite", "camera": False},
    ],
)
def test_things_are_reached_and_count_again_later(tmp_path, given):
    world = furnished(tmp_path, **given)
    assert play(world, *["step"] * 6) == ["step", "reach_mat", "step", "step", "reach_cone", "step"]
    for outcome in ("step", "reach_cone"):
        play(world, "turn_left", "turn_left")
        assert play(world, "step") == [outcome]
        play(world, "step")
    scores = world.scores()
    assert (scores["reached_cone"], scores["reached_mat"], scores["contacts"]) == (2, 1, 0)
    assert ("look_green" in world.coupling.by_label) == given.get("camera", True)


@pytest.mark.parametrize("robot", ["tb3_burger", "tb4_standard"])
def test_a_look_gives_the_nearest_things_position(tmp_path, robot):
    world = furnished(tmp_path, robot=robot)
    for label, where in (("look_red", (1.5, 1.5)), ("look_green", (3, 2))):
        seen = world.enact(Intended("look_nothing"))
        assert seen.label == label
        assert math.dist(world.pose.to_start(seen.position), where) < 0.1
        play(world, "step", "step")
    play(world, "turn_right")
    assert world.enact(Intended("look_red"))[:2] == ("look_nothing", None)


@pytest.mark.parametrize(("delay", "answer"), [(0.6, "look_red"), (2.0, None)])
def test_a_late_image_is_waited_for_and_a_stale_one_is_a_fault(tmp_path, delay, answer):
    world = furnished(tmp_path, start="3,1,up")
    take, wire = world.body.sight.take_image, deque()

    def delayed(image, stamp, now):
        wire.append((image, stamp))
        if now - wire[0][1] >= delay - 1e-6:
            take(*wire.popleft(), now)

    world.body.sight.take_image = delayed
    play(world, "turn_right")
    if answer:
        seen = world.enact(Intended("look_red"))
        assert math.dist(world.pose.to_start(seen.position), (1.5, 1.5)) < 0.1
    else:
        with pytest.raises(InputError, match="image_raw is stale"):
            play(world, "step")
        assert world.scores()["metres"] < 0.02


@pytest.mark.parametrize("robot", ["tb3_burger", "tb4_standard"])
def test_a_cone_below_the_lidar_is_reached_and_not_touched(tmp_path, robot):
    low = "  low: {colour: blue, value: 5, regrow: 99, height: 0.15, size: 0.2, at: [2.45, 1.55]}"
    world = furnished(tmp_path, low, robot=robot)
    assert play(world, *["step"] * 5)[2:] == ["reach_low", "bump", "bump"]
    assert play(world, "turn_left", "feel_right_empty")[1] == "feel_right_wall"
    assert world.scores()["contacts"] == 0


def test_a_door_shuts_and_opens_and_a_cone_moves(tmp_path):
    changes = """
doors: {hall: [[2.25, 0.25], [2.25, 2.75]]}
changes:
  - {after: 1, shut: hall}
  - {after: 6, open: hall}
  - {after: 6, move: cone, to: [4, 0.6]}
"""
    world = furnished(tmp_path, changes)
    before = world.scene
    assert play(world, *["step"] * 4)[2:] == ["step", "bump"]
    assert world.scene != before
    assert play(world, "step", "step") == ["bump", "bump"]
    assert "step" in play(world, *["step"] * 8)
    assert world.scene.rows[5][8] == "f"


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ("  far: {colour: blue, value: 1, at: [40, 2]}", "not on the map's free floor"),
        ("  odd: {colour: blue, value: 1, at: 3}", r"odd: a position is \[X, Y\]"),
        ("changes: [{after: 5, move: con}]", "did you mean 'cone'"),
        ("changes: [{after: 5, move: cone, to: [40, 2]}]", "not on the map's free floor"),
        ("changes: [{shut: hall}]", "needs `after`"),
        ("doors: {hall: [1, 2]}", "hall: a position"),
    ],
)
def test_a_bad_layout_is_explained_before_the_run(tmp_path, extra, cause):
    with pytest.raises(InputError, match=cause):
        furnished(tmp_path, extra)


@pytest.mark.parametrize("seed", range(3))
def test_a_generated_flat_is_askew_and_has_a_way_round_any_change(seed):
    world = make_world("cones", seed=seed, change="door", change_at=1, robot="tb3_waffle")
    furnishing = world.room.furnishing
    assert (
        0.1
        < abs(furnishing.floor.grain)
        == pytest.approx(abs(math.remainder(world.room.arena.walls[0].yaw, math.pi / 2)), abs=0.03)
    )
    first, second, _ = (each.position for each in furnishing.placed)
    assert not furnishing.floor.in_sight(first + 0.3 * np.sign(second - first), second)
    area, best = furnishing.floor.reachable.sum(), furnishing.best_rate
    world.base.place(Motion(first.real + 0.3, first.imag))
    world.room.elapse(1)
    assert furnishing.shut
    assert furnishing.floor.reachable.sum() > 0.95 * area
    assert 100 / 41 < furnishing.best_rate <= best <= 200 / 41


def test_coverage_counts_the_floor_near_each_stop(tmp_path):
    (tmp_path / "hall.txt").write_text("############\n#>.........#\n############")
    world = make_world("turtlebot", map=str(tmp_path / "hall.txt"))
    play(world, "feel_left_wall", *["step"] * 3)
    assert world.scores()["covered"] == pytest.approx(2.05 / 4.6, abs=0.03)
    play(world, *["step"] * 6)
    scores = world.scores()
    assert scores["covered"] == 1
    assert scores["idleness"] == pytest.approx(0.38 * scores["simulated_seconds"], rel=0.25)


def test_the_seed_gives_another_flat_and_another_start():
    assert load_arena("random_flat", 0.5, seed=1).walls != load_arena("random_flat", 0.5).walls
    poses = {make_world("turtlebot", map="room", start="random", seed=s).pose for s in range(4)}
    assert len(poses) > 2


def test_robots_in_one_room_feel_and_block_one_another():
    world = make_world("turtlebot", map="room", bodies=2, start="2,2,right")
    (other,) = world.others
    other.base.place(world.pose.then(Motion(0.5, 0, math.pi)))
    for _ in range(20):
        other.wait()
        world.wait()
    assert play(world, "feel_front_wall", "step") == ["feel_front_wall", "bump"]
    agents = [make_agent("bump-and-turn", world.coupling, seed=seed) for seed in range(2)]
    starts = [position(each.pose) for each in (world, other)]
    assert len(list(together(agents, world, 20))) == 40
    for body, start in zip((world, other), starts, strict=True):
        assert body.scores()["contacts"] == 0
        assert position(body.pose) != start
