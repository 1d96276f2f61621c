"""The agent that learns nothing."""

from eca_ros.enaction.agent import StatefulAgent
from eca_ros.enaction.explanation import Explanation, Proposal
from eca_ros.enaction.interaction import Enacted, Intended


class RandomAgent(StatefulAgent):
    """Tries each action with equal probability, and each of its arguments uniformly."""

    def choose(self) -> Intended:
        """Draw an action."""
        number = self.random.choice(self.repertoire.outcomes)[0]
        interaction = self.repertoire.interactions[number]
        arguments = (self.random.randint(each.low, each.high) for each in interaction.arguments)
        return Intended(interaction.label, tuple(arguments))

    def assimilate(self, number: int, enacted: Enacted) -> None:
        """Learn nothing."""

    def explain(self) -> Explanation:
        """Show the draw and its probability."""
        sequence = (self.intend().label,)
        chance = Proposal(sequence, "chance", 1 / len(self.repertoire.outcomes))
        return Explanation([chance], sequence)
