"""An agent's memory of places as it grew, from a bounded sample of its knowledge."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from eca_ros.enaction.errors import InputError
from eca_ros.storage.messages import parsing

_MOST_TEXT = 8_000_000


def place_map(step: int, knowledge: Mapping[str, Any]) -> dict[str, Any] | None:
    """Return the places that some knowledge holds, if they have positions, and their bundles."""
    places = knowledge.get("places")
    if not (isinstance(places, list) and places and isinstance(places[0], dict)):
        return None
    found = {"step": step, "places": places, "bundles": knowledge.get("bundles")}
    return found if {"x", "y"} <= places[0].keys() else None


class PlaceMaps:
    """Takes knowledge in the order of its steps, and keeps the last and an even sample."""

    def __init__(self) -> None:
        self._kept: list[tuple[int, str]] = []
        self._last: list[tuple[int, str]] = []
        self._count, self._stride, self._size = 0, 1, 0

    def add(self, step: int, text: str) -> None:
        """Take the JSON of an agent's knowledge after a step."""
        if '"places"' not in text:
            return
        self._last = [(step, text)]
        if self._count % self._stride == 0:
            self._kept += self._last
            self._size += len(text)
        self._count += 1
        if self._size > _MOST_TEXT:
            del self._kept[1::2]
            self._stride *= 2
            self._size = sum(len(text) for _, text in self._kept)

    def finish(self) -> list[dict[str, Any]]:
        """Return the maps."""
        maps = []
        for step, text in dict(self._kept + self._last).items():
            with suppress(InputError):
                maps.append(place_map(step, parsing.read_json(text, "knowledge")))
        return list(filter(None, maps))
