import json
import re
import subprocess
import sys

import pytest
from nodes.harness import recorded

from eca_ros.cli.main import main

pytestmark = pytest.mark.ros
ECA = [sys.executable, "-m", "eca_ros"]


@pytest.mark.acceptance
def test_the_demo_runs_the_real_body_with_no_contact_and_replays(tmp_path):
    words = [*ECA, "demo", "turtlebot", "--steps", "6", "--set", "robot=tb4_lite", "--json"]
    demo = subprocess.run([*words, "--out", tmp_path], capture_output=True, text=True, check=True)
    assert json.loads(demo.stdout)["interactions"] == 6
    assert not any(answer.fault for answer in recorded(tmp_path / "bag", "/enacted"))
    truths = recorded(tmp_path / "bag", "/truth")
    assert [truth.step for truth in truths] == list(range(7))
    scores = dict(zip(truths[-1].score_names, truths[-1].scores, strict=True))
    assert scores["contacts"] == 0
    assert main(["replay", str(tmp_path / "bag")]) == 0


def check(graph, *options):
    process = graph.processes.start(
        [*ECA, "check", "--seconds", "1", *options], stdout=subprocess.PIPE, text=True
    )
    return process.communicate()[0], process.returncode


def test_check_finds_the_robot_and_its_faults_and_never_commands_it(graph):
    graph.start("turtlebot_sim", robot="tb4_standard", cmd_vel_type="Twist", namespace="r2")
    scans = graph.listen("/r2/scan", "sensor_msgs/msg/LaserScan")
    commands = graph.listen("/r2/cmd_vel", "geometry_msgs/msg/Twist")
    markers = graph.listen("/r2/markers", "visualization_msgs/msg/MarkerArray")
    graph.until(lambda: scans and markers, "a reliable scan and a picture")

    output, status = check(graph, "--namespace", "r2", "--use-sim-time", "--json")
    report = json.loads(output)
    assert (status, report["ready"], report["robot"]) == (0, True, "tb4_standard"), output
    assert "publishes /r2/odom, best effort" in output
    assert "/r2/turtlebot_sim reads /r2/cmd_vel as Twist" in output

    output, status = check(graph)
    assert status == 1
    assert output.count("try the namespace /r2") == 3, output
    assert output.endswith("Not ready: 3 to fix.\n")
    graph.spin(0.1)
    assert commands == []


def test_check_tries_the_camera_and_saves_what_it_sees(graph):
    things, image = graph.folder / "things.yaml", graph.folder / "view.png"
    things.write_text("things: {cone: {colour: blue, value: 1, at: [2.5, 1.0]}}")
    graph.start("turtlebot_sim", robot="tb4_lite", map="room", start="4,1,0", things=str(things))
    scans = graph.listen("/scan", "sensor_msgs/msg/LaserScan")
    graph.until(lambda: scans, "a scan")
    options = "--use-sim-time", "--seconds", "2", "--things", str(things)
    output, status = check(graph, *options, "--image", str(image))
    assert status == 0, output
    distance = re.search(r"it sees blue \(cone\) ([\d.]+) m away", output)
    assert float(distance[1]) == pytest.approx(2, abs=0.1)
    assert image.read_bytes().startswith(b"\x89PNG")
    output, status = check(graph, *options, "--robot", "tb3_waffle")
    assert "try remapping camera/image_raw:=/oakd/rgb/preview/image_raw" in output


@pytest.mark.parametrize(
    ("options", "words"),
    [("--robot tb3_buger", "tb3_burger"), ("--namespace 1-a", "no namespace")],
)
def test_check_refuses_bad_options(graph, options, words):
    done = subprocess.run(
        [*ECA, "check", *options.split()],
        capture_output=True,
        text=True,
        env=graph.processes.environment,
        check=False,
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert words in done.stderr
