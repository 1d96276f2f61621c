"""The `discover` node: `eca discover` on a live topic. It only listens, so it moves no robot."""

from __future__ import annotations

import json
import math
import sys
from collections import deque
from dataclasses import asdict
from typing import Any

from eca_ros import catalog
from eca_ros.eel.discovery.cycles import HISTORY
from eca_ros.eel.discovery.signal import Event, NextPeak, RhythmLearner
from eca_ros.eel.discovery.text import TextLearner
from eca_ros.eel.parameters import DiscoveryParameters
from eca_ros.enaction.agent import Agent
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import Enacted
from eca_ros.msg import Cycle, Knowledge
from eca_ros.nodes.base import BaseNode, run
from eca_ros.nodes.status import OK, WARN, Condition, steady_timer
from eca_ros.nodes.support import topics
from eca_ros.storage.messages.fields import FieldReader
from eca_ros.worlds.signal.file import MAX_SAMPLE
from eca_ros.worlds.streams.stream import SymbolTable, TopicParameters, as_name
from eca_ros.worlds.streams.world import READ, reading

_SEARCH = 0.2
_REFRESH = 5.0
"""Seconds between revisions of the patterns, while symbols arrive."""
_PACE = 200
"""The latest samples, from which seconds are reckoned."""


class Discover(BaseNode):
    """Each message is one sample or symbol. The first says which of the two the stream is."""

    def __init__(self) -> None:
        super().__init__("discover")
        self._source = source = self.settings.read(TopicParameters)
        self._parameters = asdict(self.settings.read(DiscoveryParameters))
        self.settings.refuse_unknown()
        if not source.topic:
            raise InputError("name the topic to listen to, as topic:=NAME")
        try:
            self._topic = self.resolve_topic_name(source.topic)
        except RuntimeError as error:
            raise InputError(f"{source.topic!r:.80} is not a topic's name") from error
        self._field = FieldReader(self._topic, source.field, text=source.kind != "signal")
        self._forecasts = self.create_publisher(Cycle, "~/forecast", topics.RELIABLE)
        self._surprises = self.create_publisher(Cycle, "~/surprise", topics.RELIABLE)
        self._patterns = self.create_publisher(Knowledge, "~/patterns", topics.LATCHED)
        self._agent: Agent | None = None
        self._learner: RhythmLearner | TextLearner | None = None
        self._alphabet = SymbolTable()
        self._stamps: deque[int] = deque(maxlen=2 * HISTORY)
        self._heard = self._revised = 0
        self._sample = 0.0
        self._missed: NextPeak | None = None
        self._cycling = False
        self._search = steady_timer(self, _SEARCH, self._subscribe)
        steady_timer(self, _REFRESH, self._publish_patterns)

    def condition(self) -> Condition:
        """Return what it has found so far."""
        values = {"messages": self._heard}
        if not self._heard:
            return Condition(WARN, f"waiting for {self._topic}")
        if isinstance(self._learner, TextLearner):
            return Condition(OK, f"reading the symbols on {self._topic}", values)
        if not self._cycling:
            return Condition(OK, f"listening for a rhythm on {self._topic}", values)
        if self._learner and self._learner.overdue:
            return Condition(WARN, f"a cycle is overdue on {self._topic}", values)
        return Condition(OK, f"following the rhythm on {self._topic}", values)

    def _subscribe(self) -> None:
        for publisher in self.get_publishers_info_by_topic(self._topic)[:1]:
            self._search.cancel()
            if kind := topics.optional_type(publisher.topic_type):
                self.create_subscription(kind, self._topic, self._hear, topics.DEEP_SENSOR)
            else:
                self.fail(InputError(f"{publisher.topic_type} is not installed here"))

    def _hear(self, message: Any) -> None:
        try:
            if (value := self._field.read(message)) is not None:
                self._read(value)
        except InputError as error:
            self.fail(error)

    def _read(self, value: float | str) -> None:
        symbolic = isinstance(value, str) or self._source.kind == "symbols"
        if self._agent is None:
            coupling = reading("symbols" if symbolic else "signal")
            self._agent = catalog.make_agent("eel", coupling, **self._parameters)
            self._learner = self._agent.learner  # type: ignore[attr-defined]
        if symbolic:
            self._sample = self._alphabet.number(as_name(value))
        elif abs(float(value)) <= MAX_SAMPLE:  # Otherwise the last one stands in, and keeps time.
            self._sample = float(value)
        self._heard += 1
        self._stamps.append(self.get_clock().now().nanoseconds)
        self._agent.learn(Enacted(READ, sensed=(self._sample,)))
        if isinstance(self._learner, RhythmLearner):
            self._publish_cycles(self._learner.found, self._learner.overdue)

    def _publish_cycles(self, events: list[Event], overdue: NextPeak | None) -> None:
        for event in events:
            self._cycling = True
            message = self._cycle(event.time, event.expected, event.next)
            message.unexpected = event.unexpected
            self._forecasts.publish(message)
            if event.unexpected:
                self._surprises.publish(message)
        if overdue and overdue != self._missed:
            self._missed = overdue
            message = self._cycle(self._heard - 1, overdue, None)
            message.unexpected = message.missing = True
            self._surprises.publish(message)

    def _cycle(self, time: float, expected: NextPeak | None, following: NextPeak | None) -> Any:
        stamps = self._stamps
        span = min(len(stamps) - 1, _PACE)
        seconds = (stamps[-1] - stamps[-1 - span]) / span / 1e9
        message = Cycle(
            sample=round(time),
            late=(time - expected.time) * seconds if expected else math.nan,
            next_in=(following.time - time) * seconds if following else math.nan,
            tolerance=following.tolerance * seconds if following else math.nan,
        )
        stamp = stamps[max(round(time) - self._heard, -len(stamps))]
        message.header.stamp.sec, message.header.stamp.nanosec = divmod(stamp, 10**9)
        return message

    def _publish_patterns(self) -> None:
        if self._agent and isinstance(self._learner, TextLearner) and self._heard > self._revised:
            self._revised = self._heard
            self._agent.learn(Enacted(READ, episode_ended=True))
            names = self._alphabet.names
            patterns = [
                {"pattern": [names[each] for each in policy["pattern"]], "count": policy["count"]}
                for policy in self._agent.knowledge()["policies"]
            ]
            message = Knowledge(step=self._heard, knowledge=json.dumps({"patterns": patterns}))
            message.header.stamp = self.get_clock().now().to_msg()
            self._patterns.publish(message)


def main() -> int:
    """Run the node."""
    return run(Discover, "discover")


if __name__ == "__main__":
    sys.exit(main())
