import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eca_ros import InputError, make_agent, make_world
from eca_ros.enaction.loop import live
from eca_ros.worlds.maze.maps import Start
from eca_ros.worlds.maze.text_map import BUILT_IN, MAX_SIDE, parse_map, read_map

SMALL = "######\n#...##\n#.#..#\n#.##.#\n#^...#\n######\n"
HEXAGONS = "# # # # #\n # . . # #\n# . # . #\n # > . # #\n# # # # #\n"


@pytest.mark.parametrize(
    "typed",
    [
        SMALL.replace("\n", "\r\n"),
        SMALL.replace("\n", "\r"),
        "\ufeff" + SMALL,
        SMALL.replace("\n", " \t\n"),
        "\n\n" + SMALL.replace("\n", "\n\n"),
        SMALL.rstrip(),
        "    " + SMALL.replace("\n", "\n    "),
        SMALL.replace(".", " "),
        SMALL.replace(".", "\xa0"),
        "; my maze\n" + SMALL.replace("\n", " ; a row\n", 1),
        "\n".join(" ".join(row) for row in SMALL.split()),
    ],
)
def test_a_map_reads_the_same_however_it_is_typed(tmp_path, typed):
    (tmp_path / "maze.txt").write_bytes(typed.encode())
    assert read_map(tmp_path / "maze.txt") == read_map("small_loop")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n; note\n####\n#^#\n####", "line 4, column 4: the map is ragged"),
        ("#####\n#^.#\n####", "line 1, column 5: the map is ragged"),
        ("####\r\n\r\n  #^..\r\n####", "line 3, column 6: the map is open"),
        ("####\n#^.#\n#.##", "line 3, column 2: the map is open"),
        ("####\n#..#\n####", "line 2, column 2: the map has no start"),
        ("####\n#^V#\n####", "line 2, column 3: a second start"),
        ("####\n#^x#\n####", "line 2, column 3: 'x' has no meaning"),
        ("# # # #\n# ^ x #\n# # # #", "line 2, column 5: 'x' has no meaning"),
        ("# # #\n#^#\n# # #", "line 2, column 2: the first row has a blank"),
        ("# # #\n # ^ #\n # # #", "line 3, column 2: in a map of hexagons"),
        (" \n", "line 1, column 1: the map is empty"),
        ("#" * (MAX_SIDE + 1), "line 1, column 501: a map may hold at most"),
        ("#\n" * (MAX_SIDE + 1), "line 501, column 1: a map may hold at most"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_map_is_refused_at_the_users_own_line_and_column(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_map(text)


def test_what_is_no_map_is_named(tmp_path):
    (tmp_path / "wide.txt").write_text(SMALL, encoding="utf-16")
    (tmp_path / "huge.txt").write_text("#" * 2**21)
    for source, message in [
        (tmp_path / "wide.txt", "wide.txt: .*UTF-8"),
        (tmp_path / "huge.txt", "huge.txt: .*1 MiB"),
        (tmp_path / "absent.txt", "absent.txt: No such file"),
        (tmp_path, "directory"),
        ("smal_loop", "did you mean 'small_loop'"),
    ]:
        with pytest.raises(InputError, match=message):
            read_map(source)


def test_built_in_maps_have_their_rings():
    rings = {name: len(read_map(name).ring) for name in BUILT_IN}
    twelve = dict.fromkeys(["small_loop", "glass", "food", "hex_loop"], 12)
    assert rings == {"large_loop": 22, "room": 0, "dead_ends": 14, **twelve}


def test_start_poses_are_those_that_the_body_can_reach():
    assert len(set(read_map("small_loop").starts())) == 48
    assert len(parse_map("######\n#^.#.#\n######").starts()) == 8
    assert len(parse_map(HEXAGONS).starts()) == 36


def test_a_start_is_read_as_people_type_it():
    maze = read_map("small_loop")
    for text in ("1,2,270", "1, 2, down", "(1, 2, -90)", "1 2 South"):
        assert maze.find_start(text) == Start(1, 2, 270)
    for text, problem in [("1,2", "ROW"), ("0,0,0", "floor"), ("9,9,0", "floor"), ("1,2,45", "90")]:
        with pytest.raises(InputError, match=problem):
            maze.find_start(text)


def test_hexagons_read_the_same_whichever_rows_are_indented():
    other = parse_map(" # # # # #\n" + HEXAGONS)
    for maze in (parse_map(HEXAGONS), other):
        assert len(maze.ring) == 6
        assert all(maze.cell(maze.centre(cell)) == cell for cell in maze.floor)


@settings(max_examples=400)
@given(
    st.sampled_from([SMALL, HEXAGONS]),
    st.lists(
        st.tuples(st.integers(0, 60), st.integers(0, 2), st.text("#.gf^v; \t\r\n\0é", max_size=2))
    ),
)
def test_a_damaged_map_is_either_refused_with_its_place_or_safe_to_live_in(
    tmp_path_factory, text, edits
):
    for at, removed, added in edits[:3]:
        text = text[:at] + added + text[at + removed :]
    path = tmp_path_factory.getbasetemp() / "fuzzed-map.txt"
    path.write_bytes(text.encode())
    refusal = None
    try:
        world = make_world(path)
    except InputError as error:
        refusal = str(error)
    else:
        assert len(list(live(make_agent("random", world.coupling), world, 100))) == 100
    assert refusal is None or re.search(r": line \d+, column \d+: [^\n]+$", refusal)
