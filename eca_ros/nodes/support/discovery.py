"""The environment in which DDS starts: how far discovery reaches, and how soon a loss is mended."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping

from eca_ros.resources import resource

RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
_PROFILES = {
    "FASTRTPS_DEFAULT_PROFILES_FILE": "fastdds2.xml",
    "FASTDDS_DEFAULT_PROFILES_FILE": "fastdds3.xml",
}
_PEER_VARIABLES = (
    "ROS_STATIC_PEERS",
    "ROS_DISCOVERY_SERVER",
    "ROS_SUPER_CLIENT",
    "CYCLONEDDS_URI",
    *_PROFILES,
)


def confined(environment: Mapping[str, str]) -> dict[str, str]:
    """Return a copy of an environment in which discovery cannot leave this machine."""
    kept = {name: value for name, value in environment.items() if name not in _PEER_VARIABLES}
    if kept.get("ROS_DISTRO") == "humble":
        kept |= _humble_localhost(kept)
    return {**kept, RANGE: "LOCALHOST"}


def _humble_localhost(environment: Mapping[str, str]) -> dict[str, str]:
    """Return what stands in for the range, which Humble lacks.

    ROS_LOCALHOST_ONLY would hide the nodes from every terminal and simulator that has not set it.
    """
    fast_dds = "fastrtps" in (environment.get("RMW_IMPLEMENTATION") or "fastrtps")
    if not fast_dds or environment.get("ROS_LOCALHOST_ONLY") == "1":
        return {"ROS_LOCALHOST_ONLY": "1"}
    return {
        # Naming the middleware keeps another, which would ignore the profile, from being picked.
        "RMW_IMPLEMENTATION": environment.get("RMW_IMPLEMENTATION") or "rmw_fastrtps_cpp",
        "FASTRTPS_DEFAULT_PROFILES_FILE": str(resource("config", "dds", "fastdds2_localhost.xml")),
        "SKIP_DEFAULT_XML_FILE": "1",
    }


def confine() -> None:
    """Keep this process's discovery on this machine. Call it before rclpy starts."""
    wanted = confined(os.environ)
    for name in os.environ.keys() - wanted.keys():
        del os.environ[name]
    os.environ.update(wanted)


def apply_defaults() -> None:
    """Set what the user has not. Call it before rclpy starts."""
    # PyPI's build is Jazzy on any machine, and its mere discovery can bring down a Humble robot.
    if "ros_wheels_bootstrapper" in sys.modules and not os.environ.get(RANGE):
        os.environ[RANGE] = "LOCALHOST"
    distribution = os.environ.get("ROS_DISTRO", "jazzy")
    if distribution != "humble" and os.environ.get(RANGE) == "LOCALHOST":
        os.environ.pop("ROS_LOCALHOST_ONLY", None)  # It adds only a deprecation warning.
    # Fast DDS also reads a file of this name in the working folder.
    own = any(map(os.environ.get, _PROFILES)) or os.path.exists("DEFAULT_FASTRTPS_PROFILES.xml")  # noqa: PTH110
    if not own:
        older = distribution in ("humble", "iron", "jazzy")
        variable, name = list(_PROFILES.items())[0 if older else 1]
        os.environ[variable] = str(resource("config", "dds", name))
