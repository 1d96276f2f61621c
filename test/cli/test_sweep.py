import csv
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from PIL import Image

from eca_ros.cli.main import main

MINE = """
import os, time
from pathlib import Path
from eca_ros import Agent, Coupling, Enacted, Interaction, World

HERE = Path(__file__).parent

class Mine(Agent):
    '''Acts at random, and misbehaves where a file beside it says so.'''

    def choose(self):
        if self.age == 0:
            print("chatter")
            (HERE / f"began-{self.seed}-{os.getpid()}").touch()
            if (HERE / f"raise-{self.seed}").exists():
                raise RuntimeError("no luck")
            if (HERE / f"die-{self.seed}").exists():
                os._exit(1)
            for _ in range(6000):
                if (HERE / f"hold-{self.seed}").exists():
                    time.sleep(0.02)
        return self.random.choice(self.repertoire.intentions)

    def assimilate(self, number, enacted):
        pass

class Counter(World):
    coupling = Coupling([Interaction("x", "x", 1)])

    def enact(self, intended):
        return Enacted("x")

    def scores(self):
        return {"seed": self.seed, "=$x^$": 1}
"""
SWEEP = "agents: [mine.py:Mine]\nworlds: [small_loop]\nseeds: 6\nsteps: 100\nshuffle: yes\n"
TABLES = ("runs.csv", "summary.csv", "curves.csv")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(MINE)
    (tmp_path / "s.yaml").write_text(SWEEP)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def sweep(*options):
    return main(["sweep", "s.yaml", "--no-plots", *options])


