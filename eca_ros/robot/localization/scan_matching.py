"""Scan matching: point-to-line ICP that leaves to odometry whatever the walls do not show."""

from __future__ import annotations

import cmath
import math
from typing import NamedTuple

import numpy as np

from eca_ros.enaction.motion import Motion
from eca_ros.robot.geometry import Points, to_start

_MOST_POINTS = 110
_MOST_TARGETS = 320
_LEAST_POINTS = 10
_LEAST_EVIDENCE = 1.0
_SCALES = (0.1, 0.05, 0.03, 0.02, 0.015, 0.015, 0.015, 0.015)
_FITS = 0.03
_SPUN = 0.15
_ON_THE_SPOT = 0.015
_SHIFT = 0.25


class Match(NamedTuple):
    """The pose from which a scan was taken, in the reference's frame."""

    pose: Motion
    agreement: float
    """The share of the scan's points that lie on the reference's surfaces."""


class ReferenceScan:
    """The flat things in one scan, against which later scans are placed."""

    def __init__(self, points: Points, normals: Points, *, sparse: bool = False) -> None:
        self.sparse = sparse
        chosen = _spread(points, _MOST_TARGETS)
        self._points, self._normals = points[chosen], normals[chosen]
        self._columns = np.array([self._points.real, self._points.imag], np.float32)
        self._halves = (self._columns**2).sum(axis=0) / 2

    def match(self, points: Points, normals: Points, guess: Motion) -> Match:
        """Place a scan's flat things, starting from `guess`."""
        if min(len(points), len(self._points)) < _LEAST_POINTS:
            return Match(guess, 0.0)
        chosen = _spread(points, _MOST_POINTS)
        points, normals, pose = points[chosen], normals[chosen], guess
        # Far points are noisier, and their long levers would otherwise outvote the near ones.
        spread = np.maximum(1, np.abs(points) / 2)
        # A scrap of wall cannot tell a yaw from a shift. After a turn on the spot, blame the yaw.
        spun = abs(guess.yaw) > _SPUN and math.hypot(guess.x, guess.y) < _ON_THE_SPOT
        units = np.array([_SHIFT, _SHIFT, 1.0]) if spun and self.sparse else np.ones(3)
        for scale in _SCALES:
            turn = cmath.rect(1, pose.yaw)
            placed = to_start(pose, points)
            rows = placed.view(float).reshape(-1, 2).astype(np.float32)
            nearest = (rows @ self._columns - self._halves).argmax(axis=1)
            facing = self._normals[nearest].conj()
            offsets = (placed - self._points[nearest]) * facing / spread
            alike = ((normals * turn * facing).real > 0.8) & (np.abs(offsets.imag) < 0.08 + scale)
            weights = alike / (1 + (offsets.real / scale) ** 2) ** 2
            # Noise in the two scans' normals is independent, so their product shows no false
            # evidence along a corridor.
            own = (normals * turn).conj()
            slopes = np.array([facing.real, -facing.imag, -(points * turn * facing).imag]) / spread
            checks = np.array([own.real, -own.imag, -(points * turn * own).imag]) / spread
            slopes, checks = slopes * units[:, None], checks * units[:, None]
            information = (slopes * weights) @ checks.T
            evidence, axes = np.linalg.eigh(information + information.T)
            seen = evidence > 2 * _LEAST_EVIDENCE
            pull = axes.T @ (slopes @ (weights * offsets.real))
            x, y, yaw = (units * (axes[:, seen] @ (-2 * pull[seen] / evidence[seen]))).tolist()
            pose = Motion(pose.x + x, pose.y + y, pose.yaw + yaw)
            if scale < _SCALES[0] and max(abs(x), abs(y), abs(yaw)) < 1e-3:
                break
        return Match(pose, float(np.mean(alike & (np.abs(offsets.real) < _FITS))))


def _spread(points: Points, most: int) -> Points:
    return np.linspace(0, len(points) - 1, min(len(points), most)).astype(int)
