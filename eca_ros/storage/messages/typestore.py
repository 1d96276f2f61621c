"""Message definitions without ROS: Jazzy's standard types and our own."""

import functools

from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from eca_ros.resources import resource


@functools.cache
def typestore() -> Typestore:
    """Return the one store that is shared by all callers. Register nothing in it."""
    store = get_typestore(Stores.ROS2_JAZZY)
    for path in resource("msg").glob("*.msg"):
        text = path.read_text(encoding="utf-8")
        store.register(get_types_from_msg(text, f"eca_ros/msg/{path.stem}"))
    return store
