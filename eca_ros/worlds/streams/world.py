"""The body that reads a stream: one action, no choice and no reward."""

from __future__ import annotations

from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import Enacted, Intended, Interaction
from eca_ros.enaction.world import World
from eca_ros.worlds.streams.stream import Stream

READ = "read"
_BLOCK = 8_192


def reading(senses: str) -> Coupling:
    """Return the coupling of a body that can only read "symbols" or a "signal"."""
    return Coupling([Interaction(READ, READ, 0)], senses=senses)


class StreamWorld(World):
    """`read` senses the next block of the stream. The last one ends the episode."""

    endless = False

    def __init__(self, stream: Stream) -> None:
        super().__init__()
        self.coupling = reading(stream.senses)
        self._values, self._now = stream.values, 0

    def enact(self, intended: Intended) -> Enacted:
        """Read on."""
        self.coupling.resolve(intended)
        if self.finished:
            raise InputError("the stream is over")
        block = self._values[self._now : self._now + _BLOCK]
        self._now += len(block)
        self.finished = self._now == len(self._values)
        return Enacted(READ, sensed=tuple(block.tolist()), episode_ended=self.finished)
