"""What every figure shares: a score's title with its unit, and an agent's colour."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from eca_ros.worlds.maze.scoring import VALENCE_WINDOW

SCORE_TITLES = {
    "valence": f"Valence (mean value of the last {VALENCE_WINDOW})",
    "bumps": "Bumps (count)",
    "contacts": "Contacts (count)",
    "meals": "Meals (count)",
    "hurt": "Times hurt (count)",
    "mean_value": "Mean value of the last third",
    "share": "Share of the best rate",
    "surprises": "Unintended outcomes (count)",
    "tours": "Tours (count)",
    "visited": "Cells visited (share)",
    "settled": "Runs that settled (share)",
    "settled_step": "Settled after (interactions)",
    "settled_since_swap": "Settled after the swap (interactions)",
    "failures": "Failed coverages (count)",
    "return": "Return (mean of the last 100 episodes)",
    "discovery": "Patterns discovered (%)",
    "recall": "Occurrences hit (%)",
    "precision": "Submissions that hit (%)",
    "efficiency": "Share of the ideal reward (%)",
    "accuracy": "Effective coverages (%)",
    "metres": "Distance driven (m)",
    "simulated_seconds": "Simulated time (s)",
}

# Okabe and Ito's, which stay distinct under the common kinds of colour blindness.
_PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#1d2630", "#8a949e")
_OWN_COLOURS = {
    "eca": 0,
    "eca-paper": 1,
    "eca-sequential": 2,
    "eel": 5,
    "eel-paper": 3,
    "fixed-delay": 6,
    "random": 7,
}
_DASHES = ("solid", "dash", "dot", "dashdot")


class Style(NamedTuple):
    """How a series is drawn. The dashes have Plotly's names."""

    color: str
    dash: str


def score_title(name: str) -> str:
    """Return what a score measures, with its unit where that is known."""
    whole = name.removeprefix("second_half_")
    title = SCORE_TITLES.get(whole, whole[:1].upper() + whole[1:].replace("_", " "))
    return title if whole == name else f"{title}, second half"


def styles(agents: Sequence[str]) -> list[Style]:
    """Return a style for each series, given its agent.

    An agent has one colour, and its series differ by their dashes. The papers' agents and the main
    baselines have the same colour in every figure. Where all series are of one agent, colours tell
    them apart.
    """
    if len(agents) > 1 and len(set(agents)) == 1:
        pairs = itertools.cycle(itertools.product(_DASHES, _PALETTE))
        return [Style(color, dash) for (dash, color), _ in zip(pairs, agents, strict=False)]
    colours = {agent: _PALETTE[_OWN_COLOURS[agent]] for agent in agents if agent in _OWN_COLOURS}
    unused = [colour for colour in _PALETTE if colour not in colours.values()]
    others = sorted(set(agents) - set(colours))
    colours.update(zip(others, itertools.chain(unused, itertools.cycle(_PALETTE)), strict=False))
    drawn, found = Counter[str](), []
    for colour in map(colours.__getitem__, agents):
        found.append(Style(colour, _DASHES[drawn[colour] % len(_DASHES)]))
        drawn[colour] += 1
    return found
