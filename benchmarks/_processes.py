"""What a whole process costs, start-up included."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ECA = (sys.executable, "-m", "eca_ros")


class Cost(NamedTuple):
    """Its processor time, and the most memory that it held."""

    cpu_seconds: float
    megabytes: int


def cost(*command: object, folder: Path | None = None) -> Cost:
    """Run a command, which must succeed."""
    with subprocess.Popen([*map(str, command)], cwd=folder, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Cost(usage.ru_utime + usage.ru_stime, round(usage.ru_maxrss / 1000))
