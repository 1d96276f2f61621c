"""An object's state as JSON data, derived from the annotations in its class.

The state of an object is every attribute that its class, or a base class, annotates in the class
body, as a dataclass does. Left out are `ClassVar`s, `Parameters`, whatever is marked `Transient`,
and whatever is only assigned in a method. Values are saved by name, and checked against their
annotations both ways. Data picks among classes that are already loaded, and never imports one.

| annotation | JSON |
|---|---|
| `bool`, `int`, `str`, `None`, `Literal` | itself |
| `float` | itself, or `"inf"`, `"-inf"` or `"nan"` |
| `complex`, `bytes`, `Enum` | `[real, imaginary]`, Base64, the member's name |
| `list`, `tuple`, `set`, `frozenset` | a list |
| `dict`, `Counter`, `OrderedDict`, `defaultdict` | a list of `[key, value]`, in order |
| `deque` | `{"maxlen", "items"}` |
| a NumPy array | `{"dtype", "shape", "data"}` |
| `X | None` | as `X`, or `null` |
| any other union, `Any`, `Hashable` | a plain scalar, or `{name of the type: value}` |
| a `NamedTuple`, or any other class | `{attribute: value}` |

An object that is held in two places is one object again when loaded: it gets an `"$id"`, to which
a `"$ref"` points. One of a subclass of its annotation gets a `"$class"`. Containers have no such
identity, and a set does not keep its order.
"""

from __future__ import annotations

import base64
import dataclasses
import enum
import math
import operator
import types
import typing
from collections import Counter, OrderedDict, abc, defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, TypeVar, get_args, get_origin

from eca_ros.enaction.parameters import Parameters

T = TypeVar("T")
_LEFT_OUT = "transient"
Transient = Annotated[T, _LEFT_OUT]
"""Marks a cache or a collaborator, which is not saved: `index: Transient[dict[int, int]]`."""


class StateError(ValueError):
    """A value does not fit its annotation. The message starts with the path to it."""


def dump(owner: object) -> dict[str, Any]:
    """Return the state of `owner` as JSON data that shares nothing with it."""
    data: dict[str, Any] = _object(type(owner), ()).dump(owner, {})
    return data


def load(owner: object, data: Mapping[str, Any]) -> None:
    """Give `owner`, which is newly made, the state that `dump` returned.

    An object that an attribute already holds is filled in place, so it keeps its collaborators.
    Any other is made without calling `__init__`. Once all is loaded, each object that has a
    `restored()` method has it called, parts before wholes, to rebuild its caches.
    """
    loading = _Loading()
    _object(type(owner), (), owner).load(data, loading)
    for restored in loading.hooks:
        restored()


@dataclasses.dataclass
class _Loading:
    shared: dict[int, object] = dataclasses.field(default_factory=dict)
    filled: set[int] = dataclasses.field(default_factory=set)
    hooks: list[Callable[[], None]] = dataclasses.field(default_factory=list)
    present: object = None
    """What the attribute that is being loaded holds now."""


_Dumped = dict[int, tuple[int, dict[str, Any]]]
"""The number and the data of each object so far, by identity."""


class _Codec(NamedTuple):
    dump: Callable[[Any, _Dumped], Any]
    load: Callable[[Any, _Loading], Any]


_SCALARS = (type(None), bool, int, float, str)
_PLAIN = (*_SCALARS, complex, bytes, tuple, list, frozenset, set, dict)
_MISFITS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
_CONCRETE: dict[Any, Any] = {abc.Sequence: list, abc.Mapping: dict, abc.Set: frozenset}


