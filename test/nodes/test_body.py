"""Body nodes, against an agent that the test plays."""

from pathlib import Path

import pytest
from nodes.peers import HandAgent
from rclpy.parameter import Parameter

from eca_ros import Motion
from eca_ros.nodes.support.topics import SENSOR
from eca_ros.protocol.wire import REPLACED
from eca_ros.storage.messages.parsing import read_motion, read_odometry, read_stamp

pytestmark = pytest.mark.ros

EXAMPLE = Path(__file__).parents[2] / "examples" / "own_body.py"


def test_each_step_is_enacted_once_and_only_for_this_body_and_run(graph):
    body = graph.start("small_loop")
    truths = graph.listen("truth", "eca_ros/msg/Truth")
    poses = graph.listen("odom", "nav_msgs/msg/Odometry", SENSOR)
    agent = HandAgent(graph)
    graph.until(lambda: agent.couplings and poses)
    assert agent.couplings[0].uses_odometry

    assert "did you mean 'step'" in agent.ask(1, "stepp").fault
    assert "takes 0 arguments" in agent.ask(9, "step", arguments=[1]).fault
    answer = agent.ask(2, "turn_left", body_id=agent.couplings[0].body_id)
    agent.send(3, "turn_left", body_id="from a bag")
    agent.send(1, "turn_left")
    assert agent.ask(2, "turn_left") == answer
    graph.until(lambda: not agent.ask(1, "feel_front_wall", run_id="heir").fault, "the lease")
    last = agent.ask(1, "feel_front_wall", run_id="heir")
    agent.send(3, "turn_left")
    assert agent.ask(1, "feel_front_wall", run_id="heir") == last

    graph.until(lambda: read_stamp(poses[-1].header) >= read_stamp(last.header))
    assert read_odometry(poses[-1]).yaw == pytest.approx(1.570796)
    assert {(t.run_id, t.step) for t in truths if t.step} <= {("hand", 2), ("heir", 1)}
    assert {m.run_id for m in agent.heard} == {"hand", "heir"}
    assert "refused on intended" in body.output
    graph.until(lambda: agent.ask(3, "turn_left").fault == REPLACED, "word that it was replaced")

    def set_to(name, value):
        parameters = [Parameter(name, value=value).to_parameter_msg()]
        kind = "rcl_interfaces/srv/SetParameters"
        return graph.call("small_loop/set_parameters", kind, parameters=parameters).results[0]

    assert set_to("rate", 5).successful
    assert not set_to("rate", -1).successful
    assert not set_to("noise", 0.5).successful
    kind = "rcl_interfaces/srv/DescribeParameters"
    (noise,) = graph.call("small_loop/describe_parameters", kind, names=["noise"]).descriptors
    assert noise.description
    assert noise.floating_point_range[0].to_value == 1


def test_transforms_put_a_noisy_body_where_it_truly_is(graph):
    pytest.importorskip("tf2_msgs")
    graph.start("small_loop", noise=0.3, listeners=1)
    transforms = graph.listen("tf", "tf2_msgs/msg/TFMessage")
    truths = graph.listen("truth", "eca_ros/msg/Truth")
    assert graph.start("agent", steps=20).wait() == 0
    graph.until(lambda: len(truths) == 21)
    graph.until(
        lambda: read_stamp(transforms[-1].transforms[0].header) > read_stamp(truths[-1].header)
    )

    links = [each.transform for each in transforms[-1].transforms]
    correction, odometry = (read_motion(link.translation, link.rotation) for link in links)
    error = correction.then(odometry).since(Motion(*truths[-1].pose))
    assert error == pytest.approx((0, 0, 0), abs=1e-9)


def test_the_example_body_teaches_an_agent_and_a_second_body_stops_both(graph):
    assert len(EXAMPLE.read_text().splitlines()) < 60
    decisions = graph.listen("decision", "eca_ros/msg/Decision")
    example, agent = graph.start(EXAMPLE), graph.start("agent")
    graph.until(lambda: len(decisions) > 20)
    assert {decision.enacted for decision in decisions} <= {"brighter", "darker", "turned"}

    rival = graph.start("small_loop")
    graph.says(agent, "two bodies")
    graph.says(example, "another body")
    graph.says(rival, "another body")
    rival.kill()
    graph.until(lambda: "running eca" in agent.output.rpartition("two bodies")[2])
