"""Markov localization (Fox, Burgard and Thrun, 1999), for a body that keeps to no lattice.

Such a body never tries a way twice, so a map is read as a field: the chance that a way which ends
near a point is open.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from eca_ros.eca.spatial.places import NEVER, PlaceMap

_CELLS_PER_MOVE = 4
_BLUR = 0.35
"""How far a trace speaks for the ground around it, in moves."""
_ALONG = 0.8
"""The point of a way that stands for it. Its very end may lie beyond a thin wall."""
_PRIOR_WEIGHT = 0.08
_LANDMARK = 20.0
"""How much likelier a thing is met where it was met before than elsewhere."""
_FOUND = 0.7
"""The chance of meeting a thing at a point where it was met before, if the pose is about right."""
_TEMPER = 0.8
_ROTATIONS = 48
_MOST_POINTS = 2000
_MOST_MODES = 8
_MARGIN = 3

Points = NDArray[np.complex128]


class Clue(NamedTuple):
    """A way that was tried and whether it was open, or else whether a landmark was at its end."""

    origin: complex
    target: complex
    open: bool
    landmark: int | None = None


class Mode(NamedTuple):
    """A pose in the map, and how much likelier it and those near it make the clues than no map."""

    point: complex
    facing: complex
    odds: float

    def near(self, point: complex | Points, facing: complex | Points) -> NDArray[np.bool_]:
        """Tell which poses are this one, but for the error of a match."""
        return np.asarray(
            (np.abs(point - self.point) < 1.3) & (np.abs(facing - self.facing) < 0.35)
        )


class Field:
    """A map as it is now. `headings` is the number of directions that turns can give."""

    def __init__(self, chart: PlaceMap, headings: int) -> None:
        places = list(chart.places.values())
        traces = [trace for place in places for trace in place.traces]
        ways = np.array([trace.target - trace.origin for trace in traces])
        points = np.array([trace.origin for trace in traces]) + _ALONG * ways
        is_open = np.array([trace.open for trace in traces])
        self._corner = complex(points.real.min(), points.imag.min()) - _MARGIN * (1 + 1j)
        span = complex(points.real.max(), points.imag.max()) + _MARGIN * (1 + 1j) - self._corner
        self._shape = int(span.imag * _CELLS_PER_MOVE), int(span.real * _CELLS_PER_MOVE)
        free, closed = self._blurred(points[is_open], _BLUR), self._blurred(points[~is_open], _BLUR)
        usual = (sum(place.clear for place in places) + 1) / (len(places) + 2)
        chance = ((free + _PRIOR_WEIGHT * usual) / (free + closed + _PRIOR_WEIGHT)).clip(0.03, 0.97)
        self._logs = {True: np.log(chance / usual), False: np.log((1 - chance) / (1 - usual))}
        landmarks = {number: list(met) for number, met in chart.landmarks.items()}
        for source in chart.sources.values():
            landmarks.setdefault(source.outcome, []).extend(source.points)
        self._landmarks: dict[tuple[int, bool], NDArray[np.float64]] = {}
        for number, met in landmarks.items():
            near = self._blurred(np.array(met, complex), 1.5 * _BLUR).clip(0, 1)
            self._landmarks[number, True] = np.log(_LANDMARK * near + 1 / _LANDMARK)
            self._landmarks[number, False] = np.log(1 - _FOUND * near)
        trodden = np.array([place.point for place in places if place.entered != NEVER], complex)
        around = np.array([x + 1j * y for x in (-1, 0, 1) for y in (-1, 0, 1)]) / 2
        stands = np.unique(np.round(2 * np.add.outer(trodden, around)) / 2)
        self._points: Points = stands[:: 1 + len(stands) // _MOST_POINTS]
        # A body that lines itself up with the walls will face as it did before.
        grain = complex((np.exp(1j * headings * np.angle(ways))).mean())
        turns = np.arange(_ROTATIONS) / _ROTATIONS
        self._facings: Points = np.exp(1j * (np.angle(grain) / headings + math.tau * turns))
        aligned = np.isclose(np.exp(1j * math.tau * headings * turns), 1)
        share = 0.8 * abs(grain) ** 2
        self._prior = (share * aligned / aligned.sum() + (1 - share) / _ROTATIONS)[:, None]

    def evidence(
        self, clue: Clue, shift: complex | Points, turn: complex | Points
    ) -> NDArray[np.float64]:
        """Return the log of a clue's likelihood over that by no map, if its frame is so laid."""
        if clue.landmark is not None:
            logs = self._landmarks.get((clue.landmark, clue.open), np.zeros(self._shape))
            return logs[self._cells(shift + turn * clue.target)]
        point = clue.origin + _ALONG * (clue.target - clue.origin)
        return np.asarray(_TEMPER * self._logs[clue.open][self._cells(shift + turn * point)])

    def modes(
        self, clues: Sequence[Clue], point: complex, facing: complex
    ) -> tuple[list[Mode], float]:
        """Return the likeliest poses in the map of a body that has this pose among its clues.

        With them come the odds of all other poses, which are most of the odds while clues are few.
        """
        turns = self._facings[:, None] / facing
        shifts = self._points - turns * point
        logs = sum((self.evidence(clue, shifts, turns) for clue in clues), np.zeros(shifts.shape))
        odds = self._prior * np.exp(logs) / max(len(self._points), 1)
        points, facings = np.meshgrid(self._points, self._facings)
        modes: list[Mode] = []
        while len(modes) < _MOST_MODES and odds.any():
            best = odds.argmax()
            near = Mode(points.flat[best], facings.flat[best], 0.0).near(points, facings)
            mean, way = (np.average(each[near], weights=odds[near]) for each in (points, facings))
            modes.append(Mode(complex(mean), complex(way / abs(way)), float(odds[near].sum())))
            odds[near] = 0.0
        return modes, float(odds.sum())

    def _cells(self, points: complex | Points) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        at = np.asarray(points - self._corner) * _CELLS_PER_MOVE + (0.5 + 0.5j)
        rows, columns = self._shape
        return at.imag.astype(np.intp).clip(0, rows - 1), at.real.astype(np.intp).clip(
            0, columns - 1
        )

    def _blurred(self, points: Points, width: float) -> NDArray[np.float64]:
        """Return a sum of Gaussians, one for each cell that holds any of the points."""
        marks: NDArray[np.float64] = np.zeros(self._shape)
        marks[self._cells(points)] = 1.0
        reach = math.ceil(3 * width * _CELLS_PER_MOVE)
        kernel = np.exp(-((np.arange(-reach, reach + 1) / width / _CELLS_PER_MOVE) ** 2) / 2)
        for axis in (0, 1):
            marks = np.apply_along_axis(np.convolve, axis, marks, kernel, "same")
        return marks
