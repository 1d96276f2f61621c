import math
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from eca_ros import InputError
from eca_ros.robot.body import Body, BodyParameters
from eca_ros.robot.geometry import NO_POINTS
from eca_ros.robot.profile import Camera
from eca_ros.robot.sensing.camera import Lens, Picture
from eca_ros.robot.sensing.images import decode
from eca_ros.robot.things import load_things

THINGS = CONE, MAT = load_things("cones")
CAMERA = Camera(topic="image", x=0.05, z=0.2, fov=math.pi / 2)
FOCAL = 320


def photograph(light=(1, 1, 1), noise=0):
    """A cone's face 1 m from the lens and 0.25 m left; a mat from 0.5 to 1 m, on the right."""
    image = np.full((480, 640, 3), 210.0)
    image[260:] = 130, 140, 150
    image[180:304, 215:265] = 50, 170, 40
    corners = [(x, y) for x, ys in ((0.5, (0, -0.4)), (1.0, (-0.4, 0))) for y in ys]
    outline = [(320 - FOCAL * y / x, 240 + FOCAL * 0.2 / x) for x, y in corners]
    cv2.fillPoly(image, [np.array(outline, np.int32)], (40, 30, 190))
    grain = np.random.default_rng(0).normal(0, noise, image.shape)
    return (image * light + grain).clip(0, 255).astype(np.uint8)


def message(pixels, encoding, height=480, padding=0, **fields):
    rows = pixels.reshape(len(pixels), -1).view(np.uint8)
    rows = np.pad(rows, ((0, 0), (0, padding)))
    fields = {"is_bigendian": 0, "step": rows.shape[1], "data": rows.tobytes(), **fields}
    return SimpleNamespace(encoding=encoding, height=height, width=640, **fields)


def encoded(image, encoding):
    y, cr, cb = cv2.split(cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb))
    chroma = np.where(np.arange(640) % 2, cr, cb)
    if encoding in {"jpg", "png"}:
        return SimpleNamespace(format=encoding, data=cv2.imencode(f".{encoding}", image)[1])
    if encoding.startswith("nv"):
        planes = (cb, cr) if encoding == "nv12" else (cr, cb)
        return message(np.vstack([y, np.dstack(planes)[::2, ::2].reshape(240, 640)]), encoding)
    if encoding.startswith("bayer"):
        mosaic = np.empty((480, 640), np.uint8)
        for index, channel in enumerate(encoding[6:10]):
            cells = np.s_[index // 2 :: 2, index % 2 :: 2]
            mosaic[cells] = image[..., "bgr".index(channel)][cells]
        return message(mosaic, encoding)
    pixels = {
        "bgr8": image,
        "rgb8": image[..., ::-1],
        "bgra8": np.dstack([image, y]),
        "rgba8": np.dstack([image[..., ::-1], y]),
        "rgb16": image[..., ::-1].astype("<u2") << 8,
        "yuv422": np.dstack([chroma, y]),
        "yuv422_yuy2": np.dstack([y, chroma]),
    }[encoding]
    return message(np.ascontiguousarray(pixels), encoding, padding=8)


def seen(image, returns=NO_POINTS, camera=CAMERA, lens=None):
    picture = Picture(decode(image), camera, lens, THINGS, returns)
    return [(thing.name, pytest.approx(at, abs=0.04)) for thing, at in picture.sightings]


EXPECTED = [("mat", 0.8 - 0.2j), ("cone", 1.13 + 0.27j)]
ENCODINGS = "bgr8 rgb8 bgra8 rgba8 rgb16 yuv422 yuv422_yuy2 nv12 nv21 jpg png"


@pytest.mark.parametrize(
    "encoding", [*ENCODINGS.split(), *(f"bayer_{p}8" for p in ("rggb", "bggr", "gbrg", "grbg"))]
)
def test_each_encoding_shows_the_same_things(encoding):
    assert seen(encoded(photograph(), encoding)) == EXPECTED


@pytest.mark.parametrize(
    "light", [(0.15, 0.15, 0.15), (0.42, 0.72, 1), (1, 0.85, 0.65), (0.12, 0.2, 0.27)]
)
def test_dim_warm_and_cool_light_show_the_same_things(light):
    assert seen(encoded(photograph(light, noise=4), "bgr8")) == EXPECTED


def test_a_white_wall_in_warm_light_is_not_orange():
    image = decode(encoded(photograph((0.42, 0.72, 1)), "bgr8"))
    orange = replace(CONE, colour="orange")
    assert Picture(image, CAMERA, None, [orange], NO_POINTS).sightings == []


def test_the_lidar_gives_the_range_unless_it_looks_over_the_thing():
    image, ray = encoded(photograph(), "bgr8"), (1 + 0.25j) / abs(1 + 0.25j)
    assert seen(image, np.array([0.05 + 1.15 * ray]))[1] == ("cone", 0.05 + 1.23 * ray)
    assert seen(image, np.array([0.05 + 3 * ray])) == EXPECTED


def test_the_calibration_overrides_the_profiles_field_of_view():
    info = SimpleNamespace(
        k=[640, 0, 639.5, 0, 640, 479.5, 0, 0, 1], d=[0] * 5, width=1280, height=960
    )
    info.distortion_model = "plumb_bob"
    image, narrow = encoded(photograph(), "bgr8"), replace(CAMERA, fov=0.8)
    assert seen(image, camera=narrow, lens=Lens.from_message(info)) == EXPECTED
    info.k = [0] * 9
    assert Lens.from_message(info) is None


def test_a_camera_may_hang_upside_down():
    image = encoded(np.ascontiguousarray(photograph()[::-1, ::-1]), "bgr8")
    assert seen(image, camera=replace(CAMERA, roll=math.pi)) == EXPECTED


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (message(photograph()[..., 0].copy(), "mono8"), "no colour"),
        (message(photograph(), "h264"), "'h264' is not read"),
        (message(photograph(), "rgb8", data=b"1234"), "cut short"),
        (message(photograph(), "rgb8", height=0), "cut short"),
        (SimpleNamespace(format="jpeg", data=b"junk"), "damaged"),
        (SimpleNamespace(format="jpeg", data=b""), "damaged"),
        (message(photograph((0.01,) * 3), "bgr8"), "black"),
    ],
)
def test_a_useless_image_is_explained(image, cause):
    with pytest.raises(InputError, match=cause):
        seen(image)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("things: {a: {colour: gren, value: 1}}", "a: unknown colour 'gren'; did you mean 'green'"),
        ("things: {a: {colour: red}}", "needs a value"),
        ("things: {a: {colour: red, value: 1, regro: 3}}", "did you mean 'regrow'"),
        ("things: {a b: {colour: red, value: 1}}", "one word"),
        ("things: {a: {color: Red, value: 1}, b: {colour: red, value: 2}}", "both red"),
        ("cone: {colour: red, value: 1}", "unknown section 'cone'"),
        ("", "names no thing"),
        ("things: [cone]", "expected lines"),
    ],
)
def test_a_bad_file_of_things_is_explained(tmp_path, text, cause):
    (tmp_path / "things.yaml").write_text(text)
    given = BodyParameters(things=str(tmp_path / "things.yaml"))
    with pytest.raises(InputError, match=cause):
        Body(given.profile(), given)
