"""What all our nodes share: a clean start, and an end at which they can still publish."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import Any

import rclpy
from rclpy.duration import Duration
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rclpy.utilities import remove_ros_args

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.loop import body_namespace
from eca_ros.nodes.status import OK, Condition, Status, one_line
from eca_ros.nodes.support import discovery
from eca_ros.nodes.support.parameters import NodeParameters
from eca_ros.nodes.support.signals import JobControl, Termination

CRASHED = 1
BAD_INPUT = 2

_SIGNAL_LATENCY = 0.1


class BaseNode(Node):
    """A node for `run`. A subclass reads `self.settings`, and overrides `condition` and `close`."""

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(name, **options)
        self.companions: list[Node] = []
        """Further nodes that this process spins, one for each further body."""
        self.settings = NodeParameters(self)
        self.status = Status(self, self.condition)
        self.exit_status: int | None = None
        self.signalled = False
        """Whether a signal is what ends this node, so that it should not linger."""

    def condition(self) -> Condition:
        """Return how the node is, and what it waits for."""
        return Condition(OK, "running")

    def check_parameters(self) -> None:
        """Once the node is made, refuse any parameter that it has not read."""
        self.settings.refuse_unknown()

    def beside(self, number: int) -> dict[str, Any]:
        """Return the options of a companion for a further body: beside /robot1 is /robot2."""
        parent = self.get_namespace().rstrip("/").removesuffix(f"/{body_namespace(0)}")
        return {"namespace": f"{parent}/{body_namespace(number)}", "use_global_arguments": False}

    def suspend(self) -> None:
        """Stop whatever would go on moving: Ctrl-Z is about to freeze this process."""

    def close(self) -> None:
        """Say and save the last things. ROS still works here, after a signal or a crash too."""

    def finish(self, status: int = 0) -> None:
        """End the process with this status once the present callback returns."""
        self.exit_status = self.exit_status or status

    def fail(self, error: InputError) -> None:
        """End the process for bad input that showed only after start-up."""
        _print_error(self.get_name(), error)
        self.finish(BAD_INPUT)

    def on_trigger(self, name: str, action: Callable[[], str]) -> None:
        """Offer a std_srvs/Trigger. `action` returns its message, or raises `InputError`."""
        from std_srvs.srv import Trigger

        def respond(_: Any, response: Any) -> Any:
            try:
                response.success, response.message = True, action()
            except InputError as error:
                response.success, response.message = False, str(error)
            return response

        self.create_service(Trigger, name, respond)


def deliver(*publishers: Any, seconds: float) -> None:
    """Wait until readers have acknowledged all that was published, for at most this long."""
    deadline = time.monotonic() + seconds
    for publisher in publishers:
        publisher.wait_for_all_acked(Duration(seconds=max(deadline - time.monotonic(), 0.0)))


def run(make: Callable[[], BaseNode], name: str = "eca_ros") -> int:
    """Make a node, spin it until it finishes or is signalled, and return the exit status.

    `name` begins each start-up error.
    """
    stop = Termination()
    discovery.apply_defaults()
    try:
        _init()
        try:
            return _spin(make, stop)
        finally:
            rclpy.shutdown()
    except InputError as error:
        _print_error(name, error)
        return BAD_INPUT


def _init() -> None:
    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        cause = str(error).partition(", at ")[0]
        raise InputError(f"{cause}; parameters go as --ros-args -p NAME:=VALUE") from error
    if stray := remove_ros_args()[1:]:
        rclpy.shutdown()
        raise InputError(
            f"unknown argument {stray[0]!r}; parameters go as --ros-args -p NAME:=VALUE"
        )


def _spin(make: Callable[[], BaseNode], stop: Termination) -> int:
    node, executor = make(), _executor()
    for each in (node, *node.companions):
        executor.add_node(each)
    job = JobControl()
    try:
        node.check_parameters()
        while node.exit_status is None and stop.since is None:
            if job.requested:
                job.suspend(node.suspend)
            else:
                executor.spin_once(timeout_sec=_SIGNAL_LATENCY)
    except BaseException:
        node.finish(CRASHED)
        raise
    finally:
        stop.ignore_more()
        node.signalled = stop.since is not None
        node.finish()
        node.close()
        executor.shutdown()
        for each in (node, *node.companions):
            each.destroy_node()
    return node.exit_status or 0


def _executor() -> Any:
    try:
        from rclpy.experimental import EventsExecutor  # It takes half the time a message.
    except ImportError:
        return SingleThreadedExecutor()
    return EventsExecutor()


def _print_error(name: str, error: InputError) -> None:
    sys.stderr.write(f"{name}: " + "\n".join(map(one_line, str(error).splitlines())) + "\n")
