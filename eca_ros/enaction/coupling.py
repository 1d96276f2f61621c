"""The coupling: everything that an agent is told about its body."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from eca_ros.enaction.errors import InputError, unknown
from eca_ros.enaction.interaction import MAX_LENGTH, Argument, Enacted, Intended, Interaction

MAX_INTERACTIONS = 100_000
SENSES = ("", "symbols", "signal")


@dataclass(frozen=True)
class Coupling:
    """The interactions that a body offers.

    `place_size` is the width of one place, in the units of position. `senses` says what
    `Enacted.sensed` holds. An `open` coupling admits outcomes that it does not list.
    """

    interactions: Sequence[Interaction]
    _: KW_ONLY
    place_size: float = 1.0
    senses: str = ""
    open: bool = False
    by_label: Mapping[str, Interaction] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        interactions = tuple(self.interactions)
        if not 0 < len(interactions) <= MAX_INTERACTIONS:
            raise InputError(
                f"a coupling has 1 to {MAX_INTERACTIONS:,} interactions, not {len(interactions):,}"
            )
        if not 0 < self.place_size <= MAX_LENGTH:
            raise InputError(f"place_size must be positive and finite, not {self.place_size}")
        if self.senses not in SENSES:
            raise unknown("kind of sense", self.senses, SENSES[1:])
        by_label: dict[str, Interaction] = {}
        for interaction in interactions:
            if interaction.label in by_label:
                raise InputError(f"the label {interaction.label!r} is used twice")
            by_label[interaction.label] = interaction
        object.__setattr__(self, "interactions", interactions)
        object.__setattr__(self, "place_size", float(self.place_size))
        object.__setattr__(self, "by_label", by_label)

    def resolve(self, intended: Intended) -> Interaction:
        """Return the interaction that `intended` names, once its arguments are checked."""
        interaction = self.by_label.get(intended.label)
        if interaction is None:
            raise unknown("label", intended.label, self.by_label)
        if intended.arguments or interaction.arguments:
            _check_arguments(interaction, intended.arguments)
        return interaction

    def intention(self, action: str, *arguments: int) -> Intended:
        """Return an intention to try the action of this name, whatever its outcome."""
        label = next((each.label for each in self.interactions if each.action == action), None)
        if label is None:
            raise unknown("action", action, dict.fromkeys(i.action for i in self.interactions))
        self.resolve(intended := Intended(label, arguments))
        return intended

    def reward(self, enacted: Enacted) -> float:
        """Return its reward, or else its value, which is 0 for an outcome that is not listed."""
        if enacted.reward is not None:
            return enacted.reward
        interaction = self.by_label.get(enacted.label)
        return interaction.value if interaction else 0.0

    def to_data(self) -> dict[str, Any]:
        """Return this coupling as plain data."""
        return {
            "interactions": [interaction.to_data() for interaction in self.interactions],
            "place_size": self.place_size,
            "senses": self.senses,
            "open": self.open,
        }

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Coupling:
        """Return the coupling that `to_data` described."""
        interactions = [
            Interaction(**{**entry, "arguments": [Argument(**a) for a in entry["arguments"]]})
            for entry in data["interactions"]
        ]
        return cls(**{**data, "interactions": interactions})


def _check_arguments(interaction: Interaction, numbers: Sequence[int]) -> None:
    if len(numbers) != len(interaction.arguments):
        raise InputError(
            f"{interaction.label!r} takes {len(interaction.arguments)} arguments, "
            f"not {len(numbers)}"
        )
    for argument, number in zip(interaction.arguments, numbers, strict=True):
        if not argument.low <= number <= argument.high or number % 1:
            raise InputError(
                f"{argument.name} of {interaction.label!r} must be a whole number "
                f"from {argument.low} to {argument.high}, not {number}"
            )
