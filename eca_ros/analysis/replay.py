"""Running an agent again on what it lived through, and finding the first decision that differs."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from eca_ros import catalog
from eca_ros.analysis.runs import topics
from eca_ros.analysis.runs.observations import Testimony, hear
from eca_ros.enaction.agent import Agent
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.explanation import Explanation
from eca_ros.enaction.interaction import Intended
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.messages import parsing, types

_ROUNDING = 1.5e-3
"""Explanations are rounded to 3 decimals, and another processor may round the other way."""


class Choice(NamedTuple):
    """An intention, with its reasons where they can be read."""

    intended: Intended
    explanation: Explanation | None


class Difference(NamedTuple):
    """The first step at which a replay and its recording part."""

    step: int
    what: str
    recorded: Choice
    replayed: Choice


@dataclass
class Replay:
    """One run, replayed as far as it goes."""

    testimony: Testimony
    agent: Agent | None = None
    """As it was after `steps`, unless there is a `difference`."""
    steps: int = 0
    """How many decisions came out as they were recorded."""
    decided: bool = False
    """Whether the bag holds any decision of this run."""
    difference: Difference | None = None
    lacks: str = ""
    """What kept the replay from going on."""

    def begin(self, trusted: str | None) -> None:
        """Make the agent as it was at the start, or say what that lacks."""
        run, flaw = self.testimony.run, self.testimony.flaw
        if run is None:
            absent = "the bag lacks the `run` message that says how the agent began"
            self.lacks = f"its `run` message is malformed: {flaw}" if flaw else absent
        elif run.agent == "human":
            self.lacks = "a person made its decisions"
        else:
            own = None if run.agent in catalog.AGENTS else trusted
            try:
                self.agent = catalog.restart_run(run, agent=own)
            except (InputError, TypeError) as error:
                self.lacks = str(error).replace("as the agent (", "with --agent (")
            # A saved state names its own agent, which need not be the one that `run` names.
            if self.agent and self.agent.name == "human":
                self.agent, self.lacks = None, "a person made its decisions"

    def take(self, agent: Agent, message: Any) -> None:
        """Compare the next decision, and then give the agent the recorded outcome."""
        step = self.steps + 1
        if message.step > step:
            self.lacks = _gap(step, message.step - 1)
            return
        recorded = Intended(message.intended, tuple(message.arguments.tolist()))
        replayed = Choice(agent.intend(), agent.explain())
        try:
            what = self._compare(step, recorded, replayed, message) or self._learn(agent, message)
        except InputError as error:
            what = f"the recorded outcome cannot be learned: {error}"
        if what:
            self.difference = Difference(step, what, Choice(recorded, _reasons(message)), replayed)
        else:
            self.steps = step

    def _compare(self, step: int, recorded: Intended, replayed: Choice, message: Any) -> str:
        if replayed.intended != recorded:
            return "the agent intends another interaction"
        if sent := self.testimony.contradicts_intention(step, recorded):
            return f"`intended` has {describe(sent)}, but `decision` has {describe(recorded)}"
        text = replayed.explanation.to_json() if replayed.explanation else ""
        if message.explanation and text != message.explanation:
            was = _reasons(message)
            if was is None:
                return "the recorded explanation is malformed"
            then, now = json.loads(was.to_json()), json.loads(text)
            if parts := [name for name in now if not _alike(then[name], now[name])]:
                return f"the agent intends the same, but its {' and '.join(parts)} differ"
        return ""

    def _learn(self, agent: Agent, message: Any) -> str:
        learned = parsing.read_learned(message)
        if learned is None:
            agent.interrupt()
        elif contradiction := self.testimony.contradicts_outcome(message.step, learned):
            return contradiction
        else:
            agent.learn(learned)
        return ""


def replay(
    path: Path, *, run: str | None = None, until: int | None = None, agent: str | None = None
) -> tuple[list[Replay], list[str]]:
    """Replay each run of a bag up to step `until`; return the replays and the bag's losses.

    `run` picks one by its number from 1, its namespace or its id. Nothing is published, and the
    only code that is loaded is that of installed agents and of `agent`, a `file.py:Class`.
    """
    bag = Bag(path)
    heard = hear(bag)
    replays = {key: Replay(heard[key]) for key in _pick(heard, run)}
    for each in replays.values():
        each.begin(agent)
    for topic, _, message in bag.messages(lambda topic: topic.type == types.DECISION):
        key = topics.run_key(topic, message.run_id)
        if key not in replays and run is None:
            replays[key] = Replay(Testimony(message.run_id, topics.namespace_of(topic)))
            replays[key].begin(agent)
        if key not in replays:
            continue
        each = replays[key]
        if not each.decided and not each.agent and message.step > 1:
            each.lacks = f"{each.lacks}; {_gap(1, message.step - 1)}"
        each.decided = True
        due = each.steps < message.step and each.steps != until
        if due and each.agent and not (each.difference or each.lacks):
            each.take(each.agent, message)
    for each in replays.values():
        _check_end(each, until)
    if not replays:
        raise InputError(f"{path} holds no run of an agent, so there is nothing to replay")
    ours = {each.agent.name for each in replays.values() if each.agent}
    if agent and ours and agent not in ours:
        raise InputError(
            f"{path} was recorded by {' and '.join(sorted(ours))}, which replay runs again; "
            "leave out --agent"
        )
    return list(replays.values()), bag.losses


def describe(intended: Intended) -> str:
    """Return an intention as people read it."""
    return f"{intended.label} {list(intended.arguments)}" if intended.arguments else intended.label


def _pick(heard: dict[topics.RunKey, Testimony], run: str | None) -> list[topics.RunKey]:
    if run is None:
        return list(heard)
    if run in (numbers := [str(number + 1) for number in range(len(heard))]):
        return [list(heard)[numbers.index(run)]]
    picked = [
        key
        for key, each in heard.items()
        if run.strip("/") == each.namespace.strip("/")
        or each.run_id == run
        or (len(run) >= 4 and each.run_id.startswith(run))
    ]
    if not picked:
        raise InputError(f"the bag has no run {run!r}; replay it without --run to list its runs")
    return picked


def _check_end(each: Replay, until: int | None) -> None:
    if each.difference or each.lacks or each.steps == until:
        return
    if not each.decided and each.testimony.answers:
        each.lacks = "the bag lacks the `decision` topic"
    elif until is not None:
        each.lacks = f"its decisions end at step {each.steps:,}, before step {until:,}"


def _gap(first: int, last: int) -> str:
    steps = f"decision of step {first:,}"
    steps = steps if first == last else f"decisions of steps {first:,} to {last:,}"
    return f"the bag lacks the {steps}" + (", as it began in mid-run" if first == 1 else "")


def _reasons(message: Any) -> Explanation | None:
    try:
        return Explanation.from_json(message.explanation)
    except (LookupError, RecursionError, TypeError, ValueError):
        return None


def _alike(then: Any, now: Any) -> bool:
    if isinstance(then, list) and isinstance(now, list):
        return len(then) == len(now) and all(map(_alike, then, now))
    if isinstance(then, float) and isinstance(now, int | float):
        return math.isclose(then, now, abs_tol=_ROUNDING) or (math.isnan(then) and math.isnan(now))
    return bool(then == now)
