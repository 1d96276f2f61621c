"""The parameters of the Sequential System."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from eca_ros.enaction.parameters import Parameters, parameter


@dataclass(frozen=True)
class SequenceParameters(Parameters):
    """The parameters of learning without space."""

    retired: ClassVar[Mapping[str, str | None]] = {"sequence_foresight": "sequence_discount"}

    sequence_length: int = parameter(
        8, "Without space: the most interactions in a context.", low=1, high=32
    )
    sequence_reach: int = parameter(
        8, "Without space: the longest fixed delay of a cue; 0 for no cues.", low=0, high=128
    )
    sequence_states: int = parameter(
        90, "Without space: the most hidden states in a model; 0 for none.", low=0, high=128
    )
    sequence_discount: float = parameter(
        0.93, "Without space: what a reward is worth one step sooner.", low=0, high=0.999
    )
    sequence_curiosity: float = parameter(
        0.7, "Without space: what an untried action is worth, in spans of values.", low=0, high=100
    )
    sequence_caution: float = parameter(
        7.0, "Without space: the extra weight of a harm that is uncertain.", low=0, high=100
    )
