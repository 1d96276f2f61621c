"""The entry point: picks a command, and turns bad input into a short message and exit status 2."""

from __future__ import annotations

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from eca_ros import __version__
from eca_ros.cli.output import complain
from eca_ros.enaction.errors import InputError, unknown

COMMANDS = {
    "demo": "watch an agent learn, as real ROS 2 nodes",
    "lab": "watch an agent in the browser, and edit its world while it runs",
    "run": "the same run with no ROS, at full speed or in the live view",
    "analyze": "print a bag's scores and write its report",
    "replay": "run the agent again on a bag, and find the first decision that differs",
    "discover": "find the patterns in a text, or the cycles in a signal, with no answer key",
    "check": "say whether a live robot is ready, and what to change if not",
    "teach": "save an agent that knows a room, from the bag of a drive through it",
    "export": "write a map as a Gazebo world",
    "sweep": "many runs, one table",
}
BAD_INPUT = 2
INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see '{self.prog} --help'")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal may know only ASCII.
    try:
        status = _dispatch(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has gone, as with `| head`; Python must not fail again on its last flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (InputError, OSError) as error:
        complain(str(error))
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    return status


def _dispatch(arguments: Sequence[str]) -> int:
    parser = _Parser(prog="eca", description="Robots that learn from their own interactions.")
    parser.add_argument("--version", action="version", version=f"eca_ros {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    parsers = {
        name: commands.add_parser(name, help=job, description=f"{job[0].upper()}{job[1:]}.")
        for name, job in COMMANDS.items()
    }
    if not arguments or arguments[0].startswith("-"):
        parser.parse_args(arguments[:1] or ["--help"])
    name = arguments[0]
    if name not in COMMANDS:
        raise unknown("command", name, COMMANDS)
    # Only the chosen command is imported, so that each starts quickly.
    command = importlib.import_module(f"eca_ros.cli.{name}")
    command.configure(parsers[name])
    return int(command.execute(parsers[name].parse_args(arguments[1:])))
