"""A world that senses symbols: `eca run examples/own_stream.py:Words --steps 3000`."""

import random

from eca_ros import Argument, Coupling, Enacted, Intended, Interaction, World

WORDS = (1, 2, 3, 4), (5, 6, 7, 8, 9)
VIEW = 12
STRETCH = Argument("start", 0, VIEW - 1), Argument("length", 1, VIEW)


class Words(World):
    """Words among noise. To point at a whole word is a hit."""

    coupling = Coupling(
        [
            Interaction("pass", "pass", 0),
            Interaction("hit", "point", 1, STRETCH),
            Interaction("miss", "point", -1, STRETCH),
        ],
        senses="symbols",
    )
    ahead: tuple[int, ...] = ()
    chance: random.Random | None = None
    hits = 0

    def enact(self, intended: Intended) -> Enacted:
        """Let one symbol pass, or all up to the end of the stretch, and show the next ones."""
        label, passed = "pass", 1
        if self.coupling.resolve(intended).action == "point":
            start, length = intended.arguments
            passed = min(start + length, VIEW)
            label = "hit" if self.ahead[start:passed] in WORDS else "miss"
        self.hits += label == "hit"
        self.ahead, self.chance = self.ahead[passed:], self.chance or random.Random(self.seed)
        while len(self.ahead) < VIEW:
            self.ahead += (*self.chance.choices(range(10), k=3), *self.chance.choice(WORDS))
        return Enacted(label, sensed=self.ahead[:VIEW])

    def scores(self) -> dict[str, float]:
        """Count the words that were found."""
        return {"hits": self.hits}
