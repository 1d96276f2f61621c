"""Nothing is enacted twice on a bad link, and neighbours do not hear each other."""

import time
from signal import SIGCONT, SIGSTOP

import pytest
from nodes.harness import Graph, in_process, learned, recorded
from nodes.hosts import Link

pytest.importorskip("rclpy")
pytestmark = [pytest.mark.acceptance, pytest.mark.ros]


@pytest.mark.soak
@pytest.mark.timeout(3600)
def test_5000_interactions_across_a_lossy_link_with_a_partition(tmp_path):
    steps, world = 5000, {"seed": 7, "noise": 0.05}
    with Link() as link, Graph(tmp_path) as graph:
        link.lose(20)
        recorders = [
            link.robot.start(graph, "recorder", bag="robot"),
            link.laptop.start(graph, "recorder", bag="laptop"),
        ]
        for recorder in recorders:
            graph.says(recorder, "recording to")
        link.robot.start(graph, "small_loop", listeners=1, **world)
        agent = link.laptop.start(graph, "agent", agent="eca", seed=7, steps=steps, listeners=2)
        graph.until(lambda: "running eca" in agent.output, seconds=300)
        started = time.monotonic()
        graph.spin(20)

        said = len(agent.output)
        link.lose(100)
        graph.spin(10)
        assert "waiting for" in agent.output[said:]
        link.lose(20)
        assert agent.wait(3000) == 0
        seconds, lost = time.monotonic() - started, link.lost()

    assert lost > steps / 5
    decisions = recorded(tmp_path / "laptop", "/decision")
    assert learned(decisions) == in_process("eca", "small_loop", steps, **world)
    # The world publishes one truth each time that it enacts.
    enacted = [truth.step for truth in recorded(tmp_path / "robot", "/truth")]
    assert enacted == list(range(steps + 1))
    repeats = len(recorded(tmp_path / "robot", "/intended")) - steps
    print(
        f"\n{steps} equal, none twice, in {seconds:.0f} s; {lost} packets lost, {repeats} repeats"
    )


def test_eight_pairs_at_once_each_live_their_own_life(tmp_path):
    steps, seeds = 1000, range(8)
    with Graph(tmp_path) as graph:
        agents = []
        for seed in seeds:
            pair = {"namespace": f"robot{seed}", "seed": seed}
            graph.start("recorder", namespace=pair["namespace"], bag=f"bag{seed}")
            graph.start("small_loop", noise=0.05, rate=50, **pair)
            agents.append(graph.start("agent", steps=steps, wait_for_recorder=True, **pair))
        assert [agent.wait(240) for agent in agents] == [0] * len(seeds)

    assert not any("refused" in node.output for node in graph.started)
    spans = []
    for seed in seeds:
        decisions = recorded(tmp_path / f"bag{seed}", f"/robot{seed}/decision")
        assert learned(decisions) == in_process("eca", "small_loop", steps, seed=seed, noise=0.05)
        spans.append((decisions[0].header.stamp.sec, decisions[-1].header.stamp.sec))
    together = min(end for _, end in spans) - max(start for start, _ in spans)
    assert together > 0
    print(f"\n8 pairs, {steps} interactions each, all equal; all ran together for {together} s")


def test_an_agent_that_is_not_told_to_wait_still_finds_a_running_recorder(tmp_path):
    with Graph(tmp_path) as graph:
        graph.says(graph.start("recorder", bag="bag"), "recording to")
        graph.start("small_loop")
        assert graph.start("agent", steps=200).wait() == 0
    assert learned(recorded(tmp_path / "bag", "/decision")) == in_process("eca", "small_loop", 200)


def test_a_second_agent_is_refused_until_the_first_has_gone(tmp_path):
    with Graph(tmp_path) as graph:
        body, first = graph.start("small_loop", rate=50), graph.start("agent")
        graph.says(body, "enacting")
        second = graph.start("agent", steps=5)
        graph.says(second, "another agent has this body")
        graph.says(body, "two agents want this body")
        assert second.running
        assert first.stop() == 0
        assert second.wait() == 0


def test_an_agent_that_was_replaced_while_it_slept_comes_back(tmp_path):
    with Graph(tmp_path) as graph:
        graph.start("small_loop", rate=20)
        sleeper = graph.start("agent", steps=100)
        graph.says(sleeper, "running")
        sleeper.popen.send_signal(SIGSTOP)
        assert graph.start("agent", steps=5).wait() == 0
        sleeper.popen.send_signal(SIGCONT)
        assert sleeper.wait() == 0
    assert "continuity was lost" in sleeper.output
    assert "enacted 100 interactions" in sleeper.output
