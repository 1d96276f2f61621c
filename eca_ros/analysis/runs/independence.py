"""Which of some runs are independent trials."""

from __future__ import annotations

from collections.abc import Hashable, Sequence


def independent(runs: Sequence[tuple[Hashable, Hashable, Hashable]]) -> list[int]:
    """Return the indices of the runs that count. Each run is its start, seed and results.

    A run that was merely done again counts once. So do runs from one start, where no seed changed
    a score or a curve. Where seeds do matter, two that agree by chance are two draws, and
    to drop one would bias the mean.
    """
    seedless = len({start for start, _, _ in runs}) == len({(a, b) for a, _, b in runs})
    first: dict[Hashable, int] = {}
    for index, run in enumerate(runs):
        first.setdefault(run[0] if seedless else run, index)
    return list(first.values())
