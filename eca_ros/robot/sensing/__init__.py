"""From sensor messages to what is around the robot. Start at `senses`.

A `scan` becomes a `view` in the base's frame, and `local_map` writes that into the occupancy `grid`
as far as the health of the `beams` allows. For the camera, start at `sight`.
"""
