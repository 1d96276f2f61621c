"""Replay of real runs, and what a long bag costs to analyse and to open."""

import json
import subprocess

import pytest
from browsing import Report, browser, only_chromium  # noqa: F401
from mcap.reader import make_reader
from mcap_ros2.decoder import DecoderFactory
from recordings import altered, messages, write

from benchmarks._processes import ECA
from benchmarks.analysis import STEPS, analyze, lengthen, record
from eca_ros.storage.bags.reader import Bag

pytestmark = pytest.mark.acceptance


def eca(*arguments):
    done = subprocess.run([*ECA, *map(str, arguments), "--json"], capture_output=True, check=False)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)


@pytest.mark.parametrize(
    "command",
    [
        pytest.param("demo small_loop --steps 1000 --set noise=0.1", marks=pytest.mark.ros),
        pytest.param("demo stripes --steps 1000", marks=pytest.mark.ros),
        pytest.param("demo lorenz --steps 1000", marks=pytest.mark.ros),
        pytest.param("demo turtlebot --steps 30", marks=pytest.mark.ros),
        "run changing_loops --steps 5000 --set noise=0.1",
        "run turtlebot --steps 500",
        "run stripes",
        "run lorenz",
    ],
)
def test_a_run_replays_and_one_altered_outcome_is_caught(tmp_path, command):
    if command.startswith("demo"):
        pytest.importorskip("rclpy")
    status, summary = eca(*command.split(), "--out", tmp_path / "run")
    assert (status, summary["losses"], summary["drives"]) == (0, [], [])
    bag = tmp_path / "run/bag"
    status, result = eca("replay", bag)
    steps = sum(run["steps"] for run in result["runs"])
    print(f"\neca {command}: {steps:,} decisions, identical: {result['identical']}")
    assert (status, result["identical"]) == (0, True)
    assert steps >= summary["interactions"] > 0

    with next(bag.glob("*.mcap")).open("rb") as file:
        reader = make_reader(file, validate_crcs=True, decoder_factories=[DecoderFactory()])
        answers = [m for *_, m in reader.iter_decoded_messages("/enacted") if not m.fault]
    assert len({(each.run_id, each.step) for each in answers}) == summary["interactions"]

    if steps <= 5000:
        answer = answers[len(answers) // 2]
        other = next(each.label for each in answers if each.label != answer.label)
        forged = write(
            tmp_path / "forged", altered(messages(bag), "/enacted", answer.step, label=other)
        )
        status, result = eca("replay", forged)
        assert (status, result["runs"][0]["difference"]["step"]) == (1, answer.step)


def test_every_public_bag_gives_a_report_or_a_sentence(shared, tmp_path, browser):  # noqa: F811
    for folder in sorted([*shared.glob("data/bags/*"), *shared.glob("data/rosbag2/*")]):
        status, summary = eca("analyze", folder, "--out", page := tmp_path / f"{folder.name}.html")
        print(f"\n{folder.name}: {summary['nothing'] or 'a report'}")
        assert status == 0
        assert page.exists() == (folder.parent.name == "bags") == (summary["nothing"] is None)
        if page.exists():
            report = Report(browser, page)
            assert {"Path", "Findings", "Bundles"} <= report.cards()
            report.close()


@pytest.fixture(scope="module")
def long_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")
    bag = record(folder / "run")
    return bag, folder / "long.html", analyze(bag, folder / "long.html")


def test_100_000_noisy_interactions_are_analysed_within_the_limits(long_run):
    _, _, (seconds, megabytes, page) = long_run
    print(f"\n{seconds:.1f} CPU s, {megabytes:.0f} MB, a page of {page:.1f} MB")
    assert seconds < 10
    assert megabytes < 500
    assert page < 15


def test_their_page_answers_at_once(long_run, browser):  # noqa: F811
    only_chromium(browser)
    report = Report(browser, long_run[1])
    session = report.page.context.new_cdp_session(report.page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def seconds():
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "ThreadTime")

    rows, before = range(5000, STEPS, 5000), seconds()
    for row in rows:
        report.slide(row)
    jump = (seconds() - before) / len(rows)
    print(f"\nA jump of the slider takes {1000 * jump:.0f} ms of the page's thread")
    assert jump < 0.25
    report.close()


@pytest.mark.soak
def test_ten_times_as_many_cost_no_more_than_ten_times_as_much(long_run, tmp_path):
    bag, _, once = long_run
    longer = lengthen(bag, tmp_path / "bag", 10)
    assert Bag(longer).counts["/enacted"] == 10 * STEPS
    tenfold = analyze(longer, tmp_path / "longer.html")
    ratios = [more / less for more, less in zip(tenfold, once, strict=True)]
    print("\nTime, memory and page grow by", ", ".join(f"{ratio:.1f}" for ratio in ratios))
    assert max(ratios) <= 10
