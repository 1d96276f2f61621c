"""Every step of one agent, in a temporary file, so that memory does not grow with the run."""

from __future__ import annotations

import math
import pickle
import sqlite3
import threading
import zlib
from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from eca_ros.analysis.page.content import same_walls
from eca_ros.analysis.runs.place_maps import place_map
from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.explanation import Explanation
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.motion import Motion
from eca_ros.enaction.world import Scene, Truth
from eca_ros.worlds.maze.scoring import VALENCE_WINDOW

_BLOCK = 256
_CURVE_POINTS = 400


class Row(NamedTuple):
    """One step, as it was chosen and as it came out."""

    step: int
    intended: Intended
    explanation: str
    """As JSON, which only the page parses."""
    level: int
    pose: Motion | None
    """Where it was chosen."""
    passed: int
    """How many stripes or samples of a game came before it."""
    enacted: Enacted | None = None
    """None while it is only intended."""
    value: float = math.nan
    scores: Mapping[str, float] = {}
    steered: bool = False
    """Whether a person chose the action in the agent's stead."""


class History:
    """One thread writes it. Any other holds `lock` while it reads.

    Besides its rows it has notes: what changes seldom, by kind and by the step after which it held.
    """

    def __init__(self, summary: Mapping[str, Any], coupling: Coupling) -> None:
        self.summary, self.coupling = summary, coupling
        self.lock = threading.RLock()
        self.step = 0
        """The last step that was enacted."""
        self.first_step = 1
        self.pending: Row | None = None
        self.true_poses = self.has_proposals = self.has_places = False
        self.samples: list[tuple[int, Mapping[str, float]]] = []
        """The scores after an even sample of the steps."""
        self.scores: Mapping[str, float] = {}
        self._pose: Motion | None = None
        self._scene, self._walls_since = Scene(), -1
        self._bundles: list[list[str]] = []
        self._values: deque[float] = deque(maxlen=VALENCE_WINDOW)
        self._passed, self._count, self._stride = 0, 0, 1
        self._open: list[Row] = []
        # With no name, SQLite keeps the database in a file that goes with the process.
        self._store = sqlite3.connect("", check_same_thread=False, isolation_level=None)
        self._store.execute("PRAGMA journal_mode = OFF")
        self._store.execute("CREATE TABLE notes (kind, step, data, PRIMARY KEY (kind, step))")

    def close(self) -> None:
        """Delete the file."""
        with self.lock:
            self._store.close()

    def observe(self, truth: Truth) -> None:
        """Take the world as it is now, after a step or an edit."""
        with self.lock:
            self.scores = truth.scores
            if truth.pose is not None:
                self._pose, self.true_poses = truth.pose, True
            if truth.scene is not self._scene and truth.scene != self._scene:
                if not same_walls(self._scene, truth.scene):
                    self._walls_since = self.step
                self._scene = truth.scene
                self.note("scene", (self._walls_since, truth.scene))

    def intend(self, intended: Intended, explanation: Explanation, step: int = 0) -> None:
        """Take the next intention. `step` is its number, if that is not the next."""
        with self.lock:
            step = step or self.step + 1
            if not self._count:
                self.first_step = step
            self.has_proposals |= bool(explanation.proposals)
            self.has_places |= bool(explanation.places)
            if (bundles := list(map(list, explanation.bundles))) != self._bundles:
                self._bundles = bundles
                self._put("bundles", step, bundles)
            reasons = explanation.to_json(), explanation.level
            self.pending = Row(step, intended, *reasons, self._pose, self._passed)

    def enact(self, enacted: Enacted, truth: Truth | None, *, steered: bool = False) -> None:
        """Close the pending step with what was enacted, and the world as that left it."""
        with self.lock:
            row, self.pending = self.pending, None
            assert row is not None  # noqa: S101
            self.step = row.step
            if enacted.displacement and not self.true_poses:
                row = row._replace(pose=row.pose or Motion())
                self._pose = (row.pose or Motion()).then(enacted.displacement)
            if truth:
                self.observe(truth)
            self._values.append(value := self.coupling.reward(enacted))
            scores = truth.scores if truth else {}
            if not self.coupling.senses and "valence" not in scores:
                scores = {**scores, "valence": sum(self._values) / len(self._values)}
            self.scores = scores
            signal = self.coupling.senses == "signal"
            self._passed += len(enacted.sensed) if signal else max(sum(row.intended.arguments), 1)
            self._add(Row(*row[:6], enacted, value, scores, steered))

    def learn(self, knowledge: Mapping[str, Any], *, whole: bool) -> None:
        """Note the places that the agent remembers now, and if `whole` the rest as well."""
        if places := place_map(self.step, knowledge):
            self.note("places", places)
        if whole:
            self.note(
                "knowledge", {key: each for key, each in knowledge.items() if key != "places"}
            )

    def note(self, kind: str, data: object) -> None:
        """Keep something that holds from now on."""
        with self.lock:
            self._put(kind, self.step, data)

    def notes(self, kind: str, step: int, most: int = 1) -> list[tuple[int, Any]]:
        """Return the last `most` notes of a kind up to a step, the oldest first."""
        found = self._store.execute(
            "SELECT step, data FROM notes WHERE kind = ? AND step <= ? ORDER BY step DESC LIMIT ?",
            (kind, step, most),
        ).fetchall()
        # Only this object ever wrote to the file.
        return [(at, pickle.loads(zlib.decompress(data))) for at, data in found[::-1]]  # noqa: S301

    def rows(self, step: int, most: int) -> Sequence[Row]:
        """Return the last `most` enacted rows up to a step."""
        rows = [row for row in self._open if row.step <= step]
        if (missing := most - len(rows)) > 0:
            blocks = self.notes("rows", step, missing // _BLOCK + 2)
            rows = [row for _, block in blocks for row in block if row.step <= step] + rows
        return rows[-most:]

    def _add(self, row: Row) -> None:
        # The open block stays long enough for the frames of a running agent.
        if len(self._open) == 2 * _BLOCK:
            self._put("rows", self._open[0].step, self._open[:_BLOCK])
            del self._open[:_BLOCK]
        self._open.append(row)
        if self._count % self._stride == 0:
            self.samples.append((self._passed if self.coupling.senses else row.step, row.scores))
        self._count += 1
        if len(self.samples) == _CURVE_POINTS:
            del self.samples[1::2]
            self._stride *= 2

    def _put(self, kind: str, step: int, data: object) -> None:
        packed = zlib.compress(pickle.dumps(data), 1)
        self._store.execute("REPLACE INTO notes VALUES (?, ?, ?)", (kind, step, packed))
