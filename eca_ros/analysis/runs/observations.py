"""What a bag says of each run apart from its decisions: its start, intentions and answers."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from eca_ros.analysis.runs import topics
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.loop import Run
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.messages import parsing, types

_TYPES = {types.COUPLING, types.RUN, types.INTENDED, types.ENACTED}


@dataclass
class Testimony:
    """One run. Repeats are kept only where they disagree."""

    run_id: str
    namespace: str
    run: Run | None = None
    flaw: str = ""
    """Why its `run` message cannot be used, if it has one that cannot."""
    uses_odometry: bool = False
    intentions: dict[int, tuple[Intended, ...]] = field(default_factory=dict)
    answers: dict[int, tuple[Enacted | None, ...]] = field(default_factory=dict)
    """By step; None for an answer that is malformed."""

    def contradicts_intention(self, step: int, decided: Intended) -> Intended | None:
        """Return what was sent at this step, if it is not what the agent decided."""
        return next((sent for sent in self.intentions.get(step, ()) if sent != decided), None)

    def contradicts_outcome(self, step: int, learned: Enacted) -> str:
        """Say how the body's answer differs from what the agent learned; empty if it does not."""
        answers = self.answers.get(step, ())
        if answers == (None,):
            return "the answer on `enacted` is malformed, and yet `decision` holds an outcome"
        for answer in filter(None, answers):
            for name, said, heard in zip(Enacted._fields, answer, learned, strict=True):
                from_odometry = name == "displacement" and (self.uses_odometry or said is None)
                if said != heard and not from_odometry:
                    return (
                        f"`enacted` has the {name} {said!r:.80}, but `decision` has {heard!r:.80}"
                    )
        return ""


def hear(bag: Bag) -> dict[topics.RunKey, Testimony]:
    """Read a bag's runs, in the order in which they began."""
    runs: dict[topics.RunKey, Testimony] = {}
    with_odometry = set()
    shared: dict[Any, Any] = {}  # Most steps repeat a few values, which are then stored once.

    def add(steps: dict[int, Any], step: int, value: object) -> None:
        if value not in (known := steps.get(step, ())):
            steps[step] = shared.setdefault((*known, value), (*known, value))

    for topic, _, message in bag.messages(lambda topic: topic.type in _TYPES):
        namespace = topics.namespace_of(topic)
        if topic.type == types.COUPLING:
            with_odometry |= {namespace} if message.uses_odometry else set()
            continue
        key = topics.run_key(topic, message.run_id)
        run = runs.get(key) or runs.setdefault(key, Testimony(message.run_id, namespace))
        if topic.type == types.INTENDED:
            add(run.intentions, message.step, parsing.read_intended(message))
        elif topic.type == types.RUN:
            try:
                run.run = parsing.read_run(message)
            except InputError as error:
                run.flaw = str(error)
        elif not message.fault:
            answer = None
            with suppress(InputError):
                answer = parsing.read_enacted(message)
            add(run.answers, message.step, answer)
    for run in runs.values():
        run.uses_odometry = run.namespace in with_odometry
    return runs
