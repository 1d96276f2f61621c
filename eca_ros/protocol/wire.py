"""What an agent and a body say to each other, and the times that both rely on."""

from __future__ import annotations

import os
from typing import NamedTuple

from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import MAX_NAME, Enacted, Intended

REPEAT = 0.25
"""Seconds between repeats of an unanswered intention."""
LEASE = 1.0
"""Seconds for which one intention keeps a body for its run."""
GAME_OVER = "the game is over"
"""The fault of a body that will enact nothing more. It ends the agent's run."""
RIVAL_AGENT = "another agent has this body; stop one, or give each pair its own namespace"
"""The fault for a second run, while the first holds the lease."""
REPLACED = "another agent has replaced this run"
"""The fault for a run that the body will never serve again. Its agent starts a new one."""

_REMEMBERED_IDS = 4096


class Announcement(NamedTuple):
    """What a body tells of itself on `coupling`."""

    id: str
    coupling: Coupling
    uses_odometry: bool = False


class Request(NamedTuple):
    """One step of one run, addressed to one body."""

    body_id: str
    run_id: str
    step: int
    intended: Intended


class Reply(NamedTuple):
    """A body's answer or, where `enacted` is None, the fault that holds it up."""

    run_id: str
    step: int
    stamp: int
    """Nanoseconds, in odometry's clock."""
    enacted: Enacted | None
    fault: str = ""


def new_id() -> str:
    """Return an id that no seed can repeat."""
    return os.urandom(16).hex()


def check_id(kind: str, name: str) -> None:
    """Refuse an id that is too long to keep."""
    if len(name) > MAX_NAME:
        raise InputError(f"a {kind} may have at most {MAX_NAME} characters, not {len(name):,}")


class RetiredIds:
    """The ids that were last retired. The oldest are forgotten, so that memory stays flat."""

    def __init__(self) -> None:
        self._ids: dict[str, None] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._ids

    def add(self, name: str) -> None:
        """Retire an id."""
        self._ids[name] = None
        if len(self._ids) > _REMEMBERED_IDS:
            del self._ids[next(iter(self._ids))]
