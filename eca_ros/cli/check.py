"""`eca check`: the `check` node, with options in place of parameters."""

from __future__ import annotations

import argparse
import importlib.util
import re
import subprocess

from eca_ros.enaction.errors import InputError
from eca_ros.nodes.support.processes import command

_NAMESPACE = re.compile(r"(/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*)?/?", re.ASCII)


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add = parser.add_argument
    parser.epilog = "It never moves the robot. The exit status is 0 if it is ready, and 1 if not."
    add("--robot", help="tb3_burger, tb3_waffle, tb4_standard, tb4_lite or a file (default: guess)")
    add("--namespace", default="", help="the robot's namespace")
    add("--seconds", type=float, metavar="S", help="how long to listen (default: 3)")
    add("--cmd-vel-type", choices=("auto", "Twist", "TwistStamped"), help="as the watchdog has it")
    add("--use-sim-time", action="store_true", help="expect a simulation's /clock")
    add("--things", metavar="FILE", help="try the camera on these things, such as `cones`")
    add("--image", metavar="FILE.png", help="save what the camera sees")
    add("--json", action="store_true", help="print the findings as JSON")


def execute(args: argparse.Namespace) -> int:
    """Run the node on the user's own domain, and return its status."""
    if not (importlib.util.find_spec("rclpy") and importlib.util.find_spec("eca_ros.msg")):
        raise InputError("ROS 2 is not installed here; on the robot, type: ros2 run eca_ros check")
    if not _NAMESPACE.fullmatch(args.namespace):
        raise InputError(
            f"{args.namespace!r} is no namespace; use letters, digits and _, as in /robot1"
        )
    names = "robot", "seconds", "cmd_vel_type", "use_sim_time", "things", "image", "json"
    given = {name: getattr(args, name) for name in names if getattr(args, name) is not None}
    words = command("check", given, args.namespace)
    return subprocess.run([*words, "--log-level", "warn"], check=False).returncode
