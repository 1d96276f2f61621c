"""Kills, full disks and half a million interactions."""

import random
import re
import time
from pathlib import Path

import pytest
from nodes.harness import Graph, recorded
from nodes.hosts import Host

from eca_ros import load_agent
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.messages.parsing import read_stamp

pytest.importorskip("rclpy")
pytestmark = [pytest.mark.acceptance, pytest.mark.ros, pytest.mark.soak]


@pytest.mark.timeout(2400)
def test_200_kills_never_damage_the_state_file_or_lose_more_than_an_interval(tmp_path):
    interval, chance = 0.25, random.Random(0)
    file = tmp_path / "life" / "agent.eca"
    life = {"agent": "eca", "state_file": file, "save_interval": interval}
    kills, in_mid_save = [], 0
    # Killed nodes leave shared memory behind, so they get a host that is then thrown away.
    with Host() as host, Graph(tmp_path) as graph:
        host.start(graph, "recorder", bag="bag")
        host.start(graph, "small_loop", noise=0.1, rate=100)
        assert host.start(graph, "agent", steps=500, **life).wait() == 0
        age = load_agent(file).age
        for _ in range(200):
            started = time.time_ns()
            agent = host.start(graph, "agent", wait_for_recorder=True, **life)
            if chance.random() < 0.9:
                graph.says(agent, "resumed")
            time.sleep(chance.uniform(0, 1.5))
            assert agent.running, agent.output
            agent.kill()
            in_mid_save += any(path.is_dir() for path in file.parent.iterdir())
            before, age = age, load_agent(file).age
            assert age >= before
            kills.append((started, time.time_ns(), age - before))
        assert host.start(graph, "agent", steps=1, **life).wait() == 0
    assert list(file.parent.iterdir()) == [file]

    stamps = [read_stamp(decision.header) for decision in recorded(tmp_path / "bag", "/decision")]
    losses = []
    for started, killed, saved in kills:
        unsaved = [stamp for stamp in stamps if started < stamp < killed][saved:]
        losses += [(unsaved[-1] - unsaved[0]) / 1e9] if unsaved else []
    print(
        f"\n200 kills, {len(losses)} while learning and {in_mid_save} in mid-save: "
        f"at most {max(losses):.3f} s lost, saving every {interval} s; final age {age}"
    )
    assert len(losses) > 100
    # The timer that asks for a save may itself be late on a busy machine.
    assert max(losses) < 1.2 * interval


def test_a_killed_recorder_loses_less_than_a_second(tmp_path):
    losses = []
    with Host() as host, Graph(tmp_path) as graph:
        host.start(graph, "small_loop", rate=100)
        graph.says(host.start(graph, "agent"), "running")
        for number in range(10):
            bag = tmp_path / f"bag{number}"
            recorder = host.start(graph, "recorder", bag=bag)
            graph.says(recorder, "recording to")
            graph.until(lambda bag=bag: recorded(bag, "/decision"))
            time.sleep(random.Random(number).random())
            killed = time.time_ns()
            recorder.kill()
            losses.append((killed - read_stamp(recorded(bag, "/decision")[-1].header)) / 1e9)
    print(f"\n10 kills of the recorder lost at most {max(losses):.2f} s")
    assert max(losses) < 1


def test_a_full_disk_stops_neither_the_agent_nor_its_last_save_from_opening(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    with Host() as host, Graph(tmp_path) as graph:
        host.run(f"mount -t tmpfs -o size=400k tmpfs {disk}")
        seen_from_here = Path(f"/proc/{host.pid}/root{disk}")
        recorder = host.start(graph, "recorder", bag=disk / "bag")
        host.start(graph, "small_loop", noise=0.1, rate=500)
        life = {"state_file": disk / "agent.eca", "save_interval": 0.5}
        agent = host.start(graph, "agent", wait_for_recorder=True, **life)
        graph.says(recorder, "No space left")
        graph.says(agent, "No space left")
        age = load_agent(seen_from_here / "agent.eca").age
        assert recorded(seen_from_here / "bag", "/decision")

        host.run(f"mount -o remount,size=50m {disk}")
        graph.until(lambda: load_agent(seen_from_here / "agent.eca").age > age)
        assert agent.stop() == 0


def resident_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1024


@pytest.mark.timeout(7200)
def test_memory_is_flat_in_every_node_over_500000_interactions(tmp_path):
    steps, samples = 500_000, []
    with Graph(tmp_path) as graph:
        diagnostics = graph.diagnostics()
        nodes = {
            "recorder": graph.start("recorder", bag="bag"),
            "small_loop": graph.start("small_loop", noise=0.02),
            "agent": graph.start("agent", state_file="agent.eca", wait_for_recorder=True),
        }

        def enacted():
            values = getattr(diagnostics.get("/agent"), "values", [])
            return sum(int(pair.value) for pair in values if pair.key == "enacted")

        for mark in range(50_000, steps + 1, 50_000):
            graph.until(lambda mark=mark: enacted() >= mark, f"step {mark}", seconds=1200)
            samples.append({name: resident_megabytes(node) for name, node in nodes.items()})
        assert nodes["agent"].stop() == 0

    print()
    for name in nodes:
        print(f"{name}, MB at each 50,000:", *(f"{sample[name]:.0f}" for sample in samples))
    lived = load_agent(tmp_path / "agent.eca").age
    assert Bag(tmp_path / "bag").counts["/decision"] == lived >= steps
    for name in nodes:
        assert samples[-1][name] < 1.1 * samples[1][name], name
