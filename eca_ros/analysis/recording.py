"""Everything that the analysis takes from one bag, in one pass."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from eca_ros.analysis.runs import topics
from eca_ros.analysis.runs.collector import Collector
from eca_ros.analysis.runs.displacements import Track
from eca_ros.analysis.runs.trace import Trace
from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.motion import Motion
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.bags.records import Record
from eca_ros.storage.bags.steps import StepReader, may_be_fault
from eca_ros.storage.messages import parsing, types


@dataclass
class Recording:
    """A bag's runs, in the order in which they began."""

    bag: Bag
    traces: list[Trace]
    malformed: Counter[str]
    """For each topic, how many of its messages could not be used."""
    notes: list[str]
    """What held up the runs that enacted nothing, and what the recorder did wrong."""

    @property
    def interactions(self) -> int:
        """How many were enacted. Repeats and faults do not count."""
        return sum(map(len, self.traces))

    @property
    def losses(self) -> list[str]:
        """What could not be read, in this pass or in a later one for a robot's sensors."""
        return self.bag.losses + [
            f"Malformed messages on {name} were left out ({count:,})."
            for name, count in self.malformed.items()
        ]


def read_recording(path: Path, *, focus: range = range(0)) -> Recording:
    """Read a bag's runs. The explanations of the steps in `focus` are never thinned."""
    bag = Bag(path)
    steps = bag.listed(types.DECISION)
    if (
        0 < steps == bag.listed(types.INTENDED) == bag.listed(types.ENACTED)
        and bag.listed(types.RUN) == 1
    ):
        # With no repeat, fault, loss or interruption, the decisions say all that those two do.
        recording = _Sorter(bag, focus).read(decisions_only=True)
        if [(len(each), each.columns["step"][-1]) for each in recording.traces] == [(steps, steps)]:
            return recording
    return _Sorter(bag, focus).read()


class _Sorter:
    """Hands each message to the collector of its run."""

    def __init__(self, bag: Bag, focus: range) -> None:
        self.bag, self.focus = bag, focus
        self.collectors = topics.Runs(lambda run_id, namespace: Collector(run_id, namespace, focus))
        self.reader = StepReader(bag)
        self.couplings: dict[str, Coupling] = {}
        self.tracks: dict[str, Track | None] = {}
        """For each namespace whose body uses odometry, that odometry once it is needed."""
        self.malformed = Counter[str]()

    def read(self, *, decisions_only: bool = False) -> Recording:
        takers: dict[str, Callable[[Record], None]] = {
            types.COUPLING: self.take_coupling,
            types.RUN: self.take_run,
            types.INTENDED: self.take_intention,
            types.ENACTED: self.take_answer,
            types.DECISION: self.take_decision,
            types.TRUTH: self.take_truth,
            types.KNOWLEDGE: self.take_knowledge,
        }
        if decisions_only:
            del takers[types.INTENDED], takers[types.ENACTED]
        for record in self.bag.records(lambda topic: topic.type in takers):
            try:
                takers[record.topic.type](record)
            except ValueError:
                self.malformed[record.topic.name] += 1
        traces = [self.finish(collector) for collector in self.collectors.by_key.values()]
        faults = {fault: None for trace in traces if not len(trace) for fault in trace.faults}
        notes = [f"A run enacted nothing, as its body reported: {fault}" for fault in faults]
        return Recording(self.bag, list(filter(len, traces)), self.malformed, notes[:5])

    def take_coupling(self, record: Record) -> None:
        message, namespace = self.bag.decode(record), topics.namespace_of(record.topic)
        self.couplings[namespace] = parsing.read_coupling(message)
        if message.uses_odometry:
            self.tracks[namespace] = None

    def take_run(self, record: Record) -> None:
        message = self.bag.decode(record)
        self.collectors[record.topic, message.run_id].trace.run = parsing.read_run(message)

    def take_intention(self, record: Record) -> None:
        """Keep it undecoded: a decision repeats it and its answer, so most need never be."""
        run_id, step, _ = self.reader.split(record)
        collector = self.collectors[record.topic, run_id]
        if step not in collector.done:
            collector.intentions.setdefault(step, record)

    def take_answer(self, record: Record) -> None:
        run_id, step, rest = self.reader.split(record)
        collector = self.collectors[record.topic, run_id]
        if may_be_fault(rest) and (message := self.bag.decode(record)).fault:
            collector.add_fault(message)
        elif step not in collector.done and step not in collector.answers:
            collector.answers[step] = record
            collector.trace.coupling = self.couplings.get(collector.trace.namespace)

    def take_decision(self, record: Record) -> None:
        run_id, step, rest = self.reader.split(record)
        self.collectors[record.topic, run_id].add_decision(
            step, record.time, *self.reader.decision(rest)
        )

    def take_truth(self, record: Record) -> None:
        run_id, step, rest = self.reader.split(record)
        pose, with_scene = self.reader.truth(rest)
        collector = self.collectors[record.topic, run_id]
        collector.add_truth(step, pose, lambda: self.bag.decode(record), with_scene=with_scene)

    def take_knowledge(self, record: Record) -> None:
        message = self.bag.decode(record)
        self.collectors[record.topic, message.run_id].add_knowledge(message)

    def add_answers(self, collector: Collector) -> None:
        """Add the steps that have no decision."""
        namespace = collector.trace.namespace
        if namespace in self.tracks and collector.answers:
            self.tracks[namespace] = self.tracks[namespace] or Track(self.bag, namespace)
        track, ended = self.tracks.get(namespace), dict[int, Motion | None]()
        for step in sorted(collector.answers):
            record, asked = collector.answers.pop(step), collector.intentions.pop(step, None)
            intention = moved = None
            with suppress(ValueError):
                intention = asked and self.bag.decode(asked)
            try:
                if (message := self.bag.decode(record)).fault:
                    continue
                if track:
                    start = ended.pop(step - 1, None) or (asked and track.before(asked.time))
                    end = ended[step] = track.after(parsing.read_stamp(message.header))
                    moved = end.since(start) if start and end else None
                collector.add_answer(message, record.time, intention, moved)
            except ValueError:
                self.malformed[record.topic.name] += 1

    def finish(self, collector: Collector) -> Trace:
        self.add_answers(collector)
        trace = collector.trace
        announced = trace.coupling or self.couplings.get(trace.namespace)
        trace.coupling = trace.run.coupling if trace.run else announced
        return collector.finish()
