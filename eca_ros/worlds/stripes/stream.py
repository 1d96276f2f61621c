"""The stripe game's settings, and the stream of patterns and noise that they describe."""

from __future__ import annotations

import itertools
import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.parameters import Parameters, parameter

Stripes = tuple[int, ...]


@dataclass(frozen=True)
class StripeParameters(Parameters):
    """The constants of the colour stripe sequence cognition game."""

    patterns: int = parameter(40, "True patterns, the paper's N_C.", low=1, high=10_000)
    occurrences: int = parameter(20_000, "Patterns in the stream, the paper's N_L.", low=1)
    colours: int = parameter(7, "Colours that a stripe may have.", low=2, high=1_000_000)
    shortest: int = parameter(2, "Stripes in the shortest pattern.", low=1, high=64)
    longest: int = parameter(9, "Stripes in the longest pattern.", low=1, high=64)
    length_ratio: float = parameter(
        0.85, "Patterns of each length, as a share of those one shorter.", low=0.01, high=100
    )
    zipf: float = parameter(
        0.0,
        "The nth commonest pattern is n to this power times rarer than the first.",
        low=0,
        high=10,
    )
    gap_probability: float = parameter(
        0.5, "Chance that random stripes follow a pattern.", low=0, high=1
    )
    shortest_gap: int = parameter(1, "Fewest random stripes in a gap.", low=1, high=1_000)
    longest_gap: int = parameter(5, "Most random stripes in a gap.", low=1, high=1_000)
    view: int = parameter(12, "Stripes that the agent sees.", low=1, high=256)
    noise: float = parameter(0.0, "Chance that a stripe is seen in another colour.", low=0, high=1)
    swapped: float = parameter(0.0, "Share of the patterns replaced at `change_at`.", low=0, high=1)
    change_at: float = parameter(
        0.5,
        "Share of the game after which it changes and the second half is scored.",
        low=0,
        high=1,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for small, large in (
            ("shortest", "longest"),
            ("longest", "view"),
            ("shortest_gap", "longest_gap"),
        ):
            if getattr(self, small) > getattr(self, large):
                raise InputError(
                    f"{small} ({getattr(self, small)}) cannot exceed {large} "
                    f"({getattr(self, large)}); change either"
                )
        possible = sum(self.colours**length for length in self.lengths)
        if self.patterns + self.replaced > possible:
            raise InputError(
                f"these colours and lengths give only {possible} patterns, and "
                f"{self.patterns + self.replaced} are needed; raise colours or longest"
            )

    @property
    def lengths(self) -> range:
        """The lengths that a pattern may have."""
        return range(self.shortest, self.longest + 1)

    @property
    def replaced(self) -> int:
        """How many patterns are replaced in mid-run."""
        return round(self.swapped * self.patterns)


class Embedding(NamedTuple):
    """A pattern in the stream, with the random stripes that follow it."""

    pattern: Stripes
    gap: Stripes
    late: bool
    """Whether it comes after the change."""


def draw_patterns(
    settings: StripeParameters, chance: random.Random
) -> tuple[list[Stripes], list[Stripes]]:
    """Return the true patterns before the change, and those after it."""
    taken: set[Stripes] = set()
    room = {length: settings.colours**length for length in settings.lengths}

    def draw(wanted: int) -> Stripes:
        length = min((each for each in room if room[each]), key=lambda each: abs(each - wanted))
        room[length] -= 1
        while (pattern := _stripes(length, settings, chance)) in taken:
            pass
        taken.add(pattern)
        return pattern

    early = [draw(length) for length, count in _counts(settings).items() for _ in range(count)]
    late = list(early)
    for index in chance.sample(range(len(early)), settings.replaced):
        late[index] = draw(len(early[index]))
    return early, late


def occurrences(
    settings: StripeParameters,
    early: Collection[Stripes],
    late: Collection[Stripes],
    chance: random.Random,
) -> Iterator[Embedding]:
    """Yield the whole stream, a pattern at a time."""
    pools = list(early), list(late)
    change = round(settings.change_at * settings.occurrences)
    sums = []
    if settings.zipf:
        ranks = chance.sample(range(1, len(early) + 1), len(early))
        sums = list(itertools.accumulate(rank**-settings.zipf for rank in ranks))
    for index in range(settings.occurrences):
        pool = pools[index >= change]
        pattern = chance.choices(pool, cum_weights=sums)[0] if sums else chance.choice(pool)
        gap: Stripes = ()
        if chance.random() < settings.gap_probability:
            length = chance.randint(settings.shortest_gap, settings.longest_gap)
            gap = _stripes(length, settings, chance)
        yield Embedding(pattern, gap, index >= change)


def _counts(settings: StripeParameters) -> dict[int, int]:
    """Share the patterns among the lengths in geometric proportion, by largest remainder."""
    weights = {n: settings.length_ratio ** (n - settings.shortest) for n in settings.lengths}
    shares = {
        n: settings.patterns * weight / sum(weights.values()) for n, weight in weights.items()
    }
    counts = {length: int(share) for length, share in shares.items()}
    left = settings.patterns - sum(counts.values())
    for length in sorted(shares, key=lambda n: counts[n] - shares[n])[:left]:
        counts[length] += 1
    return counts


def _stripes(length: int, settings: StripeParameters, chance: random.Random) -> Stripes:
    return tuple(chance.choices(range(settings.colours), k=length))
