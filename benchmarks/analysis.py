"""What `eca analyze` costs for a noisy run, whose every explanation differs, as the run grows."""

import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from eca_ros.analysis.runs import topics
from eca_ros.cli.output import print_table
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.bags.writer import BagWriter

STEPS = 100_000
ECA = (sys.executable, "-m", "eca_ros")

_ONLY_DECODING = """
import pathlib, sys
from rosbags.highlevel import AnyReader
with AnyReader([pathlib.Path(sys.argv[1])]) as reader:
    for connection, _, data in reader.messages():
        reader.deserialize(data, connection.msgtype)
"""


class Cost(NamedTuple):
    """Of a whole process, from its start."""

    cpu_seconds: float
    megabytes: float


def cost(*command: object) -> Cost:
    """Run a command, and return its processor time and its peak memory."""
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)


def record(folder: Path, steps: int = STEPS) -> Path:
    """Return the bag of a noisy run. With habits, most steps would have the same short reasons."""
    settings = ("--set", "noise=0.1", "--set", "habits=false")
    cost(*ECA, "run", "small_loop", *settings, "--steps", steps, "--out", folder)
    return folder / "bag"


def lengthen(source: Path, path: Path, times: int) -> Path:
    """Return a bag with the same steps several times over, numbered on. Living them is slow."""
    bag, writer, step = Bag(source), BagWriter(path), struct.Struct("<Q")
    run_id = next(bag.messages({"/run"})).message.run_id.encode()
    for lap in range(times):
        for topic, time, data in bag.records():
            message = bytearray(data)
            if topic.type not in {topics.COUPLING, topics.RUN}:
                at = data.index(run_id) + len(run_id) + 1
                at += (4 - at) % 8
                step.pack_into(message, at, step.unpack_from(data, at)[0] + lap * STEPS)
            writer.write(topic.name, topic.type, time + lap * 10**12, bytes(message))
    writer.close()
    return path


def analyze(bag: Path, page: Path) -> tuple[float, float, float]:
    """Return the processor time, the peak memory and the page's size, in seconds and megabytes."""
    return *cost(*ECA, "analyze", bag, "--out", page), page.stat().st_size / 1e6


def main() -> None:
    """Print the cost at three lengths, beside that of merely decoding the bag with rosbags."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        short, long = record(folder / "short", 1000), record(folder / "long")
        rows = [
            ("eca analyze", 1000, *analyze(short, folder / "short.html")),
            ("eca analyze", STEPS, *analyze(long, folder / "long.html")),
            ("rosbags, only decoding", STEPS, *cost(sys.executable, "-c", _ONLY_DECODING, long)),
            ("eca replay", STEPS, *cost(*ECA, "replay", long)),
        ]
        longest = lengthen(long, folder / "longest", 10)
        rows.append(("eca analyze", 10 * STEPS, *analyze(longest, folder / "longest.html")))
    print_table(rows, ("", "interactions", "CPU seconds", "peak MB", "page MB"))
