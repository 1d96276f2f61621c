"""An ordinary robot's bag, with no agent in it: what the body would have felt. Start at `drive`."""
