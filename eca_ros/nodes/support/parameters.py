"""`Parameters` dataclasses as ROS parameters, with their descriptions and ranges."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.node import Node

from eca_ros.enaction.errors import InputError, unknown
from eca_ros.enaction.parameters import Declaration, Parameters

P = TypeVar("P", bound=Parameters)

_INT64 = 2**63 - 1


class NodeParameters:
    """Reads what the user gave a node, and declares it."""

    def __init__(self, node: Node) -> None:
        self._node = node
        # rclpy has no public way to see an override before it is declared with a type.
        overrides = node._parameter_overrides  # noqa: SLF001
        self._unread: dict[str, Any] = {
            name: override.value
            for name, override in overrides.items()
            if not node.has_parameter(name) and not name.startswith("qos_overrides.")
        }
        self._names: list[str] = []
        self._spin: dict[str, tuple[Declaration, Callable[[Any], None]]] = {}
        node.add_on_set_parameters_callback(self._on_set)

    def read(
        self,
        kind: type[P],
        preset: Mapping[str, Any] | None = None,
        *,
        live: Mapping[str, Callable[[Any], None]] | None = None,
    ) -> P:
        """Return and declare these parameters: the user's, else `preset`, else the defaults.

        They are read-only, but for those in `live`, whose function gets each new value.
        """
        parameters = kind.of({**(preset or {}), **self.given(kind)})
        self.declare(parameters, live=live)
        return parameters

    def given(self, kind: type[Parameters]) -> dict[str, Any]:
        """Return the user's checked values for those of these parameters that were given."""
        given, declarations = {}, kind.declarations()
        for typed, value in self._unread.items():
            if kind.knows(typed):
                declaration = declarations[name := kind.present_name(typed)]
                # YAML makes a number of `column:=2`.
                text = isinstance(declaration.default, str) and type(value) in (int, float)
                given[name] = declaration.read(name, str(value) if text else value)
        return given

    def declare(
        self, parameters: Parameters, *, live: Mapping[str, Callable[[Any], None]] | None = None
    ) -> None:
        """Show these values as the node's parameters."""
        self._unread = {name: v for name, v in self._unread.items() if not parameters.knows(name)}
        for name, declaration in parameters.declarations().items():
            if self._node.has_parameter(name):
                raise InputError(f"the node has a parameter {name!r} already; rename the other")
            change = (live or {}).get(name)
            descriptor = _describe(declaration, read_only=change is None)
            value = getattr(parameters, name)
            self._node.declare_parameter(name, value, descriptor, ignore_override=True)
            self._names.append(name)
            if change is not None:
                self._spin[name] = declaration, change

    @property
    def unread(self) -> bool:
        """Whether the user gave something that is not declared yet."""
        return any(not self._node.has_parameter(name) for name in self._unread)

    def refuse_unknown(self, later: Iterable[str] = ()) -> None:
        """Raise for a name that is neither declared nor among those to be declared `later`."""
        known = [*self._names, *later, "use_sim_time"]
        for name in self._unread:
            if name not in known and not self._node.has_parameter(name):
                raise unknown("parameter", name, known)

    def _on_set(self, parameters: Sequence[Any]) -> Any:
        changes = []
        for parameter in parameters:
            if parameter.name in self._spin:
                declaration, change = self._spin[parameter.name]
                try:
                    changes.append((change, declaration.read(parameter.name, parameter.value)))
                except InputError as error:
                    return SetParametersResult(successful=False, reason=str(error))
        for change, value in changes:
            change(value)
        return SetParametersResult(successful=True)


def _describe(declaration: Declaration, *, read_only: bool) -> Any:
    # Dynamic typing lets `ros2 param set` give an integer for a float.
    descriptor = ParameterDescriptor(
        description=declaration.description, read_only=read_only, dynamic_typing=not read_only
    )
    low, high = declaration.low, declaration.high
    if declaration.choices:
        descriptor.additional_constraints = f"one of {declaration.range}"
    elif low is None and high is None:
        pass
    elif isinstance(declaration.default, float):
        descriptor.floating_point_range = [
            FloatingPointRange(
                from_value=-sys.float_info.max if low is None else float(low),
                to_value=sys.float_info.max if high is None else float(high),
            )
        ]
    else:
        descriptor.integer_range = [
            IntegerRange(
                from_value=-_INT64 if low is None else int(low),
                to_value=_INT64 if high is None else min(int(high), _INT64),
            )
        ]
    return descriptor
