"""Whether a robot is ready: its messages (`check`) and its ROS graph (`wiring`)."""
