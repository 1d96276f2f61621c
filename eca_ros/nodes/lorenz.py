"""The `lorenz` node: the coverage game, on the Lorenz system or a signal of your own."""

import sys

from eca_ros.nodes.support.simulated import run_world


def main() -> int:
    """Run the node."""
    return run_world("lorenz")


if __name__ == "__main__":
    sys.exit(main())
