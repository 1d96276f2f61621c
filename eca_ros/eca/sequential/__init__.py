"""The Sequential System of `eca`: it learns and plans from the order of interactions alone."""
