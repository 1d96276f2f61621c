"""Write test/fixtures/format-N for a new format version. An existing folder is never rewritten."""

import json
import shutil
import tempfile
from pathlib import Path

from eca_ros import live, make_agent, make_world, save_agent
from eca_ros.cli.main import main
from eca_ros.storage.agents.saved_agent import FORMAT_VERSION

LIVES = [
    ("eca", "small_loop", {"noise": 0.05}, 400),
    ("eca", "small_loop", {"spatial": False}, 200),
    ("eca", "gym:FrozenLake-v1", {}, 100),
    ("eca", "feeders", {}, 600),
    ("eca", "sight", {}, 200),
    ("eca", "tiger", {}, 1500),
    ("eca-paper", "small_loop", {}, 120),
    ("eca-sequential", "small_loop", {}, 60),
    ("eel", "small_loop", {}, 100),
    ("eel", "stripes", {}, 200),
    ("eel", "lorenz", {}, 1000),
    ("eel-paper", "stripes", {}, 100),
    ("eel-paper", "lorenz", {}, 500),
    ("random", "small_loop", {}, 10),
    ("grc", "stripes", {}, 200),
    ("brc", "stripes", {}, 200),
    ("rsa", "lorenz", {}, 100),
    ("fixed-delay", "lorenz", {}, 100),
    ("bump-and-turn", "small_loop", {}, 20),
    ("wall-following", "small_loop", {}, 20),
    ("frontier", "room", {}, 60),
]


def write_agents(folder: Path) -> None:
    """Save each agent with an intention pending, beside what it must know when it is loaded."""
    for name, world_name, parameters, steps in LIVES:
        world = make_world(world_name, **parameters)
        agent = make_agent(name, world.coupling)
        list(live(agent, world, steps))
        agent.intend()
        stem = "-".join([name, world_name.partition(":")[0], *parameters])
        save_agent(agent, folder / f"{stem}.eca")
        expected = {"world": world_name, "parameters": parameters, "age": agent.age}
        text = json.dumps({**expected, "knowledge": agent.knowledge()}, separators=(",", ":"))
        (folder / f"{stem}.json").write_text(f"{text}\n", encoding="utf-8")


def write_bag(folder: Path) -> None:
    """Record a resumed agent, so that the bag holds a saved agent too."""
    with tempfile.TemporaryDirectory() as scratch:
        main(["run", "--steps", "40", "--out", f"{scratch}/young"])
        main(["run", "--steps", "60", "--load", f"{scratch}/young", "--out", f"{scratch}/old"])
        shutil.copytree(f"{scratch}/old/bag", folder / "bag")


if __name__ == "__main__":
    fixtures = Path(__file__).resolve().parents[1] / f"test/fixtures/format-{FORMAT_VERSION}"
    fixtures.mkdir(parents=True)
    write_agents(fixtures)
    write_bag(fixtures)
