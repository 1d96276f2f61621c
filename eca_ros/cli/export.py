"""`eca export`: a map as a Gazebo world."""

from __future__ import annotations

import argparse
from pathlib import Path

from eca_ros.cli.output import print_json, print_table
from eca_ros.enaction.errors import InputError
from eca_ros.storage.atomic import fresh_path


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument("map", metavar="MAP", help="a map's name, a text map or a Nav2 .yaml")
    parser.add_argument("--out", type=Path, metavar="FILE.sdf", help="default: the map's name")
    parser.add_argument(
        "--robot", default="tb3_burger", help="whose place size a text map's cells get"
    )
    parser.add_argument(
        "--place-size", type=float, default=0.0, metavar="METRES", help="another size of cell"
    )
    parser.add_argument("--things", default="", metavar="FILE", help="`cones`, or a file of things")
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="of what is drawn")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def execute(args: argparse.Namespace) -> int:
    """Write the world, and say where to put the robot."""
    from eca_ros.robot.profile import load_profile
    from eca_ros.simulation.arena import load_arena
    from eca_ros.simulation.furnishing import Furnishing
    from eca_ros.simulation.layout import load_layout
    from eca_ros.simulation.sdf import world_name, world_sdf

    profile = load_profile(args.robot).with_place_size(args.place_size)
    arena = load_arena(args.map, profile.place_size, seed=args.seed)
    layout = load_layout(args.things, arena.doorways)
    furnishing = Furnishing(arena, profile, layout, args.seed)
    for change in layout.changes:
        if not change.after:
            furnishing.apply(furnishing.settle(change), [complex(*arena.start[:2])])
    out = args.out or fresh_path(Path(f"{world_name(Path(args.map).stem)}.sdf"))
    # The TurtleBot 4's launch files take the file's name for the world's.
    text = world_sdf(
        arena, out.stem, furnishing, sensors=not profile.simulation.loads_gazebo_sensors
    )
    out.parent.mkdir(parents=True, exist_ok=True)
    try:
        with out.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(f"{out} already exists; remove it, or choose another --out") from None
    x, y, yaw = (round(each, 4) for each in arena.start)
    result = {"file": str(out), "world": world_name(out.stem), "walls": len(arena.boxes)}
    result["place_size"] = profile.place_size
    if args.json:
        print_json({**result, "start": {"x": x, "y": y, "yaw": yaw}})
    else:
        print_table([*result.items(), ("start", f"x:={x} y:={y} yaw:={yaw}")])
    return 0
