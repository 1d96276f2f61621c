import json
from pathlib import Path

import pytest
from browsing import WIDTHS, browser  # noqa: F401
from labs import LabPage, start  # noqa: F401


@pytest.fixture
def show(browser, start):  # noqa: F811
    pages = []

    def opened(*arguments, width=WIDTHS[0]):
        lab = start(*arguments)
        lab.paused()
        pages.append(LabPage(browser, lab.url, width))
        return lab, pages[-1]

    yield opened
    for page in pages:
        page.close()


def test_a_person_steps_rewinds_edits_steers_and_saves(show):
    lab, view = show("room", "--steps", 40, "--rate", 0)
    page = view.page
    view.wait_for_step(41)
    view.press("›")
    view.wait_for_step(42)
    page.keyboard.press("ArrowLeft")
    view.wait_for_step(41)
    page.locator("#slider").fill("4")
    view.wait_for_step(5)
    assert "Intended" in view.text("Why")

    view.press("Carry the body")
    view.click_at((1, 1))
    page.get_by_text("After step 41, you carried the body.").wait_for()
    view.press("Glass")
    page.mouse.move(*view.pixel((2, 1)))
    page.mouse.down()
    page.mouse.move(*view.pixel((4, 1)))
    page.mouse.up()
    lab.until(lambda frame: frame["runs"][0]["facts"]["scenes"][0]["rows"][-2][2:5] == "ggg")
    view.card("Body").locator(".legend li", has_text="glass").wait_for()
    view.click_at((1, 1))
    page.get_by_text("Not done: a body stands there.").wait_for()

    page.get_by_text("Values", exact=True).first.click()
    view.enter(page.get_by_label("turn_left", exact=True), "5")
    view.press("Take the controls")
    page.get_by_role("button", name="turn left").click()
    view.wait_for_step(43)
    assert "you had the controls and enacted turn_left, of value 5" in view.text("Why")
    assert b"ggg" in view.download("Map")
    page.get_by_label("Speed").select_option("12")
    view.press("Hand them back")
    view.until("document.querySelector('.player').dataset.shown > 45")
    page.keyboard.press("Space")
    lab.paused()
    page.wait_for_selector("body[data-charted]")
    assert {"Body", "Why", "Trace", "Valence", "Bundles"} <= view.cards()


@pytest.mark.parametrize(
    ("arguments", "card", "width"),
    [
        (["small_loop", "--versus", "eca-paper", "--steps", 20], "Trace", WIDTHS[1]),
        (["turtlebot", "--steps", 3], "Body", WIDTHS[2]),
        (["stripes", "--steps", 200], "Stream", WIDTHS[2]),
        (["lorenz", "--steps", 500], "Signal", WIDTHS[0]),
    ],
    ids=["versus", "turtlebot", "stripes", "lorenz"],
)
def test_each_kind_of_world_is_shown(show, arguments, card, width):
    _, view = show(*arguments, "--rate", 0, width=width)
    view.page.wait_for_selector("body[data-charted]")
    assert view.card(card).count() == 1 + ("--versus" in arguments)
    assert view.legend(card)
    assert not view.overflows()


def test_the_page_says_when_the_lab_has_ended(show):
    lab, view = show("--paused")
    view.page.wait_for_selector("body[data-charted]")
    assert not view.problems
    lab.end()
    view.page.get_by_text("The lab has ended").wait_for()
    view.problems.clear()  # The browser logs the request that failed.


def test_a_wall_across_the_plan_gives_another_route_and_the_page_shows_why(show):
    two_ways = Path(__file__).resolve().parents[2] / "examples/two_ways.txt"
    lab, view = show("goal", "--set", f"map={two_ways}", "--steps", 300, "--rate", 0)

    def route():
        (run,) = lab.get()["runs"]
        return json.loads(run["reasons"][-1])["route"]

    for _ in range(10):
        if len(route()) < 5:
            lab.do("step")
    view.wait_for_step(lab.get()["last"])
    assert {"plan", "value 100", "food"} <= set(view.legend("Remembered places"))
    assert {y for _, y in route()} == {0}

    view.press("Wall")
    view.click_at((5, 1))
    view.page.get_by_text("you painted wall").wait_for()
    view.press("Next surprise")
    view.card("Why").get_by_text("enacted bump").wait_for()
    lab.paused()
    assert view.card("Remembered places").locator("title", has_text="bump, just now").count()
    for _ in range(8):
        lab.do("step")
    view.wait_for_step(lab.get()["last"])
    assert max(y for _, y in route()) == 3
    assert f"Plan: a route of {len(route())} places" in view.text("Why")
    assert "plan" in view.legend("Body")
