"""The `recorder` node: a rosbag2 MCAP bag that survives a kill, and moves no robot when played."""

from __future__ import annotations

import contextlib
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.parameters import Parameters, parameter
from eca_ros.msg import Run
from eca_ros.nodes.base import BaseNode, run
from eca_ros.nodes.status import ERROR, OK, Condition, steady_timer
from eca_ros.nodes.support import topics

# Deep queues ride out a slow disk.
_RELIABLE = QoSProfile(depth=50_000)
_SENSOR = QoSProfile(depth=5000, reliability=ReliabilityPolicy.BEST_EFFORT)
_TOPICS = (
    ("intended", "eca_ros/msg/IntendedInteraction", _RELIABLE),
    ("enacted", "eca_ros/msg/EnactedInteraction", _RELIABLE),
    ("decision", "eca_ros/msg/Decision", _RELIABLE),
    ("truth", "eca_ros/msg/Truth", _RELIABLE),
    ("odom", "nav_msgs/msg/Odometry", _SENSOR),
    ("scan", "sensor_msgs/msg/LaserScan", _SENSOR),
    ("/diagnostics", "diagnostic_msgs/msg/DiagnosticArray", _SENSOR),
    ("tf_static", "tf2_msgs/msg/TFMessage", topics.LATCHED_READER),
    ("/tf_static", "tf2_msgs/msg/TFMessage", topics.LATCHED_READER),
    ("knowledge", "eca_ros/msg/Knowledge", topics.LATCHED_READER),
    # Endpoints are discovered in order, so whoever sent one of these has matched all above.
    ("coupling", "eca_ros/msg/Coupling", topics.LATCHED_READER),
    ("run", "eca_ros/msg/Run", topics.LATCHED_READER),
)
_VELOCITIES = ("cmd_vel", "cmd_vel_request")
_VELOCITY_TYPES = {"geometry_msgs/msg/Twist", "geometry_msgs/msg/TwistStamped"}
_FLUSH_SECONDS = 0.4
_SYNC_SECONDS = 5.0
_LAST_WORDS_SECONDS = 0.25
_BACKLOG_SECONDS = 4.0
_EMPTY_LOOKS = 5


@dataclass(frozen=True)
class RecorderParameters(Parameters):
    """Where the recorder writes."""

    bag: str = parameter("", "A folder that does not exist yet. Empty: runs/DATE-TIME/bag.")


class Recorder(BaseNode):
    """Writes each message as it came, undecoded."""

    def __init__(self) -> None:
        super().__init__("recorder")
        given = self.settings.read(RecorderParameters)
        self.settings.refuse_unknown()
        self._path = Path(given.bag).expanduser() if given.bag else self._default_path()
        self._bag = _open(self._path)
        self._subscribed: set[str] = set()
        self._trouble = self._run_id = ""
        self._heard_body = False
        self._count = self._flushed = self._time = 0
        self._synced = time.monotonic()
        self._text = topics.message_type("std_msgs/msg/String")
        self._recording = self.create_publisher(self._text, "recording", topics.LATCHED)
        for name, kind, qos in _TOPICS:
            self._record(name, kind, qos)
        steady_timer(self, _FLUSH_SECONDS, self._flush)
        steady_timer(self, 1.0, self._find_velocities)

    def condition(self) -> Condition:
        """Return where the bag goes, or why it does not."""
        if self._trouble:
            return Condition(ERROR, self._trouble)
        return Condition(OK, f"recording to {self._path}", {"messages": self._count})

    def close(self) -> None:
        """Hear the last words of nodes that stop at the same moment, and finish the bag."""
        self._catch_up()
        if not self._trouble:
            try:
                self._bag.close()
            except OSError as error:
                self._give_up(error)
        if self._trouble:
            self.fail(InputError(self._trouble))
        else:
            self.get_logger().info(f"{self._count:,} messages are in {self._path}")

    def _catch_up(self) -> None:
        """Take messages until a few looks in a row find none waiting, even if more are to come."""
        started, empty_looks = time.monotonic(), 0
        while (waited := time.monotonic() - started) < _BACKLOG_SECONDS:
            lingering, count = waited < _LAST_WORDS_SECONDS, self._count
            self.spin_once(0.02 if lingering else 0.0002)
            empty_looks = 0 if lingering or self._count > count else empty_looks + 1
            if empty_looks == _EMPTY_LOOKS:
                return

    def _default_path(self) -> Path:
        name = time.strftime("%Y%m%d-%H%M%S") + self.get_namespace().rstrip("/").replace("/", "-")
        return Path("runs", name, "bag").resolve()

    def _record(self, name: str, kind: str, qos: Any, stored_as: str = "") -> None:
        topic, message_type = self.resolve_topic_name(name), topics.optional_type(kind)
        if message_type is None or topic in self._subscribed:
            return
        self._subscribed.add(topic)
        stored, latched = stored_as or topic, qos is topics.LATCHED_READER

        def write(data: bytes) -> None:
            if self._trouble:
                return
            # Readers order messages by time, so it must not step back with the system's clock.
            self._time = max(time.time_ns(), self._time + 1)
            try:
                self._bag.write(stored, kind, self._time, data, latched=latched)
            except OSError as error:
                self._give_up(error)
            self._count += 1

        def write_and_confirm(data: bytes) -> None:
            write(data)
            self._confirm(name, data)

        callback = write_and_confirm if name in ("coupling", "run") else write
        self.create_subscription(message_type, name, callback, qos, raw=True)

    def _confirm(self, name: str, data: bytes) -> None:
        """Tell the agent that its run is being recorded, once both sides have been heard."""
        if name == "coupling":
            self._heard_body = True
        else:
            with contextlib.suppress(RuntimeError, ValueError):
                self._run_id = deserialize_message(data, Run).run_id
        if self._heard_body and self._run_id:
            self._recording.publish(self._text(data=self._run_id))

    def _find_velocities(self) -> None:
        """Read each as its publisher's type, so as not to pass for a base that takes another."""
        for name in _VELOCITIES:
            topic = self.resolve_topic_name(name)
            if topic not in self._subscribed:
                kinds = {info.topic_type for info in self.get_publishers_info_by_topic(topic)}
                for kind in kinds & _VELOCITY_TYPES:
                    self._record(name, kind, _SENSOR, self.resolve_topic_name(f"recorded/{name}"))

    def _flush(self) -> None:
        if self._trouble or self._flushed == self._count:
            return
        sync = time.monotonic() - self._synced > _SYNC_SECONDS
        try:
            self._bag.flush(sync=sync)
        except OSError as error:
            self._give_up(error)
        self._flushed = self._count
        if sync:
            self._synced = time.monotonic()

    def _give_up(self, error: OSError) -> None:
        self._trouble = (
            f"recording has stopped, as {self._path} cannot be written: {error.strerror}. "
            "What came before can be read; free some space, and start the recorder again"
        )
        self._bag.abandon()
        self.status.report()


def _open(path: Path) -> Any:
    try:
        from eca_ros.storage.bags.writer import BagWriter
        from eca_ros.storage.messages.typestore import typestore
    except ImportError as error:
        raise InputError(f"recording needs rosbags ({error}); pip install rosbags") from error
    typestore()  # Slow the first time, so not in a callback.
    bag = BagWriter(path)
    with contextlib.suppress(OSError):  # A full disk shows again at the next flush.
        bag.flush()
    return bag


def main() -> int:
    """Run the node."""
    return run(Recorder, "recorder")


if __name__ == "__main__":
    sys.exit(main())
