import pytest

from eca_ros import make_world
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.interaction import Intended
from eca_ros.simulation import world as module


def test_a_tour_is_scored_from_the_true_pose():
    world = make_world("turtlebot", start="4,1,up")
    while world.scores()["tours"] < 1:
        if world.enact(Intended("feel_front_wall")).label == "feel_front_empty":
            assert world.enact(Intended("step")).label == "step"
        else:
            right = world.enact(Intended("feel_right_wall")).label == "feel_right_empty"
            world.enact(Intended("turn_right" if right else "turn_left"))
    scores = world.scores()
    assert (scores["contacts"], scores["bumps"], scores["feelings_right"]) == (0, 0, 1)
    assert scores["metres"] == pytest.approx(6, abs=0.1)
    assert world.scene.cell(world.pose[:2]) == (4, 1)


def test_a_wrong_feeling_is_counted():
    world = make_world("turtlebot", start="4,1,up")
    world.scorer.record("feel_left_wall")
    world.scorer.record("feel_front_wall")
    assert world.scores()["feelings_right"] == 0.5


def test_a_fault_that_never_clears_is_an_error(monkeypatch):
    monkeypatch.setattr(module, "GIVE_UP", 2.0)
    world = make_world("turtlebot")
    world.base.lidar = world.base.lidar._replace(dropout=1.0)
    with pytest.raises(InputError, match="cannot finish 'step': no beam"):
        world.enact(Intended("step"))
