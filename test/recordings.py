"""Bags for tests: recorded runs, and the same runs as other recorders and accidents leave them."""

import dataclasses
import itertools
import math

import numpy as np

from eca_ros import Motion, catalog
from eca_ros.enaction.loop import trace
from eca_ros.storage.bags.reader import Bag
from eca_ros.storage.bags.run_writer import RunWriter
from eca_ros.storage.bags.writer import BagWriter
from eca_ros.storage.messages.building import Messages
from eca_ros.storage.messages.typestore import typestore


def record(path, agent="eca-paper", world="small_loop", steps=120, seed=0, **parameters):
    """Record a run. `agent` and `world` are names or objects."""
    if isinstance(world, str):
        world = catalog.make_world(world, seed=seed, **parameters)
    if isinstance(agent, str):
        agent = catalog.make_agent(agent, world.coupling, seed=seed)
    with RunWriter(path, catalog.describe_run(agent), agent, world) as writer:
        for decision in trace(agent, world, steps):
            writer.add(decision)
    return path


def messages(path):
    """Return every (topic, message) of a bag."""
    return [(topic.name, message) for topic, _, message in Bag(path).messages(lambda _: True)]


def write(path, pairs, period=10**7):
    """Write (topic, message) pairs as a bag, `period` nanoseconds apart."""
    writer = BagWriter(path)
    for number, (topic, message) in enumerate(pairs):
        kind = message.__msgtype__
        writer.write(topic, kind, number * period, typestore().serialize_cdr(message, kind))
    writer.close()
    return path


def changed(message, **fields):
    """Return a message with other values. A tuple stands for an array of the field's type."""
    for name, value in fields.items():
        if isinstance(value, tuple):
            fields[name] = np.array(value, getattr(message, name).dtype)
    return dataclasses.replace(message, **fields)


def altered(pairs, topic, step=None, /, **fields):
    """Return the pairs with other values in one topic's messages, at one step or at all."""
    return [
        (name, changed(m, **fields) if name == topic and step in {None, step_of(m)} else m)
        for name, m in pairs
    ]


def step_of(message):
    """Return a message's step; 0 for one that has none."""
    return getattr(message, "step", 0)


def within(namespace, pairs):
    """Return the pairs as a robot in this namespace publishes them."""
    return [(namespace + topic, message) for topic, message in pairs]


def drive(lidar_yaw=0.0, frame="base_scan", laps=1, side=21):
    """Return the scans and odometry of a robot that drives round a square room, by its walls.

    The room is 1.58 m wide, and `side` counts 5 cm. Messages alternate, to be written 0.1 s apart.
    """
    types, build = typestore().types, Messages(typestore().types.__getitem__)

    def make(name, *fields):
        return types[name.replace("/", "/msg/")](*fields)

    moves = ([Motion(x=0.05)] * side + [Motion(yaw=math.pi / 12)] * 6) * 4 * laps
    poses = itertools.accumulate(moves, Motion.then, initial=Motion(-side / 40, -side / 40))
    angles = np.radians(np.arange(360))
    still = make("geometry_msgs/Twist", *[make("geometry_msgs/Vector3", 0.0, 0.0, 0.0)] * 2)
    still = make("geometry_msgs/TwistWithCovariance", still, np.zeros(36))
    pairs = []
    for number, (x, y, yaw) in enumerate(poses):
        stamp = number * 2 * 10**8
        pose = make(
            "geometry_msgs/Pose", make("geometry_msgs/Point", x, y, 0.0), build.quaternion(yaw)
        )
        pose = make("geometry_msgs/PoseWithCovariance", pose, np.zeros(36))
        odometry = make("nav_msgs/Odometry", build.header(stamp, "odom"), "base_link", pose, still)
        rays = np.exp(1j * (angles + yaw + lidar_yaw + 1e-9))
        ranges = np.minimum(
            *((0.79 * np.sign(r) - at) / r for r, at in ((rays.real, x), (rays.imag, y)))
        )
        sweep = (
            0.0,
            angles[-1],
            angles[1],
            0.0,
            0.2,
            0.12,
            3.5,
            ranges.astype("f4"),
            np.zeros(0, "f4"),
        )
        pairs += [
            ("/odom", odometry),
            ("/scan", make("sensor_msgs/LaserScan", build.header(stamp, frame), *sweep)),
        ]
    return pairs
