import shutil

import pytest
from recordings import record

from eca_ros.analysis.report import write_report
from eca_ros.analysis.statistics import estimate


def groups(tmp_path, bags):
    summary = write_report(bags, tmp_path / "report.html")
    return summary, {group["name"]: group for group in summary["comparison"]}


def test_runs_are_grouped_by_agent_and_settings(tmp_path):
    bags = [record(tmp_path / f"r{seed}", "random", steps=60, seed=seed) for seed in range(3)]
    bags.append(shutil.copytree(bags[0], tmp_path / "copy"))
    bags.append(record(tmp_path / "elsewhere", "random", steps=60, seed=3, start="1,1,0"))
    bags.append(record(tmp_path / "noisy", "random", steps=60, noise=0.1))
    bags.append(record(tmp_path / "paper", steps=60))
    summary, found = groups(tmp_path, bags)
    assert {name: group["runs"] for name, group in found.items()} == {
        "random, noise=0.0": 4,
        "random, noise=0.1": 1,
        "eca-paper, noise=0.0": 1,
    }
    expected = estimate(summary["bags"][n]["scores"]["bumps"] for n in (0, 1, 2, 4))
    bumps = found["random, noise=0.0"]["scores"]["bumps"]
    assert expected.low < expected.high
    assert (bumps["low"], bumps["high"]) == pytest.approx((max(expected.low, 0), expected.high))


def test_runs_of_unlike_length_are_not_pooled(tmp_path):
    bags = [record(tmp_path / f"{steps}", "random", steps=steps) for steps in (20, 80)]
    assert list(groups(tmp_path, bags)[1]) == ["random, 20 interactions", "random, 80 interactions"]


def test_the_fixed_delay_stands_once_beside_the_learners(tmp_path):
    bags = [record(tmp_path / f"{n}", "rsa", "lorenz", None, n, samples=800) for n in range(2)]
    found = groups(tmp_path, bags)[1]
    assert {name: group["runs"] for name, group in found.items()} == {"rsa": 2, "fixed-delay": 1}


def test_runs_that_are_identical_count_once(tmp_path):
    again = [record(tmp_path / f"again{n}", "random", steps=30) for n in range(2)]
    seedless = [
        record(tmp_path / f"{n}", "fixed-delay", "lorenz", 300, n, samples=800) for n in range(3)
    ]
    assert [group["runs"] for group in groups(tmp_path, again + seedless)[1].values()] == [1, 1]
