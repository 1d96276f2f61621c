import csv
import json
import math
import re
import shutil
import subprocess
from contextlib import closing
from xml.etree import ElementTree as ET

import pytest
from browsing import WIDTHS, Report, browser, only_chromium  # noqa: F401
from recordings import altered, drive, messages, record, within, write

from eca_ros import Coupling, Enacted, Interaction, World, make_agent, make_world
from eca_ros.analysis.report import write_report
from eca_ros.analysis.runs import reasons
from eca_ros.catalog import describe_run
from eca_ros.enaction.loop import together
from eca_ros.storage.bags.run_writer import RunWriter
from eca_ros.storage.bags.writer import BagWriter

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

    def opened(bags, width=WIDTHS[0], *, touch=False, **options):
        write_report(bags, tmp_path / "report.html", **options)
        reports.append(Report(browser, tmp_path / "report.html", width, has_touch=touch))
        return reports[-1]

    yield opened
    for report in reports:
        report.close()


def totals(report):
    cells = report.page.locator(".why td.number").all_inner_texts()
    return [float(cell.replace("−", "-").replace(",", "")) for cell in cells]


def view(report, title="Trace"):
    """Return the range that a strip shows."""
    return report.card(title).locator(".plot").evaluate("plot => plot.layout.xaxis.range")


def wait_for_view(report, low, high):
    report.until(
        """([low, high]) => {
            const [from, to] = document.querySelector(".trace .plot").layout.xaxis.range;
            return Math.abs(from - low) < 1 && Math.abs(to - high) < 1;
        }""",
        arg=[low, high],
    )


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
    assert sum(totals(report)) == pytest.approx(sum(weight for *_, weight in proposals), abs=0.1)

    page.keyboard.press("ArrowLeft")
    report.wait_for_step(99)
    page.get_by_role("button", name="Play").click()
    page.wait_for_selector(".player:not([data-shown='99'])")
    page.get_by_role("button", name="Pause").click()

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
    report = show(
        [record(tmp_path / f"{n}", a, "random_loop", 50, n) for n, a in enumerate(agents)]
    )
    assert all(agent in report.text("Valence") for agent in agents)
    assert report.card("Valence").locator(".js-fill").count() == 2
    assert "| eca-paper | random |" in report.download("Markdown", "Scores").decode()
    assert "Runs & 2 & 2" in report.download("LaTeX", "Scores").decode()


def test_a_drive_shows_what_the_body_would_feel(show, tmp_path):
    report = show(write(tmp_path / "bag", drive(), period=10**8))
    assert {"Path", "What the body feels", "Feelings along the drive", "Findings"} <= report.cards()
    before = report.drawn("Path")
    report.slide(40)
    assert report.drawn("Path") != before
    near = report.drawn("What the body feels")
    assert near.count("h0") == 360
    assert re.search(r"\d m<", near)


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
    assert all(label in report.text("Trace") for label in HOSTILE)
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
    assert "Total" in report.text("Why")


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


@pytest.mark.parametrize("agent", ["eca", "eca-paper"])
def test_the_chosen_proposal_has_the_best_total(show, tmp_path, agent):
    report = show(record(tmp_path / "bag", agent, "food", 30))
    for row in range(12, 30):
        report.slide(row)
        found = totals(report)
        if report.page.locator(".chosen").count():
            assert found[0] == max(found)
        elif found:
            assert "nothing proposes" in report.text("Why")


def test_without_space_a_value_and_its_corrections_make_one_total(show, tmp_path):
    report = show(record(tmp_path / "bag", "eca", "t_maze", 3000))
    for row in range(20, 3000, 300):
        report.slide(row)
        found = totals(report)
        assert len(found) == 4
        assert found[0] == max(found)
        assert "passed over" not in report.text("Why")
    lanes = report.text("Trace")
    assert "all others" in lanes
    assert "sign_north:4" in lanes  # It is rare, but it is what the agent lives for.


def test_a_choice_that_was_not_the_strongest_is_owned(show, tmp_path, loop):
    proposals = [[["step"], "habit", 1.0], [["turn_left"], "habit", 2.0]]
    weaker = json.dumps({"proposals": proposals, "sequence": ["step"], "memories": [["bump", 13]]})
    report = show(write(tmp_path / "bag", altered(loop, "/decision", 1, explanation=weaker)))
    assert totals(report) == [1, 2]
    assert "Remembers bump 13 steps ago" in report.text("Why")
    assert "passed over a higher total" in report.text("Why")


def test_a_small_signal_keeps_its_shape(show, tmp_path):
    volts = [1e-5 * math.sin(n / 8) for n in range(600)]
    (tmp_path / "volts.csv").write_text("\n".join(map(repr, volts)))
    report = show(record(tmp_path / "bag", "eel", str(tmp_path / "volts.csv"), None))
    drawn = report.card("Signal").locator(".plot").evaluate("plot => plot.data[0].y")
    assert max(drawn) == pytest.approx(1e-5, rel=0.01)


def test_a_path_is_drawn_only_among_the_walls_of_its_time(show, tmp_path):
    report = show(record(tmp_path / "bag", world="swapped_loop", steps=90, swap_at=50))
    assert re.search(r"Steps 1 to 5[01], while these walls stood", report.text("Path"))
    report.slide(80)
    assert re.search(r"Steps 5[12] to 90", report.text("Path"))


