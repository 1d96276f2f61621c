"""Things, several bodies and a user's own action, through the commands."""

import json
import subprocess
import sys

import pytest

from eca_ros import load_agent
from eca_ros.cli.main import main
from eca_ros.storage.bags.reader import Bag

ECA = [sys.executable, "-m", "eca_ros"]
ROOM = "########\n#......#\n#>.....#\n#......#\n########\n"
THINGS = """
things:
  cone: {colour: green, value: 100, regrow: 40, at: [3, 1.5]}
  mat: {colour: red, value: -100, shape: mat, size: 0.5, at: [1.5, 1]}
"""
SENSOR = """
import rclpy
from eca_ros.msg import EnactedInteraction

rclpy.init()
node = rclpy.create_node("nose")
topic = node.create_publisher(EnactedInteraction, "smell", 10)
node.create_timer(0.2, lambda: topic.publish(EnactedInteraction(label="toast")))
try:
    rclpy.spin(node)
except (KeyboardInterrupt, rclpy.executors.ExternalShutdownException):
    pass
"""


def demo(folder, *words):
    pytest.importorskip("rclpy")
    command = [*ECA, "demo", *words, "--json", "--out", "out"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def enacted(folder):
    return [message.enacted for _, _, message in Bag(folder / "out/bag").messages({"/decision"})]


@pytest.mark.parametrize("world", ["feeders", "flat"])
def test_several_bodies_share_one_run_one_bag_and_one_report(world, tmp_path, capsys):
    words = ["run", world, "--set", "bodies=3", "--agent", "random", "--steps", "8", "--json"]
    assert main([*words, "--out", str(tmp_path / "a")]) == 0
    runs = json.loads(capsys.readouterr().out)["runs"]
    assert [(run["namespace"], run["interactions"]) for run in runs] == [
        (f"/robot{number}", 8) for number in (1, 2, 3)
    ]
    assert len({run["seed"] for run in runs}) == 3
    assert main(["replay", str(tmp_path / "a")]) == 0
    assert main([*words, "--load", str(tmp_path / "a"), "--out", str(tmp_path / "b")]) == 0
    third = load_agent(tmp_path / "b/robot3.eca")
    assert (third.age, third.seed) == (16, runs[2]["seed"])


@pytest.mark.ros
@pytest.mark.parametrize("world", ["feeders", "flat"])
def test_the_demo_runs_several_bodies(world, tmp_path):
    words = world, "--set", "bodies=2", "--agent", "bump-and-turn", "--steps", "5"
    runs = sorted(demo(tmp_path, *words)["runs"], key=lambda run: run["namespace"])
    assert [(run["namespace"], run["interactions"]) for run in runs] == [
        ("/robot1", 5),
        ("/robot2", 5),
    ]
    assert all(run["scores"].get("contacts", 0) == 0 for run in runs)


@pytest.mark.ros
@pytest.mark.parametrize(
    ("profile", "camera"),
    [
        ("based_on: tb4_lite", True),
        ("based_on: tb3_burger\ncamera: {topic: eye/image_raw/compressed}", True),
        ("based_on: tb3_burger", False),
    ],
)
def test_the_demo_reaches_things(profile, camera, tmp_path):
    for name, text in {"robot.yaml": profile, "room.txt": ROOM, "things.yaml": THINGS}.items():
        (tmp_path / name).write_text(text)
    given = "robot=robot.yaml", "map=room.txt", "things=things.yaml", f"camera={camera}"
    given += ("turn_chance=0",)
    demo(tmp_path, "cones", "--agent=bump-and-turn", "--steps=5", *(f"--set={x}" for x in given))
    assert enacted(tmp_path) == ["step", "reach_mat", "step", "step", "reach_cone"]


@pytest.mark.ros
def test_the_demo_runs_an_action_of_ones_own(tmp_path):
    (tmp_path / "nose.py").write_text(SENSOR)
    (tmp_path / "robot.yaml").write_text(
        "based_on: tb3_burger\nactions: {sniff: {topic: smell, outcomes: {toast: 1, air: 0}}}"
    )
    demo(
        tmp_path,
        "turtlebot",
        "--set=robot=robot.yaml",
        "--node=nose.py",
        "--agent=random",
        "--steps=15",
    )
    assert "toast" in enacted(tmp_path)
