"""Where a file of things puts them in a simulation, its doors, and what changes when."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from eca_ros.enaction.errors import InputError, unknown, within
from eca_ros.enaction.motion import Point
from eca_ros.enaction.parameters import Declaration
from eca_ros.robot.things import Thing, load_things, read_things_file
from eca_ros.simulation.shapes import Box
from eca_ros.storage.yaml_files import mapping

MOST_THINGS = 32

_VERBS = ("move", "shut", "open")
_COORDINATE = Declaration(0.0, "", -1e6, 1e6)


class Change(NamedTuple):
    """A thing that moves, or a door that shuts or opens. What is left empty is drawn."""

    after: int
    verb: str
    name: str = ""
    to: Point | None = None


class Layout(NamedTuple):
    """The simulator's part of a file of things."""

    things: list[tuple[Thing, Point | None]]
    doors: dict[str, Box]
    changes: list[Change]


def load_layout(source: str, doorways: Sequence[Box] = ()) -> Layout:
    """Return the layout in a file of things, if one is named, with the map's own doors."""
    kinds, sections = load_things(source), read_things_file(source)
    layout = Layout([], {f"door{number}": box for number, box in enumerate(doorways, 1)}, [])
    with within(source):
        for thing in kinds:
            with within(thing.name):
                layout.things.extend((thing, at) for at in _spots(sections["things"][thing.name]))
        if len(layout.things) > MOST_THINGS:
            raise InputError(f"a simulated room holds at most {MOST_THINGS} things")
        for name, ends in mapping(sections.get("doors")).items():
            with within(name):
                layout.doors[name] = _door(ends)
        changes = sections.get("changes") or []
        with within("changes"):
            if not isinstance(changes, list):
                raise InputError("expected a list, such as [{after: 1000, move: cone}]")
            layout.changes.extend(_change(mapping(entry), layout) for entry in changes)
    return layout


def _spots(entry: Mapping[str, Any]) -> list[Point | None]:
    at = entry.get("at") or []
    several = isinstance(at, list) and all(isinstance(each, list) for each in at)
    spots: list[Point | None] = list(map(_point, at if several else [at]))
    count = Declaration(0, "", len(spots), MOST_THINGS).read(
        "count", entry.get("count", len(spots) or 1)
    )
    return spots + [None] * (int(count) - len(spots))


def _point(given: object) -> Point:
    if not (isinstance(given, list) and len(given) == 2):
        raise InputError(f"a position is [X, Y] in metres, not {given!r:.60}")
    x, y = (float(_COORDINATE.read("a coordinate", each)) for each in given)
    return x, y


def _door(ends: object) -> Box:
    if isinstance(ends, list) and len(ends) == 2:
        first, last = map(_point, ends)
        if math.dist(first, last) > 0.01:
            return Box.between(first, last)
    raise InputError("a door is its two ends, [[X, Y], [X, Y]]")


def _change(entry: Mapping[str, Any], layout: Layout) -> Change:
    for key in entry:
        if key not in ("after", "to", *_VERBS):
            raise unknown("setting", key, ("after", "to", *_VERBS))
    verbs = [verb for verb in _VERBS if verb in entry]
    if len(verbs) != 1 or "after" not in entry:
        raise InputError("each needs `after`, and one of `move`, `shut` and `open`")
    verb, name = verbs[0], str(entry[verbs[0]])
    known = [thing.name for thing, _ in layout.things] if verb == "move" else layout.doors
    if name not in known:
        raise unknown("thing" if verb == "move" else "door", name, known)
    after = int(Declaration(0, "", 0).read("after", entry["after"]))
    return Change(after, verb, name, _point(entry["to"]) if "to" in entry else None)
