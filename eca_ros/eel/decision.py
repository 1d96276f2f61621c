"""Decision selection: the statistical decision output of Algorithm 2."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence

from eca_ros.eel.sampling import correlation


def weight(utility: float, gamma: float, distance: float = 0.0, sigma: float = 1.0) -> float:
    """Eq. 9: a policy's weight, from its utility and its distance to what is observed."""
    return correlation(distance, sigma) * math.pow(utility, gamma) if utility > 0 else 0.0


def draw(weights: Sequence[float], chance: random.Random) -> int:
    """Step 3: return an index with probability in proportion to its weight; any if all are 0."""
    return chance.choices(range(len(weights)), weights if any(weights) else None)[0]
