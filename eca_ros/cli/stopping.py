"""Ctrl-C, a kill or a closed terminal as a request, so that a command ends with its files whole."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def stop_request() -> Iterator[threading.Event]:
    """Give an event that the first such signal sets. A second Ctrl-C or kill acts as usual."""
    requested = threading.Event()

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
