"""Each task's stated optimum and trivial valence, computed again from its rules."""

import numpy as np
import pytest

from eca_ros import Intended, live, make_agent, make_world

TASKS = [
    "cheese", "tiger", "blind_grid", "rock_paper_scissors", "kuhn_poker", "woods101", "maze6",
    "coloured_room", "heaven_hell",
]  # fmt: skip


def matrices(world):
    """For each interaction, the probability of it and of each next state, from each state."""
    index = {state: n for n, state in enumerate(world.states())}
    chances = {label: np.zeros((len(index), len(index))) for label in world.coupling.by_label}
    for (state, action), transitions in world.table.items():
        for each in transitions:
            chances[world.label(action, each)][index[state], index[each.state]] += each.probability
    return np.array(list(chances.values()))


def optimum(world):
    """Relative value iteration over every belief that can be reached, to six decimal places."""
    chances, interactions = matrices(world), world.coupling.interactions
    start = np.array([state in world.starts() for state in world.states()])
    beliefs, index, edges = [start / start.sum()], {}, []
    for source, belief in enumerate(beliefs):
        joint = belief @ chances
        for number in np.flatnonzero(likelihoods := joint.sum(1)):
            after = joint[number] / likelihoods[number]
            target = index.setdefault(after.round(6).tobytes(), len(beliefs))
            if target == len(beliefs):
                beliefs.append(after)
            pair = source * len(world.actions) + world.actions.index(interactions[number].action)
            edges.append((pair, target, likelihoods[number], interactions[number].value))
    pairs, targets, likelihoods, rewards = map(np.array, zip(*edges, strict=True))
    values = np.zeros(len(beliefs))
    for _ in range(5000):
        totals = np.bincount(pairs, likelihoods * (rewards + values[targets]))
        gains = totals.reshape(len(beliefs), -1).max(1) - values
        if np.ptp(gains) < 1e-6:
            return gains[0]
        values += (gains - gains[0]) / 2  # Half steps, or a periodic task would never converge.
    raise AssertionError("value iteration did not converge")


def trivial(world):
    """The best long-run reward of the uniform policy and of each single action."""
    chances, interactions = matrices(world), world.coupling.interactions
    start = np.array([state in world.starts() for state in world.states()])
    values, gains = np.array([each.value for each in interactions]), []
    for allowed in (world.actions, *([action] for action in world.actions)):
        taken = np.array([each.action in allowed for each in interactions]) / len(allowed)
        lazy = (np.tensordot(taken, chances, 1) + np.eye(len(start))) / 2
        lasting = start / start.sum() @ np.linalg.matrix_power(lazy, 2**16)
        gains.append(lasting @ ((taken * values) @ chances.sum(2)))
    return max(gains)


@pytest.mark.parametrize("name", TASKS)
def test_the_optimum_and_the_trivial_valence_follow_from_the_rules(name):
    world = make_world(name)
    for transitions in world.table.values():
        assert sum(each.probability for each in transitions) == pytest.approx(1)
    assert world.best_valence == pytest.approx(optimum(world), abs=1e-4)
    assert world.trivial_valence == pytest.approx(trivial(world), abs=1e-4)


@pytest.mark.parametrize("length", [10, 30])
def test_the_t_maze_is_scored_from_earning_nothing(length):
    world = make_world("t_maze", length=length)
    assert world.best_valence == pytest.approx(optimum(world), abs=1e-4)
    assert trivial(world) <= world.trivial_valence


def test_load_unload_is_scored_against_a_cart_that_never_turns_early():
    world = make_world("load_unload")
    # Even a cart that knew its state would need 14 moves, each made nine times in ten.
    assert world.best_valence == pytest.approx(0.9 / 14, abs=1e-4)
    assert world.trivial_valence == pytest.approx(trivial(world), abs=1e-4)
    label, earned = "right:road:0", []
    for _ in range(20_000):
        _, seen, reward = world.enact(Intended(label)).label.split(":")
        label = {"load": "right:road:0", "unload": "left:road:0"}.get(seen, label)
        earned.append(float(reward))
    assert np.mean(earned) == pytest.approx(world.best_valence, rel=0.01)


def test_the_world_draws_by_its_table():
    world = make_world("cheese")
    list(live(make_agent("random", world.coupling), world, 20_000))
    assert world.scores()["share"] == pytest.approx(0, abs=0.03)


def test_valence_covers_300_steps_as_elsewhere_and_the_share_20_000():
    world = make_world("tiger")
    agent = make_agent("random", world.coupling)
    values = [world.coupling.by_label[each.label].value for each in live(agent, world, 21_000)]
    scores = world.scores()
    assert scores["valence"] == pytest.approx(np.mean(values[-300:]))
    span = world.best_valence - world.trivial_valence
    assert world.trivial_valence + scores["share"] * span == pytest.approx(np.mean(values[1000:]))
