"""A run's scores and learning curves: the world's own where it gave them, and from the steps."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eca_ros.analysis.runs import games
from eca_ros.analysis.runs.trace import Column, Trace
from eca_ros.enaction.errors import InputError
from eca_ros.worlds.maze.scoring import VALENCE_WINDOW

_CURVE_POINTS = 400
_MAX_CURVES = 8
_EPISODE_WINDOW = 100
_NOT_CURVES = ("settled", "best_", "second_half_", "bumps_since")


class Curve(NamedTuple):
    """A score as it stood over a run."""

    x: Column
    y: Column


@dataclass
class Scored:
    """A run with its scores."""

    trace: Trace
    stream: games.GameStream | None
    scores: dict[str, float] = field(default_factory=dict)
    curves: dict[str, Curve] = field(default_factory=dict)
    baseline: dict[str, float] = field(default_factory=dict)
    """In the coverage game, the scores of the fixed delay."""
    baseline_curves: dict[str, Curve] = field(default_factory=dict)

    @property
    def unit(self) -> str:
        """What the curves' x counts. Agents cross a game's stream in unequal numbers of steps."""
        return self.stream.unit if self.stream else "interactions"


def score(trace: Trace) -> Scored:
    """Score a run."""
    scored = Scored(trace, stream := games.stream_of(trace))
    steps = trace.columns["step"]
    clock = stream.reached.astype(float) if stream else steps
    if trace.world_scores:
        scored.scores = dict(trace.world_scores[-1][1])
    rows = np.unique(spread(1, len(trace)).round().astype(int)) - 1
    for name, series in _game_series(trace) if stream else _series(trace):
        if not (stream and name in scored.scores):
            scored.scores.setdefault(name, float(series[-1]))
            scored.curves[name] = Curve(clock[rows], series[rows])
    for name, (x, y) in curves_of(trace.world_scores).items():
        if len(scored.curves) < _MAX_CURVES:
            scored.curves.setdefault(name, Curve(np.interp(x, steps, clock) if stream else x, y))
    is_baseline = trace.run is not None and trace.run.agent == games.BASELINE
    if stream and trace.offers("covered") and not is_baseline:
        try:
            played = games.fixed_delay(trace, len(stream.items))
        except InputError as error:
            trace.notes.append(f"There is no {games.BASELINE} baseline: {error}.")
        else:
            scored.baseline, scored.baseline_curves = played[-1][1], curves_of(played)
    return scored


def spread(first: float, last: float) -> Column:
    """Return where to sample a curve: evenly, and more densely at the start, where it learns."""
    early = first - 1 + np.geomspace(1, max(last - first, 0) + 1, _CURVE_POINTS // 2)
    return np.asarray(np.unique(np.append(np.linspace(first, last, _CURVE_POINTS), early).round()))


def curves_of(samples: Sequence[tuple[int, Mapping[str, float]]]) -> dict[str, Curve]:
    """Return a curve for each score that has one, from the scores at some steps."""
    names = [name for name in samples[-1][1] if not name.startswith(_NOT_CURVES)] if samples else []
    x = np.array([at for at, _ in samples], float)
    curves = {
        name: Curve(x, np.array([scores.get(name, math.nan) for _, scores in samples]))
        for name in names[:_MAX_CURVES]
    }
    return {name: curve for name, curve in curves.items() if np.isfinite(curve.y).any()}


def _series(trace: Trace) -> Iterator[tuple[str, Column]]:
    """Yield each score that the steps alone give, as it stood after every row."""
    columns = trace.columns
    if np.isfinite(columns["value"]).any():
        yield "valence", _recent_mean(columns["value"], VALENCE_WINDOW)
    if trace.offers("bump"):
        yield "bumps", np.cumsum(trace.enacts("bump"), dtype=float)
    if trace.expects:
        known = np.isfinite(columns["intended"])
        yield (
            "surprises",
            np.cumsum(known & (columns["intended"] != columns["enacted"]), dtype=float),
        )
    if (ends := columns["episode_ended"] > 0).any():
        returns = np.diff(np.nancumsum(columns["value"])[ends], prepend=0)
        recent = np.append(math.nan, _recent_mean(returns, _EPISODE_WINDOW))
        yield "return", recent[np.cumsum(ends)]


def _game_series(trace: Trace) -> Iterator[tuple[str, Column]]:
    """The same for a game, where only the share of successful trials needs no hidden state."""
    for name, success, failure in (("precision", "hit", "miss"), ("accuracy", "covered", "failed")):
        if trace.offers(success) or trace.offers(failure):
            successes, failures = np.cumsum(trace.enacts(success)), np.cumsum(trace.enacts(failure))
            yield name, 100 * _ratio(successes, successes + failures)
            return
    yield from _series(trace)


def _recent_mean(values: Column, window: int) -> Column:
    sums = np.array([np.nancumsum(values), np.cumsum(np.isfinite(values))])
    sums[:, window:] -= sums[:, :-window].copy()
    return _ratio(*sums)


def _ratio(part: NDArray[Any], whole: NDArray[Any]) -> Column:
    return np.asarray(part / np.where(whole > 0, whole, math.nan))
