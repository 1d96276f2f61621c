"""Parameters, declared once for Python keywords, `--set`, ROS and the docs."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, ClassVar, TypeVar

from eca_ros.enaction.errors import InputError, unknown

Value = bool | int | float | str
V = TypeVar("V", bool, int, float, str)
P = TypeVar("P", bound="Parameters")

_KINDS = {bool: "true or false", int: "a whole number", float: "a finite number", str: "text"}
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([., ]\d{3})+")
_TRUTHS = {"true": True, "yes": True, "on": True, "1": True}
_TRUTHS |= {"false": False, "no": False, "off": False, "0": False}


@dataclass(frozen=True)
class Declaration:
    """What one parameter means and which values it takes. Its type is that of its default."""

    default: Value
    description: str
    low: float | None = None
    high: float | None = None
    choices: Sequence[str] = ()

    def read(self, name: str, given: object) -> Value:
        """Return `given` as a value of this parameter. Text is read as people type it."""
        kind = type(self.default)
        if kind is int and isinstance(given, str) and _THOUSANDS.fullmatch(given.strip()):
            raise InputError(f"{name} is {given}, which may hold thousands; write only digits")
        value = _convert(kind, given)
        if value is None:
            raise InputError(f"{name} must be {_KINDS[kind]}, not {given!r:.80}")
        if isinstance(value, str):
            if self.choices and value not in self.choices:
                raise unknown(name, value, self.choices)
        elif (self.low is not None and value < self.low) or (
            self.high is not None and value > self.high
        ):
            raise InputError(f"{name} must be {self.range}, not {value}")
        return value

    @property
    def range(self) -> str:
        """The allowed values in words; empty where any value of the type will do."""
        if self.choices:
            return ", ".join(self.choices)
        if self.low is None:
            return "" if self.high is None else f"at most {self.high:,.12g}"
        if self.high is None:
            return f"at least {self.low:,.12g}"
        return f"{self.low:,.12g} to {self.high:,.12g}"


def _convert(kind: type, given: object) -> Value | None:
    if kind is str:
        return str(given) if isinstance(given, str) else None
    if kind is bool:
        return _TRUTHS.get(str(given).strip().lower())
    if isinstance(given, bool) or not isinstance(given, str | Real):
        return None
    try:
        if kind is int and (isinstance(given, Integral) or str(given).isdecimal()):
            return int(str(given))
        number = float(given)
    except (ValueError, OverflowError):
        return None
    if kind is int:
        return int(number) if number.is_integer() else None
    return number if math.isfinite(number) else None


def parameter(
    default: V,
    description: str,
    *,
    low: float | None = None,
    high: float | None = None,
    choices: Sequence[str] = (),
) -> V:
    """Declare a field of a `Parameters` dataclass. `low` and `high` are inclusive."""
    declaration = Declaration(default, description, low, high, choices)
    return field(default=default, metadata={"declaration": declaration})


@dataclass(frozen=True)
class Parameters:
    """The base of each agent's and world's parameters: a frozen dataclass of `parameter` fields."""

    retired: ClassVar[Mapping[str, str | None]] = {}
    """Parameters that older files hold: the present name of each, or None where it has gone."""

    def __post_init__(self) -> None:
        for name, declaration in self.declarations().items():
            object.__setattr__(self, name, declaration.read(name, getattr(self, name)))

    @classmethod
    def declarations(cls) -> dict[str, Declaration]:
        """Return each parameter's declaration, by name."""
        return {
            each.name: each.metadata.get("declaration") or Declaration(each.default, "")  # type: ignore[arg-type]
            for each in fields(cls)
        }

    @classmethod
    def knows(cls, name: str) -> bool:
        """Say whether this is the name of a parameter, or once was."""
        return name in cls.retired or any(each.name == name for each in fields(cls))

    @classmethod
    def present_name(cls, name: str) -> str:
        """Return what a parameter is called today. One that is unknown or has gone is refused."""
        if not cls.knows(name):
            raise unknown("parameter", str(name), cls.declarations())
        if (present := cls.retired.get(name, name)) is None:
            raise InputError(f"the parameter {name!r} has been removed; the changelog says why")
        return present

    @classmethod
    def of(cls: type[P], settings: Mapping[str, Any]) -> P:
        """Return these parameters with `settings` in place of the defaults."""
        return cls(**{cls.present_name(name): value for name, value in settings.items()})

    @classmethod
    def migrate(cls, saved: Mapping[str, Any]) -> dict[str, Any]:
        """Return the parameters of a saved agent or a bag, of any version, under today's names."""
        renamed = {cls.retired.get(name, name): value for name, value in saved.items()}
        return {name: value for name, value in renamed.items() if name is not None}
