"""The interval to the next peak: by local regression on past cycles, and by autoregression."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from eca_ros.eel.discovery.parsing import Floats, Integers

ORDER = 6
"""The intervals that the autoregression looks back on."""
NEIGHBOURS = 8
_RIDGE = 0.01
_REACH = 1.2
"""How far a fit may go beyond the values that it rests on."""
_SHRINKAGE = 0.01
_FORGETTING = 0.998
_HUBER = 1.5
"""An error of more than this many usual ones counts as if it were no larger."""


class Recall(NamedTuple):
    """What the cycles most like the present one were followed by."""

    value: float
    rows: Integers
    weights: Floats
    """Those of eq. 9, which add up to 1."""


def recall(offsets: Floats, values: Floats) -> Recall:
    """Fit a plane to the nearest cycles, given how each differs from the present one."""
    distances = np.einsum("ij,ij->i", offsets, offsets)
    rows = np.argsort(distances, kind="stable")[:NEIGHBOURS]
    weights = 1 / (distances[rows] + 1e-12)
    weights /= weights.sum()
    offsets, values = offsets[rows], values[rows]
    centre, mean = weights @ offsets, weights @ values
    roots = np.sqrt(weights)
    spread = (offsets - centre) * roots[:, None]
    gram = spread @ spread.T
    gram.flat[:: len(rows) + 1] += _RIDGE * gram.trace() + 1e-12
    slope = np.linalg.solve(gram, roots * (values - mean)) @ spread
    value = min(max(mean - centre @ slope, values.min() / _REACH), values.max() * _REACH)
    return Recall(float(value), rows, weights)


@dataclass
class Autoregression:
    """Robust least squares with forgetting, on intervals as shares of their recent median."""

    products: Floats = field(default_factory=lambda: np.zeros((ORDER + 1, ORDER + 2)))
    """The normal equations, with their right-hand side as the last column."""
    error: float = 0.05
    """The usual size of one."""

    def predict(self, intervals: Sequence[float]) -> float:
        """Return the interval that should follow these."""
        median, inputs = _inputs(intervals)
        normal = self.products[:, :-1] + _SHRINKAGE * np.eye(ORDER + 1)
        change = float(np.linalg.solve(normal, self.products[:, -1]) @ inputs)
        return median * (1 + min(max(change, -0.5), 0.5))

    def learn(self, intervals: Sequence[float], predicted: float, actual: float) -> None:
        """Take in what did follow."""
        median, inputs = _inputs(intervals)
        error = abs(actual - predicted) / median + 1e-9
        weight = min(1.0, _HUBER * self.error / error)
        self.error += 0.05 * (min(error, 4 * self.error) - self.error)
        self.products *= _FORGETTING
        self.products += np.outer(weight * inputs, [*inputs, actual / median - 1])


def _inputs(intervals: Sequence[float]) -> tuple[float, Floats]:
    median = sorted(intervals)[len(intervals) // 2]
    latest = [*[median] * ORDER, *intervals][-ORDER:]
    return median, np.array([0.1, *(min(max(each / median - 1, -0.5), 0.5) for each in latest)])
