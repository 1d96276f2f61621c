"""`eca demo`: the real nodes as processes, on a ROS domain of their own on this machine."""

from __future__ import annotations

import argparse
import importlib.util
import math
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from eca_ros import catalog
from eca_ros.cli.conclusion import conclude
from eca_ros.cli.run_setup import RunSetup, add_options, set_up_run
from eca_ros.cli.stopping import StopRequest, stop_request
from eca_ros.enaction.errors import InputError
from eca_ros.nodes.support.processes import Processes, command

_LISTENERS = 2  # The recorder and the live view.
_START_SECONDS = 45.0
_POLL_SECONDS = 0.05
_BODY_NODES = {"symbols": "stripes", "signal": "lorenz", "": "small_loop"}
_SECONDS_AN_INTERACTION = 1.75


class _Node(NamedTuple):
    name: str
    namespace: str


Running = Mapping[_Node, subprocess.Popen[Any]]


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add_options(parser)
    parser.add_argument(
        "--node",
        action="append",
        default=[],
        type=Path,
        metavar="FILE.py",
        help="start a node of your own too, such as an action's sensor; may be repeated",
    )


def execute(args: argparse.Namespace) -> int:
    """Start the nodes, show the run until it ends, and report."""
    if not (importlib.util.find_spec("rclpy") and importlib.util.find_spec("eca_ros.msg")):
        raise InputError("ROS 2 is not installed; `eca run --watch` shows the same run without it")
    for script in args.node:
        if script.suffix != ".py" or not script.is_file():
            raise InputError(f"--node takes a Python file, and there is no such file as {script}")
    setup = set_up_run(args, for_the_eye=True)
    if setup.played:
        raise InputError("a node has no keyboard; play with `eca run --agent human`")
    setup.folder.mkdir(parents=True, exist_ok=True)
    if setup.resumed:
        for member in setup.members:
            catalog.save_agent(member.agent, member.agent_file)
    with stop_request() as stop, Processes() as group:
        running = {
            node: _start(group, setup, node, given) for node, given in _nodes(setup, args.node)
        }
        _watch(setup, group.domain, running, stop)
    if not stop.is_set():
        _check(setup, running)
    return conclude(setup, interrupted=stop.is_set())


def _nodes(setup: RunSetup, scripts: Sequence[Path]) -> Iterator[tuple[_Node, dict[str, Any]]]:
    """Yield each node to start, with its parameters."""
    from eca_ros.robot.body import BodyParameters

    world, members = setup.world, setup.members
    first, robots = members[0].namespace, isinstance(world.parameters, BodyParameters)
    given = {**asdict(world.parameters), "seed": world.seed, "listeners": _LISTENERS}
    if robots:
        speed = min(max(setup.rate * _SECONDS_AN_INTERACTION or math.inf, 0.2), 1000.0)
        yield _Node("turtlebot_sim", first), {**given, "speed": speed}
    else:
        node = _Node(_BODY_NODES[world.coupling.senses], first)
        yield node, {**given, "rate": setup.rate, "world": world.name}
    yield _Node("recorder", first), {"bag": setup.bag, "bodies": len(members)}
    for _, agent, namespace, file in members:
        if robots:
            body = {name: given[name] for name in BodyParameters.declarations()}
            yield _Node("turtlebot", namespace), {**body, "use_sim_time": True}
            yield _Node("watchdog", namespace), {"robot": given["robot"], "use_sim_time": True}
        for script in scripts:
            yield _Node(str(script), namespace), {"use_sim_time": robots}
        yield (
            _Node("agent", namespace),
            {
                **asdict(agent.parameters),
                "agent": agent.name,
                "seed": agent.seed,
                "steps": setup.steps or 0,
                "learning": agent.learning,
                "state_file": file.resolve() if agent.saveable else "",
                "wait_for_recorder": True,
                "listeners": _LISTENERS if namespace == first else 0,
            },
        )


def _log(setup: RunSetup, node: _Node) -> Path:
    return setup.folder / "logs" / node.namespace.strip("/") / f"{Path(node.name).stem}.log"


def _start(
    group: Processes, setup: RunSetup, node: _Node, parameters: Mapping[str, Any]
) -> subprocess.Popen[Any]:
    path = _log(setup, node)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as log:
        words = command(node.name, parameters, node.namespace)
        return group.start(words, stdin=subprocess.DEVNULL, stdout=log, stderr=log)


def _watch(setup: RunSetup, domain: int, running: Running, stop: StopRequest) -> None:
    """Show the run until a node ends, its time is over or the user asks."""
    from eca_ros.cli.view.watching import watching
    from eca_ros.nodes.display.viewer import Viewer

    title = f"{setup.title}, over ROS 2 (ROS_DOMAIN_ID={domain})"
    agents = [process for node, process in running.items() if node.name == "agent"]
    start_by, end = time.monotonic() + _START_SECONDS, math.inf
    with (
        watching(title, setup.world, setup.stream) as show,
        Viewer(domain, setup.world.truth(), show, setup.members[0].namespace) as viewer,
    ):
        while not stop.is_set():
            now = time.monotonic()
            if not viewer.heard:
                end = now + (setup.seconds or math.inf)
                if now > start_by:
                    raise InputError(f"the nodes did not meet; see {setup.folder / 'logs'}")
            elif now > end:
                # The agent goes first, so that the others hear its last words.
                for agent in agents:
                    agent.send_signal(signal.SIGINT)
                end = math.inf
            quiet = not viewer.listen(_POLL_SECONDS)
            ended = [process for process in running.values() if process.poll() is not None]
            # An agent that has had its steps waits for the others.
            broken = any(process.returncode or process not in agents for process in ended)
            if quiet and (broken or len(ended) == len(agents)):
                return


def _check(setup: RunSetup, running: Running) -> None:
    for node, process in running.items():
        # A node that was still starting when another failed ends by our own SIGINT.
        if process.returncode not in (0, -signal.SIGINT):
            log = _log(setup, node)
            last_words = log.read_text(encoding="utf-8", errors="replace").splitlines()[-1:]
            status = f"the {node.name} node ended with status {process.returncode}; see {log}"
            raise InputError("\n".join([*last_words, status]))
