import copy
import random

import numpy as np
import pytest

from benchmarks._streams import (
    agreement,
    alarms,
    bases,
    cycles_in,
    lorenz,
    patterns_in,
    pulse,
    stripes,
)
from eca_ros import Enacted, make_agent
from eca_ros.catalog import decode_agent, encode_agent
from eca_ros.eel.discovery.parsing import Gaps, Parse, Text
from eca_ros.worlds.streams.world import READ, reading

NOISE = np.random.default_rng(0).normal(size=20_000)


def test_the_posterior_of_a_lone_match_follows_bayes():
    symbols = [0.0, 1.0, 2.0, 3.0] * 10 + [3.0, 2.0, 1.0, 0.0] + [0.0, 1.0, 2.0, 3.0] * 10
    parse = Parse(Text(symbols), [(2.0, 1.0, 0.0)])
    parse.infer({(2.0, 1.0, 0.0): 1e9}, Gaps({}, [1e9] * 7, [1e7] * 7))
    pattern, gap = 0.01, (0.99 / 4) ** 3
    assert parse.starts.tolist() == [41]
    assert parse.posteriors[0] == pytest.approx(pattern / (pattern + gap), rel=1e-4)


def test_the_stripes_patterns_are_found_with_no_feedback():
    text, truth = stripes(0, occurrences=5000)
    ranked, found = patterns_in(text)
    assert set(ranked[:45]) >= {pattern for _, pattern in truth}
    assert min(agreement(found, truth)) > 88


def test_motifs_come_first_and_noise_has_none():
    text, truth = bases(0, 20_000)
    assert patterns_in(text)[1] == truth
    assert patterns_in(bases(0, 20_000, lengths=())[0]) == ([], set())


def test_a_pattern_is_counted_in_every_window_though_it_is_learned_late():
    chance = random.Random(0)
    noise = "".join(chance.choices("abcdefgh", k=140_000))
    starts = [10, 65_470, *range(130_000, 139_000, 300)]
    for start in starts:
        noise = f"{noise[:start]}hgfedcbaabcd{noise[start + 12 :]}"
    assert patterns_in(noise)[1] == {(start, "hgfedcbaabcd") for start in starts}


def test_too_little_memory_keeps_the_most_useful_patterns():
    text, _ = stripes(0, occurrences=3000, zipf=1.5, shortest=4)
    few = patterns_in(text, policy_memory=10)[0]
    assert len(few) <= 10
    assert few[0] == patterns_in(text)[0][0]


@pytest.mark.parametrize("text", ["a", "ab" * 3, "a" * 5000, "abc" * 2000])
def test_a_degenerate_text_gives_occurrences_that_are_there_and_do_not_overlap(text):
    end = 0
    for start, pattern in sorted(patterns_in(text)[1]):
        assert start >= end
        assert text[start : (end := start + len(pattern))] == pattern


@pytest.mark.parametrize("unit", [1e-12, 1, 1e40])
def test_every_lorenz_peak_is_found_and_forecast_in_any_units(unit):
    z, peaks = lorenz(0, 30_000)
    summary = cycles_in(z * unit)
    assert np.abs(np.array(summary["events"]) - peaks).max() <= 1
    assert summary["forecast_error"] < 3


def test_a_second_hump_is_no_cycle_and_an_early_beat_is_one_surprise():
    intervals = np.random.default_rng(0).normal(100, 2, 150)
    intervals[[50, 51, 100, 101]] = 70, 130, 65, 120
    signal, peaks = pulse(0, intervals)
    summary = cycles_in(signal)
    assert len(summary["events"]) == 150
    assert alarms(summary["unexpected"], peaks[[50, 100]]) == (2, 0)


def test_a_change_of_pace_is_a_surprise_that_passes():
    phase = np.repeat([1 / 50, 1 / 35, 1 / 120], [5000, 3500, 6000]).cumsum()
    summary = cycles_in(np.sin(2 * np.pi * phase) + 0.05 * NOISE[: len(phase)])
    assert len(summary["events"]) == 250
    since = [min(abs(each - 5000), abs(each - 8500)) for each in summary["unexpected"]]
    assert len(since) >= 2
    assert max(since) < 10 * 120


@pytest.mark.parametrize(
    "signal", [NOISE, NOISE.cumsum(), np.diff(NOISE, 3), np.ones(3000), np.ones(1)]
)
def test_no_rhythm_gives_no_cycles(signal):
    summary = cycles_in(signal)
    assert (summary["events"], summary["forecast"]) == ([], None)


def test_a_given_period_finds_a_rhythm_too_short_to_measure():
    wave = np.sin(np.arange(300) * np.pi / 50)
    assert cycles_in(wave, period=90)["events"] == [25, 125, 225]


@pytest.mark.parametrize("senses", ["symbols", "signal"])
def test_neither_the_size_of_a_block_nor_saving_changes_what_is_learned(senses):
    text = stripes(0, occurrences=800, patterns=8)[0]
    values = tuple(map(ord, text)) if senses == "symbols" else tuple(pulse(0)[0][:5000])
    whole = make_agent("eel", reading(senses), policy_memory=20)
    parts = copy.deepcopy(whole)
    whole.learn(Enacted(READ, sensed=values))
    for start in range(0, len(values), 777):
        parts.learn(Enacted(READ, sensed=values[start : start + 777]))
        parts = decode_agent(encode_agent(parts))
    assert whole.knowledge()["policies"]
    assert parts.knowledge() == whole.knowledge()
