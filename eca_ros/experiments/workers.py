"""Running trials in parallel: on this machine's cores, or on a Dask cluster."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Generator, Iterator, Mapping
from concurrent.futures import BrokenExecutor
from contextlib import closing
from typing import Any

import joblib

from eca_ros.enaction.errors import InputError
from eca_ros.experiments.trial import Trial, TrialResult, attempt

CONNECT_SECONDS = 10

Results = Generator[tuple[int, TrialResult], None, None]
_DIED = TrialResult(error="its process died, perhaps for lack of memory")


def _numbered(number: int, trial: Trial) -> tuple[int, TrialResult]:
    return number, attempt(trial)


def on_cores(trials: Mapping[int, Trial], jobs: int) -> Results:
    """Yield each trial's number and outcome as it ends. `jobs` 0 uses every core."""
    jobs = jobs or joblib.cpu_count()
    waiting = dict(trials)
    while waiting:
        started: dict[int, Trial] = {}
        try:
            with closing(_parallel(_dispatch(waiting, started), jobs)) as results:
                for number, outcome in results:
                    del started[number]
                    yield number, outcome
        except BrokenExecutor:
            # One dead process breaks the pool. Run alone, only its own trial dies again.
            for number, trial in sorted(started.items()):
                try:
                    yield from list(_parallel(iter([(number, trial)]), jobs))
                except BrokenExecutor:
                    yield number, _DIED


def _dispatch(waiting: dict[int, Trial], started: dict[int, Trial]) -> Iterator[tuple[int, Trial]]:
    for number in list(waiting):
        started[number] = waiting.pop(number)
        yield number, started[number]


def _parallel(trials: Iterator[tuple[int, Trial]], jobs: int) -> Results:
    # Batches would hold finished runs back from the journal while a long one goes on.
    parallel = joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*adjusting the input task iterator")
        yield from parallel(joblib.delayed(_numbered)(*each) for each in trials)


def on_cluster(trials: Mapping[int, Trial], address: str) -> Results:
    """Yield the same from a Dask cluster, which moves a dead worker's trials to the others."""
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'eca_ros[dask]'") from None
    # Its client logs a traceback for what is reported below in a line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        distributed.comm.get_address_host_port(address)
    except (ValueError, NotImplementedError) as error:
        raise InputError(f"--scheduler takes tcp://HOST:PORT, not {address!r}") from error
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from error
    with client:
        futures = client.map(attempt, list(trials.values()), pure=False)
        numbers = {future.key: number for future, number in zip(futures, trials, strict=True)}
        for future in distributed.as_completed(futures, loop=client.loop):
            if future.cancelled():
                raise InputError(f"lost the scheduler at {address}; run again to resume")
            yield numbers[future.key], _collect(future)


def _collect(future: Any) -> TrialResult:
    try:
        outcome: TrialResult = future.result()
    except Exception as error:  # noqa: BLE001
        return TrialResult(error=f"the cluster could not run it: {error!r:.500}")
    future.release()
    return outcome
