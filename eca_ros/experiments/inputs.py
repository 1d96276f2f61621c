"""The files that a run reads, whoever opens them: a map's image, a user's module, its data.

Python's audit hook reports each file that the process opens, so no world has to list its own.
"""

from __future__ import annotations

import hashlib
import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

_watchers: list[dict[str, bool]] = []
"""For each block that is being watched: each file that it opened, and whether it wrote to it."""
_SYSTEM = "/proc", "/sys", "/dev", "/etc", "/usr/lib", "/usr/share"


@contextmanager
def files_read() -> Iterator[list[str]]:
    """Give a list that, after the block, holds what it read and did not write. Libraries' go."""
    _install_hook()
    opened: dict[str, bool] = {}
    read: list[str] = []
    _watchers.append(opened)
    try:
        yield read
    finally:
        _watchers[:] = [each for each in _watchers if each is not opened]
    for path, written in opened.items():
        if path.endswith(".pyc"):
            with suppress(ValueError):
                path = source_from_cache(path)  # noqa: PLW2901
        if not written and not is_library(path) and Path(path).is_file():
            read.append(path)


def is_library(path: str) -> bool:
    """Say whether a file belongs to the system, to Python or to an installed package."""
    return path.startswith(_libraries())


def digest(paths: Iterable[Path]) -> str:
    """Return a digest of the content of those that are files."""
    content = hashlib.sha256()
    for path in sorted(filter(Path.is_file, paths)):
        with path.open("rb") as file:
            while block := file.read(2**20):
                content.update(block)
    return content.hexdigest()


@cache
def _libraries() -> tuple[str, ...]:
    python = sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()
    return tuple(f"{folder}{os.sep}" for folder in (*python, *_SYSTEM))


@cache
def _install_hook() -> None:
    sys.addaudithook(_note)


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if _watchers and event in {"open", "sqlite3.connect"} and not isinstance(arguments[0], int):
        path = os.path.abspath(os.fsdecode(arguments[0]))  # noqa: PTH100
        writes = event == "open" and bool(arguments[2] & (os.O_WRONLY | os.O_RDWR))
        for opened in _watchers:
            opened[path] = opened.get(path, False) or writes
