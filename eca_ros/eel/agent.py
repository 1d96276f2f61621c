"""`eel`: the default EEL agent."""

from typing import Any, ClassVar

from eca_ros.eel.discovery.signal import RhythmLearner
from eca_ros.eel.discovery.text import TextLearner
from eca_ros.eel.learner import EelAgent, Learner
from eca_ros.eel.parameters import EelParameters
from eca_ros.eel.sensorimotor.learner import SensorimotorLearner
from eca_ros.eel.signal.learner import SignalLearner
from eca_ros.eel.symbols.learner import SymbolLearner
from eca_ros.enaction.coupling import Coupling


class Eel(EelAgent):
    """Learns from symbols, from a signal, or from nothing but its own interactions."""

    Parameters: ClassVar[type[EelParameters]] = EelParameters
    parameters: EelParameters

    def __init__(self, coupling: Coupling, **options: Any) -> None:
        super().__init__(coupling, **options)
        # On a signal most steps are a single sample, and passing them on is a tenth of their cost.
        self.choose, self.assimilate = self.learner.decide, self.learner.cycle  # type: ignore[method-assign]

    def make_learner(self) -> Learner:
        """Pick the learner from what the body senses, and whether there is anything to try."""
        senses, reads_only = self.coupling.senses, len(self.repertoire.outcomes) == 1
        if senses == "symbols":
            return TextLearner(self) if reads_only else SymbolLearner(self)
        if senses == "signal":
            period = self.parameters.period
            return RhythmLearner(self, period) if reads_only else SignalLearner(self)
        return SensorimotorLearner(self, self.parameters)
