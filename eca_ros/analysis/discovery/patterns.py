"""The recurring patterns of a stream of symbols, and where each occurs."""

from __future__ import annotations

import math
from collections import deque
from typing import Any, cast

import numpy as np

from eca_ros.analysis.discovery.findings import Findings
from eca_ros.eel.discovery.parsing import Floats, Integers
from eca_ros.eel.discovery.text import TextLearner
from eca_ros.eel.learner import EelAgent
from eca_ros.eel.representation import Pattern
from eca_ros.enaction.loop import live
from eca_ros.worlds.streams.stream import Stream
from eca_ros.worlds.streams.world import StreamWorld

_LANES, _BINS = 20, 200
_EXCERPT = 1_500


def find_patterns(agent: EelAgent, stream: Stream) -> Findings:
    """Learn in one pass. Then read again with learning off, so that early occurrences count too."""
    deque(live(agent, StreamWorld(stream)), 0)
    agent.interrupt()
    agent.learning = False
    patterns, savings, indices, starts = _locate(agent, stream)
    counts = np.bincount(indices, minlength=len(patterns))
    order = [i for i in np.argsort(-savings, kind="stable").tolist() if counts[i] > 1]
    rank_of = np.full(len(patterns), -1)
    rank_of[order] = range(len(order))
    kept = rank_of[indices] >= 0
    starts, ranks = starts[kept], rank_of[indices[kept]]
    listed: list[dict[str, Any]] = [
        {
            "pattern": stream.spell(patterns[i]),
            "count": int(counts[i]),
            "bits_saved": round(float(savings[i]) / math.log(2), 1),
        }
        for i in order
    ]
    lengths = np.array([len(patterns[i]) for i in order], int)
    texts = [as_text(each["pattern"]) for each in listed]
    occurrences = zip(map(int, ranks), map(int, starts), stream.locate(starts), strict=True)
    size, shown = len(stream.values), starts < _EXCERPT
    edges: Any = range(_LANES + 1), np.linspace(0, size, _BINS + 1)
    density = np.histogram2d(ranks, starts, edges)[0]
    return Findings(
        {
            "symbols": size,
            "covered": round(int(lengths[ranks].sum()) / size, 4),
            "patterns": listed,
        },
        {
            "patterns": (
                ["pattern", "count", "bits_saved"],
                [[t, p["count"], p["bits_saved"]] for t, p in zip(texts, listed, strict=True)],
            ),
            "occurrences": (
                ["pattern", "start", "record", "offset"],
                ((texts[rank], start, *place) for rank, start, place in occurrences),
            ),
        },
        {
            "density": density[: len(order)],
            "excerpt": list(stream.spell(stream.values[:_EXCERPT].tolist())),
            "spans": np.column_stack([starts[shown], lengths[ranks[shown]], ranks[shown]]),
            "joiner": " " if stream.names else "",
        },
    )


def as_text(pattern: str | list[str]) -> str:
    """Return a pattern of names as one string."""
    return pattern if isinstance(pattern, str) else " ".join(pattern)


def _locate(agent: EelAgent, stream: Stream) -> tuple[list[Pattern], Floats, Integers, Integers]:
    """Return the patterns with the nats that they save, and each occurrence's index and start."""
    learner = cast("TextLearner", agent.learner)
    parts = [part for _ in live(agent, StreamWorld(stream)) for part in learner.found]
    return (
        parts[0].patterns,
        np.sum([part.savings for part in parts], axis=0),
        np.concatenate([part.indices for part in parts]),
        np.concatenate([part.starts for part in parts]),
    )
