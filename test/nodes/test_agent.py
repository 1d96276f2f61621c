"""The agent node, against a body that the test plays."""

import math

import pytest
from geometry_msgs.msg import Point, Quaternion, Transform
from hypothesis import given
from hypothesis import strategies as st
from nav_msgs.msg import Odometry
from nodes.harness import learned
from nodes.peers import LATCHED, HandBody
from rclpy.serialization import serialize_message

from eca_ros import Enacted, InputError, Motion
from eca_ros.nodes.support.pose import set_pose
from eca_ros.storage.messages.parsing import read_odometry, unpack_odometry

pytestmark = pytest.mark.ros


def test_nothing_bad_is_learned_and_every_wait_is_named(graph):
    body, diagnostics = HandBody(graph), graph.diagnostics()
    decisions = graph.listen("decision", "eca_ros/msg/Decision")
    agent = graph.start("agent", agent="random", steps=2, listeners=1)

    def reports(text):
        graph.until(lambda: "/agent" in diagnostics and text in diagnostics["/agent"].message, text)

    timer = graph.node.create_timer(0.2, lambda: body.announce("twins", labels=("same", "same")))
    reports("waiting for a body on /coupling; refused on coupling: the label 'same' is used twice")
    timer.cancel()
    body.announce("first")
    first = body.asked(1)
    assert first.body_id == "first"
    for _ in range(20):
        body.answer(first, "fly\x1b[2J")
        body.answer(first, position=[Point(x=math.nan)])
        body.answer(first, displacement=[Transform(rotation=Quaternion(w=0.0))])
    body.answer(first, reward=[math.inf])
    body.answer(first, sensed=[0.0] * 100_001)
    assert body.asked(1).run_id == first.run_id
    timer = graph.node.create_timer(0.1, lambda: body.answer(first, fault="the rope is tangled"))
    reports("the rope is tangled")
    timer.cancel()

    body.answer(first, "thud")
    body.asked(2)
    body.announce("second", uses_odometry=True)
    reports("waiting for a first pose on `odom`")
    body.announce("third")
    body.answer(body.asked(3))
    graph.until(lambda: len(decisions) == 3)
    assert agent.wait() == 0
    assert learned(decisions) == [Enacted("thud"), None, Enacted("ring")]
    assert 1 <= agent.output.count("refused on enacted") <= 3
    assert "\x1b[2J" not in agent.output
    assert "waiting for the body, which reports: the rope is tangled" in agent.output


def test_services_step_resume_and_pause_and_markers_show_the_mind(graph):
    runs = graph.listen("run", "eca_ros/msg/Run", LATCHED)
    decisions = graph.listen("decision", "eca_ros/msg/Decision")
    pictures = graph.listen("markers", "visualization_msgs/msg/MarkerArray")
    graph.start("small_loop", rate=200)
    graph.start("agent", paused=True, listeners=1)
    graph.until(lambda: runs)
    assert runs[0].agent == "eca"

    assert graph.call("agent/step").success
    graph.call("agent/step")
    graph.until(lambda: len(decisions) >= 2)
    graph.spin(0.3)
    assert len(decisions) == 2
    refusal = graph.call("agent/save")
    assert not refusal.success
    assert "state_file" in refusal.message

    graph.call("agent/resume")
    wanted = {"maze", "turtle", "spatial_memory", "bundles"}
    graph.until(lambda: wanted <= {m.ns for p in pictures for m in p.markers if m.action == m.ADD})
    paused_at = int(graph.call("agent/pause").message.split()[2])
    graph.until(lambda: len(decisions) >= paused_at)
    graph.spin(0.3)
    assert len(decisions) - paused_at in (0, 1)


@given(st.text("ab/é", max_size=9), st.text("ab", max_size=9), st.integers(0, 2**60), st.booleans())
def test_odometry_is_read_from_its_bytes_as_from_its_message(frame, child, stamp, cut):
    message = Odometry(child_frame_id=child)
    message.header.frame_id = frame
    message.header.stamp.sec, message.header.stamp.nanosec = divmod(stamp, 10**9)
    set_pose(message.pose.pose.position, message.pose.pose.orientation, Motion(1.5, -2.0, 0.3))
    data = serialize_message(message)
    if cut:
        with pytest.raises(InputError, match="not a nav_msgs/Odometry"):
            unpack_odometry(data[: stamp % 80])
    else:
        assert unpack_odometry(data) == (frame, stamp, read_odometry(message))
