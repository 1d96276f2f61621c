"""Which messages of a bag belong to which run. Topics are known by type, so any name will do."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from eca_ros.storage.bags.records import Topic

_SHORTEST_DRAWN_ID = 32
T = TypeVar("T")


class RunKey(NamedTuple):
    """What tells one run from another."""

    run_id: str
    namespace: str


def namespace_of(topic: Topic) -> str:
    """Return a topic's namespace, which is empty at the root."""
    return topic.name.rpartition("/")[0]


def run_key(topic: Topic, run_id: str) -> RunKey:
    """A drawn id is unique however topics are remapped; one typed by hand, only for its robot."""
    return RunKey(run_id, "" if len(run_id) >= _SHORTEST_DRAWN_ID else namespace_of(topic))


class Runs(dict[tuple[Topic, str], T]):
    """Gives what is kept of a run for a topic and a run id, and makes it when it is first met."""

    def __init__(self, make: Callable[[str, str], T]) -> None:
        self._make = make
        self.by_key: dict[RunKey, T] = {}
        """Each run, in the order in which they began."""

    def __missing__(self, asked: tuple[Topic, str]) -> T:
        topic, run_id = asked
        if (key := run_key(topic, run_id)) not in self.by_key:
            self.by_key[key] = self._make(run_id, namespace_of(topic))
        return self.setdefault(asked, self.by_key[key])
