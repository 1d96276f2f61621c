"""What the ROS graph says of a robot: which node is the base, and where a missing topic went.

The base is the reader of `cmd_vel` that publishes `odom` or has a vendor's node name, or else any
reader but a known tool, such as `ros2 topic echo` or a recorder.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple, Protocol

from eca_ros.robot.diagnostics.check import Finding
from eca_ros.robot.profile import Camera, Profile

SCAN = "sensor_msgs/msg/LaserScan"
ODOMETRY = "nav_msgs/msg/Odometry"
CAMERA_INFO = "sensor_msgs/msg/CameraInfo"
TAG = "std_msgs/msg/String"
READING = "eca_ros/msg/EnactedInteraction"
TWISTS = {"Twist": "geometry_msgs/msg/Twist", "TwistStamped": "geometry_msgs/msg/TwistStamped"}
AUTO = "auto"

_SIMULATOR = "turtlebot_sim"
_BASES = {
    _SIMULATOR,
    "turtlebot3_node",
    "turtlebot3_diff_drive",
    "motion_control",
    "create3_repub",
    "create3_republisher",
}
_BYSTANDER = re.compile(r"_ros2cli|rosbag2|recorder$|rqt|rviz|foxglove|plotjuggler|rosbridge")
_UNNAMED = "_NODE_NAME_UNKNOWN_"
_MOST_NAMED = 4


class Endpoint(NamedTuple):
    """One publisher or subscription."""

    node: str
    """The full name of its node."""
    type: str
    reliable: bool = True
    latched: bool = False

    @property
    def name(self) -> str:
        """The node's name without its namespace."""
        return self.node.rpartition("/")[2]


class Graph(Protocol):
    """The ROS graph as one node sees it. Topics may be relative to that node."""

    def resolve(self, topic: str) -> str:
        """Return a topic's full name."""

    def topics(self) -> Mapping[str, Collection[str]]:
        """Return every topic, with its types."""

    def readers(self, topic: str) -> list[Endpoint]:
        """Return a topic's subscriptions."""

    def writers(self, topic: str) -> list[Endpoint]:
        """Return a topic's publishers."""


class BaseLink(NamedTuple):
    """Who takes velocities, and as which of `TWISTS`; or else the fault."""

    type: str = ""
    node: str = ""
    fault: str = ""

    @property
    def unnamed(self) -> bool:
        """Whether discovery has not told which node this is. Some networks never do."""
        return self.node.endswith(_UNNAMED)


def find_base(graph: Graph, wanted: str = AUTO) -> BaseLink:
    """Tell the base from the tools that also read `cmd_vel`. `wanted` overrules that judgement."""
    topic, kinds = graph.resolve("cmd_vel"), {full: short for short, full in TWISTS.items()}
    readers = graph.readers("cmd_vel")
    with_odometry = {each.node for each in graph.writers("odom") if each.name != _UNNAMED}
    bases = [each for each in readers if each.node in with_odometry or each.name in _BASES]
    if len({each.name == _SIMULATOR for each in bases}) > 1:
        fix = "stop the simulation, or give it a namespace or a ROS_DOMAIN_ID of its own"
        return BaseLink(fault=f"a simulation and a robot both read {topic}: {_list(bases)}; {fix}")
    if wanted == AUTO:
        others = [each for each in readers if not _BYSTANDER.match(each.name)]
        # A node's name arrives after its subscriptions, so one without may yet prove to be a tool.
        candidates = bases or [each for each in others if each.name != _UNNAMED] or others
        fitting = [each for each in candidates if each.type in kinds]
    else:
        candidates = bases + readers
        fitting = [each for each in candidates if each.type == TWISTS[wanted]]
    if len({each.type for each in fitting}) > 1:
        fix = "stop the node that is not the base, or set cmd_vel_type"
        return BaseLink(fault=f"{topic} is read as two types, by {_list(fitting)}; {fix}")
    if usable := [each for each in fitting if not each.latched]:
        return BaseLink(kinds[usable[0].type], usable[0].node)
    if fitting:
        fault = f"{fitting[0].node} reads {topic} as transient local; make it volatile"
    elif candidates:
        needed = " or ".join(TWISTS) if wanted == AUTO else wanted
        fault = f"{topic} is read by {_list(candidates)}, not as {needed}; check cmd_vel_type"
    else:
        fix = (
            _elsewhere(graph, "cmd_vel", TWISTS.values(), read=True) or "start the robot's bringup"
        )
        fault = f"no base reads {topic}{f', only {_list(readers)}' if readers else ''}; {fix}"
    return BaseLink(fault=fault)