@cache
def _codec(hint: Any) -> _Codec:  # noqa: C901, PLR0912
    kind, arguments = _kind(hint), get_args(hint)
    if hasattr(hint, "__supertype__"):
        return _codec(hint.__supertype__)
    if kind is Annotated:
        return _codec(arguments[0])
    if kind in (Any, object, abc.Hashable) or isinstance(hint, TypeVar):
        return _union(_PLAIN)
    if kind in (typing.Union, types.UnionType):
        return _union(arguments)
    if kind is Literal:
        return _leaf(*[lambda value: arguments[arguments.index(value)]] * 2)
    if kind in _LEAVES:
        return _LEAVES[kind]
    if kind.__name__.lower() == "ndarray":
        return _leaf(_dump_array, _load_array)
    if kind is tuple and arguments and arguments[-1] is not ...:
        return _fixed_tuple(arguments)
    if kind in (list, tuple, set, frozenset):
        return _collection(kind, arguments[0] if arguments else Any)
    if kind is deque:
        return _deque(arguments[0] if arguments else Any)
    if kind in (dict, OrderedDict, defaultdict, Counter):
        return _mapping(kind, *(*arguments, Any, Any)[:2])
    if issubclass(kind, enum.Enum):
        return _leaf(lambda member: kind(member).name, kind.__getitem__)
    if issubclass(kind, tuple):
        return _named_tuple(kind, arguments)
    return _object(kind, arguments)


def _kind(hint: Any) -> Any:
    kind = get_origin(hint) or hint or type(None)
    return _CONCRETE.get(kind, kind)


def _expect(kind: type[T], value: object) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}, not {value!r:.60}")
    return value


def _leaf(write: Callable[[Any], Any], read: Callable[[Any], Any]) -> _Codec:
    return _Codec(lambda value, _: write(value), lambda data, _: read(data))


def _dump_float(number: Any, _: object = None) -> float | str:
    if not math.isfinite(number):
        return str(float(number))
    return number if type(number) in (float, int) else float(number)


def _load_float(data: Any, _: object = None) -> float:
    if type(data) in (float, int):
        return data  # type: ignore[no-any-return]
    return float(data) if data in ("inf", "-inf", "nan") else _expect(float, data)


_LEAVES: dict[Any, _Codec] = {
    type(None): _leaf(*[lambda value: _expect(type(None), value)] * 2),
    bool: _leaf(lambda value: bool((0, 1).index(value)), lambda data: _expect(bool, data)),
    int: _Codec(lambda value, _: operator.index(value), lambda data, _: operator.index(data)),
    float: _Codec(_dump_float, _load_float),
    str: _leaf(*[lambda value: _expect(str, value)] * 2),
    complex: _leaf(
        lambda value: [_dump_float(value.real), _dump_float(value.imag)],
        lambda data: complex(*map(_load_float, _expect(list, data))),
    ),
    bytes: _leaf(lambda value: base64.b64encode(value).decode(), base64.b64decode),
}


def _dump_array(array: Any) -> dict[str, Any]:
    if array.dtype.kind not in "biufc":
        raise TypeError(f"an array must hold numbers, not {array.dtype}")
    data = base64.b64encode(array.tobytes()).decode()
    return {"dtype": array.dtype.str, "shape": list(array.shape), "data": data}


def _load_array(data: Any) -> Any:
    import numpy as np

    content = base64.b64decode(data["data"])
    return np.frombuffer(content, _expect(str, data["dtype"])).reshape(data["shape"]).copy()


def _items(data: Any) -> Any:
    # A migration may hand over tuples, which JSON would have made lists.
    return data if type(data) is tuple else _expect(list, data)


def _collection(kind: type, item: Any) -> _Codec:
    write, read = _codec(item)

    def dump_items(values: Any, dumped: _Dumped) -> list[Any]:
        ordered = sorted(values, key=repr) if kind in (set, frozenset) else values
        return [write(value, dumped) for value in ordered]

    def load_items(data: Any, loading: _Loading) -> Any:
        loading.present = None
        return kind([read(each, loading) for each in _items(data)])

    return _Codec(dump_items, load_items)


