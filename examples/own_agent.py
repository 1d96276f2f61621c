"""Your own agent: `eca run lesson_constant --agent examples/own_agent.py:Repeater`."""

from dataclasses import dataclass

from eca_ros import Enacted, Intended, Parameters, StatefulAgent, parameter
from eca_ros.conformance import check_agent


@dataclass(frozen=True)
class RepeaterParameters(Parameters):
    """These become keywords, `--set` keys and ROS parameters."""

    whim: float = parameter(0.1, "How often it tries something else anyway.", low=0, high=1)


class Repeater(StatefulAgent):
    """Does again what felt good, and otherwise tries any action."""

    Parameters = RepeaterParameters
    parameters: RepeaterParameters
    liked: int | None = None  # What is annotated here is saved with the agent.

    def choose(self) -> Intended:
        """Select the next interaction."""
        if self.liked is None or self.random.random() < self.parameters.whim:
            return self.random.choice(self.repertoire.intentions)
        return self.repertoire.intentions[self.liked]

    def assimilate(self, number: int, enacted: Enacted) -> None:
        """Take in what was enacted."""
        self.liked = number if self.repertoire.reward(number, enacted) > 0 else None


if __name__ == "__main__":
    check_agent(f"{__file__}:Repeater")
    print("Repeater keeps the contract")
