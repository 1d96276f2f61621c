import json
import socket
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit

import pytest
from labs import start  # noqa: F401

from eca_ros import load_agent, make_world
from eca_ros.analysis.recording import read_recording
from eca_ros.cli.main import main

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def scene(frame, side=0):
    return frame["runs"][side]["facts"]["scenes"][0]["rows"]


def last(frame, column, side=0):
    """Return a column's value in the newest row that was enacted."""
    return frame["runs"][side]["columns"][column][-2]


def test_edits_reach_both_agents_and_the_saved_files_hold_them(start, tmp_path):  # noqa: F811
    lab = start("room", "--versus", "eca-paper", "--steps", 30, "--rate", 0, "--out", "out")
    assert lab.paused()["last"] == 31
    for name, details in [
        ("carry", {"x": 1, "y": 1}),
        ("paint", {"x": 3, "y": 1, "brush": "#"}),
        ("paint", {"x": 1, "y": 2, "brush": "f"}),
        ("value", {"label": "turn_left", "value": 7}),
        ("act", {"action": "turn_left"}),
    ]:
        assert lab.do(name, **details) == {"done": True, "remark": None}
    frame = lab.get()
    assert scene(frame) == scene(frame, 1) != scene(lab.get("moment?step=30"))
    assert [(last(frame, "value", n), last(frame, "x", n)) for n in (0, 1)] == [(7, 1)] * 2
    assert lab.do("paint", x=1, y=1, brush="#") == {"done": False, "remark": "a body stands there"}
    for _ in range(9):
        lab.do("step")

    for name in ("map", "agent", "bag"):
        (tmp_path / f"saved.{name}".replace("bag", "mcap")).write_bytes(lab.request(f"save/{name}"))
    assert list(make_world(tmp_path / "saved.map").scene.rows) == scene(frame)
    assert load_agent(tmp_path / "saved.agent").age == 40
    lab.end()
    assert load_agent(tmp_path / "out/versus.eca").age == 40
    for bag in (tmp_path / "saved.mcap", tmp_path / "out/bag"):
        assert main(["replay", str(bag)]) == 0
        recording = read_recording(bag)
        assert (recording.interactions, recording.losses) == (80, [])
        assert list(recording.traces[-1].scenes[-1][1].rows) == scene(frame)


def test_it_answers_only_its_own_page_and_takes_no_path(start):  # noqa: F811
    lab = start("--paused")
    as_json = {"Content-Type": "application/json"}
    step = b'{"do": "step"}'
    for status, path, data, headers in [
        (403, "", None, {"Host": "lab.example"}),
        (403, "command", step, {**as_json, "Origin": "http://lab.example"}),
        (403, "command", step, {**as_json, "Origin": "http://127.0.0.1:1"}),
        (403, "save/agent", None, {"Sec-Fetch-Site": "cross-site"}),
        (415, "command", step, {"Content-Type": "text/plain"}),
        (400, "command", b"[1", as_json),
        (400, "command", b'{"do": "close"}', as_json),
        (413, "command", json.dumps({"do": "x" * 5000}).encode(), as_json),
        (400, "moment?step=soon", None, {}),
        (400, "save/agent?side=1", None, {}),
        (400, "save/notes.txt", None, {}),
        (404, "scripts/lab.js", None, {}),
    ]:
        with pytest.raises(HTTPError) as refusal:
            lab.request(path, data, **headers)
        assert refusal.value.code == status, path
    for details in (
        {"x": "left", "y": 1},
        {"x": 1e999, "y": 1},
        {"x": 50, "y": 1},
        {"x": [], "y": {}},
    ):
        assert not lab.do("carry", **details)["done"]
    assert lab.get()["last"] == 1


def test_a_page_that_reads_nothing_holds_up_neither_the_agent_nor_the_end(start):  # noqa: F811
    lab = start("--agent", "random", "--rate", 0, "--steps", 3000, "--paused")
    address = urlsplit(lab.url)
    with socket.create_connection((address.hostname, address.port)) as deaf:
        deaf.sendall(f"GET /plotly.js HTTP/1.1\r\nHost: {address.netloc}\r\n\r\n".encode() * 8)
        lab.do("play")
        assert lab.paused()["last"] == 3001
        lab.end()


def test_a_world_and_an_agent_of_ones_own_can_be_steered_and_revalued(start):  # noqa: F811
    agent = f"{EXAMPLES}/own_agent.py:Repeater"
    lab = start(f"{EXAMPLES}/own_world.py:Lock", "--agent", agent, "--paused")
    state = lab.get()["state"]
    assert (state["brushes"], state["carry"], state["map"]) == ([], False, False)
    for label, _ in state["values"]:
        assert lab.do("value", label=label, value=42)["done"]
    lab.do("act", action=state["actions"][0])
    assert last(lab.get(), "value") == 42


def test_a_game_ends_and_its_stream_is_where_it_was(start):  # noqa: F811
    lab = start("lorenz", "--set", "samples=6000", "--rate", 0)
    assert lab.paused()["state"]["over"]
    (early,), (late,) = (lab.get(f"stretch?step={step}") for step in (1200, 2600))
    shared = late["stream"]["first"] - early["stream"]["first"]
    assert shared > 0
    assert early["stream"]["items"][shared:][:50] == late["stream"]["items"][:50]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--agent", "human"], "Take the controls"),
        (["--ros", "--agent", "eca"], "leave out --agent"),
        (["--port", "70000"], "--port"),
        (["--versus", "nobody"], "unknown agent"),
    ],
)
def test_bad_options_are_named(arguments, said, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["lab", "--no-browser", *arguments]) == 2
    assert said in capsys.readouterr().err
