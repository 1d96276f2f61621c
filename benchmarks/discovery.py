"""The CPU time and the memory of `eca discover`, on a million symbols or samples."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from pydoc_data.topics import topics

import numpy as np

from benchmarks import _streams as streams
from eca_ros.cli.output import print_table

SIZE = 1_000_000


def measure(path: Path) -> tuple[float, int]:
    """Return the command's CPU seconds and its peak memory in MB."""
    command = [sys.executable, "-m", "eca_ros", "discover", path, "--out", f"{path}.out"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"eca discover failed on {path.name}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def main() -> None:
    """Run it on two texts and two signals."""
    manual = "".join(topics.values())
    wave = np.sin(0.6 * np.arange(SIZE)) + np.random.default_rng(0).normal(0, 0.05, SIZE)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "stripes.txt").write_text(streams.stripes(0, occurrences=170_000)[0][:SIZE])
        (folder / "english.txt").write_text((manual * 4)[:SIZE], "utf-8")
        np.savetxt(folder / "lorenz.csv", streams.lorenz(0, SIZE)[0], "%.4f")
        np.savetxt(folder / "ten-samples-a-cycle.csv", wave, "%.4f")
        rows = [[path.name, *measure(path)] for path in sorted(folder.iterdir())]
    print_table(rows, ["stream", "seconds", "MB"])
