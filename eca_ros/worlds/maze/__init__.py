"""The turtle in mazes of square or hexagonal cells. Start at `grid`."""
