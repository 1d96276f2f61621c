import pytest

from eca_ros.robot.diagnostics.wiring import (
    ODOMETRY,
    SCAN,
    TWISTS,
    Endpoint,
    find_base,
    findings,
    missing,
)
from eca_ros.robot.profile import load_profile

PLAIN, STAMPED = TWISTS.values()
UNNAMED = "_NODE_NAMESPACE_UNKNOWN_/_NODE_NAME_UNKNOWN_"


class Drawn:
    """A graph from two tables of endpoints by topic."""

    def __init__(self, readers=None, writers=None):
        self._readers, self._writers = readers or {}, writers or {}

    def resolve(self, topic):
        return "/" + topic.lstrip("/")

    def topics(self):
        tables = self._readers | self._writers
        return {topic: [each.type for each in ends] for topic, ends in tables.items()}

    def readers(self, topic):
        return self._readers.get(self.resolve(topic), [])

    def writers(self, topic):
        return self._writers.get(self.resolve(topic), [])


def base_among(*readers, wanted="auto"):
    odometry = {"/odom": [Endpoint("/driver", ODOMETRY)]}
    return find_base(Drawn({"/cmd_vel": [Endpoint(*each) for each in readers]}, odometry), wanted)


@pytest.mark.parametrize(
    ("base", "other"),
    [
        ("/mine", "/_ros2cli_123"),
        ("/mine", "/rosbag2_recorder"),
        ("/mine", UNNAMED),
        ("/turtlebot3_node", "/logger"),
        ("/driver", "/logger"),
    ],
)
def test_the_base_is_found_beside_a_reader_of_the_other_type(base, other):
    assert base_among((other, STAMPED), (base, PLAIN)) == ("Twist", base, "")


@pytest.mark.parametrize(
    ("readers", "words"),
    [
        ([], "no base reads /cmd_vel; start"),
        ([("/_ros2cli_1", PLAIN)], "no base reads /cmd_vel, only /_ros2cli_1"),
        ([("/a", PLAIN), ("/b", STAMPED)], "/a (Twist), /b (TwistStamped)"),
        ([("/a", "std_msgs/msg/String")], "/a (String), not as Twist or TwistStamped"),
        ([("/a", PLAIN, True, True)], "transient local"),
        ([("/turtlebot_sim", PLAIN), ("/turtlebot3_node", PLAIN)], "a simulation and a robot"),
    ],
)
def test_a_doubtful_base_is_a_fault_that_names_the_nodes(readers, words):
    base = base_among(*readers)
    assert base.type == ""
    assert words in base.fault


def test_a_stated_type_settles_a_doubt_but_must_be_read():
    assert base_among(("/a", PLAIN), ("/b", STAMPED), wanted="Twist").node == "/a"
    assert "not as Twist;" in base_among(("/b", STAMPED), wanted="Twist").fault


def test_a_missing_topic_is_looked_for_elsewhere():
    def hint(topic, kind=SCAN):
        return missing(Drawn(writers={topic: [Endpoint("/lidar", kind)]}), "scan", SCAN)

    assert hint("/scan") == ""
    assert hint("/tb/scan").endswith("try the namespace /tb")
    assert hint("/laser").endswith("try remapping scan:=/laser")
    assert "/lidar (PointCloud2)" in hint("/scan", "sensor_msgs/msg/PointCloud2")


def test_two_robots_on_one_domain_and_a_teleop_are_found():
    base = Endpoint("/turtlebot3_node", PLAIN)
    writers = {
        "/scan": [Endpoint("/lidar", SCAN)] * 2,
        "/odom": [Endpoint("/driver", ODOMETRY)],
        "/cmd_vel": [Endpoint("/watchdog", PLAIN), Endpoint("/teleop_keyboard", PLAIN)],
    }
    found = list(findings(Drawn({"/cmd_vel": [base]}, writers), load_profile("tb3_burger")))
    assert [each.level for each in found] == ["error", "ok", "ok", "warning"]
    assert "ROS_DOMAIN_ID" in found[0].fix
    assert "/teleop_keyboard" in found[3].text
