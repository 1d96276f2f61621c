"""Discovery with its default parameters, on seeds that nothing was tuned on."""

import numpy as np
import pytest

from benchmarks import _streams as streams
from eca_ros import Enacted, make_agent
from eca_ros.catalog import encode_agent
from eca_ros.worlds.streams.world import READ, reading

pytestmark = pytest.mark.acceptance

SEEDS = range(5000, 5005)


@pytest.mark.parametrize(
    ("make", "top", "targets"),
    [(streams.stripes, 60, [98, 90, 90]), (streams.bases, 5, [100, 95, 95])],
)
def test_patterns(make, top, targets):
    data = map(make, SEEDS)
    runs = [streams.scores(*streams.patterns_in(text), truth, top) for text, truth in data]
    print(f"\n{make.__name__}: mean {np.mean(runs, 0).round(1)}, least {np.min(runs, 0).round(1)}")
    assert (np.mean(runs, 0) >= targets).all()


def test_pure_noise_has_no_patterns():
    assert not any(streams.patterns_in(streams.bases(seed, lengths=())[0])[0] for seed in SEEDS)


@pytest.mark.parametrize(("make", "most_error"), [(streams.lorenz, 6.9 / 2), (streams.pulse, 3)])
def test_cycles(make, most_error):
    for signal, peaks in map(make, SEEDS):
        found = streams.cycles_in(signal)
        print(f"\n{len(found['events'])} of {len(peaks)}, error {found['forecast_error']}", end="")
        assert len(found["events"]) == pytest.approx(len(peaks), rel=0.01)
        assert found["forecast_error"] <= most_error


def test_the_ecg(shared):
    signal, beats, abnormal = streams.ecg(shared / "data/ecg")
    found = streams.cycles_in(signal)
    flagged, false = streams.alarms(found["unexpected"], abnormal)
    error = found["forecast_error"] / 0.36
    print(
        f"\n{len(found['events'])} beats, {error:.1f} ms, {flagged} flagged, {false} false alarms"
    )
    assert len(found["events"]) == pytest.approx(len(beats), rel=0.01)
    assert error <= 28
    assert flagged >= 30
    assert false <= 5


@pytest.mark.parametrize("senses", ["symbols", "signal"])
def test_the_agent_does_not_grow_with_its_stream(senses):
    if senses == "symbols":
        values = list(map(ord, streams.stripes(2000, occurrences=65_000)[0]))
    else:
        values = streams.lorenz(2000, 400_000)[0].tolist()
    agent, sizes = make_agent("eel", reading(senses)), []
    for start in range(0, 400_000, 100_000):
        agent.learn(Enacted(READ, sensed=tuple(values[start : start + 100_000])))
        sizes.append(len(encode_agent(agent)))
    assert sizes[-1] < 1.1 * sizes[0]
