"""The loop's objects as ROS messages (`building`), and back (`parsing`)."""
