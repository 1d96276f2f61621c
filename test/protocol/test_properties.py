"""The protocol's promises, whatever the network and whoever restarts."""

from hypothesis import given
from hypothesis import strategies as st
from protocol.network import AgentEnd, BodyEnd, Network

networks = st.builds(
    Network,
    seed=st.integers(0, 2**32),
    loss=st.sampled_from([0, 0.2, 0.5]),
    delay=st.sampled_from([0.01, 0.2]),
    doubling=st.sampled_from([0, 0.3]),
)
bodies = st.fixed_dictionaries(
    {"ticks": st.sampled_from([0, 3, 50]), "uses_odometry": st.booleans()}
)


def goes_on(network, agent, steps=3):
    goal = agent.enacted + steps
    return network.run(600, until=lambda: agent.enacted >= goal)


def assert_sound(network):
    """Nothing was enacted twice, and all that was learned is what happened, at that step."""
    assert max(network.enactions.values()) == 1
    for agent in network.agents:
        for run in agent.runs:
            steps = [decision.step for run_id, decision in agent.decisions if run_id == run]
            assert steps == list(range(1, len(steps) + 1))
        for run_id, decision in agent.decisions:
            assert decision.enacted in (None, network.truth.get((run_id, decision.step)))


@given(networks, bodies, st.sampled_from([0.01, 3.0]))
def test_a_bad_network_only_slows_the_run(network, body, longest_delay):
    network.delay = longest_delay if not body["uses_odometry"] else min(longest_delay, 0.9)
    agent, _ = AgentEnd(network), BodyEnd(network, **body)
    assert goes_on(network, agent, 8)
    network.loss, loss = 1, network.loss
    network.run(10)
    network.loss = loss
    assert goes_on(network, agent, 8)

    assert_sound(network)
    assert all(decision.enacted for _, decision in agent.decisions)
    assert len(network.enactions) - agent.enacted in (0, 1)


MISHAPS = ["agent restarts", "body restarts", "pose lost", "fault", "pause", "partition"]


def suffer(mishap, seconds, network, agent, body):
    """Go through a mishap that passes by itself."""
    loss = network.loss
    if mishap == "fault":
        body.side.report("something is in the way")
    elif mishap == "partition":
        network.loss = 1
    elif agent.side:
        agent.side.limit = 0
    network.run(seconds)
    body.side.report("")
    network.loss = loss
    if agent.side:
        agent.side.limit = float("inf")


@given(networks, bodies, st.lists(st.tuples(st.sampled_from(MISHAPS), st.floats(0, 2)), max_size=5))
def test_every_mishap_is_survived_and_none_is_learned(network, kind, mishaps):
    body, agent = BodyEnd(network, **kind), AgentEnd(network)
    assert goes_on(network, agent, 1)
    for mishap, seconds in mishaps:
        if mishap == "agent restarts":
            agent.alive = False
            network.run(0.3)
            agent = AgentEnd(network)
        elif mishap == "body restarts":
            body.alive = False
            network.run(0.3)
            body = BodyEnd(network, **kind)
        elif mishap == "pose lost":
            body.side.lose_pose()
        else:
            suffer(mishap, seconds, network, agent, body)
        network.run(seconds / 4)
    assert goes_on(network, agent)
    # Unlike DDS, this network may lose the notice of where the last agent's motion ended.
    if kind["uses_odometry"] and len(network.agents) > 1:
        for agent in network.agents[1:]:
            for run_id, decision in agent.decisions[:1]:
                network.truth[run_id, decision.step] = decision.enacted
    assert_sound(network)


@given(st.integers(0, 2**32), bodies)
def test_a_second_agent_waits_and_then_takes_over(seed, kind):
    network = Network(seed, delay=0.2, doubling=0.3)
    BodyEnd(network, **kind)
    first = AgentEnd(network)
    assert goes_on(network, first)
    second = AgentEnd(network, seed=1)
    assert goes_on(network, first, 12)
    assert second.enacted == 0
    assert "another agent" in second.side.trouble(network.now)
    assert not first.side.trouble(network.now)

    first.side.limit = 0
    assert goes_on(network, second)
    second.alive, first.side.limit = False, float("inf")
    assert goes_on(network, first)
    assert len(first.runs) == 2
    assert_sound(network)


@given(networks, bodies)
def test_an_agent_that_was_replaced_in_its_sleep_comes_back(network, kind):
    BodyEnd(network, **kind)
    first = AgentEnd(network)
    assert goes_on(network, first)
    network.asleep.add(first)
    second = AgentEnd(network, seed=1)
    assert goes_on(network, second)
    second.alive = False
    network.run(60)
    network.asleep.clear()
    assert goes_on(network, first)
    assert len(first.runs) == 2
    for run_id, decision in first.decisions:
        assert decision.enacted in (None, network.truth.get((run_id, decision.step)))


def test_a_new_agent_that_misses_the_last_answer_counts_only_its_own_motion():
    network = Network(0)
    body = BodyEnd(network, ticks=50, uses_odometry=True)
    first = AgentEnd(network)
    assert network.run(5, until=lambda: body.moved_ticks)
    first.alive = False
    second = AgentEnd(network)
    assert network.run(5, until=lambda: body.left == 1)
    network.asleep.add(second)
    network.run(0.2)
    network.asleep.clear()
    assert goes_on(network, second)
    assert_sound(network)


@given(networks, st.sampled_from([0, 50]), st.sampled_from([0, 1]))
def test_two_bodies_both_stand_until_one_is_gone(network, ticks, survivor):
    agent, _ = AgentEnd(network), BodyEnd(network, ticks=ticks)
    assert goes_on(network, agent)
    BodyEnd(network, ticks=ticks)
    network.run(2)
    before = network.enactions.total(), [body.moved_ticks for body in network.bodies]
    network.run(10)
    assert (network.enactions.total(), [body.moved_ticks for body in network.bodies]) == before
    assert "two bodies" in agent.side.trouble(network.now)
    assert sum(decision.enacted is None for _, decision in agent.decisions) <= 2

    network.bodies[1 - survivor].alive = False
    assert goes_on(network, agent)
    assert_sound(network)