def rows(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def tables(folder):
    return [Path(folder, name).read_bytes() for name in TABLES]


def reference():
    assert sweep("-j1", "--out", "reference") == 0
    return tables("reference")


def take_begun():
    """Return the process of each seed that has begun since the last call."""
    marks = list(Path().glob("began-*"))
    for mark in marks:
        mark.unlink()
    return {int(mark.name.split("-")[1]): int(mark.name.split("-")[2]) for mark in marks}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_sweep_prints_a_table_and_writes_tidy_files_and_plots(capsys):
    Path("s.yaml").write_text(
        "agents: [random, {name: eca-paper, label: '=$paper^$'}]\nworlds: small_loop\n"
        "parameters: {noise: [0, 0.05, 0.1]}\nseeds: 3\nsteps: 300\n"
        "scores: [settled, bumps, most bumps, bumsp]"
    )
    assert main(["sweep", "s.yaml", "-j1"]) == 0
    printed = capsys.readouterr()
    runs = rows("runs/s/runs.csv")
    assert len(runs) == 18
    assert {row["agent"] for row in runs} == {"random", "'=$paper^$"}
    bumps = [int(row["bumps"]) for row in runs[:3]]
    pooled = rows("runs/s/summary.csv")[0]
    assert (pooled["score"], pooled["n"], pooled["world.noise"]) == ("bumps", "3", "0")
    assert float(pooled["low"]) < float(pooled["mean"]) == pytest.approx(sum(bumps) / 3)
    assert printed.out.splitlines()[1].split()[-1] == str(max(bumps))
    assert "0/3 [0%, 56%]" in printed.out
    assert "did you mean 'bumps'" in printed.err
    for name in ("scores.png", "curves-small_loop.png"):
        with Image.open(f"runs/s/{name}") as picture:
            assert len(picture.getcolors(10**6)) > 100


def test_json_has_stdout_to_itself_with_a_users_agent_and_world(capsys):
    Path("s.yaml").write_text(SWEEP.replace("small_loop", "mine.py:Counter"))
    assert main(["sweep", "s.yaml", "-j1", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["runs"], result["failed"]) == (6, 0)
    assert result["conditions"][0]["scores"]["seed"]["mean"] == 2.5
    assert all(Path(name).is_file() for name in result["files"])
    assert [row["score.seed"] for row in rows("runs/s/runs.csv")] == list("012345")


def test_runs_that_raise_or_die_lose_nothing_and_alone_are_tried_again(capsys):
    expected = reference()
    for fault in ("raise-1", "die-3"):
        Path(fault).touch()
    assert sweep("-j2") == 1
    errors = [row["error"] for row in rows("runs/s/runs.csv")]
    assert [bool(error) for error in errors] == [False, True, False, True, False, False]
    assert "no luck" in errors[1]
    assert "died" in errors[3]
    assert "4 of 6" in capsys.readouterr().out
    for fault in ("raise-1", "die-3"):
        Path(fault).unlink()
    take_begun()
    assert sweep("-j2") == 0
    assert take_begun().keys() == {1, 3}
    assert tables("runs/s") == expected


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_sweep_ends_its_workers_and_resumes(stop):
    expected = reference()
    Path("hold-4").touch()
    journal = Path("runs/s/journal.jsonl")
    command = [sys.executable, "-m", "eca_ros", "sweep", "s.yaml", "-j2"]
    # A shell starts background jobs with SIGINT ignored, which only a handler keeps from children.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    signal.signal(signal.SIGINT, usual)
    with process:
        try:
            wait_for(lambda: journal.exists() and journal.read_text().count("\n[") == 5)
            workers = psutil.Process(process.pid).children()
        finally:
            (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
        _, complaint = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "run again to resume" in complaint
    assert "Traceback" not in complaint
    wait_for(lambda: not any(map(is_alive, workers)))
    Path("hold-4").unlink()
    take_begun()
    journal.write_text(journal.read_text() + '\n[4,{"bumps":')
    subprocess.run([*command, "-j1", "--no-plots"], check=True)
    assert take_begun().keys() == {4}
    assert tables("runs/s") == expected
    assert len(json.loads(journal.read_text().splitlines()[-1])) == 4


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_dask_cluster_gives_the_same_results_though_a_worker_is_killed(here):
    distributed = pytest.importorskip("distributed")
    expected = reference()
    take_begun()
    Path("hold-2").touch()

    def kill_the_held_worker():
        wait_for(lambda: any(here.glob("began-2-*")))
        worker = take_begun()[2]
        os.kill(worker, signal.SIGKILL)
        Path("hold-2").unlink()
        return worker

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=2, **local) as cluster,
        ThreadPoolExecutor() as background,
    ):
        killed = background.submit(kill_the_held_worker)
        assert sweep("--scheduler", cluster.scheduler_address) == 0
    assert take_begun()[2] != killed.result()
    assert tables("runs/s") == expected


def test_where_no_run_settles_the_median_is_never_unless_none_could(capsys):
    Path("s.yaml").write_text(
        "agents: random\nworlds: small_loop, room\nsteps: 50\nscores: [median settled_step]"
    )
    assert main(["sweep", "s.yaml", "-j1"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[-1] for line in lines[:3]] == ["settled_step", "never", "-"]


def test_other_settings_or_other_code_never_reuse_or_overwrite_results(capsys):
    assert sweep("-j1") == 0
    first = tables("runs/s")
    Path("s.yaml").write_text(SWEEP.replace("100", "50"))
    assert sweep("-j1") == 0
    Path("mine.py").write_text(MINE + "# edited\n")
    assert sweep("-j1") == 0
    assert sorted(path.name for path in Path("runs").iterdir()) == ["s", "s-2", "s-3"]
    for taken in ("runs/s", ".", "mine.py"):
        assert sweep("-j1", "--out", taken) == 2
        assert "give --out another folder" in capsys.readouterr().err
    assert tables("runs/s") == first


def test_a_dry_run_and_bad_options_write_nothing(capsys):
    assert main(["sweep", "eca-paper", "--dry-run", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["conditions"][0]["runs"] % 48 == 0
    assert sweep("--jobs", "0") == main(["sweep", "absent.yaml"]) == 2
    assert not Path("runs").exists()


def test_a_malformed_scheduler_address_is_refused(capsys):
    pytest.importorskip("distributed")
    assert sweep("--scheduler", "foo://127.0.0.1") == 2
    assert "tcp://HOST:PORT" in capsys.readouterr().err


OWN = """
import json
from pathlib import Path
from eca_ros import Agent, Coupling, Enacted, Interaction, World

class Priced(World):
    coupling = Coupling([Interaction("x", "x", 1)])

    def enact(self, intended):
        return Enacted("x")

    def scores(self):
        return json.loads(Path(__file__).with_name("prices.json").read_text())

class First(Agent):
    def choose(self):
        return self.repertoire.intentions[0]

    def assimilate(self, number, enacted):
        pass
"""


def test_a_change_to_any_file_that_a_run_read_starts_afresh():
    Path("own.py").write_text(OWN)
    Path("s.yaml").write_text("agents: random\nworlds: own.py:Priced\nsteps: 2")
    for price in (1, 1, 2):
        Path("prices.json").write_text(json.dumps({"price": price}))
        assert sweep("-j1") == 0
    assert {path.name: rows(path / "runs.csv")[0]["price"] for path in Path("runs").iterdir()} == {
        "s": "1",
        "s-2": "2",
    }


def test_a_change_to_a_maps_image_starts_afresh():
    Path("room.yaml").write_text(
        "{image: room.png, resolution: 0.1, origin: [0, 0], free_thresh: 0.2}"
    )
    Path("s.yaml").write_text("agents: random\nworlds: {name: turtlebot, map: room.yaml}\nsteps: 1")
    for side in (20, 30):
        Image.new("L", (side, side), 255).save("room.png")
        assert sweep("-j1") == 0
    assert Path("runs/s-2/runs.csv").exists()


def test_a_users_bug_is_reported_at_their_line(capsys):
    Path("own.py").write_text(OWN)
    Path("prices.json").write_text("{")
    Path("s.yaml").write_text("agents: random\nworlds: own.py:Priced\nsteps: 2")
    assert sweep("-j1") == 1
    assert "own.py, line 13" in capsys.readouterr().err


def test_runs_that_no_seed_changes_count_once(capsys):
    Path("own.py").write_text(OWN)
    Path("s.yaml").write_text(
        "agents: own.py:First, random\nseeds: 5\nsteps: 40\nworlds:\n"
        "- {name: small_loop, start: '1,1,0', label: one}\n"
        "- {name: small_loop, start: all, seeds: 2}"
    )
    assert sweep("-j1", "--json") == 0
    bumps = [each["scores"]["bumps"] for each in json.loads(capsys.readouterr().out)["conditions"]]
    assert [each["n"] for each in bumps] == [1, 5, 48, 96]
    assert bumps[0]["low"] is None
