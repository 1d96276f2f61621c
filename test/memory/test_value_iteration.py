import pytest

from eca_ros.memory.value_iteration import Sweep


def test_backups_spread_over_many_steps_reach_the_discounted_values():
    values, sweep, backed_up = [0.0] * 5 + [1.0], Sweep(), []

    def backup(place):
        backed_up.append(place)
        before, values[place] = values[place], 0.5 * values[place + 1]
        return values[place] - before

    for place in [0, 1, 2, 3, 4, 0]:
        sweep.add(place)
    for _ in range(13):
        sweep.run(backup, 2)
    assert values == pytest.approx([0.5 ** (5 - place) for place in range(6)])
    backed_up.clear()
    sweep.discard(1)
    sweep.run(backup, 4, tolerance=1e-9)
    assert backed_up == [2]
