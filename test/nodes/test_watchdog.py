import contextlib
import math
import time
from signal import SIGCONT, SIGSTOP, SIGTERM

import pytest

pytestmark = pytest.mark.ros


class Wires:
    """The test's node as a body, and as a base that reads Twist."""

    def __init__(self, graph, *, started=False, **parameters):
        self.graph = graph
        self._heard = graph.listen("cmd_vel", "geometry_msgs/msg/Twist")
        self.statuses = graph.listen("watchdog/status", "eca_ros/msg/WatchdogStatus")
        self.watchdog = graph.started[-1] if started else graph.start("watchdog", **parameters)
        self._requests = graph.publisher(
            "cmd_vel_request", "geometry_msgs/msg/TwistStamped", 1, readers=1
        )

    @property
    def heard(self):
        return [(twist.linear.x, twist.angular.z) for twist in self._heard]

    def request(self, linear, angular=0.0, age=0.0):
        message = self._requests.msg_type()
        stamp = message.header.stamp
        if age is not None:
            stamp.sec, stamp.nanosec = divmod(time.time_ns() - round(age * 1e9), 10**9)
        message.twist.linear.x, message.twist.angular.z = linear, angular
        self._requests.publish(message)

    @contextlib.contextmanager
    def requesting(self, *velocity, **options):
        timer = self.graph.node.create_timer(0.05, lambda: self.request(*velocity, **options))
        yield
        timer.cancel()

    def until(self, *velocity):
        self.graph.until(lambda: self.heard[-1:] == [velocity], f"{velocity} on cmd_vel")

    def says(self, words):
        seen = len(self.statuses)
        self.graph.until(lambda: any(words in s.fault for s in self.statuses[seen:]), words)


@contextlib.contextmanager
def reader(graph, name, kind):
    """Another program that reads cmd_vel."""
    import rclpy

    from eca_ros.nodes.support.topics import message_type

    context = rclpy.Context()
    context.init(args=[], domain_id=graph.processes.domain, initialize_logging=False)
    node = rclpy.create_node(name, context=context)
    node.create_subscription(message_type(f"geometry_msgs/msg/{kind}"), "cmd_vel", print, 1)
    yield
    node.destroy_node()
    context.shutdown()


def test_it_warns_of_a_missing_base_only_once_that_has_had_time_to_start(graph):
    began = time.monotonic()
    graph.says(graph.start("watchdog"), "no base reads /cmd_vel")
    assert time.monotonic() - began > 5


def test_it_clamps_drops_what_is_old_and_stops_at_exit(graph):
    wires = Wires(graph, robot="tb3_waffle")
    with wires.requesting(0.0):
        graph.says(wires.watchdog, "guarding /test")
    with wires.requesting(0.2, age=3.0):
        wires.says("same use_sim_time")
    assert wires.heard == []
    with wires.requesting(5.0, -9.0):
        wires.until(0.26, -1.82)
    with wires.requesting(0.05, age=None):
        wires.until(0.05, 0.0)
    with wires.requesting(math.nan):
        wires.until(0.0, 0.0)

    wires.watchdog.popen.send_signal(SIGSTOP)
    graph.spin(0.1)
    wires.request(0.123)
    graph.spin(0.5)
    wires.watchdog.popen.send_signal(SIGCONT)
    graph.spin(0.3)
    with wires.requesting(0.1):
        wires.until(0.1, 0.0)
        wires.watchdog.popen.send_signal(SIGTERM)
        graph.until(lambda: not wires.watchdog.running, "its exit")
    wires.until(0.0, 0.0)
    assert (0.123, 0.0) not in wires.heard
    assert wires.watchdog.wait() == 0


def test_the_base_is_told_from_tools_and_otherwise_both_are_named(graph):
    with reader(graph, "_ros2cli_42", "TwistStamped"):
        wires = Wires(graph)
        with wires.requesting(0.1):
            wires.until(0.1, 0.0)
            with reader(graph, "logger", "TwistStamped"):
                wires.says("/logger (TwistStamped), /test (Twist); stop the node")
                wires.until(0.0, 0.0)
                graph.publisher("odom", "nav_msgs/msg/Odometry")
                wires.until(0.1, 0.0)


def test_it_changes_type_when_the_base_comes_after_another_reader(graph):
    with reader(graph, "logger", "TwistStamped"):
        graph.says(graph.start("watchdog"), "guarding /logger")
    wires = Wires(graph, started=True)
    with wires.requesting(0.1):
        wires.until(0.1, 0.0)


def test_a_parameter_sets_the_type(graph):
    with reader(graph, "logger", "TwistStamped"):
        wires = Wires(graph, cmd_vel_type="Twist")
        with wires.requesting(0.1):
            wires.until(0.1, 0.0)
