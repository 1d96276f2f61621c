"""The `stripes` node: the stripe game."""

import sys

from eca_ros.nodes.support.simulated import run_world


def main() -> int:
    """Run the node."""
    return run_world("stripes")


if __name__ == "__main__":
    sys.exit(main())
