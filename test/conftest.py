import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from eca_ros.nodes.support import discovery

# Before any test imports rclpy or starts a node, so that no packet leaves this machine.
discovery.confine()
# Humble checks the type of every field of a message; later distributions only when asked.
os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of public recordings and maps that may lie beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("no ../shared/data beside the checkout")
    return folder
