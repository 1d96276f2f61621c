from statistics import mean

import pytest
from eel_runs import drive, play

from eca_ros import make_world

pytestmark = pytest.mark.acceptance

STRIPES = ("discovery", "recall", "precision")
COVERAGE = ("efficiency", "accuracy")


def means(name, game, prefix="", **settings):
    names, count = (STRIPES, 8) if game == "stripes" else (COVERAGE, 10)
    if name in ("grc", "brc"):
        count = 100 if name == "grc" else 25  # GRC's discovery varies by 8 points between seeds.
    runs = [play(name, game, seed, **settings)[0] for seed in range(3000, 3000 + count)]
    figures = [mean(run[prefix + each] for run in runs) for each in names]
    print(f"\n{name} {game} {settings} {prefix}", *(f"{each:.2f}" for each in figures))
    return figures


def reach(figures, targets, short_by=0):
    return all(a >= b - short_by for a, b in zip(figures, targets, strict=True))


@pytest.mark.parametrize(
    ("name", "game", "paper"),
    [
        ("grc", "stripes", [78.45, 30.44, 42.05]),
        ("brc", "stripes", [93.75, 25.15, 42.60]),
        ("rsa", "lorenz", [81.99, 15.96]),
    ],
)
def test_the_baselines_match_the_papers(name, game, paper):
    assert means(name, game) == pytest.approx(paper, abs=6)


def test_the_papers_agent_reaches_the_papers_tables():
    assert reach(means("eel-paper", "stripes"), [98.20, 54.11, 59.32], short_by=7)
    assert reach(means("eel-paper", "lorenz"), [91.39, 56.83], short_by=3)


def test_stripes():
    assert reach(means("eel", "stripes"), [99.5, 88, 90])


def test_stripes_after_half_the_patterns_are_swapped():
    assert reach(means("eel", "stripes", "second_half_", swapped=0.5), [97, 73, 76])


def test_sampling_beats_random_eviction_on_patterns_of_zipf_frequencies():
    sampling, chance = (
        means("eel", "stripes", "second_half_", agent=agent, zipf=1, occurrences=6000)[1]
        for agent in ({"policy_memory": 20, "selection": each} for each in ("sampling", "random"))
    )
    assert sampling >= chance + 3


def test_coverage():
    assert reach(means("eel", "lorenz"), [98, 99])


@pytest.mark.parametrize("factor", [0.5, 0.75, 1.2, 1.5, 2])
def test_coverage_after_the_time_scale_changes(factor):
    assert reach(means("eel", "lorenz", "second_half_", time_scale=factor), [96, 98])


def test_coverage_through_noise():
    assert reach(means("eel", "lorenz", noise=0.5), [90, 90])


def tours_well(run):
    return run["valence"] >= 2 and run["bumps"] <= 100 and run["late_tours"] >= 10


def test_the_small_loop_from_every_pose():
    starts = make_world("small_loop").maze.starts()
    runs = [drive("small_loop", 3000 + i, start=str(start))[0] for i, start in enumerate(starts)]
    for name in ("valence", "bumps", "late_tours"):
        figures = [run[name] for run in runs]
        print(f"\n{name} {mean(figures):.2f} ({min(figures):.2f} to {max(figures):.2f})", end="")
    assert all(map(tours_well, runs))


def test_the_turtlebot():
    run, _ = drive("turtlebot", 3000)
    print(f"\n{run}")
    assert tours_well(run)
    assert run["contacts"] == 0


@pytest.mark.parametrize(("game", "room"), [("stripes", 20), ("lorenz", 3)])
@pytest.mark.parametrize("name", ["eel", "eel-paper"])
def test_sampling_fires_only_where_memory_is_tight(name, game, room):
    def selection(**limits):
        return play(name, game, 3000, limits)[1].knowledge()["selection"]

    tight, roomy = selection(policy_memory=room), selection()
    print(f"\n{name} {game} {tight} {roomy}")
    if (name, game) == ("eel-paper", "stripes"):
        # The paper weighs a newcomer against a utility that has only decayed since its own
        # admission, so it lets every one in. Its default memory fills once in a long while.
        assert 0 < tight["replacements"] <= tight["contests"]
        assert roomy["contests"] < tight["contests"] / 100
    else:
        assert 0 < tight["replacements"] < tight["contests"]
        assert roomy["contests"] == 0
