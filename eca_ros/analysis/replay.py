"""Running an agent again on what it lived through, and finding the first decision that differs."""

from __future__ import annotations

import json
import math
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from eca_ros import __version__, catalog
from eca_ros.analysis.runs import topics
from eca_ros.analysis.runs.exchange import Exchange, read_exchanges
from eca_ros.enaction.agent import Agent
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.explanation import Explanation
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.bags.steps import Numbers, StepReader, Turn
from eca_ros.storage.messages import types

_ROUNDING = 1.5e-3
"""Explanations are rounded to 3 decimals, and another processor may round the other way."""
_MOST_AGREED = 512


class Choice(NamedTuple):
    """An intention, with its reasons where they can be read."""

    intended: Intended
    explanation: Explanation | None


class Divergence(NamedTuple):
    """The first step at which a replay and its recording part."""

    step: int
    what: str
    recorded: Choice
    replayed: Choice


@dataclass
class Replay:
    """One run, replayed as far as it goes."""

    exchange: Exchange
    rebuild: bool = False
    """Whether an agent of another version goes on learning once it would have chosen otherwise."""
    watching: bool = False
    """Whether it has come to that: it is given each recorded intention, and chooses none."""
    agent: Agent | None = None
    """As it was after `steps`, unless the replay has `ended` at a difference."""
    steps: int = 0
    """How many steps the agent has learned."""
    decided: bool = False
    """Whether the bag holds any decision of this run."""
    difference: Divergence | None = None
    lacks: str = ""
    """What kept the replay from going on."""
    _agreed: dict[str, Explanation] = field(default_factory=dict)

    def begin(self, trusted: str | None) -> None:
        """Make the agent as it was at the start, or say what that lacks."""
        run, flaw = self.exchange.run, self.exchange.flaw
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

    @cached_property
    def other_version(self) -> str:
        """The version of eca_ros that recorded the run, if it is not this one."""
        run = self.exchange.run
        return (run.version or "?") if run and run.version != __version__ else ""

    @property
    def ended(self) -> bool:
        """Whether the agent can be given no further step."""
        return bool(self.lacks or (self.difference and not self.watching))

    def take(self, agent: Agent, step: int, decision: tuple[Turn, Numbers, bool, str]) -> None:
        """Compare the next decision, and then give the agent the recorded outcome."""
        if step > self.steps + 1:
            self.lacks = _gap(self.steps + 1, step - 1)
            return
        turn, sensed, episode_ended, text = decision
        recorded, what = turn.intended or Intended(""), ""
        if not self.watching:
            if agent.intend() != recorded:
                what = "the agent intends another interaction"
                self.watching = self.rebuild and bool(self.other_version)
            elif not self.other_version:  # Another version words its reasons otherwise.
                what = self._compare(text, agent.explain())
            if what:
                self._differ(step, what, Choice(recorded, _reasons(text)), agent)
                if not self.watching:
                    return
        if what := self._learn(agent, step, turn, sensed, episode_ended):
            self.watching = False
            self._differ(step, what, Choice(recorded, _reasons(text)), agent)
        else:
            self.steps = step

    def _compare(self, recorded: str, replayed: Explanation) -> str:
        """Say how reasons differ. Those of a habit come again and again, and are compared once."""
        if self._agreed.get(recorded) is replayed:
            return ""
        if len(self._agreed) >= _MOST_AGREED:
            self._agreed.clear()
        what = _compare_reasons(recorded, replayed.to_json())
        if not what:
            with suppress(TypeError):
                hash(replayed)  # One that holds a list may change.
                self._agreed[recorded] = replayed
        return what

    def _differ(self, step: int, what: str, recorded: Choice, agent: Agent) -> None:
        if self.difference:  # It no longer chooses, and has no reasons to show.
            self.lacks = f"at step {step:,}, {what}"
        else:
            self.difference = Divergence(
                step, what, recorded, Choice(agent.intend(), agent.explain())
            )

    def _learn(self, agent: Agent, step: int, turn: Turn, sensed: Numbers, ended: bool) -> str:
        """Give the agent the outcome, or say why the bag's account of it cannot be right."""
        recorded = turn.intended
        if recorded and (sent := self.exchange.contradicts_intention(step, recorded)):
            return f"`intended` has {describe(sent)}, but `decision` has {describe(recorded)}"
        if turn.interrupted:
            agent.interrupt()
            return ""
        try:
            learned = _enacted(turn, sensed, ended)
            if contradiction := self.exchange.contradicts_outcome(step, learned):
                return contradiction
            if self.watching and recorded:
                agent.coupling.resolve(recorded)
                agent.pending = recorded
            agent.learn(learned)
        except InputError as error:
            return f"the recorded outcome cannot be learned: {error}"
        return ""


