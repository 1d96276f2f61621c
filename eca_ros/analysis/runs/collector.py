"""Gathering one run's messages, repeated and in any order, into its trace."""

from __future__ import annotations

import math
import struct
from array import array
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from eca_ros.analysis.runs.place_maps import PlaceMaps
from eca_ros.analysis.runs.reasons import Reasons
from eca_ros.analysis.runs.trace import COLUMNS, Column, Trace
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import MAX_ARGUMENTS, MAX_LENGTH
from eca_ros.enaction.motion import Motion
from eca_ros.enaction.world import Scene
from eca_ros.storage.bags.records import Record
from eca_ros.storage.bags.steps import Numbers, Turn
from eca_ros.storage.messages import parsing

NAN = math.nan
MAX_SCENES = 2000

_ROW = (
    *(
        "step",
        "time",
        "episode_ended",
        "level",
        "progress",
        "reason",
        "sensed_start",
        "sensed_count",
    ),
    *("intended", "enacted", "value", *COLUMNS[-8:-3], "arguments"),
)
_PACK_ROW = struct.Struct(f"{len(_ROW)}d").pack
_CLOCK_JUMP = 86_400.0
"""Seconds between two steps that are no pause: a clock that began at 0, or was set."""
_CURVE_POINTS = 1000
_NO_POINT, _NO_MOTION = (NAN,) * 2, (NAN,) * 3


