import numpy as np
import pytest

from eca_ros.robot.sensing.grid import FREE, RESOLUTION, OccupancyGrid

NOWHERE = np.zeros(360, bool)


def swept(depth=0.5):
    grid = OccupancyGrid(1.0)
    grid.sweep(np.full(360, depth), NOWHERE)
    return grid


def test_the_unknown_begins_where_the_beams_end():
    assert np.abs(swept().frontier()) == pytest.approx(0.51, abs=RESOLUTION)


def test_rolling_moves_nothing_in_the_world():
    grid, point = swept(), 0.301 - 0.207j
    grid.occupy(np.array([point]))
    grid.roll_to(0.33 - 0.25j)
    assert grid.occupied()[1].tolist() == [point]
    assert np.abs(grid.frontier()) == pytest.approx(0.51, abs=RESOLUTION)


@pytest.mark.parametrize("away", [2.0, -1e4j])
def test_what_leaves_the_window_is_unknown_again(away):
    grid = swept()
    grid.occupy(np.array([0.3 + 0j]))
    grid.roll_to(away)
    grid.roll_to(0j)
    assert (grid.cells < FREE).all()


def test_doubt_takes_back_free_cells_but_no_obstacle():
    grid = swept()
    grid.occupy(np.array([0.4 + 0j]))
    grid.sweep(np.full(360, 0.2), ~NOWHERE)
    assert np.abs(grid.frontier()).min() == pytest.approx(0.2, abs=RESOLUTION)
    assert grid.occupied()[1].tolist() == [0.4]
