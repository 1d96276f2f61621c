"""The `recorder` node: a rosbag2 MCAP bag that survives a kill, and moves no robot when played."""

from __future__ import annotations

import contextlib
import itertools
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.parameters import Parameters, parameter
from eca_ros.msg import Run
from eca_ros.nodes.base import BaseNode, run
from eca_ros.nodes.status import ERROR, OK, Condition, steady_timer
from eca_ros.nodes.support import topics
from eca_ros.robot.diagnostics.wiring import TWISTS
from eca_ros.storage.atomic import new_folder
from eca_ros.storage.messages import types

# Deep queues ride out a slow disk.
_RELIABLE = QoSProfile(depth=50_000)
_SENSOR = QoSProfile(depth=5000, reliability=ReliabilityPolicy.BEST_EFFORT)
_TOPICS = (
    ("intended", types.INTENDED, _RELIABLE),
    ("enacted", types.ENACTED, _RELIABLE),
    ("decision", types.DECISION, _RELIABLE),
    ("truth", types.TRUTH, _RELIABLE),
    ("odom", types.ODOMETRY, _SENSOR),
    ("scan", types.SCAN, _SENSOR),
    ("/diagnostics", "diagnostic_msgs/msg/DiagnosticArray", _SENSOR),
    ("tf_static", types.TRANSFORMS, topics.LATCHED_READER),
    ("/tf_static", types.TRANSFORMS, topics.LATCHED_READER),
    ("knowledge", types.KNOWLEDGE, topics.LATCHED_READER),
    # Endpoints are discovered in order, so whoever sent one of these has matched all above.
    ("coupling", types.COUPLING, topics.LATCHED_READER),
    ("run", types.RUN, topics.LATCHED_READER),
)
_VELOCITIES = ("cmd_vel", "cmd_vel_request")
_BATCH_SECONDS = 0.05
_FLUSH_SECONDS = 0.3
_SYNC_SECONDS = 5.0
_LINGER_SECONDS = 0.25


@dataclass(frozen=True)
class RecorderParameters(Parameters):
    """Where the recorder writes."""

    bag: str = parameter("", "A folder that does not exist yet. Empty: runs/DATE-TIME/bag.")
    bodies: int = parameter(1, "With more, it records robot2 and so on too.", low=1, high=100)


class _Source(NamedTuple):
    subscription: Any
    name: str
    type: str
    stored_as: str
    latched: bool

    def take(self) -> Iterator[tuple[int, int, _Source, bytes]]:
        """Yield the waiting messages, each with when it was received (0 if unknown) and sent."""
        subscription = self.subscription
        with subscription.handle:
            for _ in range(subscription.qos_profile.depth):
                taken = subscription.handle.take_message(subscription.msg_type, True)
                if taken is None:
                    return
                data, info = taken
                yield info["received_timestamp"], info["source_timestamp"], self, data


