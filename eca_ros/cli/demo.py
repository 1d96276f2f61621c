"""`eca demo`: the real nodes as processes, on a ROS domain of their own on this machine."""

from __future__ import annotations

import argparse
import importlib.util
import math
import signal
import subprocess
import threading
import time
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from eca_ros import catalog
from eca_ros.cli.conclusion import conclude
from eca_ros.cli.plan import Plan, add_options, make_plan
from eca_ros.cli.stopping import stop_request
from eca_ros.enaction.errors import InputError
from eca_ros.nodes.support.processes import Processes, command

_LISTENERS = 2  # The recorder and the live view.
_START_SECONDS = 45.0
_POLL_SECONDS = 0.05
_BODY_NODES = {"symbols": "stripes", "signal": "lorenz", "": "small_loop"}

Running = Mapping[str, subprocess.Popen[Any]]


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add_options(parser)


def execute(args: argparse.Namespace) -> int:
    """Start the nodes, show the run until it ends, and report."""
    if not (importlib.util.find_spec("rclpy") and importlib.util.find_spec("eca_ros.msg")):
        raise InputError("ROS 2 is not installed; `eca run --watch` shows the same run without it")
    plan = make_plan(args, for_the_eye=True)
    if plan.played:
        raise InputError("a node has no keyboard; play with `eca run --agent human`")
    plan.folder.mkdir(parents=True, exist_ok=True)
    if plan.resumed:
        catalog.save_agent(plan.agent, plan.agent_file)
    with stop_request() as stop, Processes() as group:
        running = {name: _start(group, plan, name, given) for name, given in _nodes(plan).items()}
        _watch(plan, group.domain, running, stop)
    if not stop.is_set():
        _check(plan, running)
    return conclude(plan, interrupted=stop.is_set())


def _nodes(plan: Plan) -> dict[str, dict[str, Any]]:
    """Return the parameters of each node to start, by its name."""
    agent = plan.agent
    return {
        **_body_nodes(plan),
        "recorder": {"bag": plan.bag},
        "agent": {
            **asdict(agent.parameters),
            "agent": agent.name,
            "seed": agent.seed,
            "steps": plan.steps or 0,
            "learning": agent.learning,
            "state_file": plan.agent_file.resolve() if agent.saveable else "",
            "wait_for_recorder": True,
            "listeners": _LISTENERS,
        },
    }


def _body_nodes(plan: Plan) -> dict[str, dict[str, Any]]:
    world = plan.world
    given = {**asdict(world.parameters), "seed": world.seed, "listeners": _LISTENERS}
    if world.name != "turtlebot":
        return {
            _BODY_NODES[world.coupling.senses]: {**given, "rate": plan.rate, "world": world.name}
        }
    from eca_ros.robot.body import BodyParameters

    seconds_an_interaction = 1.75
    speed = min(max(plan.rate * seconds_an_interaction or math.inf, 0.2), 1000.0)
    body = {name: given[name] for name in BodyParameters.declarations()}
    return {
        "turtlebot_sim": {**given, "speed": speed},
        "turtlebot": {**body, "use_sim_time": True},
        "watchdog": {"robot": given["robot"], "use_sim_time": True},
    }


def _log(plan: Plan, node: str) -> Path:
    return plan.folder / "logs" / f"{node}.log"


def _start(
    group: Processes, plan: Plan, node: str, parameters: Mapping[str, Any]
) -> subprocess.Popen[Any]:
    path = _log(plan, node)
    path.parent.mkdir(exist_ok=True)
    with path.open("ab") as log:
        words = command(node, parameters)
        return group.start(words, stdin=subprocess.DEVNULL, stdout=log, stderr=log)


def _watch(plan: Plan, domain: int, running: Running, stop: threading.Event) -> None:
    """Show the run until a node ends, its time is over or the user asks."""
    from eca_ros.cli.view.watching import watching
    from eca_ros.nodes.display.viewer import Viewer

    title = f"{plan.title}, over ROS 2 (ROS_DOMAIN_ID={domain})"
    start_by, end = time.monotonic() + _START_SECONDS, math.inf
    with (
        watching(title, plan.world, plan.stream) as show,
        Viewer(domain, plan.world.truth(), show) as viewer,
    ):
        while not stop.is_set():
            now = time.monotonic()
            if not viewer.heard:
                end = now + (plan.seconds or math.inf)
                if now > start_by:
                    raise InputError(f"the nodes did not meet; see {_log(plan, 'agent').parent}")
            elif now > end:
                # The agent goes first, so that the others hear its last words.
                running["agent"].send_signal(signal.SIGINT)
                end = math.inf
            quiet = not viewer.listen(_POLL_SECONDS)
            if quiet and any(process.poll() is not None for process in running.values()):
                return


def _check(plan: Plan, running: Running) -> None:
    for node, process in running.items():
        # A node that was still starting when another failed ends by our own SIGINT.
        if process.returncode not in (0, -signal.SIGINT):
            log = _log(plan, node)
            last_words = log.read_text(encoding="utf-8", errors="replace").splitlines()[-1:]
            status = f"the {node} node ended with status {process.returncode}; see {log}"
            raise InputError("\n".join([*last_words, status]))
