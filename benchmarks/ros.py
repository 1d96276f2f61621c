"""The nodes: lock-step rate against a bare rclpy exchange, idle cost, pace, start and stop.

Linux only, as processor time comes from /proc.
"""

from __future__ import annotations

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from eca_ros.nodes.support.processes import Processes, command

STEPS = 5000
ROUNDS = 3
IDLE_SECONDS = 10.0
LORENZ_SAMPLES = 2000
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
CAPTURED = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}


def bare(side: str) -> None:
    """One side of the plainest rclpy exchange of the same messages, with no agent and no world."""
    import rclpy
    from geometry_msgs.msg import Point
    from nav_msgs.msg import Odometry

    from eca_ros.msg import EnactedInteraction, IntendedInteraction

    rclpy.init()
    node = rclpy.create_node(side)
    if side == "body":
        enacted = node.create_publisher(EnactedInteraction, "enacted", 10)
        odom = node.create_publisher(Odometry, "odom", 10)

        def answer(message: Any) -> None:
            enacted.publish(EnactedInteraction(step=message.step, label="step", position=[Point()]))
            odom.publish(Odometry())

        node.create_subscription(IntendedInteraction, "intended", answer, 10)
        rclpy.spin(node)
    intended = node.create_publisher(IntendedInteraction, "intended", 10)
    heard: list[Any] = []
    node.create_subscription(EnactedInteraction, "enacted", heard.append, 10)
    node.create_subscription(Odometry, "odom", heard.append, 10)
    executor = rclpy.get_global_executor()
    executor.add_node(node)
    while not intended.get_subscription_count():
        time.sleep(0.1)
    time.sleep(1)  # The body's side of discovery.
    started = time.perf_counter()
    for step in range(STEPS):
        intended.publish(IntendedInteraction(step=step, label="step"))
        while len(heard) < 2:
            executor.spin_once()
        heard.clear()
    print(f"{STEPS / (time.perf_counter() - started)} a second")


def bare_rate() -> float:
    """Return the bare exchanges a second."""
    with Processes() as group:
        group.start([sys.executable, "-m", "benchmarks.ros", "body"], **QUIET)
        return _reported_rate(
            group.start([sys.executable, "-m", "benchmarks.ros", "agent"], **CAPTURED)
        )


def _reported_rate(process: subprocess.Popen[str]) -> float:
    (rate,) = re.findall(r"([\d,.]+) a second", process.communicate(timeout=600)[0])
    return float(rate.replace(",", ""))


def node_rate(body: str, agent: dict[str, Any], *, record: bool = False, **world: Any) -> float:
    """Return the interactions a second that the agent node reports at its end."""
    with tempfile.TemporaryDirectory() as folder, Processes() as group:
        group.start(command(body, world), **QUIET)
        if record:
            group.start(command("recorder", {"bag": f"{folder}/bag"}), **QUIET)
        words = command("agent", {**agent, "wait_for_recorder": record})
        return _reported_rate(group.start(words, **CAPTURED))


def with_cost(measure: Callable[[], float]) -> tuple[float, float]:
    """Return a rate, and the microseconds that all its processes ran a step, start-up too."""
    before, rate, after = os.times(), measure(), os.times()
    seconds = after.children_user + after.children_system
    return rate, (seconds - before.children_user - before.children_system) / STEPS * 1e6


def lock_step() -> None:
    """Print each rate, as the median of rounds that take turns."""
    eca = {"agent": "eca", "steps": STEPS}
    cases: dict[str, Callable[[], float]] = {
        "bare: intended, enacted, odom": bare_rate,
        "eca on the Small Loop": lambda: node_rate("small_loop", eca),
        "the same, recorded": lambda: node_rate("small_loop", eca, record=True),
    }
    rounds = [[with_cost(measure) for measure in cases.values()] for _ in range(ROUNDS)]
    print(f"{'':32}{'a second':>8}{'÷ bare':>8}{'CPU µs':>8}")
    baseline = statistics.median(bare for (bare, _), *_ in rounds)
    for name, results in zip(cases, zip(*rounds, strict=True), strict=True):
        rate, cost = map(statistics.median, zip(*results, strict=True))
        print(f"{name:32}{rate:8,.0f}{rate / baseline:8.2f}{cost:8,.0f}")


def lorenz_pace() -> None:
    """Print the samples a second that the Lorenz node keeps when asked for 200."""
    from eca_ros import live, make_agent, make_world

    world = make_world("lorenz", samples=LORENZ_SAMPLES)
    samples = statistics.mean(len(e.sensed) for e in live(make_agent("eel", world.coupling), world))
    rate = node_rate("lorenz", {"agent": "eel"}, samples=LORENZ_SAMPLES, rate=200)
    print(f"{'lorenz asked for 200 Hz':32}{rate * samples:8.1f} samples a second")


def processor_seconds(pid: int) -> float:
    """Return the time that a process's threads have run."""
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(file.read_text().split()[0]) for file in threads) / 1e9


def idle_and_stop() -> None:
    """Print the cost of a paused run, and how long Ctrl-C takes to end a busy one."""
    with tempfile.TemporaryDirectory() as folder:
        for paused in (True, False):
            nodes: dict[str, dict[str, Any]] = {
                "agent": {"paused": paused, "state_file": f"{folder}/{paused}.eca"},
                "small_loop": {},
                "recorder": {"bag": f"{folder}/{paused}"},
            }
            with Processes() as group:
                pids = [group.start(command(*node), **QUIET).pid for node in nodes.items()]
                time.sleep(8)
                if paused:
                    before = [processor_seconds(pid) for pid in pids]
                    time.sleep(IDLE_SECONDS)
                    for name, pid, start in zip(nodes, pids, before, strict=True):
                        share = (processor_seconds(pid) - start) / IDLE_SECONDS
                        print(f"{name + ', paused':32}{share:8.2%} of a core")
                else:
                    started = time.perf_counter()
                    group.stop()
                    print(f"{'SIGINT to the last exit':32}{time.perf_counter() - started:8.2f} s")


def start_up() -> None:
    """Print the time from starting three nodes to the end of one recorded interaction."""
    times = []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder, Processes() as group:
            started = time.perf_counter()
            group.start(command("recorder", {"bag": f"{folder}/bag"}), **QUIET)
            group.start(command("small_loop"), **QUIET)
            group.start(command("agent", {"steps": 1, "wait_for_recorder": True}), **QUIET).wait(60)
            times.append(time.perf_counter() - started)
    median, worst = statistics.median(times), max(times)
    print(f"{'start to a recorded interaction':32}{median:8.2f} s (worst: {worst:.2f})")


def main() -> None:
    """Print the table."""
    lock_step()
    lorenz_pace()
    idle_and_stop()
    start_up()


if __name__ == "__main__":
    if sys.argv[1:]:
        bare(sys.argv[1])
    else:
        main()
