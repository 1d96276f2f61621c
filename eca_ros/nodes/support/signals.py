"""What ends or suspends a node from outside: signals, and the death of its launch."""

from __future__ import annotations

import os
import select
import signal
import threading
import time
from collections.abc import Callable

_SUSPENDING = (signal.SIGTSTP, signal.SIGTTIN, signal.SIGTTOU)
_SECOND_SIGNAL_SECONDS = 1.0
_STDOUT = 1


class Termination:
    """Notes a request to end, so that the node can still publish before it does.

    rclpy's own signal handler would shut ROS down first.
    """

    def __init__(self) -> None:
        self.since: float | None = None
        # A dropped SSH session hangs up on every node at once, and must still stop the robot.
        others = (signal.SIGHUP, signal.SIGQUIT)
        self._numbers = [signal.SIGINT, signal.SIGTERM]
        self._numbers += [each for each in others if signal.getsignal(each) != signal.SIG_IGN]
        for number in self._numbers:
            signal.signal(number, self._on_signal)
        threading.Thread(target=self._watch_output, daemon=True).start()

    def ignore_more(self) -> None:
        """Ignore signals from now on: launch sends its own after Ctrl-C, up to Python's exit."""
        for number in self._numbers:
            signal.signal(number, signal.SIG_IGN)

    def _on_signal(self, *_: object) -> None:
        if self.since is None:
            self.since = time.monotonic()
        elif time.monotonic() - self.since > _SECOND_SIGNAL_SECONDS:
            raise KeyboardInterrupt  # A callback is stuck, and the user asks again.

    def _watch_output(self) -> None:
        """End when nobody is left to read the output: a killed launch sends its nodes no signal."""
        output = select.poll()
        output.register(_STDOUT, select.POLLHUP)
        ((_, events),) = output.poll()
        if events & (select.POLLHUP | select.POLLERR):
            self.since = self.since or time.monotonic()


class JobControl:
    """Defers Ctrl-Z until the node has made itself safe to suspend."""

    def __init__(self) -> None:
        self.requested = False
        # Python runs pending handlers by number. Only this pipe tells whether `fg` came last.
        self._history, writer = os.pipe()
        os.set_blocking(writer, False)
        signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
        signal.signal(signal.SIGCONT, lambda *_: None)
        for number in _SUSPENDING:
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._on_signal)

    def suspend(self, prepare: Callable[[], None]) -> None:
        """Call `prepare`, and stop the process until it is continued."""
        prepare()
        self.requested = False
        if os.read(self._history, select.PIPE_BUF)[-1] in _SUSPENDING:
            signal.raise_signal(signal.SIGSTOP)

    def _on_signal(self, *_: object) -> None:
        self.requested = True