class Collector:
    """Takes a run's messages one by one; `finish` gives the trace."""

    def __init__(self, run_id: str, namespace: str, focus: range) -> None:
        self.trace = Trace(run_id, namespace, reasons=Reasons(focus))
        self.answers: dict[int, Record] = {}
        """By step, the answers that no decision has repeated; likewise `intentions`."""
        self.intentions: dict[int, Record] = {}
        self.done: set[int] = set()
        self._rows = bytearray()
        self._turn: tuple[Turn | None, Numbers] = None, ()
        """The last turn, which most steps repeat, and its cells."""
        self._sensed = array("f")
        self._poses = array("d")
        self._codes: dict[str, int] = {}
        self._arguments: dict[tuple[int, ...], int] = {(): 0}
        self._interruptions: set[int] = set()
        self._faults: set[tuple[int, str]] = set()
        self._knowledge: Any = None
        self._place_maps = PlaceMaps()
        self._last_truth: tuple[int, Callable[[], Any]] | None = None
        self._truths = 0
        self._truth_stride = 1
        self._first_time: int | None = None

    def add_decision(
        self, step: int, time: int, turn: Turn, sensed: Numbers, ended: bool, explanation: str
    ) -> None:
        """Take a Decision."""
        if turn.interrupted:
            self._interruptions.add(step)
        elif step not in self.done:
            self.answers.pop(step, None)
            self.intentions.pop(step, None)
            self._add_row(
                step, time, turn, sensed, ended, self.trace.reasons.add(step, explanation)
            )

    def add_answer(self, message: Any, time: int, intention: Any, moved: Motion | None) -> None:
        """Take an EnactedInteraction that has no decision; its intention and motion if known."""
        label, position, displacement, _, sensed, ended = parsing.read_enacted(message)
        intended = intention and parsing.read_intended(intention)
        geometry = position or (), moved or displacement or ()
        turn = Turn(intended, False, label, *geometry, tuple(message.reward.tolist()))
        self._add_row(message.step, time, turn, sensed, ended, (NAN, NAN, NAN))

    def add_fault(self, message: Any) -> None:
        """Take an EnactedInteraction that is a status."""
        self._faults.add((message.step, message.fault))

    def add_truth(
        self, step: int, pose: Numbers, decode: Callable[[], Any], *, with_scene: bool
    ) -> None:
        """Take a Truth, which is decoded only for its scene or for a sample of the scores."""
        if len(pose) == len(_NO_MOTION):
            self._poses.extend((step, *pose))
        if self._last_truth is None or step >= self._last_truth[0]:
            if self._truths % self._truth_stride == 0:
                self._sample_scores(decode())
            self._last_truth = step, decode
            self._truths += 1
        if with_scene:
            self._add_scene(decode())

    def _add_scene(self, message: Any) -> None:
        if message.scene:
            scenes = self.trace.scenes
            scene = parsing.read_truth(message, Scene()).scene
            if not scenes or (scene != scenes[-1][1] and len(scenes) < MAX_SCENES):
                scenes.append((message.step, scene))
        if message.settings and not self.trace.settings:
            self.trace.settings = parsing.read_json(message.settings, "a world's settings")

    def add_knowledge(self, message: Any) -> None:
        """Take a Knowledge. Only the latest is parsed, and a sample of those with places."""
        if self._knowledge is None or message.step >= self._knowledge.step:
            self._knowledge = message
            self._place_maps.add(message.step, message.knowledge)

    def finish(self) -> Trace:
        """Return the trace. Set `trace.coupling` first."""
        trace = self.trace
        table = np.frombuffer(self._rows).reshape(-1, len(_ROW))
        order = np.argsort(table[:, 0], kind="stable")
        columns = {name: _finite(table[order, index]) for index, name in enumerate(_ROW)}
        spans = [columns.pop("sensed_start"), columns.pop("sensed_count")]
        trace.sensed_spans = np.column_stack(spans).astype(np.int64)
        trace.sensed = np.frombuffer(self._sensed, np.float32)
        trace.reason = columns.pop("reason")
        arguments = self._argument_columns(columns.pop("arguments"))
        columns = {name: columns[name] for name in COLUMNS[:-3]}
        self._drop_clock_jumps(columns["time"])
        columns["time"] -= columns["time"].min(initial=0)
        self._fill_values(columns)
        trace.columns = columns | self._pose_columns(columns) | arguments
        trace.labels = list(self._codes)
        trace.began = self._first_time or 0
        trace.reasons.finish()
        trace.place_maps = self._place_maps.finish()
        trace.interruptions = sorted(self._interruptions)
        trace.faults = Counter(fault for _, fault in sorted(self._faults))
        if self._last_truth and trace.world_scores[-1][0] != self._last_truth[0]:
            with suppress(InputError):
                self._sample_scores(self._last_truth[1]())
        if len(trace.scenes) == MAX_SCENES:
            trace.notes.append(f"Only the first {MAX_SCENES:,} changes of the scene are shown.")
        if self._knowledge:
            try:
                trace.knowledge = parsing.read_json(self._knowledge.knowledge, "Its knowledge")
                trace.knowledge_step = self._knowledge.step
            except InputError as error:
                trace.notes.append(f"{error}.")
        return trace

    def _code(self, label: str) -> int:
        return self._codes.setdefault(label, len(self._codes))

    def _add_row(
        self, step: int, time: int, turn: Turn, sensed: Numbers, ended: bool, reason: Numbers
    ) -> None:
        if self._first_time is None:
            self._first_time = time
        if turn is not self._turn[0]:
            self._turn = turn, self._cells(turn)
        self.done.add(step)
        seconds = (time - self._first_time) / 1e9
        self._rows += _PACK_ROW(
            step, seconds, ended, *reason, len(self._sensed), len(sensed), *self._turn[1]
        )
        self._sensed.extend(sensed)

    def _cells(self, turn: Turn) -> Numbers:
        intended, _, label, position, displacement, reward = turn
        arguments = intended.arguments[:MAX_ARGUMENTS] if intended else ()
        return (
            self._code(intended.label) if intended else NAN,
            self._code(label),
            reward[0] if reward else NAN,
            *(position if len(position) == len(_NO_POINT) else _NO_POINT),
            *(displacement if len(displacement) == len(_NO_MOTION) else _NO_MOTION),
            self._arguments.setdefault(arguments, len(self._arguments)),
        )

    def _drop_clock_jumps(self, times: Column) -> None:
        gaps = np.diff(times)
        if (jumps := np.abs(gaps) > _CLOCK_JUMP).any():
            times[1:] -= np.cumsum(np.where(jumps, gaps, 0))
            self.trace.notes.append(
                f"The recorder's clock jumped by {gaps[jumps][0]:+,.0f} s; that is left out."
            )

    def _sample_scores(self, message: Any) -> None:
        samples = self.trace.world_scores
        if len(samples) == _CURVE_POINTS:
            del samples[1::2]
            self._truth_stride *= 2
        scores = zip(message.score_names, message.scores.tolist(), strict=False)
        samples.append((message.step, dict(scores)))

    def _fill_values(self, columns: dict[str, Column]) -> None:
        """Where no reward came, the interaction's value is the reward."""
        offered = self.trace.coupling.by_label if self.trace.coupling else {}
        for label in offered:
            self._code(label)
        values = np.array([offered[each].value if each in offered else NAN for each in self._codes])
        unrewarded = np.isnan(columns["value"])
        columns["value"][unrewarded] = values[columns["enacted"][unrewarded].astype(int)]

    def _argument_columns(self, codes: Column) -> dict[str, Column]:
        width = max(map(len, self._arguments))
        table = np.array([[*each, *[NAN] * (width - len(each))] for each in self._arguments], float)
        return {f"argument_{n + 1}": table[codes.astype(int), n] for n in range(width)}

    def _pose_columns(self, columns: dict[str, Column]) -> dict[str, Column]:
        steps = columns["step"]
        truths: Column = np.frombuffer(self._poses).reshape(-1, 4)
        truths = truths[(np.abs(truths[:, 1:]) <= MAX_LENGTH).all(axis=1)]
        if len(truths) and len(steps):
            truths = truths[np.argsort(truths[:, 0], kind="stable")]
            latest = np.searchsorted(truths[:, 0], np.append(steps[0] - 1, steps), "right") - 1
            poses = truths[np.maximum(latest, 0), 1:]
            start = Motion(*poses[0].tolist())
            if latest[0] < 0 <= latest[1]:  # The first truth came after the first step: undo that.
                first = (columns[f"displacement_{axis}"][0] for axis in COLUMNS[-3:])
                start = start.then(Motion().since(Motion(*np.nan_to_num(list(first)).tolist())))
            self.trace.start, self.trace.true_poses = start, True
            poses = poses[1:]
        else:
            poses = _dead_reckoning(*(columns[f"displacement_{axis}"] for axis in COLUMNS[-3:]))
        return dict(zip(COLUMNS[-3:], poses.T, strict=True))


def _finite(column: Column) -> Column:
    return np.where(np.abs(column) < 1e150, column, NAN)


def _dead_reckoning(x: Column, y: Column, yaw: Column) -> Column:
    """Return the poses that displacements add up to; NaN for a body that reports none."""
    if np.isnan(x).all():
        return np.full((len(x), 3), NAN)
    x, y, yaw = np.nan_to_num([x, y, yaw])
    heading = np.cumsum(yaw)
    path = np.cumsum((x + 1j * y) * np.exp(1j * (heading - yaw)))
    return np.column_stack([path.real, path.imag, np.angle(np.exp(1j * heading))])
