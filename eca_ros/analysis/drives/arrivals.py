"""When a robot's messages would have arrived, but for the recorder's stalls and clock jumps.

A fault that hits every sensor at the same moment, while their stamps go on evenly, is the
recorder's. It must not be laid at the sensors' door, nor stretch the drive.
"""

from __future__ import annotations

import itertools
import struct
from array import array
from collections.abc import Callable, Collection, Iterator

import numpy as np

from eca_ros.analysis.runs.trace import Column
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.bags.records import Topic
from eca_ros.storage.messages.types import CLOCK

_STALL = 0.3
"""Seconds by which a silence or a change of lag must stand out."""
_PAUSE = 5.0
_SETTLING = 2.0
"""Seconds on each side of a silence in which the least lag is sought."""
_JITTER = 0.05
_MOST_NOTES = 5
_STAMPS = struct.Struct(">4xiI"), struct.Struct("<4xiI")


class Arrivals:
    """The timing of some topics, whose messages begin with a stamp. Times are in seconds."""

    def __init__(self, bag: Bag, names: Collection[tuple[str, str]]) -> None:
        wanted = {key: code for code, key in enumerate([("/clock", CLOCK), *names])}
        rows = array("d")
        for topic, time, data in bag.records(lambda each: (each.name, each.type) in wanted):
            if len(data) >= _STAMPS[0].size:
                sec, nanosec = _STAMPS[data[1] & 1].unpack_from(data)
                rows.extend((wanted[topic.name, topic.type], time / 1e9, sec + nanosec / 1e9))
        self._codes, recorded, self._stamps = np.frombuffer(rows).reshape(-1, 3).T.copy()
        self._times, self._skipped = recorded.copy(), np.zeros(len(recorded))
        self.notes: list[str] = []
        """What the recorder did, a sentence each."""
        self._mend()
        ticks = self._codes == 0
        times = _node_clock(self._times[ticks], self._stamps[ticks])(self._times)
        table = np.column_stack([recorded, times, self._skipped])
        self._rows: dict[tuple[str, str], Iterator[Column]] = {
            key: iter(table[self._codes == code]) for key, code in wanted.items()
        }

    def next(self, topic: Topic, time: int) -> tuple[float, float]:
        """Return when a topic's next message arrived, and what to take off its stamp.

        `time` is the recorder's, by which messages that the caller left out are passed over.
        """
        rows = self._rows[topic.name, topic.type]
        _, arrival, skipped = next(row for row in rows if row[0] == time / 1e9).tolist()
        return arrival, skipped

    def _mend(self) -> None:
        gaps = np.diff(self._times)
        if not (gaps > 0).any():
            return
        usual = float(np.median(gaps[gaps > 1e-3])) if (gaps > 1e-3).any() else 0.0
        breaks = np.flatnonzero((gaps > max(_STALL, 2.5 * usual)) | (gaps < -_STALL)) + 1
        stretches = [slice(*ends) for ends in itertools.pairwise([0, *breaks, len(self._times)])]
        backlogs = [self._spread_backlog(stretch) for stretch in stretches]
        jumps, pauses, events = np.zeros(len(self._times)), np.zeros(len(self._times)), []
        for (before, after), backlog in zip(
            itertools.pairwise(stretches), backlogs[1:], strict=True
        ):
            then, now, at = self._lags(before, -1), self._lags(after, 0), after.start
            changes = [now[code] - then[code] for code in now.keys() & then.keys()]
            silence = self._times[at] - self._times[at - 1]
            if changes and min(map(abs, changes)) > _STALL and min(changes) < silence + _STALL:
                jumps[at] = min(changes, key=abs)
                events.append((at, f"The recorder's clock jumped by {jumps[at]:+,.1f} s"))
            if abs(rest := silence - jumps[at]) > _PAUSE:
                pauses[at] = rest - usual
                events.append((at, f"Recording paused, or every clock jumped, by {rest:+,.1f} s"))
            elif backlog and not jumps[at]:
                events.append(
                    (at, f"The recorder, or its network, stalled for {gaps[at - 1]:.1f} s")
                )
        # The longest stretch keeps its times, so that its lag still shows a clock that is wrong.
        kept = max(stretches, key=lambda stretch: stretch.stop - stretch.start).start
        jumped, self._skipped = (each.cumsum() - each.cumsum()[kept] for each in (jumps, pauses))
        self._times -= jumped + self._skipped
        self._stamps -= self._skipped
        self.notes = [
            f"{text}, {self._times[at - 1] - self._times.min():,.1f} s in; that is left out."
            for at, text in events[:_MOST_NOTES]
        ]
        if len(events) > _MOST_NOTES:
            self.notes.append(f"The like happened {len(events) - _MOST_NOTES:,} more times.")

    def _lags(self, stretch: slice, end: int) -> dict[float, float]:
        """Return each topic's least lag near one end of a stretch."""
        times, codes = self._times[stretch], self._codes[stretch]
        lags, near = times - self._stamps[stretch], np.abs(times - times[end]) < _SETTLING
        return {code: lags[near & (codes == code)].min() for code in np.unique(codes[near])}

    def _spread_backlog(self, stretch: slice) -> bool:
        """Give the burst that may begin a stretch the lag of what follows it."""
        times, stamps, found = self._times[stretch], self._stamps[stretch], False
        for code, lag in self._lags(stretch, 0).items():
            own = np.flatnonzero(self._codes[stretch] == code)
            burst = own[: np.argmax(times[own] - stamps[own] < lag + _JITTER)]
            if (
                len(burst)
                and (np.diff(stamps[own[: len(burst) + 1]]) > 0).all()
                and (times[burst[-1]] - times[own[0]] < _STALL + 0.1 * np.ptp(stamps[burst]))
            ):
                times[burst], found = stamps[burst] + lag, True
        return found


def _node_clock(arrivals: Column, readings: Column) -> Callable[[Column], Column]:
    """Return what a node's clock read at each arrival: simulated time, where the bag has one.

    By the recorder's clock, a simulation that runs slowly would seem ever later.
    """
    passed = np.diff(readings, prepend=readings[:1]).clip(min=0).cumsum()  # A reset takes no time.
    arrivals = np.maximum.accumulate(arrivals)
    if not (passed.any() and np.ptp(arrivals)):
        return lambda times: times
    pace = passed[-1] / np.ptp(arrivals)

    def read(times: Column) -> Column:
        beyond = times - times.clip(arrivals[0], arrivals[-1])
        return np.asarray(np.interp(times, arrivals, readings[0] + passed) + pace * beyond)

    return read
