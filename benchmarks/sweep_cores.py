"""How much faster a sweep is on two cores than on one, from the command's start to its end."""

import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks._processes import ECA
from eca_ros.cli.output import print_table

SWEEP = """
agents: [eca, eca-paper]
worlds: [small_loop, large_loop]
parameters: {noise: [0, 0.1]}
seeds: 12
steps: 1000
scores: [settled, bumps, valence]
"""


def main() -> None:
    """Print both wall-clock times, and their ratio."""
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "sweep.yaml")
        file.write_text(SWEEP)
        for jobs in (1, 2):
            options = ["--jobs", str(jobs), "--out", f"{folder}/{jobs}", "--no-plots"]
            began = time.perf_counter()
            command = [*ECA, "sweep", str(file), *options]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            seconds[jobs] = time.perf_counter() - began
    rows = [(jobs, taken, seconds[1] / taken) for jobs, taken in seconds.items()]
    print_table(rows, ("cores", "seconds", "speed-up"))
