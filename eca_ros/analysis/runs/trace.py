"""One run of one agent, as a table with a row for each enacted interaction."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eca_ros.analysis.runs.reasons import Reasons
from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.loop import Run
from eca_ros.enaction.world import Scene

Column = NDArray[np.float64]

COLUMNS = (
    "step",
    "time",
    "intended",
    "enacted",
    "value",
    "level",
    "progress",
    "episode_ended",
    "position_x",
    "position_y",
    "displacement_x",
    "displacement_y",
    "displacement_yaw",
    "x",
    "y",
    "yaw",
)
"""What is known of each step; NaN where it is not. x, y and yaw are the pose that it ended in."""
LABEL_COLUMNS = ("intended", "enacted")
"""The columns that hold indices into `Trace.labels`."""


@dataclass
class Trace:
    """What a bag holds of one run."""

    run_id: str
    namespace: str
    run: Run | None = None
    coupling: Coupling | None = None
    labels: list[str] = field(default_factory=list)
    columns: dict[str, Column] = field(default_factory=dict)
    """`COLUMNS`, then `argument_1` and so on where interactions take arguments."""
    reasons: Reasons = field(default_factory=Reasons)
    reason: Column = field(default_factory=lambda: np.empty(0))
    """For each row, the index of its explanation in `reasons`."""
    sensed: NDArray[np.float32] = field(default_factory=lambda: np.empty(0, np.float32))
    sensed_spans: NDArray[np.int64] = field(default_factory=lambda: np.empty((0, 2), np.int64))
    """For each row, where its numbers start in `sensed`, and how many they are."""
    began: int = 0
    """When the first row was recorded, in nanoseconds."""
    start: tuple[float, ...] = (0.0, 0.0, 0.0)
    """The pose before the first row."""
    true_poses: bool = False
    """Whether poses are the world's own, and not the sum of displacements."""
    scenes: list[tuple[int, Scene]] = field(default_factory=list)
    """Each scene, with the step after which it held."""
    settings: dict[str, Any] = field(default_factory=dict)
    world_scores: list[tuple[int, dict[str, float]]] = field(default_factory=list)
    """The world's own scores after some of the steps, the last included."""
    knowledge: dict[str, Any] = field(default_factory=dict)
    knowledge_step: int | None = None
    place_maps: list[dict[str, Any]] = field(default_factory=list)
    """The remembered `places` and their `bundles`, after a sample of the steps."""
    interruptions: list[int] = field(default_factory=list)
    faults: Counter[str] = field(default_factory=Counter)
    """For each fault, how many steps it held up."""
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.columns["step"])

    @property
    def expects(self) -> bool:
        """Whether intentions name outcomes. In an open coupling they may name only actions."""
        is_open = self.coupling is not None and self.coupling.open
        return not is_open and bool(np.isfinite(self.columns["intended"]).any())

    def enacts(self, label: str) -> NDArray[np.bool_]:
        """Return which rows enacted this label."""
        code = self.labels.index(label) if label in self.labels else -1
        return np.asarray(self.columns["enacted"] == code)

    def offers(self, *labels: str) -> bool:
        """Say whether the body has all of these interactions."""
        return set(labels) <= set(self.labels)
