import csv
import json
import math
import re

import pytest
from browsing import Report, browser  # noqa: F401
from recordings import altered, drive, messages, record, within, write

from eca_ros import Coupling, Enacted, Interaction, World
from eca_ros.analysis.report import write_report
from eca_ros.analysis.runs import reasons

HOSTILE = [
    "</script><script>window.hacked=1</script>",
    "=1+1",
    '<a href="file:///">link</a><img src=x onerror="window.hacked=1">',
    '<!-- $data, "__proto__" &amp; ü',
]


class Hostile(World):
    coupling = Coupling([Interaction(label, label, n) for n, label in enumerate(HOSTILE)])

    def enact(self, intended):
        return Enacted(intended.label)

    def scores(self):
        return {HOSTILE[2]: 1.0, "__proto__": 2.0}


@pytest.fixture
def show(browser, tmp_path):  # noqa: F811
    reports = []

    def opened(bags, **options):
        write_report(bags, tmp_path / "report.html", **options)
        reports.append(Report(browser, tmp_path / "report.html"))
        return reports[-1]

    yield opened
    for report in reports:
        report.close()


def test_an_eca_report_follows_its_slider_and_exports(show, loop_bag, loop):
    report = show(loop_bag)
    page = report.page
    assert {"Body", "Spatial memory", "Why", "Path", "Hierarchy of sequences"} <= report.cards()
    assert "began fresh" in page.inner_text("main")
    tapes = report.text("Trace")
    assert all(
        tape in tapes for tape in ("Interactions", "Values", "Level", "Neighbours", "Bundles")
    )

    before = [report.drawn(title) for title in ("Body", "Spatial memory")]
    report.slide(99)
    assert all(
        report.drawn(t) != was for t, was in zip(("Body", "Spatial memory"), before, strict=True)
    )
    decision = next(m for topic, m in loop if topic == "/decision" and m.step == 100)
    proposals = json.loads(decision.explanation)["proposals"]
    shown = [row.split("\t") for row in page.locator("#why tbody tr").all_inner_texts()]
    assert sorted(row[1] for row in shown) == sorted(source for _, source, _ in proposals)
    weights = sorted(float(row[2].replace("−", "-")) for row in shown)
    assert weights == pytest.approx(sorted(weight for *_, weight in proposals), abs=0.01)

    page.keyboard.press("ArrowLeft")
    report.wait_for_step(99)
    report.card("Trace").get_by_role("button", name="+").click()
    report.card("Trace").locator(".xtick", has_text=re.compile("^20$")).wait_for(state="detached")
    page.get_by_role("button", name="Play").click()
    page.wait_for_selector(".player:not([data-shown='99'])")
    page.get_by_role("button", name="Pause").click()

    assert b"Neighbours</tspan>" in report.download("SVG", "Trace")
    assert report.download("PNG", "Path").startswith(b"\x89PNG")
    rows = list(csv.DictReader(report.download("CSV").decode("utf-8-sig").splitlines()))
    assert [row["enacted"] for row in rows] == [m.label for t, m in loop if t == "/enacted"]


@pytest.mark.parametrize(
    ("world", "parameters", "stream"),
    [("stripes", {"occurrences": 150}, "Stream"), ("lorenz", {"samples": 4000}, "Signal")],
)
def test_a_game_shows_its_stream_curves_and_memory(show, tmp_path, world, parameters, stream):
    report = show(record(tmp_path / "bag", "eel", world, None, **parameters))
    assert {stream, "Why", "Patterns", "Policies"} <= report.cards()
    assert {"Recall", "Efficiency"} & report.cards()
    assert ("fixed delay" in report.page.inner_text("main")) == (world == "lorenz")
    before = report.drawn(stream)
    report.slide(int(report.page.get_attribute("#slider", "max")))
    assert report.drawn(stream) != before


def test_a_comparison_draws_a_band_for_each_group(show, tmp_path):
    agents = ["random", "eca-paper"] * 2
    report = show([record(tmp_path / f"{n}", a, steps=50, seed=n) for n, a in enumerate(agents)])
    assert all(agent in report.text("Valence") for agent in agents)
    assert report.card("Valence").locator(".js-fill").count() == 2


def test_a_drive_shows_what_the_body_would_feel(show, tmp_path):
    report = show(write(tmp_path / "bag", drive(), period=10**8))
    assert {"Path", "What the body feels", "Feelings along the drive", "Findings"} <= report.cards()
    before = report.drawn("Path")
    report.slide(40)
    assert report.drawn("Path") != before


def test_scans_that_cannot_be_felt_leave_no_empty_figures(show, tmp_path):
    report = show(write(tmp_path / "bag", altered(drive()[:40], "/scan", ranges=(1.0,) * 21)))
    assert report.cards() == {"Path", "Findings"}
    assert "could not feel" in report.page.inner_text("body")


def test_text_from_a_bag_stays_text(show, tmp_path):
    pairs = messages(record(tmp_path / "plain", "eca", Hostile(), 60))
    pairs = altered(pairs, "/run", agent=HOSTILE[0], version=HOSTILE[2])
    report = show(write(tmp_path / "bag", within(f"/{HOSTILE[0]}", pairs)), csv=tmp_path / "a.csv")
    page = report.page
    assert HOSTILE[0] in page.inner_text("h1")
    assert f"/{HOSTILE[0]}/enacted" in page.text_content("footer")
    assert all(label[:15] in report.text("Trace") for label in HOSTILE)
    assert page.locator("body a, body img").count() == 0
    assert page.evaluate("window.hacked") is None
    for content in (report.download("CSV"), (tmp_path / "a.csv").read_bytes()):
        rows = csv.DictReader(content.decode("utf-8-sig").splitlines())
        assert {row["enacted"] for row in rows} == {HOSTILE[0], "'=1+1", *HOSTILE[2:]}


def test_malformed_reasons_and_knowledge_leave_the_page_working(show, tmp_path, loop):
    odd = {
        "proposals": [[None, {}, math.inf], 7],
        "places": [["x"], [0, 1, None, [], 9]],
        "bundles": [5],
    }
    pairs = altered(loop, "/decision", 1, explanation=json.dumps(odd))
    pairs = altered(pairs, "/decision", 2, explanation='{"level":')
    cycle = {"id": 1, "pre": 1, "post": None, "labels": 3, "weight": "heavy", "level": 2}
    knowledge = {"composites": [cycle, None, 4], "bundles": [None, [[]]], "patterns": [[{}], None]}
    pairs = altered(pairs, "/knowledge", knowledge=json.dumps(knowledge))
    pairs = altered(pairs, "/truth", 3, pose=(math.nan, 1e308, 0.0))
    report = show(write(tmp_path / "bag", pairs))
    report.slide(1)
    assert "malformed" in report.text("Why")
    report.slide(2)
    assert "Source" in report.text("Why")


def test_each_run_of_a_bag_can_be_chosen_and_thinning_is_owned(show, tmp_path, loop, monkeypatch):
    monkeypatch.setattr(reasons, "BLOCK", 8)
    monkeypatch.setattr(reasons, "MAX_BYTES", 1)
    answers = [pair for pair in altered(loop, "/enacted", run_id="x") if pair[0] == "/enacted"]
    report = show(write(tmp_path / "bag", [*loop, *within("/other", answers[90:])]))
    assert "holds the reasons for 16 of 120 steps" in report.page.inner_text("main")
    report.slide(50)
    assert "--focus 51" in report.text("Why")
    report.page.select_option("#runs", index=1)
    report.wait_for_step(91)
    assert "began in mid-run, at step 91" in report.page.inner_text("main")
