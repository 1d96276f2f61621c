import numpy as np
import pytest
from robot_rig import masked, scan_of

from eca_ros.enaction.motion import Motion
from eca_ros.robot.profile import load_profile
from eca_ros.robot.sensing.local_map import LocalMap
from eca_ros.robot.sensing.view import View


def leg(distance, left=0.0):
    """A scan of a leg 4 cm thick, so far ahead and to the left."""
    return scan_of(lambda a: np.where(abs(distance * a - left) < 0.02, distance, 3.0), 1080, -np.pi)


def movers_in(*scans):
    profile = load_profile("tb3_burger")
    local_map = LocalMap(profile)
    for scan in scans:
        local_map.see(View(scan, profile), Motion())
    return len(local_map.movers.points)


@pytest.mark.parametrize("distance", [0.22, 0.5, 0.9])
def test_a_leg_moves_only_if_it_shifts_by_more_than_an_error_of_pose(distance):
    assert not movers_in(leg(distance), leg(distance, 0.03))
    assert movers_in(leg(distance), leg(distance, 0.1))


def test_a_leg_that_comes_out_of_a_posts_shadow_is_no_mover():
    assert not movers_in(masked(leg(0.6), np.inf, half_width=0.07), leg(0.6))
