"""ROS 2 bags, with no ROS installed. `reader` opens one, and `writer` records one."""
