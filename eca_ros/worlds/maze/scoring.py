"""The scores of a body in a maze, kept step by step at a cost that does not grow with the run."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass

from eca_ros.enaction.turtle import TurtleValues
from eca_ros.worlds.maze.maps import Cell, Map

VALENCE_WINDOW = 300
LONGEST_THIRD = 10_000
TOURS_TO_SETTLE = 3
INTERACTIONS_PER_STEP = 6


def best_valence(maze: Map, values: TurtleValues) -> float:
    """Return the mean value of a tour with no feeling, the better way round; NaN with no ring."""
    ring = maze.ring
    if not ring:
        return math.nan
    headings = [maze.neighbours(ring[i - 1]).index(cell) for i, cell in enumerate(ring)]
    turns = [(now - headings[i - 1]) % (360 // maze.turn) for i, now in enumerate(headings)]
    lefts = turns.count(1)
    rights = len(turns) - turns.count(0) - lefts
    turning = max(
        left * values.turn_left_value + right * values.turn_right_value
        for left, right in ((lefts, rights), (rights, lefts))
    )
    return (len(ring) * values.step_value + turning) / (len(ring) + lefts + rights)


class Valence:
    """The mean value of the last 300 interactions."""

    def __init__(self) -> None:
        self._values: deque[float] = deque(maxlen=VALENCE_WINDOW)
        self.add = self._values.append

    def mean(self) -> float:
        """Return the valence; NaN before the first interaction."""
        return sum(self._values) / len(self._values) if self._values else math.nan


@dataclass(slots=True)
class _Claim:
    """That the run settled at `time`, after `steps` steps. Its latest tour ended at `lap`."""

    time: int
    steps: int
    lap: int


class Settling:
    """Finds the earliest interaction after which a body only tours a ring, and briskly.

    Tours are counted from that interaction, so where they end depends on it. One claim is kept for
    each of the ring's cells: the earliest that still stands among those whose tours end there.
    """

    def __init__(self, cells: int, time: int) -> None:
        self._cells = cells
        self._allowed = INTERACTIONS_PER_STEP * cells
        self.restart(time)

    def restart(self, time: int) -> None:
        """Rule out every interaction before `time`, which was a bump or a reversal."""
        self._steps = 0
        self._claims = [_Claim(time, 0, time)]

    def step(self, time: int) -> None:
        """Count a step onward at interaction `time`."""
        steps = self._steps = self._steps + 1
        if steps < self._cells:
            self._claims.append(_Claim(time, steps, time))
            return
        claim = self._claims[steps % self._cells]
        if time - claim.lap > self._allowed:
            # A later start still saves this tour if it comes before the tour's first step.
            if time - self._allowed < self._claims[(steps + 1) % self._cells].lap:
                claim.time, claim.steps = time - self._allowed, steps - self._cells
            else:
                claim.time, claim.steps = time, steps
        claim.lap = time

    def settled_at(self, now: int) -> float:
        """Return the settling step of a run that ends at interaction `now`, or NaN."""
        latest = self._steps - TOURS_TO_SETTLE * self._cells
        if latest < 0:
            return math.nan
        recent = now - self._allowed
        standing = [c.time for c in self._claims if c.steps <= latest and c.lap >= recent]
        return float(min(standing, default=math.nan))


class LastThird:
    """The rate of a running total over the last third of a run, and at most its last 10,000."""

    def __init__(self) -> None:
        self.restart(0.0)

    def restart(self, total: float) -> None:
        """Leave out all that came before now."""
        self._totals = deque([total], maxlen=LONGEST_THIRD + 1)
        self.add = self._totals.append
        """Takes the total after each interaction."""

    def rate(self, time: int) -> float:
        """Return the gain for each interaction, where `time` have passed; NaN with none."""
        span = min(math.ceil(time / 3), len(self._totals) - 1)
        return (self._totals[-1] - self._totals[-1 - span]) / span if span else math.nan


class Scorer:
    """Scores a run from the true cell after each interaction.

    Tours and settling exist only where the maze has one ring; elsewhere they are NaN.
    """

    def __init__(self, maze: Map, cell: Cell, values: TurtleValues | None = None) -> None:
        self.interactions = 0
        self.bumps = 0
        self.tours = 0
        self.values = values or TurtleValues()
        self._valence = Valence()
        self._swap: tuple[int, int] | None = None
        self._begin(maze, cell)

    def _begin(self, maze: Map, cell: Cell) -> None:
        self._cell = cell
        self._left: Cell | None = None
        self._streak = 0
        self._ring = len(maze.ring)
        self._floor = len(maze.floor)
        self._unvisited = set(maze.floor) - {cell}
        self._best_valence = best_valence(maze, self.values)
        self._settling = Settling(self._ring, self.interactions)

    def record(self, value: float, cell: Cell, bumped: bool = False) -> None:
        """Count one interaction, after which the body is in `cell`."""
        if cell != self._cell:
            self.cross(cell)
        self.interactions += 1
        self._valence.add(value)
        if bumped:
            self.bumps += 1
            self._settling.restart(self.interactions)

    def cross(self, cell: Cell) -> None:
        """Count a cell that the body enters on its way, before the interaction is recorded."""
        if cell == self._cell:
            return
        reversal = cell == self._left
        self._left, self._cell = self._cell, cell
        self._unvisited.discard(cell)
        if reversal:
            self._streak = 0
            self._settling.restart(self.interactions + 1)
        elif self._ring:
            self._streak += 1
            self.tours += self._streak % self._ring == 0
            self._settling.step(self.interactions + 1)

    def carry(self, cell: Cell) -> None:
        """Go on from a cell that the body did not walk to."""
        self._cell, self._left, self._streak = cell, None, 0
        self._unvisited.discard(cell)
        self._settling.restart(self.interactions)

    def swap(self, maze: Map, cell: Cell) -> None:
        """Go on in another maze. Settling and the cells visited start again."""
        self._swap = self.interactions, self.bumps
        self._begin(maze, cell)

    def scores(self) -> dict[str, float]:
        """Return the scores as they would stand if the run ended now."""
        settled_step = self._settling.settled_at(self.interactions) if self._ring else math.nan
        scores = {
            "bumps": float(self.bumps),
            "tours": float(self.tours) if self._ring else math.nan,
            "settled": float(not math.isnan(settled_step)) if self._ring else math.nan,
            "settled_step": settled_step,
            "valence": self._valence.mean(),
            "best_valence": self._best_valence,
            "visited": 1 - len(self._unvisited) / self._floor,
        }
        if self._swap is not None:
            scores["settled_since_swap"] = settled_step - self._swap[0]
            scores["bumps_since_swap"] = float(self.bumps - self._swap[1])
        return scores
