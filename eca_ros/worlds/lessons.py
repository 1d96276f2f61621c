"""Three worlds with no space, two actions and two outcomes, for teaching."""

from __future__ import annotations

import random
from dataclasses import dataclass

from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.interaction import Enacted, Intended, Interaction
from eca_ros.enaction.parameters import Parameters, parameter
from eca_ros.enaction.world import World
from eca_ros.worlds.maze.scoring import Valence

_ACTIONS = ("a", "b")
_BEST_VALENCE = {"constant": 1.0, "alternate": 1.0, "second": 0.0}
_STEPS_TO_SETTLE = 20


@dataclass(frozen=True)
class LessonParameters(Parameters):
    """Which lesson is taught."""

    rule: str = parameter(
        "constant",
        "When an action is good: one always is; if it differs from the last; "
        "on exactly its second use in a row.",
        choices=tuple(_BEST_VALENCE),
    )


class Lesson(World):
    """Each action is good (+1) or bad (-1) by a rule. The seed picks the one that always is."""

    Parameters = LessonParameters
    parameters: LessonParameters
    coupling = Coupling(
        [
            Interaction(f"{action}_{outcome}", action, value)
            for action in _ACTIONS
            for outcome, value in (("good", 1), ("bad", -1))
        ]
    )

    def __init__(self, *, seed: int = 0, parameters: LessonParameters | None = None) -> None:
        super().__init__(seed=seed, parameters=parameters)
        self._favourite = random.Random(f"lesson {seed}").choice(_ACTIONS)
        self._last, self._was_good = "", True
        self._in_a_row = self._time = self._mistakes = self._last_mistake = 0
        self._valence = Valence()

    def enact(self, intended: Intended) -> Enacted:
        """Apply the rule."""
        action, rule = self.coupling.resolve(intended).action, self.parameters.rule
        self._in_a_row = self._in_a_row + 1 if action == self._last else 1
        if rule == "constant":
            good = action == self._favourite
        else:
            good = self._in_a_row == (1 if rule == "alternate" else 2)
        self._time += 1
        # A second use must be paid for with a first.
        invested = rule == "second" and self._in_a_row == 1 and self._was_good
        if not good and not invested:
            self._mistakes, self._last_mistake = self._mistakes + 1, self._time
        self._last, self._was_good = action, good
        self._valence.add(1.0 if good else -1.0)
        return Enacted(f"{action}_good" if good else f"{action}_bad")

    def scores(self) -> dict[str, float]:
        """Return the mistakes, and the step of the last one if 20 or more faultless ones follow."""
        settled = self._time - self._last_mistake >= _STEPS_TO_SETTLE
        return {
            "mistakes": float(self._mistakes),
            "settled": float(settled),
            "settled_step": float(self._last_mistake if settled else "nan"),
            "valence": self._valence.mean(),
            "best_valence": _BEST_VALENCE[self.parameters.rule],
        }
