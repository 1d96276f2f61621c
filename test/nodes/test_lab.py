import pytest
from labs import start  # noqa: F401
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
