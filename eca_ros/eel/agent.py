"""`eel`: the default EEL agent."""

from typing import ClassVar

from eca_ros.eel.learner import EelAgent, Learner
from eca_ros.eel.parameters import EelParameters
from eca_ros.eel.sensorimotor.learner import SensorimotorLearner
from eca_ros.eel.signal.learner import SignalLearner
from eca_ros.eel.symbols.learner import SymbolLearner


class Eel(EelAgent):
    """Learns from symbols, from a signal, or from nothing but its own interactions."""

    Parameters: ClassVar[type[EelParameters]] = EelParameters
    parameters: EelParameters

    def make_learner(self) -> Learner:
        """Pick the representation from what the body senses."""
        if self.coupling.senses == "symbols":
            return SymbolLearner(self)
        if self.coupling.senses == "signal":
            return SignalLearner(self)
        return SensorimotorLearner(self, self.parameters)
