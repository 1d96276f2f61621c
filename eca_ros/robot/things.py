"""Things that are worth reaching or avoiding, as a user's file describes them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from eca_ros.enaction.errors import InputError, unknown, within
from eca_ros.enaction.interaction import Interaction
from eca_ros.enaction.parameters import Parameters, parameter
from eca_ros.enaction.turtle import value_parameter
from eca_ros.resources import resource
from eca_ros.storage.yaml_files import mapping, read_mapping

HUES = {
    "red": (340, 15),
    "orange": (15, 42),
    "yellow": (42, 72),
    "green": (72, 165),
    "cyan": (165, 195),
    "blue": (195, 255),
    "purple": (255, 295),
    "pink": (295, 340),
}
"""Each colour's band of hue, in degrees."""

REACH = 1.2
"""A step reaches a cone if it ends this many places from its centre: in any place beside it."""
LOOK, NOTHING = "look", "look_nothing"

_SECTIONS = ("things", "doors", "changes")
_PLACING = ("at", "count")
_MOST_THINGS = 64


@dataclass(frozen=True)
class Thing(Parameters):
    """One kind of thing. A room may hold several of a kind."""

    name: str = parameter("", "Reaching it is the interaction `reach_NAME`.")
    colour: str = parameter("green", "How the camera knows it.", choices=tuple(HUES))
    value: float = value_parameter(0.0, "reaching it")
    regrow: int = parameter(0, "The interactions after which it counts again.", low=0)
    shape: str = parameter("cone", "A cone stands, and a mat lies flat.", choices=("cone", "mat"))
    size: float = parameter(0.0, "Metres across; 0 for the shape's usual.", low=0, high=5)
    height: float = parameter(0.5, "A simulated cone's, in metres.", low=0.05, high=2)

    @property
    def label(self) -> str:
        """The outcome of a step that reaches it."""
        return f"reach_{self.name}"

    @property
    def sight(self) -> str:
        """The outcome of a look that finds it."""
        return f"look_{self.colour}"

    @property
    def flat(self) -> bool:
        """Whether it is driven over, rather than up to."""
        return self.shape == "mat"

    @property
    def radius(self) -> float:
        """Half of its width, in metres."""
        return (self.size or (0.7 if self.flat else 0.16)) / 2

    def reach(self, place_size: float) -> float:
        """Return how near to its centre a step must end."""
        return self.radius if self.flat else REACH * place_size + max(self.radius - 0.1, 0)


def thing_interactions(things: Sequence[Thing], look_value: float | None) -> list[Interaction]:
    """Return the interactions that things add; with no `look_value`, for a body with no camera.

    The sights are in the order of their names, which tells nothing of what each goes with.
    """
    added = [Interaction(thing.label, "forward", thing.value) for thing in things]
    if added and look_value is not None:
        sights = [NOTHING, *sorted(thing.sight for thing in things)]
        added += [Interaction(sight, LOOK, look_value) for sight in sights]
    return added


def read_things_file(source: str) -> Mapping[str, Any]:
    """Return the sections of a built-in file of things, or of a user's; none for no name."""
    if not source:
        return {}
    built_in = {path.stem: path for path in resource("config", "things").glob("*.yaml")}
    path = built_in.get(source, Path(source))
    if source.isidentifier() and not path.is_file():
        raise unknown("file of things", source, built_in)
    with within(source):
        sections = read_mapping(path)
        if not any(sections.values()):
            raise InputError("it names no thing; see config/things/cones.yaml")
        for key in sections:
            if key not in _SECTIONS:
                raise unknown("section", key, _SECTIONS)
    return sections


def load_things(source: str) -> tuple[Thing, ...]:
    """Return the things of a file. Where they stand is for the simulator alone."""
    sections = read_things_file(source)
    things: list[Thing] = []
    with within(source):
        entries = mapping(sections.get("things"))
        if len(entries) > _MOST_THINGS:
            raise InputError(f"it may name at most {_MOST_THINGS} things")
        for name, entry in entries.items():
            with within(name):
                things.append(_thing(name, mapping(entry)))
    return tuple(things)


def _thing(name: str, entry: Mapping[str, Any]) -> Thing:
    if not re.fullmatch(r"[\w-]{1,64}", name):
        raise InputError("a thing's name is one word of letters, digits, _ and -")
    given = {"colour" if key == "color" else key: value for key, value in entry.items()}
    settings = {key: value for key, value in given.items() if key not in _PLACING}
    for key in ("colour", "shape"):
        if isinstance(settings.get(key), str):
            settings[key] = settings[key].lower()
    thing = Thing.of({**settings, "name": str(name)})
    if missing := [key for key in ("colour", "value") if key not in settings]:
        raise InputError(f"it needs a {' and a '.join(missing)}")
    return thing
