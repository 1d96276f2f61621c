"""EEL's colour stripe sequence cognition game: pick the true patterns out of a stream."""

from __future__ import annotations

import math
import random
from collections import deque
from dataclasses import dataclass, field

from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import Argument, Enacted, Intended, Interaction
from eca_ros.enaction.stream import consumed
from eca_ros.enaction.world import Scene, World
from eca_ros.worlds.stripes.stream import (
    Embedding,
    StripeParameters,
    Stripes,
    draw_patterns,
    occurrences,
)


@dataclass
class _Tally:
    patterns: int
    discovered: set[Stripes] = field(default_factory=set)
    passed: int = 0
    submissions: int = 0
    hits: int = 0

    def scores(self, prefix: str) -> dict[str, float]:
        discovery = 100 * len(self.discovered) / self.patterns
        return {
            f"{prefix}discovery": discovery if self.passed else math.nan,
            f"{prefix}recall": 100 * self.hits / (self.passed or math.nan),
            f"{prefix}precision": 100 * self.hits / (self.submissions or math.nan),
        }


class StripeGame(World):
    """`pass` drops the oldest stripe. `submit` names a substring, and drops all through its end.

    A submission is a `hit` only where it coincides with an embedded pattern. One that runs past
    the view is a `miss`, and drops the view.
    """

    Parameters = StripeParameters
    parameters: StripeParameters
    scene = Scene("stripes")
    endless = False

    def __init__(self, *, seed: int = 0, parameters: StripeParameters | None = None) -> None:
        super().__init__(seed=seed, parameters=parameters)
        settings = self.parameters
        substring = (
            Argument("start", 0, settings.view - settings.shortest),
            Argument("length", settings.shortest, settings.longest),
        )
        self.coupling = Coupling(
            [
                Interaction("pass", "pass", 0),
                Interaction("hit", "submit", 1, arguments=substring),
                Interaction("miss", "submit", 0, arguments=substring),
            ],
            senses="symbols",
        )
        # Named seeds keep these draws apart from those of an agent with the same number.
        chance = random.Random(f"stripes {seed}")
        self._eyesight = random.Random(f"eyesight {seed}")
        self.patterns, self.late_patterns = draw_patterns(settings, chance)
        self._stream = occurrences(settings, self.patterns, self.late_patterns, chance)
        self._whole = _Tally(settings.patterns + settings.replaced)
        self._second_half = _Tally(settings.patterns)
        self._tallies = [self._whole]
        self._cursor = 0
        self._ahead: list[float] = []
        self._embedded: deque[tuple[int, Embedding]] = deque()
        self._fill()

    def enact(self, intended: Intended) -> Enacted:
        """Pass or submit, and show the view that results."""
        submitting = self.coupling.resolve(intended).action == "submit"
        if self.finished:
            raise InputError("the stripe game is over; start a new one")
        view = self.parameters.view
        end = self._cursor + consumed(intended, min(view, len(self._ahead)))
        start = self._cursor + intended.arguments[0] if submitting else -1
        hit = None
        while self._embedded and self._embedded[0][0] < end:
            begin, (pattern, _, late) = self._embedded.popleft()
            if late:
                self._tallies = [self._whole, self._second_half]
            for tally in self._tallies:
                tally.passed += 1
            if begin == start and len(pattern) == intended.arguments[1] == end - start:
                hit = pattern
        if submitting:
            self._count(hit)
        del self._ahead[: end - self._cursor]
        self._cursor = end
        self._fill()
        self.finished = not self._ahead
        label = "hit" if hit else "miss" if submitting else "pass"
        return Enacted(label, sensed=tuple(self._ahead[:view]))

    def scores(self) -> dict[str, float]:
        """Return the paper's three ratios in percent, for the whole game and its second half."""
        return self._whole.scores("") | self._second_half.scores("second_half_")

    def _count(self, hit: Stripes | None) -> None:
        for tally in self._tallies:
            tally.submissions += 1
            if hit:
                tally.hits += 1
                tally.discovered.add(hit)

    def _fill(self) -> None:
        while len(self._ahead) < self.parameters.view and (new := next(self._stream, None)):
            self._embedded.append((self._cursor + len(self._ahead), new))
            self._ahead += map(self._see if self.parameters.noise else float, new.pattern + new.gap)

    def _see(self, colour: int) -> float:
        if self._eyesight.random() < self.parameters.noise:
            colour += self._eyesight.randrange(1, self.parameters.colours)
        return float(colour % self.parameters.colours)
