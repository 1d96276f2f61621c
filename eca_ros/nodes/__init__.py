"""The ROS 2 nodes: parameters and messages around logic from the layers below.

Each executable has a module here; start with `agent` and `turtlebot`. A body of your own builds on
`base`, `body_link` and `status`. Only this package imports rclpy.
"""
