"""What the commands cost over the same loop in Python, in CPU time of whole processes.

`python -m benchmarks.command_costs [NAME...]` runs some of the rows.
"""

import math
import sys
import tempfile
from pathlib import Path

from benchmarks._processes import ECA, cost
from eca_ros.cli.output import print_table

LOOP = """
import sys
from eca_ros import catalog, live
world = catalog.make_world(sys.argv[1])
agent = catalog.make_agent(catalog.default_agent(world.coupling), world.coupling)
for _ in live(agent, world, int(sys.argv[2])):
    pass
"""
WIDE = """
from eca_ros import Coupling, Enacted, Interaction, World

class Wide(World):
    coupling = Coupling([Interaction(f"i{n}", f"a{n // 2}", n % 7 - 3) for n in range(20_000)])

    def enact(self, intended):
        return Enacted(intended.label)
"""
WHOLE_GAME = 10**9
CASES = {
    "small_loop": ("small_loop", 100_000),
    "lorenz": ("lorenz", WHOLE_GAME),
    "table": ("table.csv", 20),
    "coupling": ("wide.py:Wide", 20),
}


def write_inputs(folder: Path) -> None:
    """Write a 20 MB table of times and levels, and a world with 20,000 interactions."""
    with (folder / "table.csv").open("w") as file:
        file.write("time,level\n")
        file.writelines(f"{n / 100:.2f},{10 + math.sin(n / 30):.6f}\n" for n in range(1_150_000))
    (folder / "wide.py").write_text(WIDE)


def main(names: list[str] | None = None) -> None:
    """Print each command's cost, and its ratio to that of the loop."""
    rows = []
    with tempfile.TemporaryDirectory() as temporary:
        write_inputs(folder := Path(temporary))
        for name in names or CASES:
            world, steps = CASES[name]
            loop, _ = cost(sys.executable, "-c", LOOP, world, steps, folder=folder)
            commands = {"run": (world, "--steps", steps, "--out", name)}
            if steps > 20:
                commands["replay"] = (name,)
            for command, words in commands.items():
                seconds, megabytes = cost(*ECA, command, *words, folder=folder)
                rows.append((name, f"eca {command}", loop, seconds, seconds / loop, megabytes))
    print_table(rows, ("case", "command", "loop, s", "command, s", "ratio", "peak MB"))


if __name__ == "__main__":
    main(sys.argv[1:])
