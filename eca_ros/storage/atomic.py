"""Making files and folders so that neither a crash nor another process can spoil them."""

import contextlib
import itertools
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path


def replace_file(path: Path, content: bytes) -> None:
    """Make `content` the file at `path`, atomically, and on the disk when this returns."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    # A folder of its own gives the draft a unique name and the usual permissions.
    with tempfile.TemporaryDirectory(prefix=f".{path.name}.", dir=path.parent) as folder:
        draft = Path(folder, "draft")
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    if os.name == "posix":
        descriptor = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def numbered(path: Path) -> Iterator[Path]:
    """Yield `name.ext`, `name-2.ext`, `name-3.ext` and so on."""
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))


def fresh_path(path: Path) -> Path:
    """Return the first of those that does not exist."""
    return next(each for each in numbered(path) if not each.exists())


def new_folder(path: Path) -> Path:
    """Make and return the first of those that no other process has made."""
    path.parent.mkdir(parents=True, exist_ok=True)
    for folder in numbered(path):
        with contextlib.suppress(FileExistsError):
            folder.mkdir()
            break
    return folder
