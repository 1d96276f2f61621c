"""When in a rise to start: what the policies forecast together, and what a trial teaches them."""

from __future__ import annotations

import math
from typing import NamedTuple

from eca_ros.eel.policies import PolicyMemory
from eca_ros.eel.representation import Pattern
from eca_ros.eel.sampling import correlation

PHASE, LATEST, SUCCESS = range(3)
"""A decision vector: the share of the rise to wait, the most that is safe, the success rate."""

_SIGMA = 0.012
"""The width of eq. 9, over the last rise and fall."""
_NEAR = 0.15
"""Policies farther than the nearest by more than this have next to no weight."""
_FAR = 0.55
"""Beyond this distance a policy says nothing of the coming rise's length or reward."""
_SHARING = 1.5
"""The wider kernel, over durations alone, across which policies share a lesson."""
_RETREAT = 0.05
_RECOVERY = 0.0004
"""How far each success raises the latest safe phase again. This sets the rate of failures."""


class Rise(NamedTuple):
    """The coming rise, and how to cover it."""

    duration: float
    phase: float = 0.5
    latest: float = 1.0
    probability: float = 1.0
    """That of success, taken optimistically for a policy that is seldom used."""
    reward: float | None = None
    """What a success should earn, where a near policy knows."""


def forecast(policies: PolicyMemory, seen: Pattern) -> Rise:
    """Blend the policies by eq. 9, given the last rise and fall."""
    distances = [math.dist(seen, policy.pattern[:6]) for policy in policies]
    if not distances:
        return Rise(math.exp(seen[2]))
    nearest = min(distances)
    total = duration = phase = latest = probability = success = earned = 0.0
    for distance, policy in zip(distances, policies, strict=True):
        if distance < nearest + _NEAR:
            # Eq. 9 with γ = 0.5, written out as it is the inner loop.
            share = math.exp(-((distance - nearest) ** 2) / _SIGMA)
            share *= math.sqrt(policies.utility(policy) + 1e-9)
            vector = policy.vector
            total += share
            duration += share * policy.pattern[-1]
            phase += share * vector[PHASE]
            latest += share * vector[LATEST]
            success += share * vector[SUCCESS]
            probability += share * max(vector[SUCCESS], 1 / policy.count)
            earned += share * policy.expected_reward
    if nearest > _FAR:
        return Rise(math.exp(seen[2]), phase / total, latest / total)
    reward = earned / success if success else None
    return Rise(
        math.exp(duration / total), phase / total, latest / total, probability / total, reward
    )


def advance(policies: PolicyMemory, pattern: Pattern, step: float, successes: int) -> None:
    """After some successes, move the phase of every policy at a like time scale."""
    for vector, share in _neighbours(policies, pattern):
        vector[LATEST] = min(vector[LATEST] + share * successes * _RECOVERY, 1.0)
        vector[PHASE] = min(max(vector[PHASE] + share * step, 0.0), vector[LATEST])


def retreat(policies: PolicyMemory, pattern: Pattern, *, late: bool) -> None:
    """After a failure, move them away from it. Reward may grow right up to the peak's cliff."""
    for vector, share in _neighbours(policies, pattern):
        vector[PHASE] = min(
            max(vector[PHASE] + share * (-_RETREAT if late else _RETREAT), 0.0), 1.0
        )
        if late:
            vector[LATEST] += share * (vector[PHASE] - vector[LATEST])
        else:
            vector[LATEST] = max(vector[LATEST], vector[PHASE])


def _neighbours(policies: PolicyMemory, pattern: Pattern) -> list[tuple[list[float], float]]:
    durations = pattern[2::3]
    return [
        (policy.vector, correlation(math.dist(durations, policy.pattern[2::3]), _SHARING))
        for policy in policies
    ]
