"""What one image shows of the things: bearing from its pixels, range from the lidar or the floor.

Positions are complex numbers in the base's frame at the time of the image.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import cv2
import numpy as np
from transforms3d.euler import euler2mat

from eca_ros.robot.geometry import Array, Points
from eca_ros.robot.profile import Camera
from eca_ros.robot.sensing.images import colour_masks
from eca_ros.robot.things import Thing

FARTHEST = 5.0
"""Things beyond this many metres are not reported, as their range would be a guess."""

_SMALLEST_BLOB = 0.0004
_PITCH_ERROR = math.radians(1.5)
_SAME_THING = 0.12
_UNDER_THE_ROBOT = 0.03
_NEAR_FOOT = 1.3
_OVERHANG = 0.03


class Lens(NamedTuple):
    """A pinhole model as in `sensor_msgs/CameraInfo`, with lengths as shares of the image."""

    fx: float
    fy: float
    cx: float = 0.5
    cy: float = 0.5
    distortion: tuple[float, ...] = ()
    fisheye: bool = False

    @classmethod
    def from_message(cls, info: Any) -> Lens | None:
        """Return the lens of a CameraInfo; None where the camera is not calibrated."""
        fx, _, cx, _, fy, cy, *_ = map(float, info.k)
        distortion, fisheye = tuple(map(float, info.d)), info.distortion_model == "equidistant"
        sound = math.isfinite(math.hypot(fx, fy, cx, cy, *distortion))
        if not (sound and min(fx, fy, info.width, info.height) > 0):
            return None
        if len(distortion) not in ((4,) if fisheye else (4, 5, 8, 12, 14)):
            distortion, fisheye = (), False
        width, height = info.width, info.height
        centre = (cx + 0.5) / width, (cy + 0.5) / height
        return cls(fx / width, fy / height, *centre, distortion, fisheye)

    @classmethod
    def ideal(cls, fov: float, width: int, height: int) -> Lens:
        """Return a lens with square pixels and no distortion, `fov` radians wide."""
        focal = 0.5 / math.tan(fov / 2)
        return cls(focal, focal * width / height)


class Rays(NamedTuple):
    """Where each pixel looks."""

    bearing: Array
    elevation: Array
    floor: Points
    """Where it meets the floor; very far away above the horizon."""


@lru_cache(maxsize=4)
def pixel_rays(camera: Camera, lens: Lens, width: int, height: int) -> Rays:
    """Return the rays of a camera on the base."""
    u, v = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    matrix = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]])
    undistort: Any = cv2.fisheye.undistortPoints if lens.fisheye else cv2.undistortPoints
    pixels = np.stack([u, v], axis=-1).reshape(-1, 1, 2)
    right, down = undistort(pixels, matrix, np.array(lens.distortion or [0.0] * 4)).reshape(-1, 2).T
    turn = euler2mat(camera.roll, camera.pitch, camera.yaw)
    x, y, z = (turn @ [np.ones_like(right), -right, -down]).reshape(3, height, width)
    bearing, elevation = np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))
    floor = camera.position + _floor_range(camera, elevation) * np.exp(1j * bearing)
    return Rays(bearing, elevation, floor)


def _floor_range(camera: Camera, elevation: Any) -> Any:
    return camera.z / np.tan(np.maximum(-elevation, 1e-6))


class Sighting(NamedTuple):
    """A thing, and where its centre is."""

    thing: Thing
    position: complex


class Foot(NamedTuple):
    """The floor under a near cone that is wider there than where the lidar meets it, if it does."""

    centre: complex
    radius: float


class Picture:
    """The things in one image. `returns` are the lidar's, at about the same time."""

    def __init__(
        self,
        image: Array,
        camera: Camera,
        lens: Lens | None,
        things: Sequence[Thing],
        returns: Points,
    ) -> None:
        height, width = image.shape[:2]
        self.image, self._camera = image, camera
        self._rays = pixel_rays(
            camera, lens or Lens.ideal(camera.fov, width, height), width, height
        )
        masks = colour_masks(image, [thing.colour for thing in things])
        self._masks = dict(zip(things, masks, strict=True))
        self._returns = returns - camera.position
        middle = self._rays.elevation[:, width // 2]
        self._nearest_floor = float(_floor_range(camera, middle.min()))
        self._pixel = float(np.ptp(middle)) / height
        self.feet: list[Foot] = []
        self._blobs = [
            (Sighting(thing, position), box)
            for thing, mask in self._masks.items()
            for box, pixels in _blobs(mask)
            if abs(position := self._locate(thing, box, pixels)) < FARTHEST
        ]
        self.sightings = sorted((each for each, _ in self._blobs), key=lambda s: abs(s.position))
        """The nearest first."""

    def covers(self, point: complex) -> bool:
        """Tell whether a thing that stood at a point would be in view down to its foot."""
        bearings, way = self._rays.bearing[len(self.image) // 2], point - self._camera.position
        beyond = abs(way) > self._nearest_floor + _SAME_THING
        return bool(beyond and bearings.min() < np.angle(way) < bearings.max())

    def mats_at(self, point: complex) -> list[Thing]:
        """Return the mats on the floor at a point, or at the nearest that is in view."""
        distances = np.abs(self._rays.floor - point)
        there = distances <= distances.min() + _UNDER_THE_ROBOT
        return [t for t, mask in self._masks.items() if t.flat and mask[there].mean() > 0.5]

    def annotated(self) -> Array:
        """Return the image with a box and a caption on each thing."""
        image = self.image.copy()
        for (thing, position), (rows, columns) in self._blobs:
            corner = columns.start, rows.start
            cv2.rectangle(image, corner, (columns.stop - 1, rows.stop - 1), (255, 255, 255))
            text, at = f"{thing.colour} {abs(position):.1f} m", (corner[0], max(corner[1] - 3, 10))
            for shade, thickness in ((0, 3), (255, 1)):
                cv2.putText(image, text, at, cv2.FONT_HERSHEY_PLAIN, 0.8, (shade,) * 3, thickness)
        return image

    def _locate(self, thing: Thing, box: tuple[slice, slice], pixels: Array) -> complex:
        bearings, elevations, floor = (each[box][pixels] for each in self._rays)
        if thing.flat:
            # Near floor takes more pixels, so the middle of the outline is the better centre.
            floor = floor[np.abs(floor) < FARTHEST]
            if len(floor) < pixels.sum() / 2:
                return complex(math.inf)
            x, y = ((each.min() + each.max()) / 2 for each in (floor.real, floor.imag))
            return complex(x, y)
        left, right, foot = bearings.max(), bearings.min(), elevations.min()
        distance = on_floor = float(_floor_range(self._camera, foot))
        # The lidar is the more exact, unless it looks over a low thing at what lies behind.
        behind = _floor_range(self._camera, foot + _PITCH_ERROR) + _SAME_THING
        angles, ranges = np.angle(self._returns), np.abs(self._returns)
        ranges = ranges[(angles >= right) & (angles <= left) & (ranges < behind)]
        if len(ranges):
            distance = float(np.median(ranges[ranges < ranges.min() + _SAME_THING]))
        ray = complex(np.exp(0.5j * (left + right)))
        farthest = _floor_range(self._camera, foot + self._pixel)
        missed = not len(ranges) or distance > farthest + _OVERHANG
        if missed and self._nearest_floor < on_floor < _NEAR_FOOT:
            radius = max(thing.radius, on_floor * math.tan((left - right) / 2))
            self.feet.append(Foot(self._camera.position + (on_floor + radius) * ray, radius))
        return self._camera.position + (distance + thing.radius) * ray


def _blobs(mask: Array) -> list[tuple[tuple[slice, slice], Array]]:
    """Return each patch of a mask that is more than a speck: its box, and its pixels in that."""
    if not mask.any():
        return []
    count, numbers, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    blobs = []
    for number in range(1, count):
        left, top, width, height, area = stats[number].tolist()
        if area >= _SMALLEST_BLOB * mask.size:
            box = slice(top, top + height), slice(left, left + width)
            blobs.append((box, numbers[box] == number))
    return blobs
