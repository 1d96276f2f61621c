"""The error that users are meant to read."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

_MOST_LISTED = 24


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and, where there is one, the fix."""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """Return the error for a name that is not among `known`, with the likeliest correction."""
    names = list(known)
    name = name[:80]
    if close := difflib.get_close_matches(name, names, n=1):
        hint = f"did you mean {close[0]!r}?"
    elif names:
        more = ", ..." if len(names) > _MOST_LISTED else ""
        hint = f"choose from {', '.join(names[:_MOST_LISTED])}{more}"
    else:
        hint = "there are none"
    return InputError(f"unknown {kind} {name!r}; {hint}")


@contextmanager
def within(source: object) -> Iterator[None]:
    """Name the file or the section in any `InputError` that is raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
