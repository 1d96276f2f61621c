"""Bodies that offer a stream, of symbols or of samples, and one thing to try on it."""

from __future__ import annotations

from eca_ros.enaction.agent import Agent
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import Intended

BREAK = -1.0
"""In a stream of symbols that is only read, this stands between two lines or records."""

_ARGUMENTS = {"symbols": 2, "signal": 0}
_GAMES = {"symbols": "stripes", "signal": "lorenz"}


class StreamActions:
    """The two actions of such a body, told apart by their shape and never by their names.

    The idle action has a single outcome and lets one item pass. The other is the trial. On
    symbols, its arguments are the start and the length of a stretch of the view. A trial has
    succeeded if it earns more than 0.
    """

    def __init__(self, agent: Agent, senses: str) -> None:
        repertoire = agent.repertoire
        if agent.coupling.senses != senses:
            raise InputError(f"this agent needs a body that senses {senses}: try {_GAMES[senses]}")
        actions = sorted(repertoire.outcomes, key=len)
        shape = [
            (len(each) > 1, len(repertoire.interactions[each[0]].arguments)) for each in actions
        ]
        if shape != [(False, 0), (True, _ARGUMENTS[senses])]:
            raise InputError(
                f"a body that senses {senses} needs two actions: an idle one with one outcome, "
                f"and one with several outcomes and {_ARGUMENTS[senses]} arguments"
            )
        self._repertoire = repertoire
        self.idle_number = actions[0][0]
        self.trial_number = max(actions[1], key=repertoire.values.__getitem__)
        self.trial_action = repertoire.action_of[self.trial_number]
        self.idle = repertoire.intentions[self.idle_number]
        self.trial = repertoire.intentions[self.trial_number]
        self.arguments = repertoire.interactions[self.trial_number].arguments

    def is_idle(self, number: int) -> bool:
        """Say whether an interaction is an outcome of the idle action."""
        return self._repertoire.action_of[number] != self.trial_action

    def submission(self, start: int, length: int) -> Intended:
        """Return the intention to submit a stretch of the view."""
        return Intended(self.trial.label, (start, length))

    def submitted(self, number: int, intended: Intended | None) -> tuple[int, int] | None:
        """Return the start and length that led to an interaction, where they are known."""
        if intended is None or len(intended.arguments) != 2 or self.is_idle(number):
            return None
        return intended.arguments[0], intended.arguments[1]


def consumed(intended: Intended, view_size: int) -> int:
    """Return how many symbols an intention takes from a stream of which `view_size` are shown."""
    return min(sum(intended.arguments) or 1, view_size)
