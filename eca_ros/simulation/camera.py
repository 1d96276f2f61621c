"""A camera that casts rays, so that it needs no display and no GPU."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from eca_ros.enaction.motion import Motion
from eca_ros.robot.geometry import Array, to_end
from eca_ros.robot.profile import Camera
from eca_ros.robot.sensing.camera import Lens, pixel_rays
from eca_ros.simulation.base import Base
from eca_ros.simulation.furnishing import DRUM, Placed
from eca_ros.simulation.paints import LIGHTS, PAINTS

WIDTH, HEIGHT = 160, 120

_WALL, _FLOOR = (0.85, 0.85, 0.82), (0.58, 0.55, 0.5)
_NOISE = 3.0


class Image:
    """The fields of a `sensor_msgs/Image`. Its pixels are drawn only if someone reads them."""

    encoding, width, height, step, is_bigendian = "rgb8", WIDTH, HEIGHT, 3 * WIDTH, 0

    def __init__(self, draw: Callable[[], Array]) -> None:
        self._draw = draw

    @cached_property
    def data(self) -> bytes:
        """The pixels."""
        return self._draw().tobytes()


class Renderer:
    """Draws what a base's camera sees: walls, the floor, and the things."""

    def __init__(self, base: Base, camera: Camera, seed: int) -> None:
        self._base, self._camera = base, camera
        self.lens = Lens.ideal(camera.fov, WIDTH, HEIGHT)
        self._rays = rays = pixel_rays(camera, self.lens, WIDTH, HEIGHT)
        self._fan = np.linspace(rays.bearing.min(), rays.bearing.max(), 2 * WIDTH)
        self._nearest = np.rint((rays.bearing - self._fan[0]) / np.diff(self._fan)[0]).astype(int)
        self._unturn, self._slope = np.exp(-1j * rays.bearing), np.tan(rays.elevation)
        self._floor_range = np.abs(rays.floor - camera.position)
        self._noise = np.random.default_rng(seed).normal(0, _NOISE, (HEIGHT, WIDTH, 3))

    def capture(self, things: Sequence[Placed]) -> Image:
        """Return the image of this moment."""
        pose, things = self._base.pose, list(things)
        return Image(lambda: self._draw(pose, things))

    def _draw(self, pose: Motion, things: Sequence[Placed]) -> Array:
        camera = self._camera
        walls = self._base.cast(pose.to_start((camera.x, camera.y)), pose.yaw + self._fan, 100.0)
        depth = np.where(walls < 0, 100.0, walls)[self._nearest]
        floor = self._floor_range < depth
        depth, surface = np.minimum(depth, self._floor_range), floor.astype(int)
        centres = to_end(pose, np.array([each.position for each in things], complex))
        for index in np.argsort(-np.abs(centres)):
            thing, centre = things[index].thing, centres[index]
            if thing.flat:
                shown = floor & (np.abs(self._rays.floor - centre) < thing.radius) & (surface == 1)
            elif centre.real > camera.x:
                shown = self._cone(centre - camera.position, thing.radius, thing.height, depth)
            else:
                continue
            surface[shown] = 2 + index
        palette = np.array([_WALL, _FLOOR, *(PAINTS[each.thing.colour] for each in things)])
        lit = 255 * palette * LIGHTS[self._base.parameters.light]
        return np.asarray((lit[surface] + self._noise).clip(0, 255), np.uint8)

    def _cone(self, centre: complex, foot: float, top: float, depth: Array) -> Array:
        """Return the pixels whose rays meet a cone before anything else."""
        seen = centre * self._unturn
        face = seen.real - np.sqrt(np.maximum(foot**2 - seen.imag**2, 0))
        height = self._camera.z + face * self._slope
        radius = foot * np.minimum((1 - height / top) / (1 - DRUM), 1)
        return np.asarray(
            (np.abs(seen.imag) < radius) & (height > 0) & (face > 0) & (face < depth + foot)
        )
