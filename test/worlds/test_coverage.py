import math

import numpy as np
import pytest

from eca_ros import InputError, Intended, make_world
from eca_ros.worlds.signal.lorenz import lorenz_z

WAIT, COVER = Intended("wait"), Intended("covered")


def after(waits, **settings):
    world = make_world("lorenz", **{"samples": 1000, **settings})
    for _ in range(waits):
        world.enact(WAIT)
    return world


def test_the_integration_is_of_the_fourth_order():
    def z(steps):
        constants = {"sigma": 10, "rho": 28, "beta": 8 / 3}
        return lorenz_z((0, 1, 1.05), [0.25 / steps] * (steps + 1), **constants)[-1]

    assert (z(100) - z(3200)) / (z(200) - z(3200)) == pytest.approx(16, rel=0.2)


def test_the_default_signal_has_1337_periods_from_valley_to_valley():
    assert len(make_world("lorenz").rises) - 1 == 1337


@pytest.mark.parametrize(
    ("start", "label", "length"),
    [(157, "failed", 10), (158, "covered", 50), (213, "covered", 50), (214, "failed", 10)],
)
def test_a_cover_is_effective_from_the_valley_until_the_peak(start, label, length):
    world = after(start)
    assert world.rises[1] == (158, 214)
    enacted = world.enact(COVER)
    assert enacted.label == label
    assert enacted.sensed == tuple(world.signal[start + 1 : start + 1 + length])
    earned = world.signal[start : start + 50].sum() if label == "covered" else 0
    assert enacted.reward == pytest.approx(earned)


def test_a_period_is_covered_only_once():
    world = after(160, cover_length=5)
    assert [world.enact(COVER).label for _ in range(2)] == ["covered", "failed"]
    assert world.scores()["accuracy"] == 50


def test_the_best_start_in_every_period_scores_100():
    world, now = after(0), 0
    for valley, peak in world.rises:
        best = max(range(valley, peak), key=lambda start: world.signal[start : start + 50].sum())
        while now < best:
            now += len(world.enact(WAIT).sensed)
        now += len(world.enact(COVER).sensed)
    while not world.finished:
        world.enact(WAIT)
    assert world.scores()["efficiency"] == pytest.approx(100)
    assert world.scores()["second_half_accuracy"] == 100
    with pytest.raises(InputError, match="over"):
        world.enact(WAIT)


def test_a_period_that_went_by_counts_against_efficiency():
    assert math.isnan(after(50).scores()["efficiency"])
    assert after(100).scores()["efficiency"] == 0


def test_noise_is_sensed_and_never_earned():
    clean, noisy = after(160).enact(COVER), after(160, noise=0.5).enact(COVER)
    assert noisy.reward == clean.reward
    assert np.subtract(noisy.sensed, clean.sensed).std() == pytest.approx(0.5, abs=0.15)


def test_the_time_scale_changes_in_mid_run():
    valleys = [valley for valley, _ in after(0, samples=20_000, time_scale=2).rises]
    early = sum(valley < 10_000 for valley in valleys)
    assert (len(valleys) - early) / early == pytest.approx(2, rel=0.15)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"dt": 0.5}, "diverges"), ({"samples": 10}, "no valley"), ({"column": "z"}, "set file")],
)
def test_an_impossible_game_is_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        after(0, **settings)