def _fixed_tuple(hints: tuple[Any, ...]) -> _Codec:
    writers, readers = zip(*map(_codec, hints), strict=True)
    return _Codec(
        lambda values, dumped: [f(x, dumped) for f, x in zip(writers, values, strict=True)],
        lambda data, loading: tuple(
            [f(x, loading) for f, x in zip(readers, _items(data), strict=True)]
        ),
    )


def _deque(item: Any) -> _Codec:
    write, read = _collection(list, item)
    return _Codec(
        lambda values, dumped: {"maxlen": values.maxlen, "items": write(values, dumped)},
        lambda data, loading: deque(read(data["items"], loading), data["maxlen"]),
    )


def _mapping(kind: type, key: Any, value: Any) -> _Codec:
    write, read = _collection(list, tuple[key, value])

    def load_items(data: Any, loading: _Loading) -> Any:
        factory = getattr(loading.present, "default_factory", _kind(value))
        items = dict(read(data, loading))
        return defaultdict(factory, items) if kind is defaultdict else kind(items)

    return _Codec(lambda values, dumped: write(values.items(), dumped), load_items)


def _union(hints: tuple[Any, ...]) -> _Codec:
    if len(hints) == 2 and type(None) in hints:
        write, read = _codec(hints[hints[0] is type(None)])
        return _Codec(
            lambda value, dumped: None if value is None else write(value, dumped),
            lambda data, loading: None if data is None else read(data, loading),
        )
    by_kind = {_kind(hint): hint for hint in hints}
    by_name = {kind.__name__: hint for kind, hint in by_kind.items()}
    if float in by_kind:
        by_name.setdefault("int", by_kind.setdefault(int, float))

    def dump_member(value: Any, dumped: _Dumped) -> Any:
        if type(value).__module__ == "numpy" and not value.shape:
            value = value.item()
        kind = next((each for each in type(value).__mro__ if each in by_kind), None)
        if kind is None:
            raise TypeError(f"expected one of {', '.join(by_name)}, not {value!r:.60}")
        data = _codec(by_kind[kind]).dump(value, dumped)
        return data if kind in _SCALARS and type(data) is kind else {kind.__name__: data}

    def load_member(data: Any, loading: _Loading) -> Any:
        ((name, content),) = data.items() if type(data) is dict else [(type(data).__name__, data)]
        if name not in by_name:
            raise TypeError(f"expected one of {', '.join(by_name)}, not {data!r:.60}")
        return _codec(by_name[name]).load(content, loading)

    return _Codec(dump_member, load_member)


@cache
def _fields(kind: type, arguments: tuple[Any, ...]) -> dict[str, _Codec]:
    """Return the codec of each attribute in the state of a class, generic in `arguments`."""
    hints = typing.get_type_hints(kind, include_extras=True)
    if not hints and not dataclasses.is_dataclass(kind):
        raise TypeError(f"{kind.__name__} annotates no state; mark it Transient to leave it out")
    bound = dict(zip(getattr(kind, "__parameters__", ()), arguments, strict=False))
    for ancestor in kind.__mro__:
        for base in vars(ancestor).get("__orig_bases__", ()):
            variables = getattr(get_origin(base), "__parameters__", ())
            bound |= {v: _bind(a, bound) for v, a in zip(variables, get_args(base), strict=False)}
    return {name: _codec(_bind(hint, bound)) for name, hint in hints.items() if _is_state(hint)}


def _is_state(hint: Any) -> bool:
    return not (
        _kind(hint) is ClassVar
        or hint is dataclasses.KW_ONLY
        or isinstance(hint, dataclasses.InitVar)
        or _LEFT_OUT in getattr(hint, "__metadata__", ())
        or Parameters in getattr(hint, "__mro__", ())
    )


def _bind(hint: Any, bound: Mapping[Any, Any]) -> Any:
    if isinstance(hint, TypeVar):
        return bound.get(hint, hint)
    variables = getattr(hint, "__parameters__", ()) if get_origin(hint) else ()
    return hint[tuple(bound.get(each, each) for each in variables)] if variables else hint


