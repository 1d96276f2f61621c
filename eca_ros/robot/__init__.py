"""The TurtleBot's body: scans and odometry in, velocities out.

Start at `body`. `sensing` keeps an occupancy grid and `localization` a pose; `perception` reads a
feeling from the grid, and `control` turns an action into velocities. `watchdog` stops the base when
the body cannot, and `diagnostics` judges a robot before its first run. Nothing here imports ROS.
"""
