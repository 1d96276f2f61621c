"""An arena as a Gazebo world that needs no download."""

from __future__ import annotations

import re

from eca_ros.simulation.arena import Arena
from eca_ros.simulation.furnishing import Furnishing, Placed
from eca_ros.simulation.paints import PAINTS
from eca_ros.simulation.shapes import Box

SYSTEMS = {
    "physics": "Physics",
    "user-commands": "UserCommands",
    "scene-broadcaster": "SceneBroadcaster",
    "contact": "Contact",
    "imu": "Imu",
    "sensors": "Sensors",
}

_WORLD = """\
<?xml version="1.0"?>
<sdf version="1.8">
  <world name="{name}">
    <physics name="default" type="ignored">
      <max_step_size>0.002</max_step_size>
      <real_time_factor>1</real_time_factor>
    </physics>
{plugins}
    <light name="sun" type="directional">
      <pose>0 0 10 0 0 0</pose>
      <direction>-0.4 0.2 -0.9</direction>
      <diffuse>0.9 0.9 0.9 1</diffuse>
    </light>
    <frame name="start"><pose>{start.x:.4f} {start.y:.4f} 0 0 0 {start.yaw:.4f}</pose></frame>
    <model name="ground_plane">
      <static>true</static>
      <link name="link">
        <collision name="collision">{plane}</collision>
        <visual name="visual">{plane}{pale}</visual>
      </link>
    </model>
    <model name="walls">
      <static>true</static>
      <link name="link">
{walls}
      </link>
    </model>
{things}  </world>
</sdf>
"""
_PLANE = "<geometry><plane><normal>0 0 1</normal><size>{0:g} {0:g}</size></plane></geometry>"
_MATERIAL = "<material><ambient>{0} 1</ambient><diffuse>{0} 1</diffuse></material>"


def world_sdf(arena: Arena, name: str, furnishing: Furnishing, *, sensors: bool = True) -> str:
    """Return the world, in the arena's own frame, with its start as the frame `start`.

    Without `sensors`, the system that renders lidars is left for the robot's model to load.
    """
    walls = [*arena.boxes, *(furnishing.doors[name] for name in sorted(furnishing.shut))]
    reach = max(max(abs(box.x) + box.length, abs(box.y) + box.width) for box in arena.boxes)
    return _WORLD.format(
        name=world_name(name),
        plugins="\n".join(
            f'    <plugin filename="gz-sim-{file}-system" name="gz::sim::systems::{system}"/>'
            for file, system in SYSTEMS.items()
            if sensors or file != "sensors"
        ),
        start=arena.start,
        plane=_PLANE.format(2 * round(reach + 5)),
        pale=_MATERIAL.format("0.85 0.85 0.85"),
        walls="\n".join(_wall(number, box) for number, box in enumerate(walls)),
        things="".join(_thing(number, each) for number, each in enumerate(furnishing.placed)),
    )


def world_name(name: str) -> str:
    """Return a name that Gazebo can use in its topics."""
    return re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_") or "arena"


def _wall(number: int, box: Box) -> str:
    shape = (
        f"<pose>{box.x:.4f} {box.y:.4f} {box.height / 2:g} 0 0 {box.yaw:.5g}</pose><geometry><box>"
        f"<size>{box.length:.4f} {box.width:.4f} {box.height:g}</size></box></geometry>"
    )
    grey = _MATERIAL.format("0.6 0.6 0.6")
    return (
        f'        <collision name="wall_{number}">{shape}</collision>\n'
        f'        <visual name="wall_{number}_visual">{shape}{grey}</visual>'
    )


def _thing(number: int, placed: Placed) -> str:
    """Return a model of its own, so that it can be moved. A cone's top is a stack of discs."""
    thing, box = placed.thing, placed.box
    discs = [(thing.radius, box.height)]
    if not thing.flat:
        rise = (thing.height - box.height) / 4
        discs += [(thing.radius * (1 - tier / 5), box.height + tier * rise) for tier in range(1, 5)]
    shapes = [
        f"<pose>0 0 {top / 2:g} 0 0 0</pose><geometry><cylinder><radius>{radius:g}</radius>"
        f"<length>{top:g}</length></cylinder></geometry>"
        for radius, top in discs
    ]
    paint = _MATERIAL.format(" ".join(map(str, PAINTS[thing.colour])))
    parts = [f'<visual name="disc_{n}">{shape}{paint}</visual>' for n, shape in enumerate(shapes)]
    if not thing.flat:
        parts.append(f'<collision name="foot">{shapes[0]}</collision>')
    return (
        f'    <model name="{world_name(thing.name)}_{number}">\n'
        f"      <static>true</static><pose>{box.x:.4f} {box.y:.4f} 0 0 0 0</pose>\n"
        f'      <link name="link">{"".join(parts)}</link>\n'
        "    </model>\n"
    )
