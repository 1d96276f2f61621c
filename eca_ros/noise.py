"""How noisy a sampled signal is. The agents and the coverage game's scorer ask the same way."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_FOURTH_DIFFERENCE = np.array([1.0, -4.0, 6.0, -4.0, 1.0])
_MEDIAN_SIZE = 0.6745 * math.sqrt(70)
"""That of a fourth difference of white noise with a standard deviation of 1."""


def noise_level(samples: Sequence[float] | NDArray[np.float64]) -> float:
    """Estimate white noise from fourth differences, in which a smooth signal all but vanishes."""
    if len(samples) < len(_FOURTH_DIFFERENCE):
        return 0.0
    sizes = np.abs(np.convolve(samples, _FOURTH_DIFFERENCE, "valid"))
    middle = len(sizes) // 2
    return float(np.partition(sizes, middle)[middle]) / _MEDIAN_SIZE
