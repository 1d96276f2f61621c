"""A sweep's folder, and the record of finished runs from which it resumes."""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import json
import sys
from array import array
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from eca_ros import catalog
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.parameters import Value
from eca_ros.experiments.design import Design
from eca_ros.experiments.inputs import digest
from eca_ros.experiments.trial import TrialResult
from eca_ros.storage.user_code import import_source

NAME = "journal.jsonl"


def fingerprint(design: Design) -> str:
    """Return a digest of the trials, their code and the files that they name."""
    trials_digest = hashlib.sha256()
    kinds: set[type] = {Design}
    named: set[Value] = set()
    modules: set[str] = set()
    for agent, world, trials in design.conditions:
        trials_digest.update(json.dumps(trials, sort_keys=True).encode())
        kinds |= {catalog.agent_class(agent.name), catalog.world_class(world.name)[0]}
        named |= {world.name, *world.parameters.values(), *agent.parameters.values()}
        source = world.name.removeprefix(catalog.GYM).rpartition(":")[0]
        if source and world.name.startswith(catalog.GYM):
            modules.add(import_source(source).__name__)
    code = {_code(module) for module in modules | {kind.__module__ for kind in kinds}}
    data = {_data(Path(each)) for each in named if isinstance(each, str)}
    trials_digest.update("".join(sorted(code | data)).encode())
    return trials_digest.hexdigest()


def _code(module: str) -> str:
    """Digest the whole package that holds a module, or else its one file."""
    package = sys.modules.get(module.partition(".")[0])
    if folders := getattr(package, "__path__", None):
        return _package(next(iter(folders)))
    return _data(Path(getattr(sys.modules[module], "__file__", None) or ""))


@cache
def _package(folder: str) -> str:
    return digest(Path(folder).rglob("*.py"))


def _data(path: Path) -> str:
    """Digest a file or a bag's folder; text that names neither gives nothing."""
    try:
        return digest(path.iterdir() if path.is_absolute() and path.is_dir() else [path])
    except OSError:
        return ""


class Journal:
    """A line that names the sweep, then one for each finished run and each file that runs read."""

    def __init__(self, folder: Path, sweep: str) -> None:
        self.folder = folder
        self._path = folder / NAME
        self._heading = json.dumps({"sweep": sweep}).encode() + b"\n"
        self._files: set[str] = set()

    @classmethod
    def find(cls, design: Design, folder: Path, *, numbered: bool) -> Journal:
        """Claim the journal in `folder`, which must be this sweep's or unused.

        Where it is neither and `numbered` is set, `folder-2`, `folder-3`... are tried.
        """
        sweep = fingerprint(design)
        others = (Path(f"{folder}-{n}") for n in itertools.count(2)) if numbered else ()
        for each in itertools.chain([folder], others):
            if (journal := cls(each, sweep)).claim():
                journal.add_files(design.files)
                return journal
        raise InputError(
            f"{folder} holds other files, or the results of other settings, files or code; "
            "give --out another folder"
        )

    def claim(self) -> bool:
        """Take the folder, if it is unused or holds results that still stand for this sweep."""
        if not self.folder.exists() or (self.folder.is_dir() and not any(self.folder.iterdir())):
            self.folder.mkdir(parents=True, exist_ok=True)
            # Of two sweeps that start together, one makes the file.
            with contextlib.suppress(FileExistsError), self._path.open("xb") as file:
                file.write(self._heading)
        if not self._path.is_file():
            return False
        with self._path.open("rb") as file:
            if file.read(len(self._heading)) != self._heading:
                return False
        for entry in self._entries():
            if "file" in entry:
                if digest([Path(entry["file"])]) != entry["digest"]:
                    return False
                self._files.add(entry["file"])
        return True

    def read(self) -> Iterator[tuple[int, TrialResult]]:
        """Yield each run that succeeded, with its number."""
        for entry in self._entries():
            if isinstance(entry, list):
                number, scores, steps, curves = entry
                packed = {name: array("d", curve) for name, curve in curves.items()}
                yield number, TrialResult(scores, tuple(steps), packed)

    def add(self, number: int, outcome: TrialResult) -> None:
        """Record a run that succeeded. One that failed is left to be tried again."""
        if not outcome.error:
            self.add_files(outcome.files)
            self._append([number, *outcome[:3]])

    def add_files(self, files: Iterable[str]) -> None:
        """Record files on which the results depend, as they are now."""
        for name in sorted(set(files) - self._files):
            self._files.add(name)
            self._append({"file": name, "digest": digest([Path(name)])})

    def _entries(self) -> Iterator[Any]:
        with self._path.open("rb") as file:
            for line in file:
                with contextlib.suppress(ValueError):  # A crash may have cut a line short.
                    yield json.loads(line)

    def _append(self, entry: object) -> None:
        line = json.dumps(entry, separators=(",", ":"), default=list)
        with self._path.open("ab") as file:
            # The line break comes first, to close any line that was cut short.
            file.write(f"\n{line}".encode())
