"""From an action to velocities. Start at `motion_controller`."""
