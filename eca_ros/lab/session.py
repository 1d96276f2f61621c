"""Agents that run in this process, in step, at the pace and with the edits that the page asks."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from eca_ros import catalog
from eca_ros.enaction.errors import InputError, unknown
from eca_ros.enaction.interaction import MAX_LENGTH, Intended
from eca_ros.enaction.motion import Point
from eca_ros.enaction.parameters import Declaration
from eca_ros.enaction.world import Scene
from eca_ros.lab.backend import Backend, Command
from eca_ros.lab.subject import Subject
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.bags.writer import BagWriter

_IDLE_SECONDS = 0.1
_MOST_LAG = 0.1
"""Seconds of lateness that the pace makes up for."""
_MOST_VALUES = 64
_MOST_VALUE = 1e6
_LATCHED = ("coupling", "run", "knowledge")


class Session(Backend):
    """Each subject has a copy of the world, and every edit goes to all."""

    def __init__(
        self,
        subjects: Sequence[Subject],
        bag: BagWriter,
        folder: Path,
        *,
        rate: float,
        pause_at: int | None,
        paused: bool = False,
    ) -> None:
        super().__init__(
            {
                "play": self._play,
                "pause": lambda _: self._pause(),
                "step": lambda _: self._step_by_hand(None),
                "act": self._act,
                "rate": self._set_rate,
                "paint": self._paint,
                "carry": self._carry,
                "value": self._revalue,
            }
        )
        self.subjects, self._bag, self._folder = subjects, bag, folder
        self.histories = [each.history for each in subjects]
        self._playing, self._rate, self._pause_at = not paused, rate, pause_at
        self._until_surprise = False
        self._due = time.monotonic()
        self._fault = ""
        self.announce()

    def run(self, stopped: Callable[[], bool]) -> None:
        """Keep the pace. Nothing here waits for the page."""
        while not stopped():
            wait = self._due - time.monotonic() if self._playing else _IDLE_SECONDS
            self.attend(min(wait, _IDLE_SECONDS))
            if self._playing and self._due <= (now := time.monotonic()):
                self._due = max(self._due, now - _MOST_LAG) + 1 / (self._rate or math.inf)
                self._step(None)

    def describe(self) -> Mapping[str, Any]:
        """Return the pace, and what this world and these agents let a person do."""
        first, world = self.subjects[0], self.subjects[0].world
        offered = world.coupling.interactions if first.can_revalue else ()
        return {
            "playing": self._playing,
            "rate": self._rate,
            "over": self._over,
            "fault": self._fault,
            "brushes": list(getattr(world, "brushes", {}).items()),
            "carry": hasattr(world, "carry"),
            "values": [(each.label, each.value) for each in offered[:_MOST_VALUES]],
            "actions": list(first.actions)[:_MOST_VALUES],
            "map": hasattr(world, "map_text"),
            "saveable": [each.agent.saveable for each in self.subjects],
            "folder": str(self._folder.parent),
        }

    def save(self, what: str, side: int, folder: Path) -> Path:
        """Write the map, an agent, or the bag so far. The agents go on meanwhile."""
        subject = self.subjects[side]
        if what == "bag":
            return _copy(self._folder, self.submit(self._flush).result(), folder / "lab")
        files: dict[str, tuple[str, Callable[[], bytes]]] = {
            "map": ("map.txt", lambda: subject.map_text().encode()),
            "agent": ("agent.eca", lambda: catalog.encode_agent(subject.agent)),
        }
        if what not in files:
            raise unknown("file", what, [*files, "bag"])
        name, content = files[what]
        (folder / name).write_bytes(self.submit(content).result())
        return folder / name

    @property
    def _over(self) -> bool:
        return all(each.world.finished for each in self.subjects)

    def _flush(self) -> int:
        self._bag.flush()
        return self._bag.now()

    def _step(self, steered: Intended | None) -> None:
        try:
            for subject in self.subjects:
                subject.step(steered)
        except InputError as error:  # Such as a robot that is stuck: an edit may free it.
            self._fault = str(error)
        surprised = self._until_surprise and any(each.surprised for each in self.subjects)
        if self._fault or self._over or surprised or self.histories[0].step == self._pause_at:
            self._pause()
            self.announce()
        self.version += 1

    def _play(self, command: Command) -> None:
        self._playing, self._fault, self._due = not self._over, "", time.monotonic()
        self._until_surprise = command.get("until") == "surprise"

    def _pause(self) -> None:
        self._playing = self._until_surprise = False
        for subject in self.subjects:
            subject.look()

    def _step_by_hand(self, steered: Intended | None) -> None:
        self._fault = ""
        self._step(steered)
        self._pause()

    def _act(self, command: Command) -> None:
        actions, action = self.subjects[0].actions, str(command.get("action"))
        if action not in actions:
            raise unknown("action", action, actions)
        self._step_by_hand(Intended(actions[action]))

    def _set_rate(self, command: Command) -> None:
        self._rate, self._due = _number(command, "rate", 0, 1e6), time.monotonic()

    def _paint(self, command: Command) -> str | None:
        brushes, brush = getattr(self.subjects[0].world, "brushes", {}), str(command.get("brush"))
        if brush not in brushes:
            raise unknown("brush", brush, brushes)
        point = _point(command)
        worlds: list[Any] = [each.world for each in self.subjects]
        if all(_cell_at(point, world.scene) == brush for world in worlds):
            return None  # A stroke paints each cell several times.
        # One world would refuse what the other takes, and they would no longer be the same.
        if len(worlds) > 1 and any(_is_under_body(point, world) for world in worlds):
            raise InputError("a body stands there")
        for world in worlds:
            world.paint(point, brush)
        return self._edited(f"you painted {brushes[brush]}")

    def _carry(self, command: Command) -> str | None:
        if not self.state["carry"]:
            raise InputError("this world cannot carry its body")
        point = _point(command)
        worlds: list[Any] = [each.world for each in self.subjects]
        for world in worlds:
            world.carry(point)
        return self._edited("you carried the body")

    def _revalue(self, command: Command) -> str | None:
        label, values = str(command.get("label")), dict(self.state["values"])
        if label not in values:
            raise unknown("label", label, values)
        value = _number(command, "value", -_MOST_VALUE, _MOST_VALUE)
        for subject in self.subjects:
            subject.revalue(label, value)
        return self._edited(f"you set the value of {label} to {value:g}")

    def _edited(self, event: str) -> str | None:
        remarks = [subject.edited(event) for subject in self.subjects]
        return " ".join(filter(None, remarks)) or None


def _number(command: Command, name: str, low: float, high: float) -> float:
    return float(Declaration(0.0, "", low, high).read(name, command.get(name)))


def _point(command: Command) -> Point:
    x, y = (_number(command, name, -MAX_LENGTH, MAX_LENGTH) for name in "xy")
    return x, y


def _cell_at(point: Point, scene: Scene) -> str:
    row, column = scene.cell(point)
    inside = 0 <= row < len(scene.rows) and column >= 0
    return scene.rows[row][column : column + 1] if inside else ""


def _is_under_body(point: Point, world: Any) -> bool:
    reach = 0.6 * world.coupling.place_size
    scene, body = world.scene, world.pose[:2]
    return bool(scene.cell(point) == scene.cell(body)) or math.dist(point, body) < reach


def _copy(bag: Path, until: int, folder: Path) -> Path:
    """Write what an open bag held at a time as a finished one, and return its file."""
    copy = BagWriter(folder)
    try:
        for topic, nanoseconds, data in Bag(bag).records():
            if nanoseconds > until:
                break
            latched = topic.name.endswith(_LATCHED)
            copy.write(topic.name, topic.type, nanoseconds, data, latched=latched)
    finally:
        copy.close()
    return next(folder.glob("*.mcap"))
