"""Where the robot is: wheel odometry, corrected by scan matching. Start at `pose`."""
