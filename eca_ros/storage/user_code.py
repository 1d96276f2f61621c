"""Importing the code that a user names: a module, or a file that need not be on the path."""

from __future__ import annotations

import importlib
import importlib.util
import sys
import threading
import traceback
from pathlib import Path
from types import ModuleType
from urllib.parse import quote

from eca_ros.enaction.errors import InputError

_IMPORTING = threading.RLock()
"""A second thread, as in a Dask worker, must not get a module that is half run."""


def import_source(source: str) -> ModuleType:
    """Import `package.module` or `file.py`, once."""
    try:
        if source.endswith(".py"):
            with _IMPORTING:
                return _run_file(Path(source))
        return importlib.import_module(source)
    except (ImportError, OSError, SyntaxError, ValueError) as error:
        hint = f"; for the file, write {source}.py" if Path(f"{source}.py").is_file() else ""
        frames = traceback.extract_tb(error.__traceback__)
        lines = [each.lineno for each in frames if Path(each.filename) == Path(source).absolute()]
        where = f", line {lines[-1]}" if lines else ""
        raise InputError(f"cannot load {source}{where}: {error}{hint}") from error


def _run_file(path: Path) -> ModuleType:
    # Without dots, or pickle would look for a parent package.
    key = f"eca_ros_user:{quote(str(path.resolve())).replace('.', '%2E')}"
    if key not in sys.modules:
        spec = importlib.util.spec_from_file_location(key, path)
        if spec is None or spec.loader is None:
            raise ImportError("not a Python file")
        # Dataclasses look their module up while it is still being run.
        sys.modules[key] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[key])
        except BaseException:
            del sys.modules[key]
            raise
    return sys.modules[key]
