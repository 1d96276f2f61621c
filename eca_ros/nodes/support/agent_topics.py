"""What the agent node publishes: intentions for the body, and the record of the run."""

from __future__ import annotations

import time
from collections.abc import Callable

from eca_ros import catalog
from eca_ros.enaction.agent import Agent
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.loop import Decision
from eca_ros.msg import Decision as DecisionMessage
from eca_ros.msg import IntendedInteraction, Knowledge, Run
from eca_ros.nodes.base import BaseNode, deliver
from eca_ros.nodes.status import steady_timer
from eca_ros.nodes.support import topics
from eca_ros.protocol.wire import REPEAT, Request
from eca_ros.storage.messages.building import Message, Messages, knowledge_is_due

_KNOWLEDGE_PERIOD = 1.0
_LONGEST_KNOWLEDGE_PERIOD = 30.0
_KNOWLEDGE_BYTES_A_SECOND = 10_000
"""Large knowledge is sent less often, to spare the network and the bag."""


class AgentTopics:
    """The protocol's `AgentOutput` on ROS topics."""

    agent: Agent

    def __init__(self, node: BaseNode, tick: Callable[[], None]) -> None:
        self._node, self._clock = node, node.get_clock()
        self._messages = Messages(topics.message_type)
        self.body_id = self.run_id = ""
        self.has_history = False
        """Whether a name and a seed no longer tell how the agent is."""
        self.last_decision: Decision | None = None
        self.knowledge = ""
        """The JSON that was last published."""
        self._step = 0
        self._knowledge_due, self._knowledge_stale = 0.0, False
        self._intended = node.create_publisher(IntendedInteraction, "intended", topics.RELIABLE)
        self._decision = node.create_publisher(DecisionMessage, "decision", topics.RECORD)
        self._knowledge = node.create_publisher(Knowledge, "knowledge", topics.LATCHED)
        # Last, so that a recorder that hears `run` has matched the others.
        self._run = node.create_publisher(Run, "run", topics.LATCHED)
        self._timer = steady_timer(node, REPEAT, tick)
        steady_timer(node, _KNOWLEDGE_PERIOD, self._refresh_knowledge)

    @property
    def listeners(self) -> int:
        """How many read `decision`."""
        return int(self._decision.get_subscription_count())

    def begin(self, run_id: str) -> None:
        """Publish how the run starts."""
        self.run_id, self._step = run_id, 0
        try:
            run = catalog.describe_run(self.agent, resumed=self.has_history)
        except InputError as error:
            self._node.status.refuse("run", f"this run cannot be replayed: {error}")
        else:
            self._run.publish(self._messages.run(run, self._header(), run_id, self.body_id))
        self.has_history = True

    def send(self, request: Request) -> None:
        """Publish an intention, and have the timer repeat it."""
        body_id, run_id, step, intended = request
        self._intended.publish(topics.packer(run_id, body_id).intended(intended, self._now(), step))
        self._timer.reset()

    def record(self, decision: Decision) -> None:
        """Publish a turn of the loop, if anyone listens, and now and then the knowledge."""
        self._step, self.last_decision, self._knowledge_stale = decision.step, decision, True
        if decision.enacted is None:
            self._node.get_logger().info(
                f"continuity was lost at step {decision.step}; the agent forgets its situation",
                throttle_duration_sec=5.0,
            )
        if self._decision.get_subscription_count():
            self._decision.publish(topics.packer(self.run_id, "").decision(decision, self._now()))
        if knowledge_is_due(decision.step):
            self.publish_knowledge()

    def deliver(self, seconds: float) -> None:
        """Wait at most this long for the record to arrive."""
        deliver(self._decision, self._knowledge, self._run, seconds=seconds)

    def publish_knowledge(self) -> None:
        """Publish what the agent has learned by now."""
        message = self._messages.knowledge(self.agent, self._header(), self.run_id, self._step)
        self._knowledge.publish(message)
        self.knowledge, self._knowledge_stale = message.knowledge, False
        pause = min(len(self.knowledge) / _KNOWLEDGE_BYTES_A_SECOND, _LONGEST_KNOWLEDGE_PERIOD)
        self._knowledge_due = time.monotonic() + pause

    def _refresh_knowledge(self) -> None:
        if self._knowledge_stale and time.monotonic() >= self._knowledge_due:
            self.publish_knowledge()

    def _header(self) -> Message:
        return self._messages.header(self._now())

    def _now(self) -> int:
        return int(self._clock.now().nanoseconds)
