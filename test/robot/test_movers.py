import numpy as np
import pytest
from robot_rig import scan_of

from eca_ros.enaction.motion import Motion
from eca_ros.robot.profile import load_profile
from eca_ros.robot.sensing.local_map import LocalMap
from eca_ros.robot.sensing.view import View


def movers_after_a_shift(distance, metres):
    """See a leg 4 cm thick ahead, and then so many metres to the left of there."""
    profile = load_profile("tb3_burger")
    local_map = LocalMap(profile)
    for shift in (0.0, metres):

        def ranges(angles, shift=shift):
            return np.where(np.abs(distance * angles - shift) < 0.02, distance, 3.0)

        local_map.see(View(scan_of(ranges, 1080, -np.pi), profile), Motion())
    return local_map.movers.points


@pytest.mark.parametrize("distance", [0.22, 0.5, 0.9])
def test_a_small_error_of_pose_makes_no_leg_a_mover_however_near(distance):
    assert not len(movers_after_a_shift(distance, 0.03))


@pytest.mark.parametrize("distance", [0.22, 0.5, 0.9])
def test_a_leg_that_crosses_the_beams_is_a_mover(distance):
    assert len(movers_after_a_shift(distance, 0.1))
