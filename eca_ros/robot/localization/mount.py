"""Where the lidar sits, from static transforms, and which robot that suggests."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from transforms3d.affines import compose
from transforms3d.quaternions import quat2mat

from eca_ros.enaction.motion import Motion
from eca_ros.robot.geometry import Array
from eca_ros.robot.profile import Lidar, Profile, load_profile, profile_names
from eca_ros.robot.sensing.scan import Scan

MOST_TILT = math.radians(10)
MOST_OFFSET = 2.0

_BASE_FRAMES = ("base_link", "base_footprint")
_MOST_FRAMES = 10_000
_DEEPEST = 100
_FEWEST_RPLIDAR_BEAMS = 600
_TOWER = 0.16


class Mount(NamedTuple):
    """A lidar's pose on the base."""

    pose: Motion
    inverted: bool = False
    tilt: float = 0.0
    """The radians between its plane and the floor."""

    @property
    def flaw(self) -> str:
        """Why the body cannot use this mount; empty if it can."""
        if self.tilt > MOST_TILT:
            return f"the lidar is tilted by {math.degrees(self.tilt):.0f} degrees"
        if (offset := math.hypot(self.pose.x, self.pose.y)) > MOST_OFFSET:
            return f"the lidar is {offset:.3g} m from the axle"
        return ""

    def agrees(self, lidar: Lidar) -> bool:
        """Tell whether a profile puts the lidar here, to 2 cm and 3 degrees."""
        x, y, yaw = self.pose.since(lidar.mount)
        return self.inverted == lidar.inverted and math.hypot(x, y) < 0.02 and abs(yaw) < 0.05


class Frames:
    """The tree of frames that messages on `tf_static` describe."""

    def __init__(self, transforms: Iterable[Any] = ()) -> None:
        self._links: dict[str, tuple[str, Array]] = {}
        self.add(transforms)

    def add(self, transforms: Iterable[Any]) -> None:
        """Take TransformStamped messages. One that is no rigid motion is left out."""
        for each in transforms:
            move, turn = each.transform.translation, each.transform.rotation
            position, quaternion = (move.x, move.y, move.z), (turn.w, turn.x, turn.y, turn.z)
            sound = math.hypot(*position) < 1e9 and 0.5 < math.hypot(*quaternion) < 2
            if sound and len(self._links) < _MOST_FRAMES:
                matrix = compose(position, quat2mat(quaternion), np.ones(3))
                parent = each.header.frame_id.lstrip("/")
                self._links[each.child_frame_id.lstrip("/")] = parent, matrix

    def mount(self, scan_frame: str, base_frame: str = "") -> Mount | None:
        """Return the mount, given a scan's `frame_id` and odometry's `child_frame_id`."""
        scan_frame = scan_frame.lstrip("/")
        if scan_frame not in self._links:
            return None
        root, lidar = self._from_root(scan_frame)
        prefix = scan_frame[: scan_frame.rfind("/") + 1]
        for frame in (base_frame.lstrip("/"), *(prefix + name for name in _BASE_FRAMES)):
            base_root, base = self._from_root(frame)
            if root and base_root == root:
                (xx, _, _, x), (yx, _, _, y), (_, _, up, _), _ = (
                    np.linalg.inv(base) @ lidar
                ).tolist()
                return Mount(Motion(x, y, math.atan2(yx, xx)), up < 0, math.acos(min(abs(up), 1)))
        return None

    def _from_root(self, frame: str) -> tuple[str, Array]:
        """Return the root above a frame, empty if there is a cycle, and the frame's pose in it."""
        pose: Array = np.eye(4)
        for _ in range(_DEEPEST):
            if frame not in self._links:
                return frame, pose
            frame, link = self._links[frame]
            pose = link @ pose
        return "", pose


def likeliest_profile(scan: Scan | None, mount: Mount | None = None) -> Profile:
    """Guess which of our robots this is: by its mount, or else by the look of its scan."""
    if mount is not None:
        for profile in map(load_profile, profile_names()):
            if mount.agrees(profile.lidar):
                return profile
    if scan is None or len(scan.ranges) < _FEWEST_RPLIDAR_BEAMS:
        return load_profile("tb3_burger")
    sees_posts = (scan.returned & (scan.ranges < _TOWER)).any()
    return load_profile("tb4_standard" if sees_posts else "tb4_lite")
