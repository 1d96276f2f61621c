import itertools
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eca_ros.enaction.turtle import TurtleValues
from eca_ros.worlds.maze.scoring import Scorer, best_valence
from eca_ros.worlds.maze.text_map import parse_map, read_map

SQUARE = parse_map("####\n#^.#\n#..#\n####")
CELLS = 4


def score(moves, maze=SQUARE):
    """Play `>` and `<` round the ring, `!` as a bump and `.` as anything else."""
    at, scorer = 0, Scorer(maze, maze.ring[0])
    for move in moves:
        at += {">": 1, "<": -1}.get(move, 0)
        scorer.record(1.0, maze.ring[at % len(maze.ring)], bumped=move == "!")
    return scorer.scores()


def settled_by_definition(moves):
    steps = [time for time, move in enumerate(moves, 1) if move in "<>"]
    faults = [time for time, move in enumerate(moves, 1) if move == "!"]
    faults += [b for a, b in itertools.pairwise(steps) if moves[a - 1] != moves[b - 1]]
    for start in range(max(faults, default=0), len(moves) + 1):
        tour_ends = [time for time in steps if time > start][CELLS - 1 :: CELLS]
        spans = zip([start, *tour_ends], [*tour_ends, len(moves)], strict=True)
        if len(tour_ends) >= 3 and all(end - begin <= 6 * CELLS for begin, end in spans):
            return start
    return None


@settings(max_examples=300)
@given(
    st.lists(
        st.tuples(st.sampled_from([0, 0, 1, 3, 5, 6, 9, 20]), st.sampled_from(">" * 40 + "<!")),
        min_size=12,
        max_size=50,
    )
)
def test_settling_is_as_defined(stretches):
    moves = "".join("." * pause + move for pause, move in stretches)
    for end in (len(moves), len(moves) * 3 // 4):
        found = score(moves[:end])["settled_step"]
        assert (None if math.isnan(found) else found) == settled_by_definition(moves[:end])


@pytest.mark.parametrize(
    ("moves", "step"),
    [
        (">" * 12, 0),
        (">" * 11, math.nan),
        (".!" + ">" * 12, 2),
        (">" + "<" * 13, 2),
        (">" + "<" * 12, math.nan),
        (".....>" * 12, 0),
        ("......>" * 12, math.nan),
        ("." * 30 + ">" * 12, 10),
        (">" * 12 + "." * 24, 0),
        (">" * 12 + "." * 25, math.nan),
        ("><" * 50, math.nan),
    ],
)
def test_the_edges_of_settling(moves, step):
    scores = score(moves)
    assert scores["settled_step"] == pytest.approx(step, nan_ok=True)
    assert scores["settled"] == (not math.isnan(step))


def test_a_reversal_breaks_a_tour_and_a_bump_does_not():
    assert score(">>!>>>>>>")["tours"] == 2
    assert score(">>><<<<")["tours"] == 0


def test_valence_is_that_of_the_last_300_interactions():
    scorer = Scorer(SQUARE, (1, 1))
    assert math.isnan(scorer.scores()["valence"])
    for value in [100.0] * 51 + [1.0] * 299:
        scorer.record(value, (1, 1))
    assert scorer.scores()["valence"] == pytest.approx(399 / 300)


def test_the_best_tour_goes_the_cheaper_way_round():
    maze = read_map("small_loop")
    assert best_valence(maze, TurtleValues()) == pytest.approx(102 / 18)
    for cheap in ("turn_left_value", "turn_right_value"):
        assert best_valence(maze, TurtleValues(**{cheap: 0})) == pytest.approx(117 / 18)


def test_a_room_has_visits_but_no_tours():
    scorer = Scorer(read_map("room"), (1, 1))
    for column in (2, 3, 2):
        scorer.record(10, (1, column))
    scores = scorer.scores()
    assert scores["visited"] == pytest.approx(3 / 30)
    assert all(math.isnan(scores[key]) for key in ("tours", "settled", "best_valence"))


def test_a_swap_starts_settling_and_its_own_bumps_again():
    scorer = Scorer(SQUARE, SQUARE.ring[0])
    for _ in range(5):
        scorer.record(0, SQUARE.ring[0], bumped=True)
    scorer.swap(SQUARE, SQUARE.ring[0])
    for _ in range(2):
        scorer.record(0, SQUARE.ring[0], bumped=True)
    for step in range(1, 13):
        scorer.record(0, SQUARE.ring[step % CELLS])
    scores = scorer.scores()
    assert (scores["bumps"], scores["bumps_since_swap"]) == (7, 2)
    assert (scores["settled_step"], scores["settled_since_swap"]) == (7, 2)
