"""How soon the `eca` command starts, ends a short run, and stops, by the wall clock."""

import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time

from benchmarks._processes import ECA
from eca_ros.cli.output import print_table

REPEATS = 3


def whole(words: list[str]) -> float:
    """Return the seconds that a command takes, in a folder of its own."""
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        subprocess.run(words, check=True, stdout=subprocess.DEVNULL, cwd=folder)
        return time.perf_counter() - began


def demo() -> tuple[float, float]:
    """Return the seconds to a demo's first interaction, and from Ctrl-C to its end."""
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        with subprocess.Popen(
            [*ECA, "demo", "--out", folder],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            start_new_session=True,
        ) as process:
            next(line for line in process.stdout or () if line.split()[0] == "1")
            first = time.perf_counter()
            os.killpg(process.pid, signal.SIGINT)
            process.communicate()
        return first - began, time.perf_counter() - first


def main() -> None:
    """Print the median wall-clock time of each."""
    commands = {
        "python, doing nothing": ([sys.executable, "-c", ""], REPEATS),
        "import eca_ros": ([sys.executable, "-c", "import eca_ros"], REPEATS),
        "eca --help": ([*ECA, "--help"], REPEATS),
        "eca run, 1,000 steps with bag and report": ([*ECA, "run"], REPEATS),
        "eca run stripes, a whole game": ([*ECA, "run", "stripes"], 1),
        "eca run turtlebot, 200 steps": ([*ECA, "run", "turtlebot", "--steps", "200"], 1),
        "eca demo, 1,000 steps": ([*ECA, "demo", "--steps", "1000"], 1),
    }
    rows = [
        (name, statistics.median(whole(words) for _ in range(repeats)))
        for name, (words, repeats) in commands.items()
    ]
    starts, stops = zip(*(demo() for _ in range(REPEATS)), strict=True)
    rows.append(("eca demo, to its first interaction", statistics.median(starts)))
    rows.append(("eca demo, from Ctrl-C to its end", statistics.median(stops)))
    print_table(rows, ("command", "seconds"))
