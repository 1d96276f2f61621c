"""A user's own stream as a body that can only read it. `file` reads one, and `world` plays it."""
