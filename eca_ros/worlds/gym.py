"""A Gymnasium environment as a world."""

from __future__ import annotations

import contextlib
import hashlib
import importlib
import itertools
import math
import os
import random
import sys
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import gymnasium
import numpy as np
import yaml
from gymnasium import spaces

from eca_ros.enaction.coupling import Coupling
from eca_ros.enaction.errors import InputError, within
from eca_ros.enaction.interaction import Enacted, Intended, Interaction
from eca_ros.enaction.parameters import Parameters, parameter
from eca_ros.enaction.world import World
from eca_ros.storage.user_code import import_source
from eca_ros.storage.yaml_files import yaml_errors

MAX_ACTIONS = 4096
MAX_OBSERVED = 4096
RECENT_EPISODES = 100

_PACKAGES = {"popgym-": "popgym", "MiniGrid-": "minigrid", "BabyAI-": "minigrid"}
_LONGEST_SPELLED = 24


@dataclass(frozen=True)
class GymParameters(Parameters):
    """Which environment, and how it is made."""

    id: str = parameter(
        "FrozenLake-v1", "The environment's id; `module:ID` or `file.py:ID` imports that first."
    )
    options: str = parameter(
        "", "Keywords for `gymnasium.make`, as a YAML mapping such as `{is_slippery: false}`."
    )
    masks: bool = parameter(True, "Play a legal action in place of one that `action_mask` forbids.")


class GymWorld(World):
    """Each outcome is an action with the observation that followed it.

    When an episode ends the next starts at once, and the outcome holds its first observation.
    An action that the environment masks is never played: a legal one is drawn in its place.
    """

    Parameters = GymParameters
    parameters: GymParameters

    def __init__(self, *, seed: int = 0, parameters: GymParameters | None = None) -> None:
        super().__init__(seed=seed, parameters=parameters)
        self.environment = _make(self.parameters)
        try:
            self._actions = _actions(self.environment.action_space)
            self._spell = _speller(self.environment.observation_space)
        except InputError as error:
            self.environment.close()
            raise InputError(f"{self.parameters.id} cannot be a world: {error}") from None
        self.coupling = Coupling([Interaction(name, name, 0) for name in self._actions], open=True)
        self._random, self._masked = random.Random(f"mask {seed}"), 0
        self._mask = self._read_mask(*self.environment.reset(seed=seed))
        self._episodes, self._total, self._return = 0, 0.0, 0.0
        self._returns: deque[float] = deque(maxlen=RECENT_EPISODES)

    def enact(self, intended: Intended) -> Enacted:
        """Take one step of the environment."""
        action = self.coupling.resolve(intended).action
        played = action
        if self._mask is not None and (legal := self._legal(self._mask)) and action not in legal:
            played, self._masked = self._random.choice(legal), self._masked + 1
        answer = self.environment.step(self._actions[played])
        try:
            observation, paid, terminated, truncated, info = answer
            reward, ending = float(paid.item() if isinstance(paid, np.ndarray) else paid), ""
        except (TypeError, ValueError) as error:
            raise InputError(
                f"the step of {self.parameters.id} must return an observation, one reward, "
                f"terminated, truncated and info: {error}"
            ) from error
        self._total += reward
        self._return += reward
        if terminated or truncated:
            ending = "end:" if terminated else "timeout:"
            self._returns.append(self._return)
            self._episodes, self._return = self._episodes + 1, 0.0
            observation, info = self.environment.reset()
        self._mask = self._read_mask(observation, info)
        seen = self._spell(observation)
        if len(seen) > _LONGEST_SPELLED:
            seen = _digest(seen.encode())
        return Enacted(f"{action}:{ending}{seen}", reward=reward, episode_ended=bool(ending))

    def scores(self) -> dict[str, float]:
        """Return the episodes finished, the mean return of the last 100, and the total reward."""
        recent = sum(self._returns) / len(self._returns) if self._returns else math.nan
        scores = {"episodes": float(self._episodes), "return": recent, "reward": self._total}
        return scores | ({"masked": self._masked} if self._masked or self._mask is not None else {})

    def _read_mask(self, observation: Any, info: Any) -> Any:
        for source in (info, observation) if self.parameters.masks else ():
            if isinstance(source, Mapping) and "action_mask" in source:
                return source["action_mask"]
        return None

    def _legal(self, mask: Any) -> list[str]:
        """Read a mask with a flag for each action, or for each value of each part of one."""
        flags = _flags(mask, self.environment.action_space)
        sizes = [len(each) for each in _choices(self.environment.action_space)[0]]
        if len(flags) == sum(sizes):
            parts = iter(flags)
            flags = [*map(all, itertools.product(*([*itertools.islice(parts, n)] for n in sizes)))]
        if len(flags) != len(self._actions):
            raise InputError(
                f"the action_mask of {self.parameters.id} has {len(flags):,} flags for "
                f"{len(self._actions):,} actions; correct it, or set masks=false"
            )
        return list(itertools.compress(self._actions, flags))


