import pytest
from browsing import browser  # noqa: F401
from labs import LabPage, start  # noqa: F401
from nodes.harness import in_process

pytestmark = pytest.mark.ros


def test_the_lab_watches_a_namespace_and_pauses_its_agent(graph, start):  # noqa: F811
    lab = start("--ros", "one", env=graph.processes.environment)
    assert "No agent" in lab.get()["state"]["robot"]["waiting"]
    assert "no node offers watchdog/stop" in lab.do("stop")["remark"]
    graph.start("small_loop", namespace="/one", rate=20.0)
    graph.start("agent", namespace="/one", agent="eca-paper")
    lab.until(lambda frame: frame["last"] > 20 and frame["state"]["robot"]["services"]["pause"])
    assert lab.do("pause")["done"]
    frame = lab.until(
        lambda frame: any(
            each["subject"] == "/one/agent" and "paused" in each["text"]
            for each in frame["state"]["robot"]["findings"]
        )
    )
    lab.do("step")
    (run,) = lab.until(lambda now: now["last"] == frame["last"] + 1)["runs"]
    seen = [run["facts"]["labels"][int(code)] for code in run["columns"]["enacted"]]
    unwatched = in_process("eca-paper", "small_loop", frame["last"] + 1)
    assert seen == [unwatched[int(step) - 1].label for step in run["columns"]["step"]]
    assert run["facts"]["scenes"][0]["rows"]


@pytest.mark.acceptance
def test_the_page_shows_a_robots_scan_and_stops_it(graph, start, browser, tmp_path):  # noqa: F811
    lab = start("--ros", env=graph.processes.environment)
    for node in ("turtlebot_sim", "turtlebot", "watchdog", "agent"):
        graph.start(node)
    view = LabPage(browser, lab.url)
    view.card("Scan").locator(".legend", has_text="returns").wait_for()
    view.card("Why").get_by_text("Intended").wait_for()
    view.press("Stop the robot")
    view.card("Diagnostics").locator("tr", has_text="/watchdog: emergency stop").wait_for()
    view.page.screenshot(path=tmp_path / "stopped.png", full_page=True)
    view.close()
