import math
import random
from statistics import stdev

import pytest

from eca_ros.analysis.statistics import estimate, holm, paired_p, proportion, score_estimate


@pytest.mark.parametrize(
    ("degrees", "t"), [(1, 12.706), (2, 4.303), (9, 2.262), (30, 2.042), (1000, 1.962)]
)
def test_students_t_is_that_of_the_tables(degrees, t):
    sample = range(degrees + 1)
    found = estimate(sample)
    error = stdev(sample) / math.sqrt(degrees + 1)
    assert (found.high - found.mean) / error == pytest.approx(t, abs=5e-4)


def test_an_interval_holds_the_true_mean_95_times_in_100():
    gauss = random.Random(0).gauss
    found = [estimate(gauss(3, 2) for _ in range(4)) for _ in range(4000)]
    assert sum(each.low < 3 < each.high for each in found) / 4000 == pytest.approx(0.95, abs=0.01)


def test_too_few_numbers_give_no_interval():
    assert estimate([]).n == 0
    one = estimate([math.nan, 2, math.inf])
    assert (one.n, one.mean, one.median) == (1, 2, 2)
    assert math.isnan(one.low)
    assert estimate([0.1] * 7)[1:] == (0.1,) * 6


def test_a_share_has_an_interval_even_when_all_succeed():
    assert proportion(48, 48) == (pytest.approx(0.926, abs=1e-3), 1)
    assert proportion(5, 10) == pytest.approx((0.237, 0.763), abs=1e-3)


def test_the_paired_test_gives_students_own_result():
    # The extra hours of sleep in his paper of 1908.
    assert paired_p([1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4]) == pytest.approx(0.00283, 0.01)


def test_differences_of_one_size_are_not_taken_for_certainty():
    assert paired_p([2.0, 2.0]) == 0.5
    assert paired_p([1, 1, 1, 1, 1, 0, 0]) == pytest.approx(2 / 32)
    assert paired_p([0, 0, 0]) == 1
    assert math.isnan(paired_p([3.0]))


def test_holm_raises_each_p_by_the_tests_that_are_left():
    adjusted = holm([0.04, math.nan, 0.01, 0.03])
    assert adjusted == pytest.approx([0.06, math.nan, 0.03, 0.06], nan_ok=True)


def test_an_interval_is_cut_to_what_the_score_can_be():
    assert estimate([0, 1, 1, 2]).low < 0 == score_estimate("bumps", [0, 1, 1, 2]).low
    assert score_estimate("recall", [90, 100, 100]).high == 100
    assert score_estimate("visited", [20, 30, 40]) == estimate([20, 30, 40])
