"""What the page's server needs from the agents that it shows."""

from __future__ import annotations

import queue
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import Any, TypeVar

from eca_ros.enaction.errors import InputError, unknown
from eca_ros.lab.history import History

T = TypeVar("T")
Command = Mapping[str, Any]
"""A JSON object from the page. `do` names it."""


class Backend(ABC):
    """Agents in this process, or nodes elsewhere.

    `run` has the main thread. The server's thread reads the histories and `state`, and hands
    everything else over with `submit`, so that an agent is only ever touched between two steps.
    """

    def __init__(self, handlers: Mapping[str, Callable[[Command], str | None]]) -> None:
        self.histories: list[History] = []
        self.state: Mapping[str, Any] = {}
        """What the page's controls show. It is replaced, never altered."""
        self.version = 0
        """Rises whenever there is something new to show."""
        self._handlers = handlers
        # A SimpleQueue waits for ever if a signal, such as Ctrl-C, holds it past its timeout.
        self._jobs: queue.Queue[tuple[Callable[[], Any], Future[Any]]] = queue.Queue()

    @abstractmethod
    def run(self, stopped: Callable[[], bool]) -> None:
        """Go on until `stopped` says so, and call `attend` often."""

    @abstractmethod
    def describe(self) -> Mapping[str, Any]:
        """Return the next `state`."""

    def save(self, what: str, side: int, folder: Path) -> Path:
        """Write a file for the page to download into a folder. It runs in a thread of its own."""
        raise InputError("there is nothing here to save")

    def obey(self, command: Command) -> Future[str | None]:
        """Have a command carried out. Its result is a remark for the user, if there is one."""
        name = str(command.get("do"))
        if name not in self._handlers:
            raise unknown("command", name, self._handlers)
        return self.submit(lambda: self._handlers[name](command))

    def submit(self, job: Callable[[], T]) -> Future[T]:
        """Have the main thread do something."""
        future: Future[T] = Future()
        self._jobs.put((job, future))
        return future

    def attend(self, seconds: float) -> None:
        """Do one job, if one comes within this time."""
        try:
            job, future = self._jobs.get(timeout=max(seconds, 0))
        except queue.Empty:
            return
        if future.set_running_or_notify_cancel():
            try:
                result = job()
            except InputError as error:
                future.set_exception(error)
            else:
                future.set_result(result)
            finally:
                self.announce()

    def announce(self) -> None:
        """Let the page know of a change."""
        self.state = self.describe()
        self.version += 1
