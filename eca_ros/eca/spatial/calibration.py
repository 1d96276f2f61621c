"""Finds a bias in the odometry of turns, by the angle that makes the body's own path consistent."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence

from eca_ros.eca.spatial.simulation import Simulation

CHECKS = (64, 128, 256, 512)
"""The lengths of history at which it is worth a try."""

_MOST_BIAS = 0.25
_CONFLICT = 4
"""The agreements that one disagreement outweighs."""
_MARGIN = 8


def turn_scale(history: Sequence[int], simulation: Simulation) -> float | None:
    """Return the factor on turns that explains `history` clearly better than odometry, if any."""
    schema = simulation.approaches.schema
    turns = [
        abs(yaw) for yaw, move in zip(schema.yaws, schema.moves, strict=True) if yaw and not move
    ]
    if not turns:
        return None
    parts = math.tau / min(turns)
    drifts = any(yaw and move for yaw, move in zip(schema.yaws, schema.moves, strict=True))
    scales = [
        parts / whole
        for whole in range(max(round(parts) - 2, 1), round(parts) + 3)
        if abs(parts / whole - 1) < _MOST_BIAS and (drifts or abs(parts - round(parts)) > 1e-6)
    ]
    scores = {
        scale: _consistency(
            history,
            simulation,
            [y * scale * (not m) for y, m in zip(schema.yaws, schema.moves, strict=True)],
        )
        for scale in scales
    }
    # A path round a square fits a triangle too, so a near tie goes to the smaller correction.
    good = [scale for scale, score in scores.items() if score > max(scores.values()) - _MARGIN]
    best = min(good, key=lambda scale: abs(scale - 1), default=None)
    if best and scores[best] > 2 * max(_consistency(history, simulation, schema.yaws), 0) + _MARGIN:
        return best
    return None


def _consistency(history: Sequence[int], simulation: Simulation, yaws: Sequence[float]) -> int:
    """Replay a history, and count how often a point was found as at the stop before."""
    approaches = simulation.approaches
    point, facing, score = 0j, 1 + 0j, 0
    found: dict[tuple[int, int], tuple[bool, complex]] = {}
    for number in history:
        if (locus := approaches.loci.get(approaches.action_of[number])) is not None:
            target, is_open = point + facing * locus, simulation.opens(number)
            cell = round(5 * target.real), round(5 * target.imag)
            was_open, origin = found.get(cell, (is_open, point))
            if origin != point:
                score += 1 if was_open == is_open else -_CONFLICT
            found[cell] = is_open, point
        point += facing * approaches.schema.shifts[number]
        facing *= cmath.rect(1, yaws[number])
    return score
