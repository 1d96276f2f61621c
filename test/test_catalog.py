import subprocess
import sys

import pytest

from eca_ros import InputError, live, load_agent, make_agent, make_world, save_agent

MINE = """
from pathlib import Path
from eca_ros.baselines.chance import RandomAgent

Path(__file__).with_suffix(".ran").touch()

class Mine(RandomAgent):
    pass
"""


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("ecaa", "did you mean 'eca'"),
        ("missing.py:Agent", "cannot load missing.py"),
        ("json:JSONDecoder", "no subclass of eca_ros.Agent"),
        ("eca_ros:Agent", "must define assimilate and choose"),
    ],
)
def test_a_bad_agent_name_is_explained(name, cause):
    with pytest.raises(InputError, match=cause):
        make_agent(name, make_world("small_loop").coupling)


@pytest.mark.parametrize(
    ("name", "cause"), [("smal_loop", "did you mean 'small_loop'"), ("maze.txt", "no such file")]
)
def test_a_bad_world_name_is_explained(name, cause):
    with pytest.raises(InputError, match=cause):
        make_world(name)


def test_a_saved_agent_alone_imports_no_code(tmp_path):
    source = tmp_path / "mine.py"
    source.write_text(MINE)
    script = (
        "from eca_ros import *;"
        "save_agent(make_agent('mine.py:Mine', make_world('small_loop').coupling), 'mine.eca')"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    (tmp_path / "mine.ran").unlink()
    with pytest.raises(InputError, match="not an installed agent"):
        load_agent(tmp_path / "mine.eca")
    assert not (tmp_path / "mine.ran").exists()
    assert type(load_agent(tmp_path / "mine.eca", agent=f"{source}:Mine")).__name__ == "Mine"


def test_an_installed_package_adds_agents_and_worlds(tmp_path, monkeypatch):
    (tmp_path / "plug_in.py").write_text(MINE)
    metadata = tmp_path / "plug_in-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: plug_in\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(
        "[eca_ros.agents]\nmine = plug_in:Mine\n"
        "[eca_ros.worlds]\nmy_world = eca_ros.worlds.maze.grid:GridWorld\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    world = make_world("my_world")
    agent = make_agent("mine", world.coupling)
    list(live(agent, world, 5))
    save_agent(agent, tmp_path / "mine.eca")
    assert load_agent(tmp_path / "mine.eca").age == 5


def test_importing_the_package_loads_nothing_heavy():
    script = "import sys, eca_ros.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"rclpy", "numpy", "rich", "rosbags"} & set(loaded)
