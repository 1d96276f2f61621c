"""A listener that gives the live view each decision with the truth that followed it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from eca_ros.enaction.loop import Decision
from eca_ros.enaction.world import Truth
from eca_ros.msg import Decision as DecisionMsg
from eca_ros.msg import Truth as TruthMsg
from eca_ros.nodes.support import discovery, topics
from eca_ros.storage.messages import parsing
from eca_ros.storage.messages.building import Message


class Viewer:
    """Listens to one domain on this machine, from within another program. A context manager."""

    def __init__(
        self,
        domain: int,
        start: Truth,
        show: Callable[[Decision, Truth], None],
        namespace: str = "",
    ) -> None:
        self.heard = 0
        """How many decisions have arrived."""
        self._show, self._shown, self._scene = show, start, start.scene
        self._decisions: deque[Decision] = deque()
        self._truths: deque[tuple[int, Truth]] = deque()
        discovery.confine()
        discovery.apply_defaults()
        rclpy.init(args=[], domain_id=domain, signal_handler_options=SignalHandlerOptions.NO)
        self._node = rclpy.create_node(
            "viewer", namespace=namespace, start_parameter_services=False
        )
        self._node.create_subscription(DecisionMsg, "decision", self._on_decision, topics.RECORD)
        self._node.create_subscription(TruthMsg, "truth", self._on_truth, topics.RECORD)
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self._node)

    def __enter__(self) -> Viewer:
        return self

    def __exit__(self, *_: object) -> None:
        self._executor.shutdown()
        self._node.destroy_node()
        rclpy.shutdown()

    def listen(self, seconds: float) -> bool:
        """Take one message, waiting at most this long, and say whether there was one."""
        before = self.heard + len(self._truths)
        self._executor.spin_once(timeout_sec=seconds)
        arrived = self.heard + len(self._truths) > before
        self._show_pairs()
        return arrived

    def _on_decision(self, message: Message) -> None:
        self.heard += 1
        self._decisions.append(parsing.read_decision(message))

    def _on_truth(self, message: Message) -> None:
        truth = parsing.read_truth(message, self._scene)
        self._scene = truth.scene
        self._truths.append((message.step, truth))

    def _show_pairs(self) -> None:
        while self._decisions and self._truths and self._truths[-1][0] >= self._decisions[0].step:
            decision = self._decisions.popleft()
            while self._truths and self._truths[0][0] <= decision.step:
                self._shown = self._truths.popleft()[1]
            self._show(decision, self._shown)
