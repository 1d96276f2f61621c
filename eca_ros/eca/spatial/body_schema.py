"""The body schema: where each action reaches and how it moves the body, as running means.

Points are complex numbers, x + iy. The schema gives them in units of the body's shortest move.
"""

from __future__ import annotations

import cmath
import math
from typing import NamedTuple

from eca_ros.enaction.motion import Motion, Point, wrap
from eca_ros.enaction.repertoire import Repertoire
from eca_ros.memory.geometry import WINDOW, Geometry

_FIRST_NOISE = 0.1
"""The error of odometry that is assumed until it has been measured, in places and radians."""
_SIGNIFICANT = 3.5
"""In standard errors."""
_LEAST_MOVE = 0.2
_PLAIN_MOTION = 0.7
"""So large a motion is believed at once, or noise could hide a move for ever."""
_LEAST_MISHAP = 0.3
_FAR = 2.0
"""A position beyond this many moves was sensed from a distance."""
_FEW = 4
_MOST_PARTS = 72
_REVIEW_EVERY = 256


class Schema(NamedTuple):
    """The body as it was understood at the last review."""

    shifts: list[complex]
    """By interaction: how far it takes the body."""
    yaws: list[float]
    moves: list[bool]
    """By interaction: whether it takes the body to another place."""
    met: list[bool]
    """By interaction: whether it has ever been enacted."""
    values: list[float]
    usual: list[int]
    """By action: its commonest move, or else its commonest outcome; -1 if never tried."""
    loci: list[complex | None]
    """By action: the one place that it tries, if it has one."""
    distal: list[int]
    """The actions that have given a position far from the body."""
    unit: float
    """The length of the shortest move, in place widths."""
    noisy: bool
    """Whether readings scatter about as much at rest as in motion, so that means serve better."""