def test_a_bundle_that_feels_empty_and_bumps_is_glass(show, tmp_path, loop):
    bundles = [["bump", "feel_front_empty"], ["bump", "feel_front_wall"]]
    pairs = altered(loop, "/decision", explanation=json.dumps({"bundles": bundles}))
    report = show(write(tmp_path / "bag", pairs))
    assert {"bundle: glass", "bundle: wall"} <= set(report.legend("Trace"))


def test_zoom_keeps_its_place_a_range_can_be_typed_and_keys_go_on(show, loop_bag):
    report = show(loop_bag)
    trace = report.card("Trace")
    report.slide(60)
    trace.get_by_role("button", name="+").click()
    wait_for_view(report, 30.5, 90.5)
    report.page.keyboard.press("ArrowRight")
    report.wait_for_step(62)
    assert view(report) == pytest.approx([30.5, 90.5], abs=1)
    report.enter(trace.get_by_label("From"), "70")
    wait_for_view(report, 70, 90)
    trace.get_by_role("button", name="All").click()
    wait_for_view(report, 0.5, 120.5)
    report.page.keyboard.press("Space")
    report.page.get_by_role("button", name="Pause").wait_for()


@pytest.mark.parametrize("width", WIDTHS[1:])
def test_a_small_screen_shows_the_totals_and_a_wide_trace(show, loop_bag, width):
    report = show(loop_bag, width)
    report.slide(99)
    assert not report.overflows()
    table = report.page.locator(".why .scroll")
    assert table.evaluate("table => table.scrollWidth <= table.clientWidth")
    assert report.card("Trace").locator(".xy .nsewdrag").bounding_box()["width"] > 0.55 * width


def test_a_finger_scrolls_the_page_and_moves_the_trace(show, loop_bag, browser):  # noqa: F811
    only_chromium(browser)
    report = show(loop_bag, WIDTHS[-1], touch=True)
    page, plot = report.page, report.card("Trace").locator(".plot")
    session = page.context.new_cdp_session(page)

    def swipe(across, down):
        plot.scroll_into_view_if_needed()
        top = page.evaluate("scrollY")
        y = plot.bounding_box()["y"] + 200
        for n in range(6):
            point = {"x": 300 + across * n, "y": y + down * n}
            kind = "touchMove" if n else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return top

    swipe(-30, 0)
    report.until("document.querySelector('.trace .plot').layout.xaxis.range[0] > 10")
    report.until("top => scrollY > top + 50", arg=swipe(0, -30))


def test_every_saved_figure_has_its_title_and_the_screens_legend(show, loop_bag):
    report = show(loop_bag)
    report.slide(99)
    titles = report.page.locator("section:has(.plot) h2").all_inner_texts()
    assert len(report.legend("Trace")) >= 8
    for title in titles:
        text = "".join(ET.fromstring(report.download("SVG", title)).itertext())
        assert f"{title} · eca-paper on small_loop" in text
        assert report.legend(title)
        assert all(key in text for key in report.legend(title))


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="no pdftotext on the PATH")
def test_a_figure_prints_alone_as_a_vector_pdf(show, loop_bag, browser):  # noqa: F811
    only_chromium(browser)
    report = show(loop_bag)
    report.page.evaluate("window.print = () => {}; 0")
    report.card("Trace").get_by_role("button", name="PDF").click()
    report.page.wait_for_selector(".printed", state="attached")
    pdf = report.page.pdf(prefer_css_page_size=True)
    text = subprocess.check_output(["pdftotext", "-", "-"], input=pdf).decode()
    assert text.count("\f") == 1
    assert all(key in text for key in report.legend("Trace"))
    assert "Spatial memory" not in text


def test_the_bodies_of_one_world_stand_on_one_floor(show, tmp_path):
    world = make_world("room", bodies=3)
    agents = [make_agent("random", world.coupling, seed=seed) for seed in range(3)]
    with closing(BagWriter(tmp_path / "bag")) as bag:
        writers = [
            RunWriter(bag, describe_run(agent), agent, body, namespace=f"/robot{n + 1}")
            for n, (agent, body) in enumerate(zip(agents, [world, *world.others], strict=True))
        ]
        for n, decision in together(agents, world, 40):
            writers[n].add(decision)
    report = show(tmp_path / "bag")
    assert {"body", "/robot2", "/robot3"} <= set(report.legend("Body"))
    other = report.card("Body").locator("path", has_text="/robot2")
    before = other.get_attribute("transform")
    report.slide(39)
    assert other.get_attribute("transform") != before


def test_remembered_places_are_those_of_the_steps_time(show, tmp_path):
    report = show(record(tmp_path / "bag", "eca", "room", 100))
    counts = []
    for row in (20, 99):
        report.slide(row)
        found = re.search(
            r"(\d+) places, as they were after step (\d+)", report.text("Remembered places")
        )
        assert 0.85 * row <= int(found[2]) <= row
        counts.append(int(found[1]))
    assert 0 < counts[0] < counts[1]
    assert "where it believes it is" in report.legend("Remembered places")


def test_rival_proposals_of_one_sequence_are_not_summed(show, tmp_path, loop):
    # As version 0.1.0 of eca gave them: each proposal, and then its habituation.
    rows = [
        ("simulation", 9.0),
        ("habituation", -2.0),
        ("simulation", -50.0),
        ("habituation", -3.0),
    ]
    proposals = [[["step"], *row] for row in rows] + [[["turn_left"], "phenomenon", 1.0]]
    pairs = altered(loop, "/run", agent="eca")
    explanation = json.dumps({"proposals": proposals, "sequence": ["step"]})
    report = show(write(tmp_path / "bag", altered(pairs, "/decision", 1, explanation=explanation)))
    assert totals(report) == [7, 1, -53]
