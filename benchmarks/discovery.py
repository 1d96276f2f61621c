"""The CPU time and the memory of `eca discover`, on a million symbols or samples."""

import tempfile
from pathlib import Path
from pydoc_data.topics import topics

import numpy as np

from benchmarks import _streams as streams
from benchmarks._processes import ECA, cost
from eca_ros.cli.output import print_table

SIZE = 1_000_000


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
        rows = [
            [path.name, *cost(*ECA, "discover", path, "--out", f"{path}.out")]
            for path in sorted(folder.iterdir())
        ]
    print_table(rows, ["stream", "seconds", "MB"])
