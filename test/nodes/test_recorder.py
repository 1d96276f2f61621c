import resource

import pytest
from geometry_msgs.msg import TwistStamped
from nodes.harness import recorded
from sensor_msgs.msg import LaserScan

from eca_ros.nodes.support.topics import SENSOR
from eca_ros.storage.bags.reader import Bag

pytestmark = pytest.mark.ros


def test_a_killed_recorder_leaves_a_bag_whose_velocities_drive_nothing(graph):
    recorder = graph.start("recorder", namespace="tb", bag="bag")
    scans = graph.publisher("tb/scan", "sensor_msgs/msg/LaserScan", SENSOR, readers=1)
    velocities = graph.publisher("tb/cmd_vel", "geometry_msgs/msg/TwistStamped", readers=1)
    graph.node.create_timer(0.05, lambda: scans.publish(LaserScan(ranges=[1.5])))
    graph.node.create_timer(0.05, lambda: velocities.publish(TwistStamped()))

    bag, wanted = graph.folder / "bag", {"/tb/scan", "/tb/recorded/cmd_vel"}
    graph.until(lambda: wanted <= set(Bag(bag).counts))
    recorder.kill()
    assert set(Bag(bag).counts) - {"/diagnostics"} == wanted
    assert recorded(bag, "/tb/scan")[0].ranges.tolist() == [1.5]


def test_a_bag_that_cannot_grow_is_reported_and_the_agent_goes_on(graph):
    # The limit on a file's size would also stop DDS's shared memory, so it is set once that exists.
    diagnostics = graph.diagnostics()
    recorder = graph.start("recorder", bag="bag")
    graph.start("small_loop", rate=500)
    agent = graph.start("agent", agent="random", wait_for_recorder=True)
    bag = graph.folder / "bag"
    graph.says(agent, "running")
    graph.until(lambda: recorded(bag, "/decision"))
    resource.prlimit(recorder.pid, resource.RLIMIT_FSIZE, (20_000, 20_000))

    graph.until(
        lambda: "recording has stopped" in getattr(diagnostics.get("/recorder"), "message", "")
    )

    def enacted():
        return {pair.key: pair.value for pair in diagnostics["/agent"].values}["enacted"]

    before = graph.until(lambda: "/agent" in diagnostics and enacted())
    graph.until(lambda: enacted() != before)
    assert recorder.stop() == 2
    assert "Traceback" not in recorder.output
    assert recorded(bag, "/decision")[0].step == 1