def image_type(camera: Camera) -> str:
    """Return the type of a camera's images."""
    return f"sensor_msgs/msg/{'Compressed' * camera.compressed}Image"


def missing(graph: Graph, topic: str, kind: str) -> str:
    """Say why nothing can come on a topic, and where it likely is; empty if it has a publisher."""
    writers, full = graph.writers(topic), graph.resolve(topic)
    if any(each.type == kind for each in writers):
        return ""
    if writers:
        return f"{full} is published by {_list(writers)}; the body needs {kind}, so remap it"
    return f"nobody publishes {full}; {_elsewhere(graph, topic, [kind]) or 'start its driver'}"


def findings(graph: Graph, profile: Profile, wanted: str = AUTO) -> Iterator[Finding]:
    """Judge the topics, their types and their QoS."""
    own = {action.topic: READING for action in profile.actions.values()}
    for topic, kind in {"scan": SCAN, "odom": ODOMETRY, **own}.items():
        writers = [each for each in graph.writers(topic) if each.type == kind]
        if not writers:
            yield Finding.of(topic, "error", missing(graph, topic, kind))
        elif len(writers) > 1:
            text = f"{graph.resolve(topic)} has {len(writers)} publishers: {_list(writers)}"
            fix = "give each robot its own ROS_DOMAIN_ID; a killed node is listed for 20 s more"
            yield Finding(topic, "error", text, fix)
        else:
            qos = "reliable" if writers[0].reliable else "best effort"
            yield Finding(topic, "ok", f"{writers[0].node} publishes {graph.resolve(topic)}, {qos}")
    base, topic = find_base(graph, wanted), graph.resolve("cmd_vel")
    if base.fault:
        yield Finding.of("cmd_vel", "error", base.fault)
    else:
        yield Finding("cmd_vel", "ok", f"{base.node} reads {topic} as {base.type}")
    if rivals := [w for w in graph.writers("cmd_vel") if w.name not in ("watchdog", "turtlebot")]:
        fix = "stop any that sends while idle, as it would fight the body"
        yield Finding("cmd_vel", "warning", f"{topic} is also written by {_list(rivals)}", fix)


def _elsewhere(graph: Graph, topic: str, kinds: Collection[str], *, read: bool = False) -> str:
    """Return the fix that names the topics of this kind that do exist."""
    ends, tail = graph.readers if read else graph.writers, f"/{topic}"
    found = sorted(
        name
        for name, types in graph.topics().items()
        if any(kind in kinds for kind in types)
        and not name.endswith("/cmd_vel_request")
        and "/_" not in name  # Hidden, as is the Create 3 behind its republisher.
        and any(not _BYSTANDER.match(each.name) for each in ends(name))
    )
    if alike := [name for name in found if name.endswith(tail)]:
        namespace = alike[0].removesuffix(tail) or "/"
        return f"there is {', '.join(alike[:_MOST_NAMED])}, so try the namespace {namespace}"
    if found:
        return f"there is {', '.join(found[:_MOST_NAMED])}, so try remapping {topic}:={found[0]}"
    return ""


def _list(endpoints: Iterable[Endpoint]) -> str:
    named = sorted({f"{each.node} ({each.type.rpartition('/')[2]})" for each in endpoints})
    return ", ".join(named[:_MOST_NAMED]) + (", ..." if len(named) > _MOST_NAMED else "")
