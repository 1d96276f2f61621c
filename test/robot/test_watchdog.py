from hypothesis import given
from hypothesis import strategies as st

from eca_ros.robot.localization.odometry import STOP, Velocity
from eca_ros.robot.profile import DriveLimits
from eca_ros.robot.watchdog import (
    BRAKING,
    OLDEST,
    STALE,
    TIMEOUT,
    UNSTAMPED,
    Watchdog,
    WatchdogMonitor,
)

DRIVE = DriveLimits(max_speed=0.22, max_turn_rate=2.84)
GO = Velocity(0.1, 0.0)


def sent(watchdog, start, seconds):
    return [watchdog.tick(start + tick / 20) for tick in range(1, round(seconds * 20))]


def test_zero_follows_the_last_request_and_then_cmd_vel_is_left_alone():
    watchdog = Watchdog(DRIVE)
    assert watchdog.hear(STOP, 0.0, 0.0, allowed=True) is None
    assert watchdog.hear(GO, 0.0, 1.0, allowed=True) == GO
    ticks = sent(watchdog, 1.0, 2.0)
    assert (ticks.index(STOP) + 1) / 20 <= TIMEOUT + 0.051
    assert 3 <= ticks.count(STOP) <= BRAKING * 20 + 1
    assert ticks[-20:] == [None] * 20


def test_a_fast_simulation_times_out_by_its_own_clock():
    watchdog = Watchdog(DRIVE)
    watchdog.hear(GO, 0.0, 0.0, allowed=True)
    assert watchdog.tick(0.05, simulated_silence=0.5) == STOP


def test_old_requests_renew_nothing_and_become_a_fault_only_if_they_last():
    watchdog = Watchdog(DRIVE)
    watchdog.hear(GO, 0.0, 0.0, allowed=True)
    troubles = []
    for tick in range(1, 20):
        assert watchdog.hear(GO, 2.7, tick / 20, allowed=True) is None
        troubles.append(watchdog.trouble(tick / 20))
    assert (troubles[0], troubles[-1]) == ("", STALE)
    assert watchdog.tick(1.0) == STOP
    watchdog.hear(STOP, 0.0, 1.0, allowed=True)
    assert watchdog.trouble(1.0) == ""


@given(st.lists(st.tuples(st.floats(), st.floats(), st.floats(-1, 1), st.booleans()), max_size=30))
def test_whatever_is_requested_the_base_stays_within_limits_and_ends_standing(requests):
    watchdog, last = Watchdog(DRIVE), STOP
    for tick, (linear, angular, age, allowed) in enumerate(requests):
        if velocity := watchdog.hear(Velocity(linear, angular), age, tick / 20, allowed=allowed):
            assert abs(velocity.linear) <= 0.22
            assert abs(velocity.angular) <= 2.84
            assert velocity == STOP or (allowed and abs(age) <= OLDEST)
            last = velocity
    assert [last, *filter(None, sent(watchdog, len(requests) / 20, 0.5))][-1] == STOP


def test_the_body_blames_the_watchdog_only_for_requests_that_it_ignored():
    monitor = WatchdogMonitor()
    assert monitor.lost(0.0)
    monitor.hear(0.0)
    monitor.ask(0.0)
    assert not monitor.lost(1.0)
    monitor.ask(1.0)
    monitor.ask(1.05)
    assert monitor.lost(1.05)
    monitor.hear(1.1)
    assert not monitor.lost(1.1)
    assert monitor.lost(5.0)


def test_unstamped_requests_pass_only_as_a_live_stream():
    def passed(watchdog, times):
        return [watchdog.hear(GO, None, now, allowed=True) == GO for now in times]

    watchdog = Watchdog(DRIVE)
    assert passed(watchdog, [0.0, 0.11, 0.22, 0.33]) == [False, False, True, True]
    assert not any(passed(watchdog, [3 + backlog / 1000 for backlog in range(30)]))
    assert not any(passed(watchdog, [5.0, 6.0]))
    assert watchdog.trouble(6.9) == UNSTAMPED
