"""The `player` node: a bag in RViz. It publishes pictures alone, so it can move no robot."""

from __future__ import annotations

import sys
import time
from dataclasses import dataclass
from pathlib import Path

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.parameters import Parameters, parameter
from eca_ros.nodes.base import BaseNode, run
from eca_ros.nodes.display.markers import Layer, MarkerTopic
from eca_ros.nodes.display.playback import Playback
from eca_ros.nodes.status import OK, WARN, Condition, steady_timer
from eca_ros.nodes.support import discovery
from eca_ros.storage.bags.reader import Bag

_FRAME = 0.05


@dataclass(frozen=True)
class PlayerParameters(Parameters):
    """What the player shows, and how fast."""

    bag: str = parameter("", "A bag's folder or file, or the folder of a run.")
    source: str = parameter("", "The robot's namespace in the bag; empty for the first.")
    rate: float = parameter(
        10.0, "The most interactions a second; a faster run is slowed to this.", low=0.01, high=1e6
    )
    speed: float = parameter(1.0, "A factor on that pace; 0 pauses.", low=0, high=1e6)


class Player(BaseNode):
    """Plays from the moment that `markers` has a reader, and exits at the bag's end."""

    def __init__(self) -> None:
        super().__init__("player")
        given = self.settings.read(PlayerParameters, live={"speed": self._set_speed})
        self.settings.refuse_unknown()
        if not given.bag:
            raise InputError("name the bag to play, as bag:=PATH")
        self._bag, self._speed = Bag(Path(given.bag).expanduser()), given.speed
        self._playback = playback = Playback(self._bag, given.source)
        self._waits = playback.play(1 / given.rate)
        self._ahead = 0.0
        """Seconds of the bag until its next message."""
        self._markers = MarkerTopic(
            self,
            Layer(lambda drawing: drawing.maze(playback.scene), lambda: playback.scene),
            Layer(playback.draw, lambda: playback.messages),
            Layer(playback.draw_places, lambda: playback.messages),
        )
        steady_timer(self, _FRAME, self._advance)
        for loss in self._bag.losses:
            self.status.refuse("the bag", loss)

    def condition(self) -> Condition:
        """Return whether it plays."""
        if not self._markers.readers:
            return Condition(WARN, "waiting for a reader of `markers`, such as RViz")
        decision = self._playback.decision
        text = f"playing {self._bag.path}" if self._speed else "paused; waiting for a speed"
        return Condition(OK, text, {"step": decision.step if decision else 0})

    def close(self) -> None:
        """Leave the last picture on the screen."""
        self._markers.flush()

    def _set_speed(self, speed: float) -> None:
        self._speed = speed

    def _advance(self) -> None:
        if not self._markers.readers:
            return
        self._ahead -= _FRAME * self._speed
        deadline = time.monotonic() + _FRAME / 2
        while self._ahead < 0 and time.monotonic() < deadline:
            wait = next(self._waits, None)
            if wait is None:
                self.finish()
                return
            self._ahead += wait
        self._ahead = max(self._ahead, 0.0)


def main() -> int:
    """Run the node, always on localhost."""
    discovery.confine()
    return run(Player, "player")


if __name__ == "__main__":
    sys.exit(main())