class BodySchema:
    """Learns the schema from sigma and tau."""

    geometry: Geometry
    counts: dict[int, int]
    _rewards: dict[int, float]
    _farthest: dict[int, float]
    _scatter: dict[int, tuple[float, float]]
    """By interaction: the variance of its shift on each axis, and of its yaw."""
    turn_scale: float | None
    """What the yaws of turns are multiplied by, once odometry is found to be biased."""
    schema: Schema

    def __init__(self, repertoire: Repertoire) -> None:
        self._repertoire = repertoire
        self.geometry = Geometry()
        self.counts, self._rewards, self._farthest, self._scatter = {}, {}, {}, {}
        self.turn_scale = None
        self.schema = self._understand(1.0)

    def learn(
        self, number: int, position: Point | None, motion: Motion | None, reward: float | None
    ) -> bool:
        """Take in one enaction, in place widths. Return whether the schema has changed."""
        count = self.counts[number] = self.counts.get(number, 0) + 1
        mean = self.geometry.motions.get(number)
        if motion and mean and (motion != mean or number in self._scatter):
            motion = self._measure(number, motion, mean)
        changed = self.geometry.learn(number, position, motion)
        if reward is not None:
            known = self._rewards.get(number, reward)
            self._rewards[number] = known + (reward - known) / min(count, WINDOW)
        if changed and position and (far := math.hypot(*position)) > self._farthest.get(number, 0):
            self._farthest[number] = far
            if far > _FAR * self.schema.unit:
                return self.review()
        # A mean changes little until its count has doubled.
        if count & (count - 1) and count % _REVIEW_EVERY:
            return False
        return (changed or reward is not None or self._unusual(number)) and self.review()

    def _unusual(self, number: int) -> bool:
        """Tell whether an outcome is new, or does something else than its action's usual one."""
        schema = self.schema
        usual = schema.usual[self._repertoire.action_of[number]]
        effects = schema.values, schema.shifts, schema.yaws
        return not schema.met[number] or any(each[number] != each[usual] for each in effects)

    @property
    def steady(self) -> bool:
        """Whether the usual motions stand in for the readings."""
        return self.schema.noisy or not self._scatter

    def elusive(self, action: int, patience: float) -> bool:
        """Tell whether a sense has yet to show where its outcomes are, within so many tries."""
        outcomes = self._repertoire.outcomes[action]
        tries = [self.counts.get(number, 0) for number in outcomes]
        placed = sum(self.geometry.position_counts.get(number, 0) for number in outcomes)
        return max(min(tries), placed) < _FEW and sum(tries) < patience

    def review(self) -> bool:
        """Bring the schema up to date, and return whether it has changed."""
        before, self.schema = self.schema, self._understand(self.schema.unit)
        return self.schema != before

    def moved(self, number: int, motion: Motion | None) -> tuple[complex, float]:
        """Return the likeliest shift and yaw: the reading, unless the usual ones explain it."""
        schema, mean = self.schema, self.geometry.motions.get(number)
        if motion and not (mean and motion == mean and number not in self._scatter):
            usual = schema.noisy and mean and _squared_error(motion, mean) < self._mishap()
            if not usual:
                return complex(motion.x, motion.y) / schema.unit, motion.yaw
        return schema.shifts[number], schema.yaws[number]

    def _measure(self, number: int, motion: Motion, mean: Motion) -> Motion:
        """Learn how motions scatter. Return `motion`, drawn toward the mean if it is a mishap."""
        count, mishap = self.geometry.motion_counts[number], self._mishap()
        x, y, yaw = motion.x - mean.x, motion.y - mean.y, wrap(motion.yaw - mean.yaw)
        if (error := x * x + y * y + yaw * yaw) > 1 + mishap and count > 1:
            # Being picked up or pushed once must hardly change the estimates.
            x, y, yaw = (each * math.sqrt(mishap / error) for each in (x, y, yaw))
        shift, turn = self._scatter.get(number, (0.0, 0.0))
        rate, bias = 1 / min(count, WINDOW), count / (count + 1)
        self._scatter[number] = (
            shift + rate * (bias * (x * x + y * y) / 2 - shift),
            turn + rate * (bias * yaw * yaw - turn),
        )
        return Motion(mean.x + x, mean.y + y, mean.yaw + yaw)

    def _mishap(self) -> float:
        """Return the squared error of a motion beyond which noise is no explanation."""
        return max(_LEAST_MISHAP**2, 25 * max(map(min, self._scatter.values()), default=0.0))

    def _noise(self) -> float:
        """Return the deviation of the readings that are taken at rest, on their quietest axis."""
        shifts = yaws = total = 0.0
        for number, (x, y, yaw) in self.geometry.motions.items():
            if math.hypot(x, y, yaw) < 4 * _FIRST_NOISE:
                count = min(self.geometry.motion_counts[number], WINDOW)
                shift, turn = self._scatter.get(number, (0.0, 0.0))
                shifts += count * (x * x + y * y) / 2 + (count - 1) * shift
                yaws += count * yaw * yaw + (count - 1) * turn
                total += count
        return math.sqrt(min(shifts, yaws) / total) if total else _FIRST_NOISE

    def _motion(self, number: int, noise: float) -> tuple[complex, float]:
        """Return an interaction's shift and yaw, as the simplest that its readings allow."""
        x, y, yaw = self.geometry.motions.get(number, Motion())
        if not (x or y or yaw):
            return 0j, 0.0
        count = min(self.geometry.motion_counts.get(number, 1), WINDOW)
        shifts, yaws = (
            math.sqrt(max(variance, noise**2) / count)
            for variance in self._scatter.get(number, (0.0, 0.0))
        )
        length, bearing = cmath.polar(complex(x, y))
        moved = length > min(1.6 * _SIGNIFICANT * shifts, _PLAIN_MOTION)
        turned = abs(yaw) > min(_SIGNIFICANT * yaws, _PLAIN_MOTION)
        if self.turn_scale:
            yaw *= 0 if length > _LEAST_MOVE else self.turn_scale
        return (
            cmath.rect(_simplest(length, shifts), _angle(bearing, shifts / length))
            if moved
            else 0j,
            _angle(yaw, yaws) if turned else 0.0,
        )

    def _understand(self, unit: float) -> Schema:
        repertoire, counts, noise = self._repertoire, self.counts, self._noise()
        shifts, yaws = [0j] * len(repertoire), [0.0] * len(repertoire)
        for number in self.geometry.motions:
            shifts[number], yaws[number] = self._motion(number, noise)
        values = [self._rewards.get(n, value) for n, value in enumerate(repertoire.values)]
        moves, usual = [False] * len(repertoire), []
        for outcomes in repertoire.outcomes:
            known = [number for number in outcomes if number in counts]
            # A bump may take the body part of the way.
            least = max([_LEAST_MOVE] + [0.6 * abs(shifts[number]) for number in known])
            for number in known:
                moves[number] = abs(shifts[number]) >= least
            usual.append(max(known, key=lambda n: (moves[n], counts[n], values[n]), default=-1))
        shortest = min((abs(shifts[n]) for n in usual if n >= 0 and moves[n]), default=unit)
        # The memory of places is in this unit, so it does not follow every small change.
        unit = shortest if abs(shortest / unit - 1) > 0.2 else unit
        shifts = [shift / unit for shift in shifts]
        far = _FAR * max(unit, 1) + _SIGNIFICANT * noise
        distal = sorted({repertoire.action_of[n] for n, at in self._farthest.items() if at > far})
        loci = [
            shifts[number] if number >= 0 and moves[number] else self._locus(outcomes, unit)
            for number, outcomes in zip(usual, repertoire.outcomes, strict=True)
        ]
        met = [number in counts for number in range(len(repertoire))]
        steps = [n for n in self._scatter if moves[n] and counts[n] > 8]
        noisy = noise > 0 and all(self._scatter[n][0] < (3 * noise) ** 2 for n in steps)
        return Schema(shifts, yaws, moves, met, values, usual, loci, distal, unit, noisy)

    def _locus(self, outcomes: list[int], unit: float) -> complex | None:
        """Find the one place that an action's outcomes tell of, whichever part of it they touch."""
        positions, counts = self.geometry.positions, self.geometry.position_counts
        points = [(complex(*positions[n]), min(counts[n], WINDOW)) for n in outcomes if n in counts]
        if not points or len(outcomes) < 2:
            return None
        if max(abs(point) for point, _ in points) < 0.3 * min(unit, 1):
            return 0j
        bearing = sum(point * count for point, count in points)
        if abs(bearing) < 0.5 * sum(abs(point) * count for point, count in points):
            return None
        return bearing / abs(bearing)


def _simplest(number: float, error: float) -> float:
    """Return the fraction that best trades a small denominator against its distance from `number`.

    Summed over a life, the least error in a right angle would turn the whole map.
    """
    best, least, error = number, 3 * math.log(_MOST_PARTS) + _SIGNIFICANT**2, max(error, 1e-6)
    for parts in range(1, _MOST_PARTS + 1):
        if (price := 3 * math.log(parts)) > least:
            break
        fraction = round(number * parts) / parts
        if (cost := price + ((fraction - number) / error) ** 2 / 2) < least:
            best, least = fraction, cost
    return best


def _angle(angle: float, error: float) -> float:
    return math.tau * _simplest(angle / math.tau, error / math.tau)


def _squared_error(motion: Motion, mean: Motion) -> float:
    return (motion.x - mean.x) ** 2 + (motion.y - mean.y) ** 2 + wrap(motion.yaw - mean.yaw) ** 2
