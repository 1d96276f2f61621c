"""EEL's two games, rebuilt from what the agent sensed, and the baseline of the coverage game."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from eca_ros import catalog
from eca_ros.analysis.runs.trace import Trace
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.loop import live

BASELINE = "fixed-delay"
_BASELINE_POINTS = 200


class GameStream(NamedTuple):
    """The stripes or samples of a game, and where in them the agent stood after each row."""

    unit: str
    items: NDArray[np.float32]
    reached: NDArray[np.int64]


def stream_of(trace: Trace) -> GameStream | None:
    """Return the stream that a run sensed, if it sensed one."""
    senses = trace.coupling.senses if trace.coupling else ""
    if trace.offers("pass", "miss") and "argument_2" in trace.columns and senses != "signal":
        return _stripes(trace)
    if senses == "signal" or (not senses and trace.offers("wait", "covered")):
        counts = trace.sensed_spans[:, 1]
        return GameStream("samples", trace.sensed[_indices(trace, counts)], np.cumsum(counts))
    return None


def _indices(trace: Trace, counts: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return where the first `counts` numbers of each row lie in `trace.sensed`."""
    offsets = trace.sensed_spans[:, 0] - (np.cumsum(counts) - counts)
    return np.asarray(np.repeat(offsets, counts) + np.arange(counts.sum()))


def _stripes(trace: Trace) -> GameStream:
    """Join the part of each view that the next interaction consumed, and the whole last view."""
    views = trace.sensed_spans[:, 1]
    asked = np.nan_to_num(trace.columns["argument_1"] + trace.columns["argument_2"])
    consumed = np.minimum(np.maximum(asked[1:], 1).astype(np.int64), views[:-1])
    items = trace.sensed[_indices(trace, np.append(consumed, views[-1]))]
    return GameStream("stripes", items, np.append(0, np.cumsum(consumed)))


def fixed_delay(trace: Trace, samples: int) -> list[tuple[int, dict[str, float]]]:
    """Return the fixed delay's scores as it plays as many samples of the same game.

    Raises `InputError` unless that is the built-in game: a bag may not name a file or code.
    """
    settings = trace.settings
    parameters, seed = settings.get("parameters"), settings.get("seed")
    if not isinstance(parameters, dict) or not isinstance(seed, int):
        raise InputError("the bag does not hold the game's settings")
    if settings.get("world") != "lorenz" or parameters.get("file") or "seed" in parameters:
        raise InputError(f"the signal's file is not opened; play it with --agent {BASELINE}")
    world = catalog.make_world("lorenz", seed=seed, **parameters)
    passed, scores = 0, [(0, world.scores())]
    every = math.ceil(samples / _BASELINE_POINTS)
    for enacted in live(catalog.make_agent(BASELINE, world.coupling), world):
        passed += len(enacted.sensed)
        if passed >= samples:
            break
        if passed >= scores[-1][0] + every:
            scores.append((passed, world.scores()))
    return [*scores, (passed, world.scores())]
