"""What a whole process costs, start-up included."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ECA = (sys.executable, "-m", "eca_ros")

# A child's peak memory includes its parent's, so a small process stands between.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


class Cost(NamedTuple):
    """Its processor time, and the most memory that it held."""

    cpu_seconds: float
    megabytes: int


def cost(*command: object, folder: Path | None = None) -> Cost:
    """Run a command, which must succeed."""
    words = [sys.executable, "-c", _MEASURE, *map(str, command)]
    seconds, kilobytes = map(float, subprocess.check_output(words, cwd=folder).split())
    return Cost(seconds, round(kilobytes / 1000))
