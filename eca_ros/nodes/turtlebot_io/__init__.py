"""The topics of a TurtleBot, real or simulated: sensors in and velocities out."""
