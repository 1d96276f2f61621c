"""The robot's nodes: how soon they stop, what they cost, and life behind a bad link."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from signal import SIGHUP, SIGINT, SIGKILL, SIGTERM, SIGTSTP

import pytest
from nodes.harness import Graph, learned, recorded
from nodes.hosts import Link
from nodes.turtlebot_rig import Robot, kill_launch, signal, silence, time_to_stop
from robot_rig import ROBOTS

from eca_ros.cli.main import main

pytest.importorskip("rclpy")
pytestmark = [pytest.mark.acceptance, pytest.mark.ros, pytest.mark.soak]

STOPS = {
    "SIGINT to both": (signal(SIGINT, "body", "watchdog"), 0.3),
    "SIGHUP to both": (signal(SIGHUP, "body", "watchdog"), 0.3),
    "SIGTSTP to both": (signal(SIGTSTP, "body", "watchdog"), 0.3),
    "the death of launch": (kill_launch, 0.5),
    "SIGINT to the body": (signal(SIGINT, "body"), 0.3),
    "SIGTERM to the body": (signal(SIGTERM, "body"), 0.3),
    "SIGTERM to the watchdog": (signal(SIGTERM, "watchdog"), 0.3),
    "SIGKILL to the body": (signal(SIGKILL, "body"), 0.5),
    "SIGKILL to the watchdog": (signal(SIGKILL, "watchdog"), 0.5),
    "the last scan": (silence("scan"), 0.6),
    "the last odometry": (silence("odometry"), 0.6),
}


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def shares_of_a_core(graph, seconds, *processes):
    before, began = list(map(cpu_seconds, processes)), time.monotonic()
    graph.spin(seconds)
    elapsed = time.monotonic() - began
    return [(cpu_seconds(p) - used) / elapsed for p, used in zip(processes, before, strict=True)]


def contacts(simulator):
    assert simulator.stop() == 0
    return int(re.search(r"contacts: (\d+)", simulator.output)[1])


@pytest.mark.parametrize("event", STOPS)
def test_zero_is_published_in_time_on_the_way_to_a_wall(event, tmp_path):
    cause, limit = STOPS[event]
    times = []
    for _ in range(3):
        with Graph(tmp_path) as graph:
            robot, seconds = time_to_stop(graph, cause, metres=0.25, launched=True)
            graph.spin(3)  # Long enough for a base that drove on to reach the wall.
            assert robot.base.contacts == 0
            times.append(seconds)
    print(f"zero comes {min(times):.2f} to {max(times):.2f} s after {event}")
    assert max(times) < limit


def test_a_respawned_watchdog_stops_a_base_that_both_left_driving(tmp_path):
    with Graph(tmp_path) as graph:
        robot = Robot(graph, wall=50)
        robot.start_nodes().intend("step")
        robot.until_moving()
        killed = signal(SIGKILL, "body", "watchdog")(robot)
        robot.start_watchdog()
        print(f"zero comes {robot.until_standing() - killed:.1f} s after SIGKILL to both")


def test_a_killed_agent_leaves_a_robot_that_ends_its_step_and_stands(tmp_path):
    with Graph(tmp_path) as graph:
        robot = Robot(graph, wall=3)
        robot.start_nodes()
        agent = graph.start("agent")
        robot.until_moving()
        agent.kill()
        robot.until_standing()
        graph.spin(1)
        sent = len(robot.commands)
        graph.spin(3)
        assert len(robot.commands) == sent


@pytest.mark.parametrize("robot", ["tb3_burger", "tb4_lite"])
def test_the_body_and_the_watchdog_are_light(robot, tmp_path):
    with Graph(tmp_path) as graph:
        simulator = graph.start("turtlebot_sim", robot=robot)
        body, watchdog = (graph.start(name, robot=robot) for name in ("turtlebot", "watchdog"))
        graph.says(watchdog, "guarding")
        graph.says(body, "waiting for an intention")
        idle = shares_of_a_core(graph, 15, body, watchdog)
        agent = graph.start("agent")
        graph.says(body, "enacting")
        busy = shares_of_a_core(graph, 30, body, watchdog)
        agent.stop()
        print(f"{robot}: the body takes {idle[0]:.1%} of a core idle, and {busy[0]:.1%} at work")
        print(f"{robot}: the watchdog takes {idle[1]:.1%} idle, and {busy[1]:.1%} at work")
        assert int(re.search(r"enacted (\d+)", agent.output)[1]) > 10
        assert contacts(simulator) == 0
        assert busy[0] < 0.15
        assert idle[1] < 0.01


def test_behind_a_lossy_link_and_a_partition_nothing_is_touched_or_enacted_twice(tmp_path):
    with Link() as link, Graph(tmp_path) as graph:
        link.lose(20)
        simulator = link.robot.start(graph, "turtlebot_sim", speed=4, listeners=1)
        body = link.robot.start(graph, "turtlebot", use_sim_time=True)
        link.robot.start(graph, "watchdog", use_sim_time=True)
        recorder = link.robot.start(graph, "recorder", bag=tmp_path / "bag")
        agent = link.laptop.start(graph, "agent", steps=150, wait_for_recorder=True)
        graph.until(lambda: "enacting" in body.output, "the first step", 180)
        graph.spin(15)
        link.lose(100)
        graph.spin(10)
        assert agent.running
        link.lose(20)
        assert agent.wait(600) == 0
        assert recorder.stop() == 0
        print(f"150 interactions while {link.lost():,} packets were lost")
        assert contacts(simulator) == 0
    bag = tmp_path / "bag"
    assert [truth.step for truth in recorded(bag, "/truth")] == list(range(151))
    answers = {}
    for reply in recorded(bag, "/enacted"):
        if not reply.fault:
            first = answers.setdefault(reply.step, reply)
            assert reply.header == first.header
    labels = [enacted.label for enacted in learned(recorded(bag, "/decision"))]
    assert labels == [answers[step].label for step in range(1, 151)]
    assert main(["replay", str(bag)]) == 0


@pytest.mark.parametrize("robot", ROBOTS)
def test_the_demo_is_over_in_a_minute_with_no_contact_and_replays(robot, tmp_path):
    words = [sys.executable, "-m", "eca_ros", "demo", "turtlebot", "--set", f"robot={robot}"]
    began = time.monotonic()
    demo = subprocess.run([*words, "--json", "--out", tmp_path], capture_output=True, check=True)
    seconds = time.monotonic() - began
    truth = recorded(tmp_path / "bag", "/truth")[-1]
    scores = dict(zip(truth.score_names, truth.scores, strict=True))
    print(
        f"{robot}: {json.loads(demo.stdout)['interactions']} interactions and "
        f"{scores['simulated_seconds']:.0f} simulated seconds in {seconds:.0f} s"
    )
    assert seconds < 60
    assert scores["contacts"] == 0
    assert scores["feelings_right"] >= 0.99
    assert main(["replay", str(tmp_path / "bag")]) == 0
