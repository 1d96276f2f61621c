"""Mistakes stop a node at once, with a line that names the fix."""

import pytest
from nodes.hosts import Link

from eca_ros.nodes.support import discovery

pytestmark = pytest.mark.ros

MISTAKES = [
    ("agent", {"stepz": 5}, "did you mean 'steps'?"),
    ("agent", {"agent": "eca-papr"}, "did you mean 'eca-paper'?"),
    ("agent", {"momentum": 0}, "has been removed"),
    ("agent", {"steps": -1}, "steps must be at least 0, not -1"),
    ("agent", {"args": ["-p", "steps=5"]}, "NAME:=VALUE"),
    ("small_loop", {"noize": 0.1}, "did you mean 'noise'?"),
    ("small_loop", {"noise": 2}, "noise must be 0 to 1, not 2.0"),
    ("recorder", {"bag": "."}, "exists already"),
    ("player", {"bag": "nowhere"}, "nowhere"),
]


def test_a_mistake_gets_one_line_and_status_2(graph):
    nodes = [graph.start(node, **parameters) for node, parameters, _ in MISTAKES]
    for node, (name, parameters, advice) in zip(nodes, MISTAKES, strict=True):
        assert node.wait() == 2, node.output
        assert advice in node.output
        assert node.output.splitlines()[-1].startswith(f"{name}: ")
        # rcl itself also logs an argument that it cannot parse.
        assert len(node.output.splitlines()) == 1 or "args" in parameters, node.output
        assert "Traceback" not in node.output


@pytest.mark.parametrize(("given", "expected"), [(None, "LOCALHOST"), ("OFF", "OFF")])
def test_the_pypi_build_stays_on_localhost_unless_told_otherwise(monkeypatch, given, expected):
    pytest.importorskip("ros_wheels_bootstrapper")
    monkeypatch.setattr("os.environ", {discovery.RANGE: given} if given else {})
    discovery.apply_defaults()
    assert discovery.os.environ[discovery.RANGE] == expected


def test_confinement_drops_a_robots_peers_and_holds_on_humble_with_cyclone_dds():
    humble = {"ROS_DISTRO": "humble", "RMW_IMPLEMENTATION": "rmw_cyclonedds_cpp"}
    robot = {**humble, "ROS_LOCALHOST_ONLY": "0", "ROS_DISCOVERY_SERVER": "robot"}
    confined = {**humble, "ROS_LOCALHOST_ONLY": "1", discovery.RANGE: "LOCALHOST"}
    assert discovery.confined(robot) == confined


def test_on_humble_a_simulation_is_heard_on_its_machine_and_by_no_other(graph):
    # With this range, Jazzy's Fast DDS does as Humble's: it multicasts unless a profile forbids it.
    plain = {discovery.RANGE: "SYSTEM_DEFAULT"}
    with Link() as link:
        link.robot.env = link.laptop.env = plain
        far = link.robot.start(graph, "agent", namespace="sim")
        control = link.robot.start(graph, "agent", namespace="open", steps=1)
        near = link.laptop.start(graph, "agent", namespace="sim", steps=1)
        link.laptop.start(graph, "small_loop", namespace="open")
        link.laptop.env = discovery.confined({"ROS_DISTRO": "humble"}) | plain
        link.laptop.start(graph, "small_loop", namespace="sim")
        assert (near.wait(), control.wait()) == (0, 0)
        graph.spin(2)
        assert far.stop() == 0
    assert "waiting for a body on /sim/coupling" in far.output
    assert "enacted" not in far.output
