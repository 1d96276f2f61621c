"""A camera's messages as pixels, and the pixels of each colour, by OpenCV."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np

from eca_ros.enaction.errors import InputError
from eca_ros.robot.geometry import Array
from eca_ros.robot.things import HUES

WIDTH = 320
"""Larger images are shrunk to this many pixels, which also averages their noise."""

# Channels, and the conversion to BGR. OpenCV names a Bayer pattern from its second row.
_ENCODINGS: dict[str, tuple[int, int | None]] = {
    "bgr": (3, None),
    "rgb": (3, cv2.COLOR_RGB2BGR),
    "bgra": (4, cv2.COLOR_BGRA2BGR),
    "rgba": (4, cv2.COLOR_RGBA2BGR),
    "yuv422": (2, cv2.COLOR_YUV2BGR_UYVY),
    "uyvy": (2, cv2.COLOR_YUV2BGR_UYVY),
    "yuv422_yuy2": (2, cv2.COLOR_YUV2BGR_YUY2),
    "yuyv": (2, cv2.COLOR_YUV2BGR_YUY2),
    "nv12": (1, cv2.COLOR_YUV2BGR_NV12),
    "nv21": (1, cv2.COLOR_YUV2BGR_NV21),
    "bayer_rggb": (1, cv2.COLOR_BayerBG2BGR),
    "bayer_bggr": (1, cv2.COLOR_BayerRG2BGR),
    "bayer_gbrg": (1, cv2.COLOR_BayerGR2BGR),
    "bayer_grbg": (1, cv2.COLOR_BayerGB2BGR),
}
_DARK = 12
_LEAST_CHROMA = 12
_LEAST_SATURATION = 0.45
_WARMEST = 1.2
"""The logarithm of red over blue in the light of a dim filament lamp."""
_OFF_WHITE = 0.2

NO_COLOUR = "the image has no colour; use the camera's colour topic"
TOO_DARK = "the image is black; turn on the light, or uncover the camera"


def decode(message: Any) -> Array:
    """Return an Image or a CompressedImage as 8-bit BGR, at most `WIDTH` wide."""
    try:
        image = _raw(message) if hasattr(message, "encoding") else _compressed(message)
    except InputError:
        raise
    except (cv2.error, ValueError):
        raise InputError("the image is cut short or damaged; restart the camera's driver") from None
    height, width = image.shape[:2]
    if width > WIDTH:
        size = WIDTH, max(round(height * WIDTH / width), 1)
        image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    return image


def png(image: Array) -> bytes:
    """Return a BGR image as a PNG file."""
    return bytes(cv2.imencode(".png", image)[1].tobytes())


def _compressed(message: Any) -> Array:
    image = cv2.imdecode(np.frombuffer(message.data, np.uint8), cv2.IMREAD_ANYCOLOR)
    if image is None:
        raise ValueError
    if image.ndim < 3:
        raise InputError(NO_COLOUR)
    return np.asarray(image)


def _raw(message: Any) -> Array:
    name = message.encoding.lower().replace("8uc3", "bgr8")
    if name.startswith(("mono", "8uc1", "16uc1", "32fc1")):
        raise InputError(NO_COLOUR)
    depth = 2 if name.endswith("16") else 1
    kind = name.removesuffix("16").removesuffix("8")
    if kind not in _ENCODINGS:
        raise InputError(f"the encoding {name!r:.40} is not read; set the driver to rgb8")
    channels, conversion = _ENCODINGS[kind]
    rows = message.height * 3 // 2 if kind.startswith("nv") else message.height
    if not rows * message.width:
        raise ValueError
    data = np.frombuffer(message.data, np.uint8)
    # Some drivers count the chroma plane into `step`, so the data's own length decides.
    lines = data.reshape(rows, -1)[:, : message.width * channels * depth]
    most_significant = 0 if message.is_bigendian else depth - 1
    shape = rows, message.width, channels
    pixels = np.ascontiguousarray(lines[:, most_significant::depth].reshape(shape))
    return pixels if conversion is None else cv2.cvtColor(pixels, conversion)


def white_balanced(image: Array) -> Array:
    """Take out the cast of warm or cool light, as the brightest nearly white things show it.

    Only casts that a lamp or the sky can give are considered, so that a cone which fills the
    image is not taken for the light.
    """
    blue, green, red = np.log(image[::4, ::4].reshape(-1, 3).T + 1.0)
    pale = (np.abs(red - blue) < _WARMEST) & (np.abs(green - (red + blue) / 2) < _OFF_WHITE)
    if pale.mean() < 0.05:
        return image
    pale &= green >= np.median(green[pale])
    light = np.exp([np.median(channel[pale] - green[pale]) for channel in (blue, green, red)])
    return np.asarray(cv2.transform(image, np.diag(light.min() / light)))


def colour_masks(image: Array, colours: list[str]) -> list[Array]:
    """Return which pixels have each colour. A black image raises `InputError`."""
    if np.percentile(image[::4, ::4], 99) < _DARK:
        raise InputError(TOO_DARK)
    scaled = white_balanced(image).astype(np.float32)
    hue, saturation, value = cv2.split(cv2.cvtColor(scaled, cv2.COLOR_BGR2HSV))
    vivid = (saturation > _LEAST_SATURATION) & (saturation * value > _LEAST_CHROMA)
    bands = (HUES[colour] for colour in colours)
    return [vivid & ((hue - low) % 360 < (high - low) % 360) for low, high in bands]
