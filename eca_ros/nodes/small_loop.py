"""The `small_loop` node: the turtle in a maze, or in any other world."""

import sys

from eca_ros.nodes.support.simulated import run_world


def main() -> int:
    """Run the node."""
    return run_world("small_loop")


if __name__ == "__main__":
    sys.exit(main())
