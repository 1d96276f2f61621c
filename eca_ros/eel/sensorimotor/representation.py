"""Enacted interactions, placed by their sigma and moved by their tau, as patterns."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from eca_ros.eel.representation import Pattern, Representation
from eca_ros.enaction.agent import Agent
from eca_ros.enaction.interaction import Enacted
from eca_ros.enaction.motion import Point
from eca_ros.memory.geometry import Geometry, in_places
from eca_ros.memory.places import OVERLAP, SpatialMemory

AFTER, AT, AROUND = range(3)
"""A pattern's first number: the latest interactions, one place's content, or every site's."""
UNKNOWN, VISITED = -1, -2
MAX_SITES = 8
_WITHIN_BODY = 0.3


def latest(history: Pattern) -> Pattern:
    """Return the pattern of the last interaction alone."""
    return (AFTER, *history[1:][-1:])


def _centred(position: Point) -> Point:
    """Take a contact on the near side of the next place as one with that place."""
    reach = math.hypot(*position)
    return (position[0] / reach, position[1] / reach) if _WITHIN_BODY <= reach < 1 else position


class Situations(Representation):
    """The situation is what each site, a place within the body's reach, is known to afford.

    Sites are learned from where interactions happen. A body that reports no positions has none, and
    its situation is its latest interactions.
    """

    geometry: Geometry
    places: SpatialMemory[int]
    sites: dict[int, Point]
    """Where each action reaches, for those that reach beyond the body."""

    def __init__(
        self, agent: Agent, persistence: int, context: int, affords: Callable[[int], int]
    ) -> None:
        self.span = context
        self.geometry = Geometry()
        self.places = SpatialMemory(persistence)
        self.sites = {}
        self._agent = agent
        self._affords = affords

    def ground(self, number: int, enacted: Enacted) -> Iterable[Pattern]:
        """Place an interaction at its sigma, then move every place by its tau."""
        position, motion = in_places(enacted, self._agent.coupling.place_size)
        geometry = self.geometry
        if self._agent.learning and geometry.learn(number, position, motion):
            self._find_site(self._agent.repertoire.action_of[number])
        # The usual position is where the interaction will be tried again.
        if position is not None:
            self.places.add(_centred(geometry.positions.get(number, position)), number)
        if motion is not None:
            self.places.move(motion)
        self.places.decay()
        if enacted.episode_ended:
            self.places.clear()
        return [(number,)]

    def combine(self, grounds: Sequence[Pattern]) -> Iterable[Pattern]:
        """Return the situation, and then for each action the one thing that bears most on it."""
        history = (AFTER, *(ground[0] for ground in grounds))
        cues = [latest(history)] * len(self._agent.repertoire.outcomes)
        if not self.sites or not self.geometry.motions:
            return [history, *cues]
        situation: list[float] = [AROUND]
        looked: list[tuple[Point, Pattern]] = []
        for action, site in [*self.sites.items(), *self._turned_sites()]:
            cue = next((cue for place, cue in looked if math.dist(place, site) < OVERLAP), None)
            if cue is None:
                content = self._content(site)
                cue = (AT, content)
                looked.append((site, cue))
                situation += (action, content if content < 0 else self._affords(content))
            if action in self.sites:
                cues[action] = cue
        return [tuple(situation), *cues]

    def main_action(self) -> int:
        """Return the action with a site that can be the most rewarding."""
        values, outcomes = self._agent.repertoire.values, self._agent.repertoire.outcomes
        return max(self.sites, key=lambda action: max(values[n] for n in outcomes[action]))

    def enters(self, number: int) -> bool:
        """Say whether an interaction takes the body to another place."""
        motion = self.geometry.motions.get(number)
        return motion is not None and math.hypot(motion.x, motion.y) > OVERLAP

    def describe(self, pattern: Pattern) -> Any:
        """Return a pattern with its interactions by label, and its sites by the action at each."""
        repertoire = self._agent.repertoire
        kind, *numbers = map(int, pattern)

        def label(number: int) -> str:
            return {UNKNOWN: "(unknown)", VISITED: "(visited)"}.get(number) or repertoire.labels[
                number
            ]

        if kind == AFTER:
            return {"after": list(map(label, numbers))}
        if kind == AT:
            return {"at": label(numbers[0])}
        actions = [repertoire.interactions[repertoire.outcomes[a][0]].action for a in numbers[::2]]
        return {"around": dict(zip(actions, map(label, numbers[1::2]), strict=True))}

    def reset(self) -> None:
        """Forget every place."""
        self.places.clear()

    def _turned_sites(self) -> list[tuple[int, Point]]:
        """Return where the main action would reach after each turn on the spot."""
        action_of, ahead = self._agent.repertoire.action_of, self.sites[self.main_action()]
        return [
            (action_of[number], motion.to_start(ahead))
            for number, motion in self.geometry.motions.items()
            if action_of[number] not in self.sites and abs(motion.yaw) > OVERLAP
        ][:MAX_SITES]

    def _content(self, site: Point) -> int:
        """Return the latest interaction at a place, unless the body has lately stood there."""
        contents = self.places.at(site)
        if not contents:
            return UNKNOWN
        repertoire = self._agent.repertoire
        for number in contents:
            if self.enters(number):
                return VISITED
            if any(map(self.enters, repertoire.outcomes[repertoire.action_of[number]])):
                return number  # It has since failed to get in.
        return contents[0]

    def _find_site(self, action: int) -> None:
        counts = self.geometry.position_counts
        usual = max(self._agent.repertoire.outcomes[action], key=lambda n: counts.get(n, 0))
        position = self.geometry.positions.get(usual)
        if position is None or math.hypot(*position) < _WITHIN_BODY:
            self.sites.pop(action, None)
        elif action in self.sites or len(self.sites) < MAX_SITES:
            self.sites = dict(sorted({**self.sites, action: _centred(position)}.items()))
