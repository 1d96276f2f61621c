import json
import math

import pytest
from teleop import record_drive, tour

from eca_ros import Motion, load_agent, make_world
from eca_ros.analysis.drives.sensors import read_sensors
from eca_ros.analysis.drives.teaching import watched
from eca_ros.cli.main import main
from eca_ros.storage.bags.reader import Bag


@pytest.fixture(scope="module")
def drive(tmp_path_factory):
    world, bag = make_world("flat", seed=4, robot="tb4_lite"), tmp_path_factory.mktemp("a") / "bag"
    record_drive(world, tour(world), bag)
    return bag, world.base.profile


def test_a_curved_round_becomes_steps_and_quarter_turns_that_close(drive):
    bag, profile = drive
    *lived, end = watched(read_sensors(Bag(bag))[0][0], profile, roam=False)
    pose = Motion()
    for label, _, moved, *_ in lived:
        pose = pose.then(moved)
        assert math.hypot(moved.x, moved.y) == pytest.approx(0.5 * (label == "step"), abs=0.16)
        if label.startswith("turn"):
            assert abs(moved.yaw) == pytest.approx(math.pi / 2, abs=0.4)
    assert end is None
    assert sum(each.label == "step" for each in lived) > 15
    assert math.hypot(pose.x, pose.y) < 0.6


def test_the_taught_agent_is_saved_for_its_robot(drive, tmp_path, capsys):
    saved = tmp_path / "taught.eca"
    assert main(["teach", str(drive[0]), "--save", str(saved), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["robot"], result["stretches"]) == ("tb4_lite", 1)
    assert load_agent(saved, make_world("cones").coupling).age == result["interactions"] > 60
    assert result["steps"] > 100  # The drive is some 25, and the rest is the floor that it saw.
    assert main(["teach", str(drive[0]), "--save", str(saved)]) == 2
    assert main(["teach", str(drive[0]), "--save", f"{saved}2", "--namespace", "r9"]) == 2


def test_a_bag_with_no_drive_teaches_nothing(tmp_path, capsys):
    assert main(["run", "--steps", "3", "--out", str(tmp_path)]) == 0
    assert main(["teach", str(tmp_path / "bag"), "--save", str(tmp_path / "x.eca")]) == 2
    assert "no robot with both scan and odom" in capsys.readouterr().err


def test_real_recordings(shared, tmp_path, capsys):
    bags, saved = shared / "data/bags", str(tmp_path / "x.eca")
    assert main(["teach", str(bags / "tb4_standard_still_1"), "--save", saved]) == 2
    assert "never drives" in capsys.readouterr().err
    assert main(["teach", str(bags / "tb3_lds02_moving"), "--save", saved, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["steps"] > 0
