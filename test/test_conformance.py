import random

import pytest

from eca_ros import Agent, Coupling, Enacted, Interaction, World, catalog
from eca_ros.conformance import ConformanceError, check_agent, check_world

FLOORS = ["small_loop", "free_loop", "food", "lesson_second", "gym:FrozenLake-v1"]
GAMES = ["stripes", "lorenz"]
HABITATS = {
    "eca": FLOORS,
    "eca-paper": FLOORS,
    "eca-sequential": FLOORS,
    "eel": FLOORS + GAMES,
    "eel-paper": GAMES,
    "random": FLOORS + GAMES,
    "grc": ["stripes"],
    "brc": ["stripes"],
    "rsa": ["lorenz"],
    "fixed-delay": ["lorenz"],
}


def test_every_agent_but_those_that_read_labels_is_checked():
    readers = {"human", "bump-and-turn", "wall-following", "frontier"}
    assert set(HABITATS) == set(catalog.AGENTS) - readers


@pytest.mark.parametrize("world", [*catalog.WORLDS, "gym:FrozenLake-v1"])
def test_world(world):
    check_world(world, steps=15 if world in {"turtlebot", "flat", "cones"} else 300)


@pytest.mark.parametrize(
    ("agent", "world"), [(agent, world) for agent, worlds in HABITATS.items() for world in worlds]
)
@pytest.mark.parametrize("seed", [0, 81])
def test_agent(agent, world, seed):
    check_agent(agent, world=world, seed=seed, steps=1200 if world == "lorenz" else 300)


class Steady(Agent):
    def choose(self):
        return self.repertoire.intentions[0]

    def assimilate(self, number, enacted):
        pass


class Unseeded(Steady):
    def choose(self):
        return random.SystemRandom().choice(self.repertoire.intentions)


class Reader(Steady):
    def choose(self):
        return self.repertoire.intentions[self.repertoire.numbers.get("turn_left", 0)]


class Forgetful(Steady):
    count = 0

    def choose(self):
        return self.repertoire.intentions[self.count % 7]

    def assimilate(self, number, enacted):
        self.count += 1

    def snapshot(self):
        return {}

    def restore(self, snapshot):
        pass


class Restless(Steady):
    def knowledge(self):
        return {"age": self.age}


class Lax(World):
    coupling = Coupling([Interaction("rest", action="rest", value=0)])

    def enact(self, intended):
        return Enacted("rest")


@pytest.mark.parametrize(
    ("agent", "promise"),
    [
        ("Unseeded", "one life"),
        ("Reader", "renaming"),
        ("Forgetful", "saved and loaded"),
        ("Restless", "learning off"),
    ],
)
def test_a_broken_agent_is_caught(agent, promise):
    with pytest.raises(ConformanceError, match=promise):
        check_agent(f"{__file__}:{agent}")


def test_a_broken_world_is_caught():
    with pytest.raises(ConformanceError, match="unknown label"):
        check_world(f"{__file__}:Lax")
