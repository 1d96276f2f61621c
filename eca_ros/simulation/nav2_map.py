"""Maps as Nav2's map server reads them: a YAML file beside an image."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from eca_ros.enaction.errors import InputError, within
from eca_ros.enaction.motion import Motion, Point
from eca_ros.enaction.parameters import Declaration
from eca_ros.robot.geometry import Array
from eca_ros.storage.yaml_files import read_mapping

MAX_PIXELS = 16_000_000

# Savers write unmapped ground as the grey 205, and Humble's adds a `free_thresh` by which that grey
# is free. A few shades lighter allow for an editor or a lossy format.
_UNMAPPED = (255 - 215) / 255

_SHARE = Declaration(0.0, "", 0, 1)
_RESOLUTION = Declaration(0.0, "", 0.001, 10)
_ORIGIN = Declaration(0.0, "", -1e5, 1e5)
_MODE = Declaration("", "", choices=("trinary", "scale", "raw"))
_REQUIRED = ("image", "resolution", "origin", "free_thresh")


class Nav2Map(NamedTuple):
    """The free floor, top row first, inside a border of wall. Unknown ground counts as wall."""

    free: Array
    resolution: float
    origin: Point
    """The centre of the bottom left pixel."""


def read_nav2_map(path: Path) -> Nav2Map:
    """Return a map, cropped to its free floor, with its rows along the x axis of its frame."""
    with within(path):
        data = read_mapping(path)
        if missing := [key for key in _REQUIRED if key not in data]:
            raise InputError(f"it lacks {', '.join(missing)}; is it a Nav2 map?")
        resolution = float(_RESOLUTION.read("resolution", data["resolution"]))
        if not isinstance(data["origin"], list) or len(data["origin"]) not in {2, 3}:
            raise InputError("origin must be [x, y, yaw]")
        corner = Motion(*(float(_ORIGIN.read("origin", each)) for each in data["origin"]))
        image = path.parent / str(data["image"])
        # ROS 1's saver writes the image's whole path, on the computer where it was saved.
        free = _free(image if image.exists() else path.parent / image.name, data)
        if not free.any():
            raise InputError("none of the map is free; check free_thresh and negate")
    free, corner = _cropped(free, resolution, corner)
    if abs(corner.yaw) * max(free.shape) > 0.5:
        free, resolution, corner = _upright(free, resolution, corner)
        free, corner = _cropped(free, resolution, corner)
    return Nav2Map(free, resolution, (corner.x + resolution / 2, corner.y + resolution / 2))


def _cropped(free: Array, resolution: float, corner: Motion) -> tuple[Array, Motion]:
    """Return the free floor inside one pixel of wall, and the pose of its bottom left corner."""
    rows, columns = np.flatnonzero(free.any(axis=1)), np.flatnonzero(free.any(axis=0))
    left, bottom = int(columns[0]) - 1, len(free) - 2 - int(rows[-1])
    cropped = np.pad(free[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1], 1)
    return cropped, corner.then(Motion(left * resolution, bottom * resolution))


def _upright(free: Array, resolution: float, corner: Motion) -> tuple[Array, float, Motion]:
    """Resample a turned map along the axes, twice as finely so that no lone pixel is lost."""
    height, width = free.shape
    finer = Image.fromarray(free).resize((2 * width, 2 * height), Image.Resampling.NEAREST)
    turned = np.asarray(finer.rotate(math.degrees(corner.yaw), expand=True))
    x, y = corner.to_start((width * resolution / 2, height * resolution / 2))
    rows, columns = turned.shape
    return turned, resolution / 2, Motion(x - columns * resolution / 4, y - rows * resolution / 4)


def _free(path: Path, data: dict[str, Any]) -> Array:
    threshold = float(_SHARE.read("free_thresh", data["free_thresh"]))
    occupied = float(_SHARE.read("occupied_thresh", data.get("occupied_thresh", "1")))
    negate = Declaration(False, "").read("negate", data.get("negate", "0"))
    mode = _MODE.read("mode", str(data.get("mode", "trinary")).lower())
    grey, opaque = _pixels(path)
    if mode == "raw":
        return np.asarray(opaque & (grey < 100 * threshold))
    occupancy = (grey if negate else 255 - grey) / 255
    return np.asarray(opaque & (occupancy < min(threshold, _UNMAPPED)) & (occupancy <= occupied))


def _pixels(path: Path) -> tuple[Array, Array]:
    """Return each pixel's shade from 0 to 255, and whether it is opaque."""
    try:
        with Image.open(path, formats=("PPM", "PNG", "BMP", "JPEG")) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError  # noqa: TRY301
            if image.mode.startswith("I"):
                return np.asarray(image, np.float32) / 257, np.array(True)
            pixels = np.asarray(image.convert("RGBA"))
    except Image.DecompressionBombError:
        raise InputError(f"{path} has over {MAX_PIXELS:,} pixels; crop it") from None
    except (OSError, ValueError, SyntaxError) as error:
        reason = getattr(error, "strerror", None) or "it is not a whole PGM, PNG, BMP or JPEG image"
        raise InputError(f"cannot read {path}: {reason}") from error
    return pixels[..., :3].mean(axis=2, dtype=np.float32), pixels[..., 3] == 255
