"""What the hand-written navigators share: they know what the turtle's labels mean."""

from __future__ import annotations

from typing import ClassVar

from eca_ros.enaction.agent import StatefulAgent
from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.parameters import Parameters


class Navigator(StatefulAgent):
    """Runs on the turtle and on the TurtleBot, under their own labels."""

    needs: ClassVar[tuple[str, ...]] = ("step", "bump", "turn_left", "turn_right")

    def __init__(
        self, coupling: Coupling, *, seed: int = 0, parameters: Parameters | None = None
    ) -> None:
        super().__init__(coupling, seed=seed, parameters=parameters)
        for label in self.needs:
            if label not in coupling.by_label:
                raise InputError(
                    f"this baseline reads the turtle's labels, and the body has no {label!r}; "
                    "use a maze or a TurtleBot, with its labels not shuffled"
                )
        self.forget_situation()
