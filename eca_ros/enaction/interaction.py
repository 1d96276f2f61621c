"""Primitive interactions: as a body offers them, as intended, and as enacted."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from eca_ros.enaction.errors import InputError
from eca_ros.enaction.motion import Motion, Point, wrap

MAX_NAME = 256
MAX_ARGUMENTS = 16
MAX_SENSED = 100_000
MAX_LENGTH = 1e9
MAX_VALUE = 1e100

_INT32 = 2**31
_MICRO = 1e6
_HALF_TURN = round(math.pi * _MICRO)


def _check_name(kind: str, name: str) -> None:
    if not isinstance(name, str) or not 0 < len(name) <= MAX_NAME or "\0" in name:
        raise InputError(f"{kind} must be text of 1 to {MAX_NAME} characters, not {name!r:.80}")


@dataclass(frozen=True, slots=True)
class Argument:
    """An integer argument of an interaction, from `low` to `high` inclusive."""

    name: str
    low: int
    high: int

    def __post_init__(self) -> None:
        _check_name("an argument's name", self.name)
        if not -_INT32 <= self.low <= self.high < _INT32:
            raise InputError(
                f"argument {self.name!r} needs 32-bit bounds with low <= high, "
                f"not {self.low} to {self.high}"
            )


@dataclass(frozen=True, slots=True)
class Interaction:
    """A primitive interaction. Those that share an action are its possible outcomes."""

    label: str
    action: str
    value: float
    arguments: tuple[Argument, ...] = ()

    def __post_init__(self) -> None:
        _check_name("a label", self.label)
        _check_name(f"the action of {self.label!r}", self.action)
        if not abs(float(self.value)) <= MAX_VALUE:
            raise InputError(f"the value of {self.label!r} must be finite, not {self.value}")
        if len(self.arguments) > MAX_ARGUMENTS:
            raise InputError(f"{self.label!r} has more than {MAX_ARGUMENTS} arguments")
        object.__setattr__(self, "value", float(self.value))
        object.__setattr__(self, "arguments", tuple(self.arguments))

    def to_data(self) -> dict[str, Any]:
        """Return this interaction as plain data, far sooner than `asdict` does."""
        arguments = [asdict(argument) for argument in self.arguments]
        return {
            "label": self.label,
            "action": self.action,
            "value": self.value,
            "arguments": arguments,
        }


class Intended(NamedTuple):
    """The interaction that an agent tries to enact."""

    label: str
    arguments: tuple[int, ...] = ()


class Enacted(NamedTuple):
    """The interaction that a body did enact.

    `position` is the paper's sigma and `displacement` the inverse of its tau. Both are measured
    from the pose at which the previous interaction ended. `reward` is None where the
    interaction's value is the reward.
    """

    label: str
    position: Point | None = None
    displacement: Motion | None = None
    reward: float | None = None
    sensed: tuple[float, ...] = ()
    episode_ended: bool = False

    def canonical(self) -> Enacted:
        """Check every number, and round geometry to 1e-6 so that all routes give the same ones."""
        label, position, displacement, reward, sensed, episode_ended = self
        if type(sensed) is tuple and len(sensed) == 1 and episode_ended is False:
            # Nearly every step on a signal is one plain sample, with nothing to convert.
            plain = position is None and displacement is None and reward is None
            if plain and type(sensed[0]) is float and abs(sensed[0]) <= MAX_VALUE:
                return self
        if position is not None:
            position = _position(*map(float, position))
        if displacement is not None:
            displacement = _displacement(*map(float, displacement))
        if reward is not None:
            reward = float(reward)
            if not abs(reward) <= MAX_VALUE:
                raise InputError(f"a reward must be finite, not {reward}")
        sensed = _sensed(sensed) if len(sensed) else ()
        fields = label, position, displacement, reward, sensed, bool(episode_ended)
        return tuple.__new__(Enacted, fields)


# A body on a grid has a few positions and motions, so each is checked once.
@lru_cache(maxsize=256)
def _position(*numbers: float) -> Point:
    if len(numbers) != 2:
        raise InputError(f"a position is (x, y), not {len(numbers)} numbers")
    return _length(numbers[0], "position"), _length(numbers[1], "position")


@lru_cache(maxsize=256)
def _displacement(*numbers: float) -> Motion:
    if len(numbers) != 3:
        raise InputError(f"a motion is (x, y, yaw), not {len(numbers)} numbers")
    x, y, yaw = numbers
    return Motion(_length(x, "displacement"), _length(y, "displacement"), _yaw(yaw))


def _length(number: float, field: str) -> float:
    if not -MAX_LENGTH <= number <= MAX_LENGTH:
        raise InputError(f"a {field} must be finite and within {MAX_LENGTH:g}, not {number}")
    return round(number * _MICRO) / _MICRO


def _yaw(angle: float) -> float:
    if not math.isfinite(angle):
        raise InputError(f"a displacement's yaw must be finite, not {angle}")
    micro = round(wrap(angle) * _MICRO)
    # A half turn comes out of a quaternion with either sign.
    return (_HALF_TURN if abs(micro) >= _HALF_TURN - 1 else micro) / _MICRO


def _sensed(numbers: tuple[float, ...]) -> tuple[float, ...]:
    if len(numbers) > MAX_SENSED:
        raise InputError(f"{len(numbers):,} numbers were sensed; the limit is {MAX_SENSED:,}")
    floats = tuple(map(float, numbers))
    if not math.hypot(*floats) <= MAX_VALUE:
        raise InputError("every sensed number must be finite")
    return floats
