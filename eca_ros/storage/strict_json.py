"""Data that every JSON parser accepts. Python's own writer spells NaN, which no other reads."""

import math
from collections.abc import Mapping
from typing import Any


def strict(data: Any, depth: int = 32) -> Any:
    """Return `data` with None for each number that is not finite, and for all below `depth`.

    A NumPy array becomes a list, to four decimals.
    """
    if getattr(data, "ndim", 0):
        data = data.round(4).tolist()
    if isinstance(data, Mapping):
        return {key: strict(value, depth - 1) for key, value in data.items()} if depth else None
    if isinstance(data, list | tuple):
        return [strict(each, depth - 1) for each in data] if depth else None
    return None if isinstance(data, float) and not math.isfinite(data) else data
