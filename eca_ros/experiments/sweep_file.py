"""The schema of a sweep's YAML file, which pydantic checks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

import pydantic
from pydantic import BaseModel, BeforeValidator, PlainValidator, ValidationInfo, model_validator

from eca_ros.catalog import MAX_SEED
from eca_ros.enaction.errors import InputError, unknown
from eca_ros.enaction.parameters import Declaration, Value
from eca_ros.storage.yaml_files import Scalar, Section, mapping, read_mapping

MAX_RUNS = 100_000
MAX_ENTRIES = 100

T = TypeVar("T")


class Axis(NamedTuple):
    """The values of one parameter, as they were typed."""

    line: int
    values: list[str]


class ScoreColumn(NamedTuple):
    """A column of the table: a score, and the field of its `Estimate` that is shown."""

    score: str
    statistic: str = "mean"

    def __str__(self) -> str:
        return self.score if self.statistic == "mean" else f"{self.statistic} {self.score}"


class _PlacedError(InputError):
    """An error that already names its line."""


@contextmanager
def at_line(line: int) -> Iterator[None]:
    """Make any `InputError` name a line of the file."""
    try:
        yield
    except _PlacedError:
        raise
    except InputError as error:
        raise _PlacedError(f"line {line}: {error}") from error


def _items(given: Any) -> list[Any]:
    """Return the items of a list, whose brackets may be left out."""
    items = given if isinstance(given, list) else [given]
    if isinstance(given, Scalar) and not given.quoted:
        items = [given.part(each) for each in given.split(",") if each.strip()]
    if not items:
        raise InputError("this list is empty")
    if split := [each for each in items[1:] if re.fullmatch(r"0\d+", str(each))]:
        raise InputError(f"a comma before {split[0]} separates two values; write 1000 or 0.05")
    return items


def _short_list(given: Any) -> list[Any]:
    if len(items := _items(given)) > MAX_ENTRIES:
        raise InputError(f"a list may hold at most {MAX_ENTRIES} agents, worlds or values")
    return items


def _axis(given: Any) -> Axis:
    """A value that is a mapping is handed on as the YAML that was typed."""
    items = _short_list(given) if isinstance(given, list) else [given]
    if any(isinstance(each, list) for each in items):
        raise InputError("expected one value here, not a list")
    return Axis(given.line, [getattr(each, "source", str(each)) for each in items])


def _seeds(given: Any) -> list[int]:
    items = _items(given)
    counted = isinstance(given, str) and len(items) == 1
    seeds: list[int] = []
    for item in items:
        found = re.fullmatch(r"(\d{1,19})(?: *(?:-|–|\.\.) *(\d{1,19}))?", str(item))
        if not found or (isinstance(given, str) and re.search(r",\d{3}", given)):
            raise InputError("seeds takes a count (50), a range (100-149) or a list ([1, 2, 3])")
        first, last = int(found[1]), int(found[2] or found[1])
        if counted and not found[2]:
            first, last = 0, first - 1
        if not 0 < last - first + 1 <= MAX_RUNS - len(seeds) or last > MAX_SEED:
            raise InputError(f"give 1 to {MAX_RUNS:,} seeds below 2**63; seed 0 alone is [0]")
        seeds += range(first, last + 1)
    if len(set(seeds)) < len(seeds):
        raise InputError("a seed is given twice, and would count twice")
    return seeds


def _column(given: Any) -> ScoreColumn:
    statistic, _, score = str(given).partition(" ")
    if score and statistic in {"mean", "median", "least", "most"}:
        return ScoreColumn(score.strip(), statistic)
    return ScoreColumn(str(given))


def _typed(declaration: Declaration) -> PlainValidator:
    """Read a value as `--set` reads it."""

    def read(given: Any, info: ValidationInfo) -> Value:
        return declaration.read(str(info.field_name), given)

    return PlainValidator(read)


_Listed = Annotated[list[T], BeforeValidator(_short_list)]
_Axes = Annotated[dict[str, Annotated[Axis, PlainValidator(_axis)]], BeforeValidator(mapping)]
_Seeds = Annotated[list[int], PlainValidator(_seeds)]
_Count = Annotated[int, _typed(Declaration(1, "", low=1, high=10**12))]


class _Closed(BaseModel, frozen=True):
    @model_validator(mode="before")
    @classmethod
    def _refuse_other_keys(cls, given: Any) -> Any:
        for key in mapping(given):
            if key not in cls.model_fields:
                with at_line(getattr(key, "line", 1)):
                    raise unknown("key", key, cls.model_fields)
        return mapping(given)


class _Bounds(_Closed, frozen=True):
    steps: _Count = 0
    episodes: _Count = 0


class Entry(BaseModel):
    """An agent or a world: a name, or a mapping whose further keys are its parameters."""

    line: int
    name: str
    label: str = ""
    parameters: _Axes = {}

    @model_validator(mode="before")
    @classmethod
    def _gather_parameters(cls, given: Any) -> Any:
        if not isinstance(given, Section):
            return given if isinstance(given, dict) else {"line": given.line, "name": given}
        if "name" not in given:
            raise InputError(
                "an entry with settings needs a name, as in `{name: NAME, KEY: VALUE}`"
            )
        own = {key: given[key] for key in cls.model_fields.keys() & given.keys() - {"line"}}
        further = {key: value for key, value in given.items() if key not in own}
        nested = mapping(own.get("parameters"))
        if twice := further.keys() & nested.keys():
            raise InputError(f"{min(twice)!r:.80} is given twice")
        return own | {"line": given.line, "parameters": further | nested}


class WorldEntry(Entry):
    """A world, which may have agents, seeds and steps of its own."""

    agents: _Listed[Entry] = []
    seeds: _Seeds = []
    steps: _Count = 0


class SweepFile(_Closed, frozen=True):
    """What a sweep's file says."""

    worlds: _Listed[WorldEntry]
    agents: _Listed[Entry] = []
    parameters: _Axes = {}
    seeds: _Seeds = [0]
    steps: _Count = 0
    shuffle: Annotated[bool, _typed(Declaration(False, ""))] = False
    evaluate: _Bounds = _Bounds()
    scores: _Listed[Annotated[ScoreColumn, PlainValidator(_column)]] = []


def read_sweep(path: Path) -> SweepFile:
    """Return what the file at `path` says."""
    given = read_mapping(path)
    try:
        return SweepFile.model_validate(given)
    except pydantic.ValidationError as errors:
        first = errors.errors()[0]
    if first["type"] == "missing":
        raise InputError("no worlds are named; add a line such as `worlds: [small_loop]`")
    with at_line(getattr(first["input"], "line", 1)):
        raise first.get("ctx", {}).get("error") or InputError(
            "expected one value here, not a list or a mapping"
        )
