"""From sensor messages to what is around the robot. Start at `senses`."""
