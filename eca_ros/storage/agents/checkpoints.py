"""Saving a command's agent as it runs, so that neither a kill nor a full disk loses it."""

from __future__ import annotations

import contextlib
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from eca_ros.storage.atomic import replace_file

_LONGEST_INTERVAL = 60.0
_LEAST_RESERVE = 2**16


class Checkpoints:
    """Saves after a second, then ever more seldom, and holds disk space for the last save."""

    def __init__(self, path: Path, encode: Callable[[], bytes]) -> None:
        self._path, self._encode = path, encode
        # It has no name, so the system takes it back however the process ends.
        self._reserve = tempfile.TemporaryFile(dir=path.parent, buffering=0)  # noqa: SIM115
        self._hold(len(encode()))
        self._interval = 1.0
        self.due = time.monotonic() + self._interval
        """When `save` should next be called, by `time.monotonic`."""

    def save(self) -> None:
        """Replace the file. A disk that is too full for this keeps the one before."""
        content = self._encode()
        self._hold(len(content))
        with contextlib.suppress(OSError):
            replace_file(self._path, content)
        self._interval = min(4 * self._interval, _LONGEST_INTERVAL)
        self.due = time.monotonic() + self._interval

    def finish(self) -> Path:
        """Save for the last time, in the temporary folder if need be, and return where."""
        content = self._encode()
        self._reserve.close()
        try:
            replace_file(self._path, content)
        except OSError:
            self._path = Path(tempfile.mkdtemp(prefix="eca_ros."), self._path.name)
            replace_file(self._path, content)
        return self._path

    def _hold(self, size: int) -> None:
        with contextlib.suppress(OSError):
            # Random, as a file system may compress zeros away.
            self._reserve.write(
                os.urandom(max(_LEAST_RESERVE + 3 * size - self._reserve.tell(), 0))
            )
