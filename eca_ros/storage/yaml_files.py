"""YAML that people type: sweeps, robot profiles and Nav2 maps.

Every scalar stays text until the parameter that it belongs to reads it, so that `no`, `1e5` and
`010` mean what they seem to. Each value remembers its line, for messages.
"""

from __future__ import annotations

import itertools
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from eca_ros.enaction.errors import InputError

MAX_CHARACTERS = 100_000


class Scalar(str):  # noqa: SLOT000
    """A value as it was typed."""

    line: int
    quoted = False

    def part(self, text: str) -> Scalar:
        """Return a piece of this value, on the same line."""
        piece = Scalar(text.strip())
        piece.line = self.line
        return piece


class Items(list[Any]):
    """A YAML sequence."""

    line: int


class Section(dict[str, Any]):
    """A YAML mapping."""

    line: int
    source: str
    """The mapping as it was typed."""


def read_mapping(path: Path) -> dict[str, Any]:
    """Return a file's top-level mapping. An `InputError` does not name the file: see `within`."""
    with yaml_errors():
        if not path.is_file():
            raise InputError("no such file")
        with path.open("rb") as file:
            content = file.read(4 * MAX_CHARACTERS + 4)
        return _parse_mapping(content.decode(json.detect_encoding(content)))


def _parse_mapping(text: str) -> dict[str, Any]:
    """Return the top-level mapping of a YAML text."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"it may hold at most {MAX_CHARACTERS:,} characters; is it the right file?"
        )
    # Text that was pasted from a web page has no-break spaces, and YAML refuses a trailing tab.
    lines = re.split(r"\r\n?|\n", text.replace("\xa0", " "))
    with yaml_errors():
        root = yaml.compose("\n".join(line.rstrip(" \t") for line in lines), yaml.SafeLoader)
        return mapping(root and _value(root, iter(range(2 * MAX_CHARACTERS))))


def mapping(data: object) -> dict[str, Any]:
    """Return a section of a file, which may be empty."""
    if data and not isinstance(data, dict):
        raise InputError(f"expected lines of `name: value`, not {data!r:.60}")
    return data if isinstance(data, dict) else {}


@contextmanager
def yaml_errors() -> Iterator[None]:
    """Turn a failure to read or parse YAML into an `InputError`."""
    try:
        yield
    except InputError:
        raise
    except OSError as error:
        raise InputError(error.strerror) from None
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        where = f"line {mark.line + 1}, column {mark.column + 1}: " if mark else ""
        fix = "; use spaces, not tabs" if "'\\t'" in str(error.problem) else ""
        raise InputError(f"{where}not valid YAML: {error.problem}{fix}") from None
    except (yaml.YAMLError, ValueError, OverflowError):
        raise InputError("not a YAML file; save it as UTF-8 text") from None
    except RecursionError:
        raise InputError("not valid YAML: nested too deeply, or an *alias holds itself") from None


def _value(node: yaml.Node, budget: Iterator[int]) -> Scalar | Items | Section:
    """Return a node as plain data. `budget` bounds how much aliases may multiply it."""
    start, line = node.start_mark, node.start_mark.line + 1
    if next(itertools.islice(budget, len(node.value), None), None) is None:
        raise InputError("its aliases (*name) stand for too much")
    value: Scalar | Items | Section
    if isinstance(node, yaml.ScalarNode):
        if re.search("[\0\ud800-\udfff]", node.value):
            raise InputError(f"line {line}: this holds a character that is not text")
        value = Scalar(node.value.strip())
        value.quoted = bool(node.style)
    elif isinstance(node, yaml.MappingNode):
        value = Section()
        indent = "" if node.flow_style else " " * start.column
        value.source = indent + str(start.buffer)[start.index : node.end_mark.index].rstrip()
        for name, item in node.value:
            key = _value(name, budget)
            if not isinstance(key, str):
                raise InputError(f"line {key.line}: expected a name before the colon")
            if key in value:
                raise InputError(f"line {key.line}: {key!r:.80} is given twice; keep one")
            value[key] = _value(item, budget)
    else:
        value = Items(_value(item, budget) for item in node.value)
    value.line = line
    return value
