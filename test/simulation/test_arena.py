import math

import numpy as np
import pytest
from PIL import Image

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.motion import Motion
from eca_ros.simulation.arena import load_arena

SETTINGS = {
    "image": "map.pgm",
    "resolution": 0.1,
    "origin": [-1.0, 2.0, 0],
    "negate": 0,
    "occupied_thresh": 0.65,
    "free_thresh": 0.196,
}


def nav2(folder, invert=False, **settings):
    """A white room of 2 m by 1 m with a grey one to its right, in a black image of 5 m by 3 m."""
    pixels = np.zeros((30, 50), np.uint8)
    pixels[5:15, 10:30], pixels[5:15, 30:40] = 254, 205
    Image.fromarray(255 - pixels if invert else pixels).save(folder / "map.pgm")
    lines = [f"{key}: {value}" for key, value in (SETTINGS | settings).items() if value is not None]
    (folder / "map.yaml").write_text("\n".join(lines))
    return str(folder / "map.yaml")


def floor_area(arena):
    return sum(row.count(".") for row in arena.scene.rows) * arena.scene.cell_size**2


@pytest.mark.parametrize("name", ["small_loop", "dead_ends", "glass"])
def test_boxes_cover_each_wall_once_and_no_floor(name):
    arena = load_arena(name, 0.5)
    for row, text in enumerate(arena.scene.rows):
        for column, cell in enumerate(text):
            x, y = arena.scene.centre(row, column)
            over = [abs(b.x - x) < b.length / 2 and abs(b.y - y) < b.width / 2 for b in arena.boxes]
            assert sum(over) == (cell == "#")


def test_an_image_that_was_saved_with_its_whole_path_is_found_beside_the_map(tmp_path):
    moved = load_arena(nav2(tmp_path, image=tmp_path / "on/the/robot/map.pgm"), 0.5)
    assert moved.scene == load_arena(nav2(tmp_path), 0.5).scene


def test_a_nav2_map_keeps_its_frame(tmp_path):
    arena = load_arena(nav2(tmp_path), 0.5)
    assert arena.scene.centre(1, 1) == pytest.approx((0.05, 4.45))
    assert arena.start == pytest.approx((1, 4, 0), abs=0.06)
    assert load_arena(nav2(tmp_path), 0.5, "0.5, 4, 90").start == (0.5, 4, math.pi / 2)


@pytest.mark.parametrize("free_thresh", [0.1, 0.196, 0.25, 0.5])
@pytest.mark.parametrize("negate", [False, True])
def test_unmapped_ground_is_wall_whatever_the_threshold(tmp_path, free_thresh, negate):
    arena = load_arena(nav2(tmp_path, negate, free_thresh=free_thresh, negate=negate), 0.5)
    assert floor_area(arena) == pytest.approx(2)


@pytest.mark.parametrize("yaw", [0.3, math.pi / 2, -2.5, 3.14159])
def test_a_nav2_map_is_turned_about_its_origin(tmp_path, yaw):
    arena = load_arena(nav2(tmp_path, origin=[-1.0, 2.0, yaw]), 0.5)
    origin = Motion(-1, 2, yaw)
    assert origin.to_end(arena.start[:2]) == pytest.approx((2, 2), abs=0.06)
    assert floor_area(arena) == pytest.approx(2, rel=0.03)
    for point, expected in [((1.1, 1.6), "."), ((2.9, 2.4), "."), ((2, 1.475), "#")]:
        row, column = arena.scene.cell(origin.to_start(point))
        assert arena.scene.rows[row][column] == expected


def test_the_default_start_is_in_the_largest_room_and_not_inside_a_table(tmp_path):
    path, pixels = nav2(tmp_path), np.full((60, 60), 254, np.uint8)
    pixels[20:40, 20:40], pixels[21:39, 21:39] = 0, 254
    Image.fromarray(pixels).save(tmp_path / "map.pgm")
    x, y, _ = load_arena(path, 0.5).start
    assert max(abs(x - 2), abs(y - 5)) > 1.3


@pytest.mark.parametrize(
    ("settings", "start", "message"),
    [
        ({"resolution": None}, "", "lacks resolution"),
        ({"resolution": "0,05"}, "", "resolution must be"),
        ({"resolution": 0.01}, "", "no free square"),
        ({"origin": 3}, "", "origin must be"),
        ({"image": "gone.pgm"}, "", "cannot read .*gone.pgm"),
        ({"image": "map.yaml"}, "", "not a whole PGM"),
        ({"free_thresh": 0}, "", "none of the map is free"),
        ({}, "9,9,0", "not on the map's free floor"),
        ({}, "here", "X,Y,DEGREES"),
    ],
)
def test_a_bad_nav2_map_is_explained(tmp_path, settings, start, message):
    with pytest.raises(InputError, match=message):
        load_arena(nav2(tmp_path, **settings), 0.5, start)


def test_a_huge_image_is_refused_unread(tmp_path):
    path = nav2(tmp_path)
    (tmp_path / "map.pgm").write_bytes(b"P5 9000 9000 255\n")
    with pytest.raises(InputError, match="crop it"):
        load_arena(path, 0.5)


@pytest.mark.parametrize(("name", "message"), [("hex_loop", "hexagons"), ("map.pgm", "yaml")])
def test_what_is_no_arena_says_why(name, message):
    with pytest.raises(InputError, match=message):
        load_arena(name, 0.5)


def test_the_public_maps_load(shared):
    areas = {
        path.parent.name: round(floor_area(load_arena(str(path), 0.5)))
        for path in (shared / "data/maps").glob("*/*.yaml")
    }
    assert areas["turtlebot3_world"] == 20
    assert min(areas["nav2_depot"], areas["tb4_maze"]) > 200
