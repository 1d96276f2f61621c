"""A base on the test's own node, by the vendors' contracts, with its wires open to tampering."""

import itertools
import time

from robot_rig import room

from eca_ros.enaction.motion import Motion
from eca_ros.enaction.world import Scene
from eca_ros.robot.body import TICK
from eca_ros.robot.localization.odometry import STOP, Velocity
from eca_ros.simulation.arena import Arena
from eca_ros.simulation.base import Base, SimulationParameters
from eca_ros.storage.messages.building import Messages
from eca_ros.storage.messages.parsing import read_enacted

WALL = 0.76
"""How far ahead the wall is: a step ends just before it, and a base that drove on would hit it."""


class Robot:
    """MuJoCo in real time, stamped by the system's clock. It runs while the graph spins."""

    def __init__(self, graph, robot="tb3_burger", *, reads="TwistStamped", at="", wall=WALL):
        from rclpy.qos import qos_profile_sensor_data as best_effort

        from eca_ros.nodes.support.topics import message_type

        self.graph, self.robot = graph, str(robot)
        self.base = Base(
            SimulationParameters(robot=self.robot),
            arena=Arena(Scene(), Motion()),
            props=room(right=wall),
        )
        self.scan = lambda scan: scan
        self.odometry = lambda pose: pose
        self.stamp_offset = 0.0
        self.sent = {}
        """When each sensor last published."""
        self.commands = []
        """Each time and velocity that came on cmd_vel."""
        self._types, self._messages = message_type, Messages(message_type)
        self._scan = graph.publisher(f"{at}/scan", "sensor_msgs/msg/LaserScan", best_effort)
        self._odom = graph.publisher(f"{at}/odom", "nav_msgs/msg/Odometry", best_effort)
        if reads:
            kind = message_type(f"geometry_msgs/msg/{reads}")
            graph.node.create_subscription(kind, f"{at}/cmd_vel", self._command, 10)
        graph.node.create_timer(TICK, self._tick)

    @property
    def velocity(self):
        return self.commands[-1][1] if self.commands else STOP

    def start_nodes(self, **parameters):
        """Start the body and the watchdog, and return a stand-in for the agent."""
        self.body = self.graph.start("turtlebot", robot=self.robot, **parameters)
        self.start_watchdog(**parameters)
        return Intender(self.graph)

    def start_watchdog(self, **parameters):
        self.watchdog = self.graph.start("watchdog", robot=self.robot, **parameters)

    def until_moving(self):
        self.graph.until(lambda: self.velocity.linear > 0.1, "a step at speed")

    def until_resumed(self):
        self.graph.until(lambda: self.velocity.linear > 0, "the step to go on")

    def until_standing(self):
        """Wait for zero, see that nothing was touched, and return when the zero came."""
        self.graph.until(lambda: self.velocity == STOP, "zero on cmd_vel")
        self.graph.spin(0.3)
        assert self.velocity == STOP
        assert self.base.contacts == 0
        zeros = itertools.takewhile(lambda command: command[1] == STOP, reversed(self.commands))
        return min(when for when, _ in zeros)

    def _command(self, message):
        twist = getattr(message, "twist", message)
        self.commands.append((time.monotonic(), Velocity(twist.linear.x, twist.angular.z)))
        self.base.command(self.velocity)

    def _tick(self):
        _, pose, _, scan = self.base.advance()
        stamp = time.time_ns() + round(self.stamp_offset * 1e9)
        if pose := self.odometry(pose):
            message = self._types("nav_msgs/msg/Odometry")(child_frame_id="base_footprint")
            message.header = self._messages.header(stamp, "odom")
            message.pose.pose.position.x, message.pose.pose.position.y = pose.x, pose.y
            message.pose.pose.orientation = self._messages.quaternion(pose.yaw)
            self._odom.publish(message)
            self.sent["odometry"] = time.monotonic()
        if scan and (scan := self.scan(scan)):
            fields = {**scan._asdict(), "ranges": scan.ranges.tolist()}
            del fields["stamp"]
            header = self._messages.header(stamp, "base_scan")
            self._scan.publish(self._types("sensor_msgs/msg/LaserScan")(header=header, **fields))
            self.sent["scan"] = time.monotonic()


class Intender:
    """Sends intentions by hand, and repeats them as an agent does."""

    def __init__(self, graph, at=""):
        from eca_ros.nodes.support.topics import LATCHED_READER

        self.graph = graph
        self.label, self.step, self.alive = None, 0, True
        self.couplings = graph.listen(f"{at}/coupling", "eca_ros/msg/Coupling", LATCHED_READER)
        self._replies = graph.listen(f"{at}/enacted", "eca_ros/msg/EnactedInteraction")
        self._intended = graph.publisher(
            f"{at}/intended", "eca_ros/msg/IntendedInteraction", readers=1
        )
        graph.node.create_timer(0.25, self._send)

    @property
    def answer(self):
        answers = (r for r in self._replies if r.step == self.step and not r.fault)
        return next(map(read_enacted, answers), None)

    @property
    def faults(self):
        return [reply.fault for reply in self._replies if reply.fault]

    def intend(self, label):
        self.label, self.step = label, self.step + 1
        self._send()

    def finish(self):
        return self.graph.until(lambda: self.answer, f"an answer to {self.label}")

    def enact(self, label):
        self.intend(label)
        return self.finish()

    def fault(self, words):
        """Wait for a new fault that holds these words, and return it."""
        seen = len(self._replies)
        return self.graph.until(
            lambda: next((r.fault for r in self._replies[seen:] if words in r.fault), None),
            f"a fault with {words!r}",
        )

    def _send(self):
        if self.alive and self.label and not self.answer:
            message = self._intended.msg_type(run_id="by hand", step=self.step, label=self.label)
            self._intended.publish(message)


def signal(number, *names):
    def cause(robot):
        for name in names:
            getattr(robot, name).popen.send_signal(number)
        return time.monotonic()

    return cause


def kill_launch(robot):
    """Close the pipes on which launch reads its nodes: all that they notice of its death."""
    for node in (robot.body, robot.watchdog):
        node.popen.stdout.close()
    return time.monotonic()


def silence(sensor):
    def cause(robot):
        setattr(robot, sensor, lambda _: None)
        return robot.sent[sensor]

    return cause


def time_to_stop(graph, cause, *, metres=0.0, **options):
    """Head for the wall, let `cause` happen, and return the robot and the seconds until zero."""
    robot = Robot(graph)
    robot.agent = robot.start_nodes(**options)
    robot.agent.intend("step")
    robot.until_moving()
    graph.until(lambda: robot.base.pose.x >= metres, "the way to the wall")
    began = cause(robot)
    seconds = robot.until_standing() - began
    assert robot.agent.answer is None
    return robot, seconds