def _at(name: str, error: Exception) -> StateError:
    return StateError(f"{name}{'.' if isinstance(error, StateError) else ': '}{error}")


def _dump_fields(fields: dict[str, _Codec], owner: Any, data: Any, dumped: _Dumped) -> Any:
    for name, codec in fields.items():
        try:
            data[name] = codec.dump(getattr(owner, name), dumped)
        except _MISFITS as error:
            raise _at(name, error) from error
    return data


def _load_fields(
    fields: dict[str, _Codec], owner: object, data: Any, loading: _Loading
) -> Iterator[tuple[str, Any]]:
    if _expect(dict, data).keys() != fields.keys():
        odd = sorted(name for name in data.keys() ^ fields.keys() if not name.startswith("$"))
        if odd:
            raise StateError(f"{odd[0]:.60}: {'missing' if odd[0] in fields else 'not expected'}")
    # In the data's order, in which an object comes before each reference to it.
    for name, content in data.items():
        if codec := fields.get(name):
            loading.present = getattr(owner, name, None)
            if loading.present is getattr(type(owner), name, None):
                loading.present = None  # A class's default is shared by all its instances.
            try:
                yield name, codec.load(content, loading)
            except _MISFITS as error:
                raise _at(name, error) from error


def _named_tuple(kind: type, arguments: tuple[Any, ...]) -> _Codec:
    return _Codec(
        lambda value, dumped: _dump_fields(_fields(kind, arguments), value, {}, dumped),
        lambda data, loading: kind(
            **dict(_load_fields(_fields(kind, arguments), None, data, loading))
        ),
    )


def _object(kind: type, arguments: tuple[Any, ...], target: object = None) -> _Codec:
    def fields(owner: object) -> dict[str, _Codec]:
        return _fields(type(owner), arguments if type(owner) is kind else ())  # type: ignore[arg-type]

    def dump_object(value: Any, dumped: _Dumped) -> Any:
        if id(value) in dumped:
            number, first = dumped[id(value)]
            return {"$ref": first.setdefault("$id", number)}
        data = {} if type(_expect(kind, value)) is kind else {"$class": type(value).__name__}
        dumped[id(value)] = len(dumped), data
        return _dump_fields(fields(value), value, data, dumped)

    def load_object(data: Any, loading: _Loading) -> Any:
        if "$ref" in _expect(dict, data) and target is None:
            return _expect(kind, loading.shared[data["$ref"]])
        owner = _instance(kind, data.get("$class"), loading) if target is None else target
        loading.filled.add(id(owner))
        if "$id" in data:
            loading.shared[data["$id"]] = owner
        for name, value in _load_fields(fields(owner), owner, data, loading):
            object.__setattr__(owner, name, value)
        if hasattr(owner, "restored"):
            loading.hooks.append(owner.restored)
        loading.present = None
        return owner

    return _Codec(dump_object, load_object)


def _instance(kind: type, name: str | None, loading: _Loading) -> Any:
    """Return the object to fill: the one that is there, or else a blank one."""
    present = loading.present
    if (
        isinstance(present, kind)
        and name in (None, type(present).__name__)
        and id(present) not in loading.filled
        and not getattr(getattr(present, "__dataclass_params__", None), "frozen", False)
    ):
        return present
    chosen = next((each for each in _family(kind) if name in (None, each.__name__)), None)
    if chosen is None:
        raise TypeError(f"{name!r:.60} is no known kind of {kind.__name__}")
    blank: Any = object.__new__(chosen)
    for field in getattr(chosen, "__dataclass_fields__", {}).values():
        if field.default_factory is not dataclasses.MISSING:
            object.__setattr__(blank, field.name, field.default_factory())
        elif field.default is not dataclasses.MISSING and field.name in getattr(
            chosen, "__slots__", ()
        ):
            object.__setattr__(blank, field.name, field.default)
    return blank


def _family(kind: Any) -> Iterator[type]:
    yield kind
    for subclass in kind.__subclasses__():
        yield from _family(subclass)
