"""Node processes on a domain of their own on this machine, which end with whoever started them."""

from __future__ import annotations

import contextlib
import ctypes
import json
import os
import random
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from typing import Any

from eca_ros.enaction.errors import InputError
from eca_ros.nodes.support.discovery import confined

_DOMAINS = range(20, 102)  # Robots favour the low ones, and higher ones meet ephemeral ports.
_PR_SET_PDEATHSIG = 1


def command(
    node: str, parameters: Mapping[str, Any] | None = None, namespace: str = ""
) -> list[str]:
    """Return the command that runs one of our nodes, or a script whose name ends in `.py`."""
    program = [node] if node.endswith(".py") else ["-m", f"eca_ros.nodes.{node}"]
    words = [sys.executable, *program, "--ros-args"]
    if namespace:
        words += ["-r", f"__ns:=/{namespace.strip('/')}"]
    for name, value in (parameters or {}).items():
        # JSON is YAML, and its quotes keep text from being read as a number.
        words += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False, default=os.fspath)}"]
    return words


class Processes:
    """A group of processes with localhost discovery on an unused domain. A context manager."""

    def __init__(self) -> None:
        self.domain, self._reservation = _reserve_domain()
        self.environment = {**confined(os.environ), "ROS_DOMAIN_ID": str(self.domain)}
        self.started: list[subprocess.Popen[Any]] = []

    def __enter__(self) -> Processes:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.stop()
        finally:
            self._reservation.close()

    def start(self, words: Sequence[str], **options: Any) -> subprocess.Popen[Any]:
        """Start a command, such as `command` gives. `options` are those of `subprocess.Popen`.

        On Linux it gets SIGTERM when the calling thread ends, even by SIGKILL.
        """
        options.setdefault("env", self.environment)
        if sys.platform == "linux":
            prctl = ctypes.CDLL(None).prctl
            options["preexec_fn"] = lambda: prctl(_PR_SET_PDEATHSIG, int(signal.SIGTERM))
        self.started.append(subprocess.Popen(words, **options))
        return self.started[-1]

    def stop(self, seconds: float = 10.0) -> None:
        """Send SIGINT to all that still run, and kill any that outlasts `seconds`."""
        for process in self.started:
            process.send_signal(signal.SIGINT)
            process.send_signal(signal.SIGCONT)  # It may be suspended.
        deadline = time.monotonic() + seconds
        for process in self.started:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(max(deadline - time.monotonic(), 0.0))
            process.kill()
            process.wait()


def _reserve_domain() -> tuple[int, socket.socket]:
    """Find a domain whose first participant's port is free, and hold its last port as a claim."""
    for domain in random.SystemRandom().sample(_DOMAINS, len(_DOMAINS)):
        ports = range(7400 + 250 * domain, 7400 + 250 * (domain + 1))
        with contextlib.suppress(OSError):
            _bind(ports[10]).close()
            return domain, _bind(ports[-1])
    raise InputError("every ROS domain on this machine is in use; stop some nodes")


def _bind(port: int) -> socket.socket:
    bound = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        bound.bind(("127.0.0.1", port))
    except OSError:
        bound.close()
        raise
    return bound
