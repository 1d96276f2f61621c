"""An agent's life outlasts its process."""

import signal

import pytest

from eca_ros import live, load_agent, make_agent, make_world, save_agent

pytestmark = pytest.mark.ros


def test_a_life_is_saved_resumed_and_kept_when_a_fresh_one_begins(graph):
    folder = graph.folder / "ros_home" / "eca_ros" / "lab"
    file = folder / "eca.eca"
    graph.start("small_loop", namespace="lab", rate=500)

    def start(**parameters):
        return graph.start("agent", namespace="lab", state_file="auto", **parameters)

    killed = start(save_interval=0.05)
    graph.until(lambda: file.exists() and load_agent(file).age)
    rival = start(agent="eca")
    assert rival.wait() == 2
    assert f"{file} is in use by another agent" in rival.output
    killed.kill()
    (folder / ".eca.eca.12345678").mkdir()
    (folder / ".eca.eca.12345678" / "draft").write_bytes(b"half a save")
    age = load_agent(file).age

    resumed = start(save_interval=1000)
    graph.says(resumed, f"resumed eca from {file}, at {age:,} interactions")
    graph.until(lambda: graph.call("lab/agent/save").success and load_agent(file).age > age)
    assert resumed.stop(signal.SIGTERM) == 0
    lived = load_agent(file).age - age
    assert f"enacted {lived:,} interactions" in resumed.output
    assert list(folder.iterdir()) == [file]

    old = file.read_bytes()
    fresh = start(fresh=True, paused=True)
    graph.says(fresh, "a fresh eca")
    fresh.stop()
    (kept,) = set(folder.iterdir()) - {file}
    assert kept.read_bytes() == old
    assert load_agent(file).age == 0


def test_a_file_that_cannot_be_used_is_refused_by_name_and_left_alone(graph):
    world = make_world("small_loop")
    agent = make_agent("eca-paper", world.coupling)
    list(live(agent, world, 30))
    folder = graph.folder / "lives"
    for name in ("damaged", "other_agent", "other_parameter", "evaluated"):
        save_agent(agent, folder / name)
    (folder / "damaged").write_bytes((folder / "damaged").read_bytes()[:-9])
    save_agent(make_agent("random", make_world("lesson_constant").coupling), folder / "unrelated")
    before = {path: (path.read_bytes(), path.stat().st_ino) for path in folder.iterdir()}

    graph.start("small_loop")
    evaluated = graph.start("agent", state_file=folder / "evaluated", learning=False, steps=5)
    refusals = {
        "damaged": ({}, "damaged"),
        "other_agent": ({"agent": "eel"}, "holds the agent 'eca-paper'"),
        "other_parameter": ({"persistence": 3}, "fresh:=true"),
        "unrelated": ({}, "unrelated coupling"),
    }
    nodes = {n: graph.start("agent", state_file=folder / n, **p) for n, (p, _) in refusals.items()}
    for name, node in nodes.items():
        assert node.wait() == 2
        assert str(folder / name) in node.output
        assert refusals[name][1] in node.output
    assert evaluated.wait() == 0
    assert {path: (path.read_bytes(), path.stat().st_ino) for path in folder.iterdir()} == before


def test_a_renamed_parameter_is_taken_under_its_old_name(graph):
    file = graph.folder / "agent.eca"
    graph.start("small_loop")
    assert graph.start("agent", sequence_foresight=0.75, state_file=file, steps=1).wait() == 0
    assert load_agent(file).parameters.sequence_discount == 0.75
