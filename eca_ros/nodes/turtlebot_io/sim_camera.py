"""What a camera's driver publishes, from the simulated camera."""

from __future__ import annotations

from array import array

from rclpy.node import Node

from eca_ros.nodes.support import topics
from eca_ros.robot.diagnostics.wiring import CAMERA_INFO, image_type
from eca_ros.robot.profile import Camera
from eca_ros.robot.sensing.camera import Lens
from eca_ros.robot.sensing.images import decode, png
from eca_ros.simulation.camera import HEIGHT, WIDTH, Image
from eca_ros.storage.messages.building import Message


class CameraTopics:
    """Publishes images on the profile's topic while anyone reads them, each with its info."""

    def __init__(self, node: Node, camera: Camera, lens: Lens) -> None:
        self._compressed, self._type = camera.compressed, topics.message_type(image_type(camera))
        self._images = node.create_publisher(self._type, camera.topic, 2)
        fx, fy, cx, cy = lens.fx * WIDTH, lens.fy * HEIGHT, (WIDTH - 1) / 2, (HEIGHT - 1) / 2
        self._info = topics.message_type(CAMERA_INFO)(
            width=WIDTH,
            height=HEIGHT,
            distortion_model="plumb_bob",
            d=[0.0] * 5,
            k=[fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0],
            r=[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
            p=[fx, 0.0, cx, 0.0, 0.0, fy, cy, 0.0, 0.0, 0.0, 1.0, 0.0],
        )
        self._infos = node.create_publisher(type(self._info), camera.info_topic, 2)

    def publish(self, image: Image, header: Message) -> None:
        """Publish one image."""
        if not self._images.get_subscription_count():
            return
        self._info.header = header
        self._infos.publish(self._info)
        if self._compressed:
            fields = {"format": "bgr8; png compressed bgr8", "data": array("B", png(decode(image)))}
        else:
            fields = {
                name: getattr(image, name) for name in ("encoding", "width", "height", "step")
            }
            fields["data"] = array("B", image.data)
        self._images.publish(self._type(header=header, **fields))
