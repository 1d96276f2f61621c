"""Real node processes on a private localhost domain, and a node of the test's own beside them."""

import signal
import subprocess
import time
from pathlib import Path

import pytest

from eca_ros import make_agent, make_world
from eca_ros.enaction.loop import live
from eca_ros.nodes.support.discovery import apply_defaults
from eca_ros.nodes.support.processes import Processes, command

DEADLINE = 60.0


class Process:
    """One node, with all that it has printed."""

    def __init__(self, popen, log):
        self.popen, self.pid, self._log = popen, popen.pid, log

    @property
    def output(self):
        return self._log.read_text(errors="replace")

    @property
    def running(self):
        return self.popen.poll() is None

    def wait(self, seconds=DEADLINE):
        """Return the exit status."""
        try:
            return self.popen.wait(seconds)
        except subprocess.TimeoutExpired:
            pytest.fail(f"still running after {seconds} s:\n{self.output}")

    def stop(self, number=signal.SIGINT):
        self.popen.send_signal(number)
        return self.wait()

    def kill(self):
        return self.stop(signal.SIGKILL)


class Graph:
    """Starts nodes, and listens and speaks to them. A context manager; see the `graph` fixture."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.processes = Processes()
        self.processes.environment |= {
            "ROS_HOME": str(self.folder / "ros_home"),
            "ROS_LOG_DIR": str(self.folder / "ros_log"),
        }
        self.started = []
        self._node = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.processes.__exit__()
        if self._node is not None:
            self._executor.shutdown()
            self._node.destroy_node()
            self._node.context.try_shutdown()

    def start(
        self, node, /, *, namespace="", args=(), prefix=(), env=None, launched=False, **parameters
    ):
        """Start `agent`, `small_loop`... or a script. `args` go after --ros-args.

        A `launched` node has a pipe for its standard output, as under `ros2 launch`.
        """
        log = self.folder / f"{len(self.started)}-{Path(node).stem}.log"
        with log.open("w") as file:
            popen = self.processes.start(
                [*prefix, *command(str(node), parameters, namespace), *map(str, args)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE if launched else file,
                stderr=file,
                cwd=self.folder,
                env=self.processes.environment | (env or {}),
            )
        self.started.append(Process(popen, log))
        return self.started[-1]

    @property
    def node(self):
        """The test's own rclpy node. Its callbacks run inside `until` and `spin`."""
        if self._node is None:
            import rclpy
            from rclpy.executors import SingleThreadedExecutor

            apply_defaults()
            context = rclpy.Context()
            context.init(args=[], domain_id=self.processes.domain, initialize_logging=False)
            self._node = rclpy.create_node("test", context=context, enable_rosout=False)
            self._executor = SingleThreadedExecutor(context=context)
            self._executor.add_node(self._node)
        return self._node

    def listen(self, topic, kind, qos=5000):
        """Return a list that fills with a topic's messages. `kind` is as "std_msgs/msg/String"."""
        from eca_ros.nodes.support.topics import message_type

        heard = []
        self.node.create_subscription(message_type(kind), topic, heard.append, qos)
        return heard

    def publisher(self, topic, kind, qos=100, *, readers=0):
        """Return a publisher, once it has this many readers."""
        from eca_ros.nodes.support.topics import message_type

        publisher = self.node.create_publisher(message_type(kind), topic, qos)
        self.until(lambda: publisher.get_subscription_count() >= readers, f"readers of {topic}")
        return publisher

    def diagnostics(self):
        """Return a dict that holds each node's latest DiagnosticStatus, by its full name."""
        from diagnostic_msgs.msg import DiagnosticArray

        latest = {}

        def hear(array):
            latest.update({status.name: status for status in array.status})

        self.node.create_subscription(DiagnosticArray, "/diagnostics", hear, 100)
        return latest

    def call(self, service, kind="std_srvs/srv/Trigger", **fields):
        """Call a service, and return its response."""
        from eca_ros.nodes.support.topics import message_type

        client = self.node.create_client(message_type(kind), service)
        self.until(client.service_is_ready, f"the service {service}")
        future = client.call_async(client.srv_type.Request(**fields))
        self.until(future.done, f"an answer from {service}")
        return future.result()

    def until(self, condition, what="a condition", seconds=DEADLINE):
        """Spin until `condition()` is true, and return it; else fail with every node's output."""
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            if time.monotonic() > deadline:
                logs = "\n".join(
                    f"--- {p._log.name}\n{p.output[-3000:]}" for p in self.started[-8:]
                )
                pytest.fail(f"waited {seconds} s for {what}\n{logs}")
            if self._node is None:
                time.sleep(0.02)
            else:
                self._executor.spin_once(timeout_sec=0.02)
        return result

    def says(self, process, text):
        """Wait until a node has printed this."""
        self.until(lambda: text in process.output, repr(text))

    def spin(self, seconds):
        """Let time pass, to show that something does not happen."""
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end, seconds=seconds + DEADLINE)


def in_process(agent, world, steps=None, *, seed=0, **world_parameters):
    """Return what an agent learns in a world with no ROS."""
    body = make_world(world, seed=seed, **world_parameters)
    return list(live(make_agent(agent, body.coupling, seed=seed), body, steps))


def recorded(bag, topic):
    """Return one topic's messages from a bag."""
    from eca_ros.storage.bags.reader import Bag

    return [each.message for each in Bag(bag).messages({topic})]


def learned(decisions):
    """Return what Decision messages say was learned."""
    from eca_ros.storage.messages.parsing import read_learned

    return [read_learned(decision) for decision in decisions]
