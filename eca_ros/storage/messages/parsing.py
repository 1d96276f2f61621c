"""ROS messages as the loop's objects. A malformed one raises `InputError`."""

from __future__ import annotations

import json
import math
import struct
from typing import Any

from transforms3d.euler import quat2euler

from eca_ros.enaction.coupling import MAX_INTERACTIONS, Coupling
from eca_ros.enaction.errors import InputError
from eca_ros.enaction.explanation import Explanation
from eca_ros.enaction.interaction import Argument, Enacted, Intended, Interaction
from eca_ros.enaction.loop import Decision, Run
from eca_ros.enaction.motion import Motion
from eca_ros.enaction.world import Scene, Truth
from eca_ros.storage.messages.building import Message

_SHORTEST_QUATERNION = 1e-6


def read_stamp(header: Message) -> int:
    """Return a header's stamp in nanoseconds."""
    return int(header.stamp.sec) * 10**9 + int(header.stamp.nanosec)


def read_motion(translation: Message, rotation: Message) -> Motion:
    """Return the planar part of a Pose or a Transform, given as its two fields."""
    return _planar(translation.x, translation.y, (rotation.w, rotation.x, rotation.y, rotation.z))


def _planar(x: float, y: float, quaternion: tuple[float, float, float, float]) -> Motion:
    if not _SHORTEST_QUATERNION < math.hypot(*quaternion) < 1 / _SHORTEST_QUATERNION:
        raise InputError(f"the quaternion (w, x, y, z) = {quaternion} is not a rotation")
    if not math.isfinite(x + y):
        raise InputError(f"the position ({x}, {y}) is not finite")
    return Motion(x, y, quat2euler(quaternion)[2])


def read_odometry(message: Message) -> Motion:
    """Return the pose in a nav_msgs/Odometry."""
    return read_motion(message.pose.pose.position, message.pose.pose.orientation)


def unpack_odometry(data: bytes) -> tuple[str, int, Motion]:
    """Return the frame, stamp and pose in an Odometry's CDR, several times sooner than rclpy."""
    order, body = "<" if data[1:2] == b"\1" else ">", data[4:]
    try:
        sec, nanosec, size = struct.unpack_from(f"{order}iII", body)
        frame, child_at = body[12 : 11 + size].decode(), 12 + size + -size % 4
        pose_at = child_at + 4 + struct.unpack_from(f"{order}I", body, child_at)[0]
        x, y, _, i, j, k, w = struct.unpack_from(f"{order}7d", body, pose_at + -pose_at % 8)
    except (struct.error, UnicodeError) as error:
        raise InputError("the bytes are not a nav_msgs/Odometry") from error
    return frame, sec * 10**9 + nanosec, _planar(x, y, (w, i, j, k))


def read_coupling(message: Message) -> Coupling:
    """Return the coupling that a body announced."""
    if len(message.interactions) > MAX_INTERACTIONS:
        raise InputError(f"a coupling may list at most {MAX_INTERACTIONS:,} interactions")
    interactions = [
        Interaction(
            each.label,
            each.action,
            each.value,
            arguments=tuple(Argument(a.name, a.low, a.high) for a in each.arguments),
        )
        for each in message.interactions
    ]
    # A body without space has no reason to fill in the place size.
    place_size = message.place_size or 1.0
    return Coupling(interactions, place_size=place_size, senses=message.senses, open=message.open)


def read_intended(message: Message) -> Intended:
    """Return the intention in an IntendedInteraction."""
    return Intended(message.label, tuple(message.arguments.tolist()))


def read_enacted(message: Message) -> Enacted:
    """Return the checked answer in an EnactedInteraction that is not a fault."""
    position = displacement = None
    for point in message.position:
        position = point.x, point.y
    for transform in message.displacement:
        displacement = read_motion(transform.translation, transform.rotation)
    return _enacted(message, message.label, position, displacement)


def read_learned(message: Message) -> Enacted | None:
    """Return what a Decision says was learned; None for an interruption."""
    if message.interrupted:
        return None
    position = tuple(message.position.tolist()) or None
    return _enacted(message, message.enacted, position, _pose(message.displacement))


def read_decision(message: Message) -> Decision:
    """Return one turn of the loop, with its explanation."""
    try:
        explanation = Explanation.from_json(message.explanation)
    except (LookupError, RecursionError, TypeError, ValueError) as error:
        raise InputError(f"the explanation of step {message.step} is malformed") from error
    intended = Intended(message.intended, tuple(message.arguments.tolist()))
    return Decision(message.step, intended, explanation, read_learned(message))


def read_run(message: Message) -> Run:
    """Return the record of how an agent started."""
    return Run(
        message.version,
        message.agent,
        message.seed,
        read_json(message.parameters, "a run's parameters"),
        read_coupling(message.coupling),
        message.state.tobytes(),
        message.learning,
    )


def read_truth(message: Message, scene: Scene) -> Truth:
    """Return a world's hidden state. `scene` is the last one known, for a message with none."""
    for new in message.scene:
        x, y = new.origin.tolist()
        if not (0 < new.cell_size < math.inf and math.isfinite(x + y)):
            raise InputError("a scene needs a positive cell size and a finite origin")
        scene = Scene(new.kind, tuple(new.rows), new.cell_size, (x, y))
    scores = dict(zip(message.score_names, message.scores.tolist(), strict=False))
    return Truth(_pose(message.pose), scores, scene)


def read_json(text: str, what: str) -> dict[str, Any]:
    """Return the JSON object in a message's field; an empty field is an empty object."""
    try:
        data = json.loads(text or "{}")
    except (RecursionError, ValueError) as error:
        raise InputError(f"{what}: not JSON ({error})") from error
    if not isinstance(data, dict):
        raise InputError(f"{what}: not a JSON object")
    return data


def _pose(numbers: Any) -> Motion | None:
    if len(numbers) not in (0, len(Motion._fields)):
        raise InputError(f"a motion is (x, y, yaw), not {len(numbers)} numbers")
    return Motion(*numbers.tolist()) if len(numbers) else None


def _enacted(message: Message, label: str, position: Any, displacement: Motion | None) -> Enacted:
    reward = message.reward[0] if len(message.reward) else None
    return Enacted(
        label, position, displacement, reward, message.sensed, message.episode_ended
    ).canonical()
