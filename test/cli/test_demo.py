import json
import os
import signal
import subprocess
import sys
import time

import pytest

from eca_ros import load_agent
from eca_ros.cli.main import main
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.messages.parsing import read_learned

pytest.importorskip("rclpy")
pytestmark = pytest.mark.ros
ECA = [sys.executable, "-m", "eca_ros"]


def learned(bag):
    return [read_learned(message) for _, _, message in Bag(bag).messages({"/decision"})]


@pytest.mark.parametrize("words", ["small_loop --set noise=0.1 --seed 4", "stripes"])
def test_the_demo_lives_the_life_of_a_run_without_ros(words, tmp_path):
    options = [*words.split(), "--steps", "150", "--json", "--out"]
    demo = subprocess.run(
        [*ECA, "demo", *options, tmp_path / "demo"], capture_output=True, text=True, check=True
    )
    assert json.loads(demo.stdout)["interactions"] == 150
    assert "\n   150  " in demo.stderr
    assert main(["run", *options, str(tmp_path / "run")]) == 0
    assert learned(tmp_path / "demo/bag") == learned(tmp_path / "run/bag")
    assert main(["replay", str(tmp_path / "demo/bag")]) == 0


@pytest.mark.parametrize("command", ["demo", "run --watch"])
def test_ctrl_c_ends_every_process_and_leaves_the_bag_and_the_agent(command, tmp_path):
    with subprocess.Popen(
        [*ECA, *command.split(), "--out", tmp_path],
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        assert any(line.startswith("     5") for line in process.stdout)
        os.killpg(process.pid, signal.SIGINT)
        pressed = time.monotonic()
        process.communicate(timeout=30)
    print(f"{command} ended {time.monotonic() - pressed:.2f} s after Ctrl-C")
    assert process.returncode == 130
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
    assert Bag(tmp_path / "bag").losses == []
    assert len(learned(tmp_path / "bag")) == load_agent(tmp_path / "agent.eca").age >= 5
