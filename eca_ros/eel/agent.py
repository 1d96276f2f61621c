"""`eel`: the default EEL agent."""

from typing import ClassVar

from eca_ros.eel.discovery.signal import RhythmLearner
from eca_ros.eel.discovery.text import TextLearner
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
        """Pick the learner from what the body senses, and whether there is anything to try."""
        senses, reads_only = self.coupling.senses, len(self.repertoire.outcomes) == 1
        if senses == "symbols":
            return TextLearner(self) if reads_only else SymbolLearner(self)
        if senses == "signal":
            period = self.parameters.period
            return RhythmLearner(self, period) if reads_only else SignalLearner(self)
        return SensorimotorLearner(self, self.parameters)