def replay(
    path: Path,
    *,
    run: str | None = None,
    until: int | None = None,
    agent: str | None = None,
    rebuild: bool = False,
) -> tuple[list[Replay], list[str]]:
    """Replay each run of a bag up to step `until`; return the replays and the bag's losses.

    `run` picks one by its number from 1, its namespace or its id. Nothing is published, and the
    only code that is loaded is that of installed agents and of `agent`, a `file.py:Class`.
    """
    bag = Bag(path)
    heard = read_exchanges(bag)
    replays = {key: Replay(heard[key], rebuild) for key in _pick(heard, run)}
    for each in replays.values():
        each.begin(agent)
    reader = StepReader(bag)
    runs = topics.Runs(lambda run_id, namespace: Replay(Exchange(run_id, namespace, reader)))
    runs.by_key = dict(replays)
    for record in bag.records(lambda topic: topic.type == types.DECISION):
        try:
            run_id, step, rest = reader.split(record)
            decision = reader.decision(rest)
        except ValueError:
            bag.undecoded[record.topic.name] += 1
            continue
        each = runs[record.topic, run_id]
        if not each.decided and not each.agent:
            each.begin(agent)
            each.lacks += f"; {_gap(1, step - 1)}" if step > 1 else ""
        each.decided = True
        if each.agent and step > each.steps != until and not each.ended:
            each.take(each.agent, step, decision)
    replays = runs.by_key if run is None else replays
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


@lru_cache(256)
def _enacted(turn: Turn, sensed: Numbers, ended: bool) -> Enacted:
    moved: Any = turn.displacement or None
    place: Any = turn.position or None
    reward = turn.reward[0] if turn.reward else None
    return Enacted(turn.label, place, moved, reward, sensed, ended).canonical()


def _pick(heard: dict[topics.RunKey, Exchange], run: str | None) -> list[topics.RunKey]:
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
    if each.ended or each.steps == until:
        return
    if not each.decided and each.exchange.answers:
        each.lacks = "the bag lacks the `decision` topic"
    elif until is not None:
        each.lacks = f"its decisions end at step {each.steps:,}, before step {until:,}"


def _gap(first: int, last: int) -> str:
    steps = f"decision of step {first:,}"
    steps = steps if first == last else f"decisions of steps {first:,} to {last:,}"
    return f"the bag lacks the {steps}" + (", as it began in mid-run" if first == 1 else "")


def _compare_reasons(recorded: str, replayed: str) -> str:
    if recorded in {"", replayed}:
        return ""
    was = _reasons(recorded)
    if was is None:
        return "the recorded explanation is malformed"
    then, now = json.loads(was.to_json()), json.loads(replayed)
    # A field that came after the bag was recorded is no difference.
    parts = [
        name for name in json.loads(recorded) if name in now and not _alike(then[name], now[name])
    ]
    return f"the agent intends the same, but its {' and '.join(parts)} differ" if parts else ""


def _reasons(text: str) -> Explanation | None:
    try:
        return Explanation.from_json(text)
    except (LookupError, RecursionError, TypeError, ValueError):
        return None


def _alike(then: Any, now: Any) -> bool:
    if isinstance(then, list) and isinstance(now, list):
        return len(then) == len(now) and all(map(_alike, then, now))
    if isinstance(then, float) and isinstance(now, int | float):
        return math.isclose(then, now, abs_tol=_ROUNDING) or (math.isnan(then) and math.isnan(now))
    return bool(then == now)
