"""The motions of a body that leaves them to odometry, for a bag with no `decision` to say them."""

from __future__ import annotations

from array import array
from contextlib import suppress

import numpy as np

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.motion import Motion
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.messages import parsing
from eca_ros.storage.messages.types import ODOMETRY


class Track:
    """One namespace's `odom`, asked as the agent node asks it. Times are in nanoseconds."""

    def __init__(self, bag: Bag, namespace: str) -> None:
        wanted, rows = (f"{namespace}/odom", ODOMETRY), array("d")
        for _, arrival, message in bag.messages(lambda topic: (topic.name, topic.type) == wanted):
            with suppress(InputError):
                pose = parsing.read_odometry(message)
                rows.extend((arrival, parsing.read_stamp(message.header), *pose))
        table = np.frombuffer(rows).reshape(-1, 5)
        self._poses = table[:, 2:]
        self._arrivals, self._stamps = (np.maximum.accumulate(table[:, n]) for n in (0, 1))

    def before(self, arrival: int) -> Motion | None:
        """Return the newest pose that had arrived by then."""
        return self._pose(int(np.searchsorted(self._arrivals, float(arrival), "right")) - 1)

    def after(self, stamp: int) -> Motion | None:
        """Return the first pose that is stamped at or after `stamp`."""
        return self._pose(int(np.searchsorted(self._stamps, float(stamp))))

    def _pose(self, index: int) -> Motion | None:
        return Motion(*self._poses[index].tolist()) if 0 <= index < len(self._poses) else None
