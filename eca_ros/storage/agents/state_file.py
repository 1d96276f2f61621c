"""The file in which one running agent keeps its life."""

from __future__ import annotations

import contextlib
import fcntl
import glob
import os
import re
import time
from pathlib import Path

from eca_ros.enaction.errors import InputError
from eca_ros.storage.atomic import fresh_path, replace_file


def default_path(namespace: str, agent: str) -> Path:
    """Return the place under ROS_HOME for the agent of this name in this namespace."""
    home = Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser()
    name = re.sub(r"[^\w-]+", "-", Path(agent).name)
    return home / "eca_ros" / namespace.strip("/") / f"{name}.eca"


class StateFile:
    """A claim on a saved agent's path, which lasts until `release` or the end of the process."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        if self.path.exists() and not self.path.is_file():
            raise InputError(f"{self.path} is not a file; give state_file a file's path")
        # Each save replaces the file, and a lock on it with it, so the lock has a file of its own.
        self._lock_path = self.path.with_name(f".{self.path.name}.lock")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._lock = self._claim()
        except BlockingIOError:
            raise InputError(
                f"{self.path} is in use by another agent; stop it, or name another state_file"
            ) from None
        except OSError as error:
            raise InputError(
                f"cannot keep a state file at {self.path}: {error.strerror}"
            ) from error
        self._sweep()

    def write(self, content: bytes) -> None:
        """Replace the file atomically. After an `OSError` it is as it was."""
        replace_file(self.path, content)

    def retire(self) -> Path:
        """Move the saved life aside under a dated name that is new, and return that."""
        stem = f"{self.path.stem}-{time.strftime('%Y%m%d-%H%M%S')}"
        return self.path.rename(fresh_path(self.path.with_stem(stem)))

    def release(self) -> None:
        """Give up the claim."""
        self._lock_path.unlink(missing_ok=True)
        os.close(self._lock)

    def _claim(self) -> int:
        descriptor = os.open(self._lock_path, os.O_RDWR | os.O_CREAT, 0o666)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            os.close(descriptor)
            raise
        if os.fstat(descriptor).st_nlink:
            return descriptor
        # The last holder removed this lock between our opening and locking it.
        os.close(descriptor)
        return self._claim()

    def _sweep(self) -> None:
        """Remove the drafts of writers that were killed in mid-save."""
        for folder in self.path.parent.glob(f".{glob.escape(self.path.name)}.{'?' * 8}"):
            with contextlib.suppress(OSError):
                (folder / "draft").unlink(missing_ok=True)
                folder.rmdir()
