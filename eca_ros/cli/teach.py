"""`eca teach`: an agent that knows a room, from the bag of a drive through it."""

from __future__ import annotations

import argparse
from collections import Counter
from pathlib import Path

from eca_ros import catalog
from eca_ros.cli.output import complain, print_json, print_table
from eca_ros.enaction.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add = parser.add_argument
    add("bag", type=Path, metavar="BAG", help="a bag with scans and odometry")
    add("--save", type=Path, required=True, metavar="FILE.eca", help="the new agent's file")
    add("--robot", help="the robot's profile (default: the likeliest)")
    add("--place-size", type=float, default=0.0, metavar="METRES", help="another length of step")
    add("--namespace", help="the robot, where the bag holds several")
    add("--agent", default="eca", help="a listed agent, or file.py:Class (default: eca)")
    add("--seed", type=int, default=0, metavar="S", help="the agent's seed (default: 0)")
    add("--json", action="store_true", help="print the result as JSON")


def execute(args: argparse.Namespace) -> int:
    """Let a fresh agent watch the drive, and save it."""
    from eca_ros.analysis.drives.sensors import read_sensors
    from eca_ros.analysis.drives.teaching import watched
    from eca_ros.robot.body import Body
    from eca_ros.robot.profile import load_profile
    from eca_ros.storage.bags.reader import Bag

    if args.save.exists():
        raise InputError(f"{args.save} exists already; name a new file")
    stated, bag = args.robot and load_profile(args.robot), Bag(args.bag)
    robots = {each.namespace: each for each in read_sensors(bag)[0] if each.scans and each.poses}
    if not robots:
        raise InputError(f"{args.bag} holds no robot with both scan and odom; record the two")
    wanted = args.namespace and args.namespace.strip("/")
    picked = [each for name, each in robots.items() if wanted in (None, name.strip("/"))]
    if len(picked) != 1:
        raise InputError(f"choose a --namespace from {', '.join(name or '/' for name in robots)}")
    profile = picked[0].inspection.profile(stated).with_place_size(args.place_size)
    agent = catalog.make_agent(args.agent, Body(profile).coupling, seed=args.seed)
    counts = Counter[str]()
    for enacted in watched(picked[0], profile):
        counts[enacted.label if enacted else ""] += 1
        if enacted:
            agent.learn(enacted)
        else:
            agent.interrupt()
    if not counts["step"]:
        raise InputError(f"in {args.bag}, the robot never drives a step's length over free floor")
    catalog.save_agent(agent, args.save)
    for loss in bag.losses:
        complain(loss)
    result = {"robot": profile.name, "interactions": agent.age, "steps": counts["step"]}
    result |= {"stretches": counts[""], "saved": str(args.save)}
    if args.json:
        print_json(result)
    else:
        print_table(result.items())
    return 0
