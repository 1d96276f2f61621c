"""What `eca analyze` costs for a noisy run, whose every explanation differs, as the run grows."""

import struct
import sys
import tempfile
from pathlib import Path

from benchmarks._processes import ECA, cost
from eca_ros.cli.output import print_table
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.bags.writer import BagWriter
from eca_ros.storage.messages import types

STEPS = 100_000

_ONLY_DECODING = """
import pathlib, sys
from rosbags.highlevel import AnyReader
with AnyReader([pathlib.Path(sys.argv[1])]) as reader:
    for connection, _, data in reader.messages():
        reader.deserialize(data, connection.msgtype)
"""


def record(folder: Path, steps: int = STEPS) -> Path:
    """Return the bag of a noisy run. With habits, most steps would have the same short reasons."""
    settings = ("--set", "noise=0.1", "--set", "habits=false")
    cost(*ECA, "run", "small_loop", *settings, "--steps", steps, "--out", folder)
    return folder / "bag"


def lengthen(source: Path, path: Path, times: int) -> Path:
    """Return a bag with the same steps several times over, numbered on. Living them is slow."""
    bag, writer, step = Bag(source), BagWriter(path), struct.Struct("<Q")
    run_id = next(bag.messages({"/run"})).message.run_id.encode()
    steps = bag.counts["/decision"]
    for lap in range(times):
        for topic, time, data in bag.records():
            message = bytearray(data)
            if topic.type not in {types.COUPLING, types.RUN}:
                at = data.index(run_id) + len(run_id) + 1
                at += (4 - at) % 8
                step.pack_into(message, at, step.unpack_from(data, at)[0] + lap * steps)
            writer.write(topic.name, topic.type, time + lap * 10**12, bytes(message))
    writer.close()
    return path


def analyze(bag: Path, page: Path) -> tuple[float, float, float]:
    """Return the processor time, the peak memory and the page's size, in seconds and megabytes."""
    return *cost(*ECA, "analyze", bag, "--out", page), page.stat().st_size / 1e6


def main() -> None:
    """Print the cost at two lengths, beside that of merely decoding the bag with rosbags."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        short = record(folder / "short", STEPS // 20)
        long = lengthen(short, folder / "long", 20)
        rows = [
            ("eca analyze", STEPS // 20, *analyze(short, folder / "short.html")),
            ("eca analyze", STEPS, *analyze(long, folder / "long.html")),
            ("rosbags, only decoding", STEPS, *cost(sys.executable, "-c", _ONLY_DECODING, long)),
        ]
    print_table(rows, ("", "interactions", "CPU seconds", "peak MB", "page MB"))
