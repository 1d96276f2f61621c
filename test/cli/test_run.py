import io
import json
import resource
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from eca_ros import live, load_agent, make_agent, make_world
from eca_ros.cli.main import main
from eca_ros.storage.atomic import new_folder


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    def results(*words):
        assert main(["run", *words, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return results


def test_a_run_leaves_a_bag_a_report_and_its_agent(run, tmp_path):
    summary = run("--steps", "120", "--seed", "3", "--set", "noise=0.1", "--out", "out")
    world = make_world("small_loop", seed=3, noise=0.1)
    agent = make_agent("eca", world.coupling, seed=3)
    list(live(agent, world, 120))
    assert summary["interactions"] == summary["topics"]["/decision"] == 120
    assert summary["scores"]["bumps"] == world.scores()["bumps"]
    assert load_agent("out/agent.eca").knowledge() == agent.knowledge()
    assert (tmp_path / "out/report.html").is_file()


def test_a_game_runs_to_its_end_under_eel(run):
    summary = run("stripes", "--set", "occurrences=50")
    assert summary["runs"][0]["agent"] == "eel"
    assert 20 < summary["interactions"] < 500


def test_runs_never_share_a_folder(run):
    assert run("--steps", "2")["bag"] != run("--steps", "2")["bag"]


def test_a_saved_agent_goes_on_or_is_evaluated(run):
    run("--steps", "100", "--out", "young")
    assert run("--steps", "50", "--load", "young/agent.eca", "--out", "old")["runs"][0]["resumed"]
    assert load_agent("old/agent.eca").age == 150
    run("--steps", "50", "--load", "young", "--no-learning", "--out", "test")
    assert load_agent("test/agent.eca").knowledge() == load_agent("young/agent.eca").knowledge()
    assert main(["replay", "test/bag"]) == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("rnu", "did you mean 'run'"),
        ("run --set nosie=1", "did you mean 'noise'"),
        ("run --set agent.noise=1", "unknown parameter 'noise'"),
        ("run --set trail=5", "'trail' has been removed"),
        ("run --set noise=2", "noise must be"),
        ("run --set noise", "KEY=VALUE"),
        ("run --steps -1", "--steps must be at least 1"),
        ("run --seed -1", "a seed must be"),
        ("run --seed x", "--seed"),
        ("run --agent rsa", "senses signal"),
        ("run --load nothing.eca", "nothing.eca: No such file"),
        ("run --agent mine.py", "write mine.py:Class"),
        ("run mine.py", "write mine.py:Class"),
        ("run FrozenLake-v1", "write gym:FrozenLake-v1"),
        ("sweep eca-papr", "did you mean 'eca-paper'"),
        ("analyze earlier --out figure.png", "name it .html"),
        ("run --out earlier", "holds an earlier run"),
        ("demo --out earlier", "holds an earlier run|not installed"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(words, cause, capsys, tmp_path):
    (tmp_path / "earlier/bag").mkdir(parents=True)
    assert main(words.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert any(each in line for each in cause.split("|"))
    assert [path.name for path in tmp_path.rglob("*")] == ["earlier", "bag"]


def test_watching_without_a_terminal_prints_a_line_for_each_interaction(capsys):
    assert main(["run", "--watch", "--steps", "30"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [int(line[:6]) for line in lines if line[:6].strip().isdigit()] == list(range(1, 31))
    assert any(line.startswith("bundles: {") for line in lines)


def test_a_human_plays_until_q(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("1 1?1q1"))
    assert main(["run", "--agent", "human", "--json"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["interactions"] == 3
    assert "3: 'step', worth +10; total +30" in err


def test_a_blind_human_sees_values_and_no_label(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("123456" * 3))
    assert main(["run", "--agent", "human", "--set", "blind=true", "--watch", "--json"]) == 0
    shown = capsys.readouterr().err
    assert "18: outcome" in shown
    assert not any(word in shown for word in ("step", "bump", "turn", "feel", "forward"))


def test_processes_that_start_together_get_folders_of_their_own():
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(new_folder, [Path("runs/a")] * 40))) == 40


LONG = [
    sys.executable,
    "-m",
    "eca_ros",
    "run",
    "--agent",
    "random",
    "--steps",
    "9999999",
    "--out",
    "o",
]


@pytest.mark.parametrize(("number", "status"), [(signal.SIGHUP, 130), (signal.SIGKILL, -9)])
def test_the_agent_outlives_its_terminal_and_a_kill(number, status):
    with subprocess.Popen([*LONG, "--rate", "50"], preexec_fn=heed_hangups) as process:  # noqa: PLW1509
        deadline = time.monotonic() + 60
        while not Path("o/agent.eca").exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        process.send_signal(number)
    assert process.returncode == status
    assert load_agent("o/agent.eca").age > 0


def heed_hangups():
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


def test_a_bag_that_cannot_grow_does_not_cost_the_agent():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    done = subprocess.run(LONG, preexec_fn=limit, capture_output=True, text=True, check=False)
    assert (done.returncode, "cannot grow" in done.stderr) == (2, True)
    assert "the agent is saved in o/agent.eca" in done.stderr
    assert load_agent("o/agent.eca").age > 100


def test_a_world_that_gives_up_leaves_the_agent_and_the_report(capsys):
    Path("tired.py").write_text(
        "from eca_ros import Enacted, InputError\n"
        "from eca_ros.worlds.lessons import Lesson\n"
        "class Tired(Lesson):\n"
        "    left = 7\n"
        "    def enact(self, intended):\n"
        "        self.left -= 1\n"
        "        if self.left < 0: raise InputError('it is stuck')\n"
        "        return super().enact(intended)\n"
    )
    assert main(["run", "tired.py:Tired", "--out", "o"]) == 2
    assert "it is stuck" in capsys.readouterr().err
    assert load_agent("o/agent.eca").age == 7
    assert Path("o/report.html").exists()


def test_json_is_brief_unless_all_knowledge_is_asked_for(capsys):
    words = ["run", "--agent", "eca-paper", "--steps", "400"]
    assert main([*words, "--json"]) == 0
    brief = capsys.readouterr().out
    assert main([*words, "--json-full"]) == 0
    composites = json.loads(capsys.readouterr().out)["knowledge"]["composites"]
    assert brief.count("\n") < 300
    assert json.loads(brief)["knowledge_sizes"]["composites"] == len(composites) > 20
    assert json.loads(brief)["knowledge"]["composites"] == composites[:20]


def test_a_renamed_parameter_is_taken_under_its_old_name(run):
    run("--steps", "5", "--set", "sequence_foresight=0.5", "--out", "out")
    assert load_agent("out/agent.eca").parameters.sequence_discount == 0.5
