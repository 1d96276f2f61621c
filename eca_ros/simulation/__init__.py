"""The TurtleBot under physics. Start at `world`.

A `room` holds an `arena` with its `furnishing`, and each `robot`: a `base` in MuJoCo, `lidars` and
a `camera`. `nav2_map` and `flats` give arenas, `scorer` judges a run, and `sdf` exports to Gazebo.
"""
