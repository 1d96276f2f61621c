"""A run over ROS is the run in one process."""

import json
import signal

import pytest
from nodes.harness import in_process, learned, recorded

from eca_ros.storage.bags.reader import Bag

pytestmark = pytest.mark.ros


@pytest.mark.parametrize("first", ["agent", "small_loop"])
def test_a_noisy_run_equals_the_run_in_one_process_whichever_node_starts_first(graph, first):
    parameters = {
        "agent": {"agent": "eca-paper", "seed": 3, "steps": 150, "wait_for_recorder": True},
        "small_loop": {"seed": 3, "noise": 0.1},
    }
    nodes = {first: graph.start(first, **parameters.pop(first))}
    graph.says(nodes[first], "waiting for")
    nodes |= {name: graph.start(name, **given) for name, given in parameters.items()}
    recorder = graph.start("recorder", bag="bag")

    assert nodes["agent"].wait() == 0
    assert recorder.stop() == 0
    bag = graph.folder / "bag"
    expected = in_process("eca-paper", "small_loop", 150, seed=3, noise=0.1)
    assert learned(recorded(bag, "/decision")) == expected
    truths = recorded(bag, "/truth")
    assert [truth.step for truth in truths] == list(range(151))
    assert json.loads(truths[0].settings)["parameters"]["noise"] == 0.1
    assert recorded(bag, "/knowledge")[-1].step == 150
    assert not any(answer.displacement for answer in recorded(bag, "/enacted"))
    assert not Bag(bag).losses


@pytest.mark.parametrize(
    ("world", "agent", "length"),
    [("stripes", "grc", {"occurrences": 30}), ("lorenz", "rsa", {"samples": 800})],
)
def test_a_game_is_played_to_its_end_and_its_stream_can_be_plotted(graph, world, agent, length):
    stream = graph.listen("stream", "std_msgs/msg/Float64")
    decisions = graph.listen("decision", "eca_ros/msg/Decision")
    graph.listen("truth", "eca_ros/msg/Truth")
    graph.start(world, listeners=1, rate=5000, **length)
    node = graph.start("agent", agent=agent, listeners=1)

    expected = in_process(agent, world, **length)
    graph.until(lambda: len(decisions) == len(expected))
    assert node.wait() == 0
    assert learned(decisions) == expected
    if world == "lorenz":
        whole = [sample for enacted in expected for sample in enacted.sensed]
    else:
        whole, view = [], ()
        for decision, enacted in zip(decisions, expected, strict=True):
            whole += view[: sum(decision.arguments) or 1]
            view = enacted.sensed
        whole += view
    graph.until(lambda: len(stream) >= len(whole))
    assert [message.data for message in stream] == whole


def test_a_users_own_world_and_agent_run_as_nodes(graph):
    (graph.folder / "mine.py").write_text(
        """
from eca_ros import *
class Bell(World):
    coupling = Coupling([Interaction("ring", "pull", 1)])
    def enact(self, intended):
        return Enacted("ring", displacement=Motion(0.5), reward=2.0)
class Ringer(Agent):
    def choose(self):
        return Intended("ring")
    def assimilate(self, number, enacted):
        print("learned", enacted.displacement.x, enacted.reward, flush=True)
"""
    )
    graph.start("small_loop", world="mine.py:Bell")
    agent = graph.start("agent", agent="mine.py:Ringer", steps=3)
    assert agent.wait() == 0
    assert agent.output.count("learned 0.5 2.0") == 3


def test_ctrl_c_ends_every_node_and_leaves_a_whole_bag(graph):
    recorder = graph.start("recorder", bag="bag")
    agent = graph.start("agent", agent="random", wait_for_recorder=True)
    nodes = [graph.start("small_loop"), agent, recorder]
    graph.says(agent, "running random")

    for node in nodes:
        node.popen.send_signal(signal.SIGINT)
    assert [node.wait() for node in nodes] == [0, 0, 0]
    assert not any("Traceback" in node.output for node in nodes)
    bag = graph.folder / "bag"
    steps = [decision.step for decision in recorded(bag, "/decision")]
    assert steps == list(range(1, len(steps) + 1))
    assert f"enacted {len(steps):,} interactions" in agent.output
    assert (bag / "metadata.yaml").is_file()