def _flags(mask: Any, space: Any) -> list[bool]:
    if isinstance(mask, Mapping) and isinstance(space, spaces.Dict):
        return [flag for key in space.spaces for flag in _flags(mask.get(key, ()), space[key])]
    if isinstance(mask, tuple | list):
        return [flag for part in mask for flag in _flags(part, None)]
    return list(map(bool, np.ravel(mask).tolist()))


def _make(parameters: GymParameters) -> gymnasium.Env[Any, Any]:
    source, _, name = parameters.id.rpartition(":")
    package = next((to for start, to in _PACKAGES.items() if name.startswith(start)), None)
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    with within("options"), yaml_errors():
        options = yaml.safe_load(parameters.options) or {}
    if not isinstance(options, dict):
        raise InputError("options must be a YAML mapping, such as {is_slippery: false}")
    with contextlib.redirect_stdout(sys.stderr), warnings.catch_warnings():
        # Gymnasium's own filter shows this one, and its refusal then says the same again.
        warnings.filterwarnings("ignore", ".*is out of date", DeprecationWarning)
        if source:
            import_source(source)
        try:
            if package and not source:
                importlib.import_module(package)
            return gymnasium.make(name, **{"disable_env_checker": True, **options})
        except ImportError as error:
            fix = f"; install it with `pip install {package}`" if package else ""
            raise InputError(f"cannot make {name}: {error}{fix}") from error
        except KeyError as error:
            raise InputError(f"cannot make {name}: it knows no {error}; see its options") from error
        except (gymnasium.error.Error, TypeError, ValueError) as error:
            raise InputError(f"cannot make {name}: {error}") from error


def _actions(space: spaces.Space[Any]) -> dict[str, Any]:
    """Name every action of a space by the numbers that it is made of."""
    ranges, build = _choices(space)
    if math.prod(each.stop - each.start for each in ranges) > MAX_ACTIONS:
        raise InputError(f"it has more than {MAX_ACTIONS:,} actions")
    return {
        "a" + ",".join(map(str, numbers)): build(iter(numbers))
        for numbers in itertools.product(*ranges)
    }


def _choices(space: spaces.Space[Any]) -> tuple[list[range], Callable[[Iterator[int]], Any]]:
    """Return the range of each number in an action, and what builds the action from them."""
    if isinstance(space, spaces.Discrete):
        return [range(space.start, space.start + space.n)], next
    if isinstance(space, spaces.Tuple):
        parts = [_choices(part) for part in space.spaces]
        ranges = [each for inner, _ in parts for each in inner]
        return ranges, lambda numbers: tuple(build(numbers) for _, build in parts)
    if isinstance(space, spaces.Dict):
        ranges, build = _choices(spaces.Tuple(space.spaces.values()))
        return ranges, lambda numbers: dict(zip(space.spaces, build(numbers), strict=True))
    low: Any
    high: Any
    if isinstance(space, spaces.MultiDiscrete):
        low, high = space.start, space.start + space.nvec - 1
    elif isinstance(space, spaces.MultiBinary):
        low, high = np.zeros(space.shape, int), np.ones(space.shape, int)
    elif isinstance(space, spaces.Box) and space.low.dtype.kind in "biu":
        low, high = space.low, space.high
    else:
        raise InputError(
            f"its actions are a {type(space).__name__} that is not finite; "
            "wrap it so that they are whole numbers, as with DiscretizeAction"
        )
    ranges = [range(int(a), int(b) + 1) for a, b in zip(low.flat, high.flat, strict=True)]
    return ranges, lambda numbers: np.fromiter(numbers, space.dtype, low.size).reshape(low.shape)


def _speller(space: spaces.Space[Any]) -> Callable[[Any], str]:
    """Return a function that gives each observation of a finite space a text of its own."""
    if isinstance(space, spaces.Discrete):
        return lambda number: str(int(number))
    if isinstance(space, spaces.Dict | spaces.Tuple):
        inner = space.spaces.items() if isinstance(space, spaces.Dict) else enumerate(space.spaces)
        parts = [(key, _speller(part)) for key, part in inner]
        return lambda whole: ",".join([spell(whole[key]) for key, spell in parts])
    kind = "O" if space.dtype is None else space.dtype.kind
    if kind == "U":
        return lambda text: _digest(text.encode())
    if kind not in "biu" or space.shape is None:
        raise InputError(
            f"it observes a {type(space).__name__} that is not finite; "
            "wrap it so that it observes whole numbers, as with DiscretizeObservation"
        )
    size = math.prod(space.shape)
    if size > MAX_OBSERVED:
        raise InputError(f"it observes {size:,} numbers at once; the limit is {MAX_OBSERVED:,}")
    if size > _LONGEST_SPELLED // 2:
        return lambda array: _digest(np.asarray(array, space.dtype).tobytes())
    return lambda array: ",".join(map(str, np.asarray(array, int).ravel().tolist()))


def _digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=8).hexdigest()
