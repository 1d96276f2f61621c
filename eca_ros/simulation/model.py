"""A profile and an arena as a MuJoCo model, built from primitives."""

from __future__ import annotations

from collections.abc import Sequence

from eca_ros.robot.geometry import Points
from eca_ros.robot.profile import Profile
from eca_ros.simulation.shapes import Box

TIMESTEP = 0.01
LIDAR_HEIGHT = 0.18

_CLEARANCE = 0.012
_DECK = 0.14
_CASTER = 0.01
# From turtlebot4_description, as x and the distance to either side.
_POSTS = ((0.0306, 0.1143), (-0.0761, 0.0907))

# Bit 1 of contype and conaffinity joins the floor to the wheels, and bit 2 the walls to the hull.
_MODEL = """
<mujoco>
  <compiler angle="radian"/>
  <option timestep="{timestep}" integrator="implicitfast"/>
  <default>
    <geom contype="0" conaffinity="0"/>
    <default class="wall"><geom type="box" contype="2" group="1"/></default>
    <default class="wheel">
      <geom type="sphere" size="{radius}" mass="{wheel_mass}" conaffinity="1" friction="1.5"/>
      <joint axis="0 1 0" armature="{armature}"/>
    </default>
    <default class="caster">
      <geom size="{caster}" mass="0.001" conaffinity="1" condim="1" priority="1"/>
    </default>
  </default>
  <asset><mesh name="hull" vertex="{hull}"/><mesh name="other" vertex="{other}"/></asset>
  <worldbody>
    <geom name="floor" type="plane" size="0 0 1" contype="1"/>
    {walls}
    <body name="base">
      <freejoint/>
      <inertial pos="{balance} 0 {radius}" mass="{mass}" diaginertia="{tilt} {tilt} {spin}"/>
      <geom type="mesh" mesh="hull" conaffinity="2" condim="1" priority="1"/>
      {parts}
      <body pos="0 {track} {radius}" childclass="wheel"><joint name="left"/><geom/></body>
      <body pos="0 -{track} {radius}" childclass="wheel"><joint name="right"/><geom/></body>
    </body>
    {props}
  </worldbody>
  <actuator>
    <velocity joint="left" kv="{gain}" forcerange="-{torque} {torque}"/>
    <velocity joint="right" kv="{gain}" forcerange="-{torque} {torque}"/>
  </actuator>
</mujoco>
"""


def model_xml(profile: Profile, walls: Sequence[Box], props: Sequence[Box] = ()) -> str:
    """Return the model. `props` are boxes that can be moved while it runs."""
    simulated, footprint = profile.simulation, profile.footprint
    mass, radius = simulated.mass, simulated.wheel_radius
    rear, nose = footprint.corners.real.min(), footprint.corners.real.max()
    # The front caster hangs just clear, so that the wheels always bear the weight.
    parts = [
        f'<geom class="caster" pos="{0.85 * x} 0 {_CASTER + lift}"/>'
        for x, lift in ((rear, 0), (nose, 0.002))
    ]
    if simulated.posts:
        parts += [
            f'<geom type="cylinder" size="0.006 0.08" pos="{x} {side * y} 0.2" group="1"/>'
            for x, y in _POSTS
            for side in (1, -1)
        ]
    inertia = mass * radius**2
    return _MODEL.format(
        timestep=TIMESTEP,
        radius=radius,
        wheel_mass=0.03 * mass,
        armature=inertia,
        gain=60 * inertia,
        torque=8 * mass * radius,
        caster=_CASTER,
        hull=_prism(footprint.corners, _DECK),
        # Another robot is as tall as the lidar all over, like one that wears a collar.
        other=_prism(footprint.corners, 1.2 * LIDAR_HEIGHT),
        walls="\n".join(_geom(box, _pose(box, box.height / 2)) for box in walls),
        props="\n".join(map(_prop, props)),
        parts="\n".join(parts),
        balance=0.15 * rear,
        mass=mass,
        tilt=mass * footprint.radius**2 / 4,
        spin=mass * footprint.radius**2 / 3,
        track=simulated.wheel_separation / 2,
    )


def _prism(corners: Points, top: float) -> str:
    return " ".join(f"{each.real} {each.imag} {z}" for each in corners for z in (_CLEARANCE, top))


def _pose(box: Box, z: float) -> str:
    return f'pos="{box.x} {box.y} {z}" euler="0 0 {box.yaw}"'


def _prop(box: Box) -> str:
    geom = _geom(box, f'pos="0 0 {box.height / 2}"')
    return f'<body mocap="true" {_pose(box, 0)}>{geom}</body>'


def _geom(box: Box, pose: str) -> str:
    if box.shape == "robot":
        return '<geom class="wall" type="mesh" mesh="other"/>'
    sizes = (box.length, box.width, box.height) if box.shape == "box" else (box.length, box.height)
    half = " ".join(str(size / 2) for size in sizes)
    return f'<geom class="wall" type="{box.shape}" {pose} size="{half}"/>'
