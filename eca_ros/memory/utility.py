"""Selection by utility: a bounded memory that keeps what has lately been of most use."""

from __future__ import annotations

import heapq
from collections.abc import Hashable, Iterator, Mapping
from typing import Any, Generic, TypeVar

from eca_ros.enaction.state import Transient

K = TypeVar("K", bound=Hashable)

# A power of two, so that rescaling rounds nothing.
_RESCALE = 2.0**256


class UtilityMemory(Generic[K]):
    """Keys with utilities that follow EEL's eq. 6, u <- forgetting * u + gain.

    `decay` is the first term and `reinforce` the second; both take constant time. `trim` then
    evicts down to `capacity`, in logarithmic time a key: the least useful first, the oldest on
    ties, and a protected key only when no other is left. Keys iterate from oldest to newest.
    """

    _scale: float
    """A utility is weight / scale: growing the scale decays every key at once."""
    _weights: dict[K, float]
    _protected: set[K]
    _heap: Transient[list[tuple[bool, float, int, K]]]
    """Each key has an entry no higher than its true rank; `weakest` corrects those it meets."""

    def __init__(self, capacity: int, forgetting: float) -> None:
        if not 0 < forgetting <= 1:
            raise ValueError(f"forgetting must be above 0 and at most 1, not {forgetting}")
        self.capacity = capacity
        self.forgetting = forgetting
        self._scale, self._weights, self._protected = 1.0, {}, set()
        self.restored()

    def restored(self) -> None:
        """Rebuild the order of eviction."""
        self._births = {key: birth for birth, key in enumerate(self._weights)}
        self._born = len(self._births)
        self._rebuild()

    def __len__(self) -> int:
        return len(self._weights)

    def __contains__(self, key: object) -> bool:
        return key in self._weights

    def __iter__(self) -> Iterator[K]:
        return iter(self._weights)

    def utility(self, key: K) -> float:
        """Return the utility of `key`; 0 for one that is not held."""
        return self._weights.get(key, 0.0) / self._scale

    def ranked(self) -> list[K]:
        """Return the keys from most to least useful."""
        return sorted(self._weights, key=self._weights.__getitem__, reverse=True)

    def decay(self, steps: int = 1) -> None:
        """Let time pass for every key."""
        self._scale /= self.forgetting**steps
        if self._scale > _RESCALE:
            self._scale /= _RESCALE
            self._weights = {key: weight / _RESCALE for key, weight in self._weights.items()}
            self._rebuild()

    def reinforce(self, key: K, gain: float = 1.0) -> None:
        """Add `gain` to the utility of `key`, which starts from 0 if it is new."""
        weight = self._weights.get(key)
        self._weights[key] = (weight or 0.0) + gain * self._scale
        if weight is None:
            self._births[key] = self._born
            self._born += 1
        if weight is None or gain < 0:
            self._enqueue(key)

    def protect(self, key: K) -> None:
        """Keep a held key for as long as any unprotected one can go instead."""
        if key in self._weights:
            self._protected.add(key)

    def release(self, key: K) -> None:
        """Undo `protect`."""
        if key in self._protected:
            self._protected.remove(key)
            self._enqueue(key)

    def discard(self, key: K) -> None:
        """Forget `key`, if it is held."""
        if self._weights.pop(key, None) is not None:
            del self._births[key]
            self._protected.discard(key)

    def weakest(self) -> K:
        """Return the key that would be evicted next. The memory must not be empty."""
        heap = self._heap
        while True:
            entry = heap[0]
            key = entry[3]
            if self._births.get(key) != entry[2]:
                heapq.heappop(heap)
            elif (rank := self._rank(key)) != entry:
                heapq.heapreplace(heap, rank)
            else:
                return key

    def trim(self) -> list[K]:
        """Evict down to `capacity`, and return the keys that went."""
        evicted = []
        while len(self._weights) > self.capacity:
            evicted.append(self.weakest())
            self.discard(evicted[-1])
            heapq.heappop(self._heap)
        return evicted

    def _rank(self, key: K) -> tuple[bool, float, int, K]:
        return key in self._protected, self._weights[key], self._births[key], key

    def _enqueue(self, key: K) -> None:
        heapq.heappush(self._heap, self._rank(key))
        if len(self._heap) > 2 * len(self._weights) + 16:
            self._rebuild()

    def _rebuild(self) -> None:
        self._heap = [self._rank(key) for key in self._weights]
        heapq.heapify(self._heap)


def from_format_1(saved: Mapping[str, Any]) -> dict[str, Any]:
    """Return the state of a `UtilityMemory` that 0.1.0 saved."""
    return {
        "_scale": saved["scale"],
        "_weights": [[key, weight] for key, weight, _ in saved["items"]],
        "_protected": [key for key, _, protected in saved["items"] if protected],
    }
