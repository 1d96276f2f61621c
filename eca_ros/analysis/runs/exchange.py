"""What agent and body sent each other in a recorded run, to check its decisions against."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from eca_ros.analysis.runs import topics
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import Enacted, Intended
from eca_ros.enaction.loop import Run
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.bags.records import Topic
from eca_ros.storage.bags.steps import StepReader, may_be_fault
from eca_ros.storage.messages import cdr, parsing, types

_TYPES = {types.COUPLING, types.RUN, types.INTENDED, types.ENACTED}
_INTENDED, _ENACTED = Topic("intended", types.INTENDED), Topic("enacted", types.ENACTED)


@dataclass
class Exchange:
    """One run. Messages stay bytes, and are decoded only where they are not those expected."""

    run_id: str
    namespace: str
    reader: StepReader
    run: Run | None = None
    flaw: str = ""
    """Why its `run` message cannot be used, if it has one that cannot."""
    uses_odometry: bool = False
    intentions: dict[int, tuple[bytes, ...]] = field(default_factory=dict)
    """By step, each different message; likewise `answers`."""
    answers: dict[int, tuple[bytes, ...]] = field(default_factory=dict)

    def contradicts_intention(self, step: int, decided: Intended) -> Intended | None:
        """Return what was sent at this step, if it is not what the agent decided."""
        for rest in self.intentions.get(step, ()):
            if rest != cdr.pack_intended(*decided):
                with suppress(InputError):
                    sent = parsing.read_intended(self.reader.decode(_INTENDED, rest))
                    if sent != decided:
                        return sent
        return None

    def contradicts_outcome(self, step: int, learned: Enacted) -> str:
        """Say how the body's answer differs from what the agent learned; empty if it does not."""
        sent = self.answers.get(step, ())
        if not sent or sent == _as_sent(learned):
            return ""
        answers = []
        for rest in sent:
            with suppress(InputError):
                answers.append(parsing.read_enacted(self.reader.decode(_ENACTED, rest)))
        if not answers:
            return "the answer on `enacted` is malformed, and yet `decision` holds an outcome"
        for answer in answers:
            for name, said, heard in zip(Enacted._fields, answer, learned, strict=True):
                from_odometry = name == "displacement" and (self.uses_odometry or said is None)
                if said != heard and not from_odometry:
                    return (
                        f"`enacted` has the {name} {said!r:.80}, but `decision` has {heard!r:.80}"
                    )
        return ""


def read_exchanges(bag: Bag) -> dict[topics.RunKey, Exchange]:
    """Read a bag's runs, in the order in which they began."""
    reader, with_odometry = StepReader(bag), set()
    runs = topics.Runs(lambda run_id, namespace: Exchange(run_id, namespace, reader))
    shared: dict[object, tuple[bytes, ...]] = {}  # Most steps repeat a few, then stored once.
    for record in bag.records(lambda topic: topic.type in _TYPES):
        topic = record.topic
        try:
            if topic.type == types.COUPLING:
                if bag.decode(record).uses_odometry:
                    with_odometry.add(topics.namespace_of(topic))
            elif topic.type == types.RUN:
                _take_run(runs[topic, (message := bag.decode(record)).run_id], message)
            else:
                run_id, step, rest = reader.split(record)
                run, asked = runs[topic, run_id], topic.type == types.INTENDED
                if asked or not (may_be_fault(rest) and bag.decode(record).fault):
                    steps = run.intentions if asked else run.answers
                    if rest not in (known := steps.get(step, ())):
                        steps[step] = shared.setdefault(known := (*known, rest), known)
        except ValueError:
            bag.undecoded[topic.name] += 1
    for run in runs.by_key.values():
        run.uses_odometry = run.namespace in with_odometry
    return runs.by_key


@lru_cache(256)
def _as_sent(enacted: Enacted) -> tuple[bytes]:
    return (cdr.pack_enacted(enacted),)


def _take_run(run: Exchange, message: object) -> None:
    try:
        run.run = parsing.read_run(message)
    except InputError as error:
        run.flaw = str(error)
