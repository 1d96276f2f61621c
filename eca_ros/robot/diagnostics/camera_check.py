"""Whether a camera's images will do, and what the body sees in them."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from eca_ros.enaction.errors import InputError
from eca_ros.robot.diagnostics.check import Finding
from eca_ros.robot.geometry import NO_POINTS
from eca_ros.robot.profile import Profile
from eca_ros.robot.sensing.scan import Scan
from eca_ros.robot.things import Thing
from eca_ros.storage.atomic import replace_file
from eca_ros.storage.messages.parsing import read_stamp

_LEAST_RATE = 2.0
_SAME_CLOCK = 5.0


class CameraInspection:
    """Takes one camera's messages, with their arrival in seconds, and keeps the newest."""

    def __init__(self) -> None:
        self.image: Any = None
        self.info: Any = None
        self._count, self._first, self._last = 0, 0.0, 0.0

    def take_image(self, message: Any, arrival: float) -> None:
        """Take an Image or a CompressedImage."""
        self.image, self._last = message, arrival
        self._first = self._first if self._count else arrival
        self._count += 1

    def findings(
        self, profile: Profile, things: Sequence[Thing], scan: Scan | None, save: str = ""
    ) -> Iterator[Finding]:
        """Judge the images that came, and save the newest, with its things marked, at `save`."""
        from eca_ros.robot.sensing import camera, images, sight  # They load OpenCV.

        assert profile.camera  # noqa: S101
        rate = (self._count - 1) / (self._last - self._first) if self._last > self._first else 0.0
        delay = scan.stamp - read_stamp(self.image.header) / 1e9 if scan else 0.0
        fix = "run the body on the robot, or name the /compressed topic in the profile's camera"
        if rate < _LEAST_RATE:
            text = f"images come at {rate:.1f} Hz, and the body needs {_LEAST_RATE:.0f} Hz"
            yield Finding("camera", "error", text, fix)
        elif sight.MAX_AGE < delay < _SAME_CLOCK:
            yield Finding("camera", "error", f"images are {delay:.1f} s behind the scans", fix)
        else:
            yield Finding("camera", "ok", f"images come at {rate:.1f} Hz")
        lens = self.info and camera.Lens.from_message(self.info)
        if not lens:
            text = f"{profile.camera.info_topic} gives no calibration, so the profile's fov is used"
            yield Finding("camera", "warning", text, "calibrate it with camera_calibration")
        sound = scan and not scan.flaw(profile.lidar)
        returns = scan.returns(profile.lidar) if scan and sound else NO_POINTS
        try:
            picture = camera.Picture(
                images.decode(self.image), profile.camera, lens, things, returns
            )
        except InputError as error:
            yield Finding.of("camera", "error", str(error))
            return
        for thing, at in picture.sightings:
            where = (
                f"{abs(at):.2f} m away, {math.degrees(cmath.phase(at)):+.0f} degrees to the left"
            )
            yield Finding("camera", "ok", f"it sees {thing.colour} ({thing.name}) {where}")
        if things and not picture.sightings:
            yield Finding("camera", "ok", "it sees none of the things")
        if save:
            replace_file(Path(save), images.png(picture.annotated()))
            yield Finding("camera", "ok", f"what it sees is in {save}")