class Recorder(BaseNode):
    """Writes messages undecoded, in batches: waking for each would take as long as writing it."""

    def __init__(self) -> None:
        super().__init__("recorder")
        given = self.settings.read(RecorderParameters)
        self.settings.refuse_unknown()
        self._path = Path(given.bag).expanduser() if given.bag else self._default_path()
        self._bag = _open(self._path)
        self._sources: dict[str, _Source] = {}
        self._trouble = ""
        self._run_ids: dict[str, str] = {}
        self._coupled: set[str] = set()
        self._count = self._flushed_count = 0
        self._flushed = self._synced = time.monotonic()
        self._text = topics.message_type("std_msgs/msg/String")
        prefixes = ["", *(f"{self.beside(n)['namespace']}/" for n in range(1, given.bodies))]
        self._recording = {
            prefix: self.create_publisher(self._text, f"{prefix}recording", topics.LATCHED)
            for prefix in prefixes
        }
        for prefix, (name, kind, qos) in itertools.product(prefixes, _TOPICS):
            self._subscribe(name if name.startswith("/") else prefix + name, kind, qos)
        steady_timer(self, _BATCH_SECONDS, self._write_batch)
        steady_timer(self, 1.0, self._find_velocities)

    @property
    def subscriptions(self) -> list[Any]:
        """Those that the executor serves, which the recorded ones are not."""
        recorded = [source.subscription for source in self._sources.values()]
        return [each for each in super().subscriptions if each not in recorded]

    def condition(self) -> Condition:
        """Return where the bag goes, or why it does not."""
        if self._trouble:
            return Condition(ERROR, self._trouble)
        return Condition(OK, f"recording to {self._path}", {"messages": self._count})

    def close(self) -> None:
        """Wait for the last messages of nodes that stop at the same moment, and finish the bag."""
        time.sleep(_LINGER_SECONDS)
        self._write_batch()
        if not self._trouble:
            try:
                self._bag.close()
            except OSError as error:
                self._give_up(error)
        if self._trouble:
            self.fail(InputError(self._trouble))
        else:
            self.get_logger().info(f"{self._count:,} messages are in {self._path}")

    def _default_path(self) -> Path:
        name = time.strftime("%Y%m%d-%H%M%S") + self.get_namespace().rstrip("/").replace("/", "-")
        try:
            return new_folder(Path("runs", name)).resolve() / "bag"
        except OSError as error:
            raise InputError(f"cannot make runs/{name}: {error.strerror}; name a bag") from error

    def _subscribe(self, name: str, kind: str, qos: Any, stored_as: str = "") -> None:
        topic, message_type = self.resolve_topic_name(name), topics.optional_type(kind)
        if message_type is not None and topic not in self._sources:
            subscription = self.create_subscription(message_type, name, lambda _: None, qos)
            latched = qos is topics.LATCHED_READER
            self._sources[topic] = _Source(subscription, name, kind, stored_as or topic, latched)

    def _write_batch(self) -> None:
        batch = [taken for source in self._sources.values() for taken in source.take()]
        batch.sort(key=itemgetter(0, 1))
        for _, _, source, data in batch:
            if source.name.endswith(("coupling", "run")):
                self._confirm(source.name, data)
        if self._trouble:
            return
        bag = self._bag
        try:
            for received, _, (_, _, kind, topic, latched), data in batch:
                bag.write(topic, kind, bag.now(received), data, latched=latched)
            self._count += len(batch)
            self._flush_when_due()
        except OSError as error:
            self._give_up(error)

    def _confirm(self, name: str, data: bytes) -> None:
        """Tell the agent that its run is being recorded, once both sides have been heard."""
        prefix = name[: name.rfind("/") + 1]
        if name.endswith("coupling"):
            self._coupled.add(prefix)
        else:
            with contextlib.suppress(RuntimeError, ValueError):
                self._run_ids[prefix] = deserialize_message(data, Run).run_id
        if prefix in self._coupled and self._run_ids.get(prefix):
            self._recording[prefix].publish(self._text(data=self._run_ids[prefix]))

    def _find_velocities(self) -> None:
        """Read each as its publisher's type, so as not to pass for a base that takes another."""
        for prefix, velocity in itertools.product(self._recording, _VELOCITIES):
            name, stored_as = prefix + velocity, f"{prefix}recorded/{velocity}"
            topic = self.resolve_topic_name(name)
            if topic not in self._sources:
                kinds = {info.topic_type for info in self.get_publishers_info_by_topic(topic)}
                for kind in kinds.intersection(TWISTS.values()):
                    self._subscribe(name, kind, _SENSOR, self.resolve_topic_name(stored_as))

    def _flush_when_due(self) -> None:
        now = time.monotonic()
        if self._flushed_count < self._count and now - self._flushed > _FLUSH_SECONDS:
            self._flushed, self._flushed_count = now, self._count
            if sync := now - self._synced > _SYNC_SECONDS:
                self._synced = now
            self._bag.flush(sync=sync)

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
