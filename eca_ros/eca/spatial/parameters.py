"""The parameters of the spatial system."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from eca_ros.enaction.parameters import Parameters, parameter


@dataclass(frozen=True)
class SpatialParameters(Parameters):
    """Each part of the spatial system can be switched off from here."""

    retired = dict.fromkeys(("habit_context", "persistence", "trail", "comfort", "momentum"))

    bundles: bool = parameter(
        True, "Whether interactions that overlap are bundled, so that one predicts another."
    )
    simulation: bool = parameter(
        True, "Whether it looks ahead to what a feeling would reveal, and so feels before it acts."
    )
    habits: bool = parameter(
        True, "Whether a plan that keeps being chosen is enacted again without a search."
    )
    places: int = parameter(40_000, "The most places that it remembers.", low=16, high=1_000_000)
    curiosity: float = parameter(
        1.0,
        "The worth of a new place, or of trying an action on a new kind of thing. At 1, it is "
        "that of 60 interactions.",
        low=0,
        high=1000,
    )
    habituation: float = parameter(
        1.0, "The share of a move's value that a place just visited has lost.", low=0, high=1000
    )
    aversion: float = parameter(
        20.0, "The extra weight of a harm that feeling first could avoid.", low=0, high=1000
    )

    @classmethod
    def migrate(cls, saved: Mapping[str, Any]) -> dict[str, Any]:
        """Give defaults to those that meant something else in 0.1.0, which alone had `trail`."""
        redefined = ("curiosity", "habituation", "aversion") if "trail" in saved else ()
        return super().migrate({k: v for k, v in saved.items() if k not in redefined})
