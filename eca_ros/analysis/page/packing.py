"""Data as the page reads it. `unpack.js` is the other half."""

from __future__ import annotations

import base64
import json
import zlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from eca_ros.storage.strict_json import strict

_LARGEST_SINGLE = 4096


def text(deflated: bytes) -> str:
    """Return deflated bytes as text."""
    return base64.b64encode(deflated).decode()


def numbers(values: ArrayLike, decimals: int | None = 4) -> dict[str, str]:
    """Pack an array of numbers, with the n-th bytes of all together, which deflates better."""
    wide = np.asarray(values, float)
    if decimals is not None:
        wide = wide.round(decimals)
    small = np.abs(wide[np.isfinite(wide)]).max(initial=0) < _LARGEST_SINGLE
    exact = small or np.array_equal(wide, wide.astype("<f4"), equal_nan=True)
    array = wide.astype("<f4" if exact else "<f8")
    planes = array.view(np.uint8).reshape(-1, array.itemsize).T.tobytes()
    return {"$numbers": text(zlib.compress(planes, 4)), "width": str(array.itemsize)}


def significant(values: ArrayLike) -> list[float]:
    """Return numbers to seven digits, whatever their scale."""
    return [float(f"{value:.7g}") for value in np.asarray(values, float).tolist()]


def packed(data: Any) -> dict[str, str]:
    """Pack bulky plain data."""
    return {"$json": text(zlib.compress(to_json(data).encode(), 4))}


def to_json(data: Any) -> str:
    """Return JSON that a browser accepts, and that cannot end the element that holds it."""
    return json.dumps(strict(data), separators=(",", ":")).replace("<", "\\u003c")
