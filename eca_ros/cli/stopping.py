"""Ctrl-C, a kill or a closed terminal as a request, so that a command ends with its files whole."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

_POLL_SECONDS = 0.02


class StopRequest:
    """A flag with no lock, as a handler that sets a `threading.Event` in mid-wait deadlocks."""

    def __init__(self) -> None:
        self._set = False

    def set(self) -> None:
        """Ask for the stop."""
        self._set = True

    def is_set(self) -> bool:
        """Return whether the stop was asked for."""
        return self._set

    def wait(self, seconds: float) -> None:
        """Sleep that long, or until the stop is asked for."""
        end = time.monotonic() + seconds
        while not self._set and (left := end - time.monotonic()) > 0:
            time.sleep(min(left, _POLL_SECONDS))


@contextmanager
def stop_request() -> Iterator[StopRequest]:
    """Give a flag that the first such signal sets. A second Ctrl-C or kill acts as usual."""
    requested = StopRequest()

    def request(number: int, _: object) -> None:
        requested.set()
        if number != signal.SIGHUP:  # A terminal that closes sends it twice.
            signal.signal(number, usual[number])

    with _handled(request) as usual:
        yield requested


@contextmanager
def interruptible() -> Iterator[None]:
    """Let each such signal raise `KeyboardInterrupt`."""
    with _handled(signal.default_int_handler):
        yield


@contextmanager
def _handled(handler: Callable[[int, Any], object]) -> Iterator[dict[int, Any]]:
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # Under nohup, the command goes on.
        numbers.append(signal.SIGHUP)
    usual: dict[int, Any] = {number: signal.getsignal(number) for number in numbers}
    try:
        for number in numbers:
            signal.signal(number, handler)
        yield usual
    finally:
        for each in usual.items():
            signal.signal(*each)
