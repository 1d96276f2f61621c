import pytest

from eca_ros.robot.sensing.freshness import Freshness


def warm(offset=0.0):
    freshness = Freshness("scan")
    assert all(freshness.admit(tick / 10 + offset, tick / 10) for tick in range(11))
    return freshness


def test_silence_is_named():
    assert "no message on scan yet" in Freshness("scan").trouble(0.0)
    assert "have stopped" in warm().trouble(1.5)


@pytest.mark.parametrize("offset", [0.78, -96 * 86_400, 1.8e9])
def test_a_sensors_clock_may_be_anywhere(offset):
    assert not warm(offset).trouble(1.4)


def test_a_backlog_is_dropped_until_it_has_caught_up():
    freshness = warm()
    assert not any(freshness.admit(tick / 10, 4.0) for tick in range(11, 35))
    assert "late" in freshness.trouble(4.0)
    assert freshness.admit(3.9, 4.0)
    assert not freshness.trouble(4.0)


def test_a_long_stall_does_not_make_its_backlog_new():
    freshness = warm()
    assert not any(freshness.admit(tick / 10, 60 + tick / 1000) for tick in range(11, 500))


def test_a_repeated_stamp_is_not_news():
    freshness = warm()
    assert not freshness.admit(1.0, 1.5)
    assert "do not advance" in freshness.trouble(1.5)


def test_a_sensor_whose_clock_was_set_back_recovers():
    freshness = warm(1000)
    admitted = [freshness.admit(tick / 10, tick / 10) for tick in range(11, 130)]
    assert not any(admitted[:90])
    assert admitted[-1]
