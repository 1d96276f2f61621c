"""The parameters of the EEL agents."""

from dataclasses import dataclass

from eca_ros.eel.policies import SELECTIONS
from eca_ros.enaction.parameters import Parameters, parameter

MAX_MEMORY = 1_000_000
MAX_PERIOD = 16_000


@dataclass(frozen=True)
class MemoryParameters(Parameters):
    """The limits that every EEL agent lives within."""

    pattern_memory: int = parameter(
        0,
        "Most patterns held, the paper's N_P; 0 gives 200 in the stripe game, 100 for a signal, "
        "otherwise 2,000.",
        low=0,
        high=MAX_MEMORY,
    )
    policy_memory: int = parameter(
        0,
        "Most policies held, the paper's N_R; 0 keeps it in proportion to the patterns, which "
        "gives 30 in the coverage game.",
        low=0,
        high=MAX_MEMORY,
    )
    selection: str = parameter(
        "sampling", "How a full policy memory treats a newcomer.", choices=SELECTIONS
    )


@dataclass(frozen=True)
class DiscoveryParameters(MemoryParameters):
    """Those that matter where a stream is only read."""

    period: int = parameter(
        0, "In discovery, roughly the samples in a cycle; 0 measures it.", low=0, high=MAX_PERIOD
    )


@dataclass(frozen=True)
class EelParameters(DiscoveryParameters):
    """Those of `eel`. Its own matter only in a body that senses no stream."""

    discount: float = parameter(0.9, "The value of a reward one step later.", low=0, high=0.999)
    curiosity: float = parameter(
        1.0, "The bonus for an untried action, as a share of the best reward.", low=0, high=100
    )
    caution: float = parameter(
        1.0, "How much a painful outcome counts again for what it fell short by.", low=0, high=100
    )
    persistence: int = parameter(12, "Steps for which a place is remembered.", low=1, high=1_000)
    context: int = parameter(
        0,
        "Interactions that make the situation of a body without geometry; 0 gives 2, or 1 for an "
        "open coupling, whose outcomes tell more.",
        low=0,
        high=16,
    )
