# Values for a robot with a job, on hardware or simulated: moving costs a little, and only things pay.
# Launch with config:=THIS_FILE, or with a copy. The things' own values are in their file.

/**/turtlebot:
  ros__parameters:
    step_value: -1.0
    turn_left_value: -1.0
    turn_right_value: -1.0

# The simulator scores `truth` by its own copy of these values, so change them in both.
/**/turtlebot_sim:
  ros__parameters:
    step_value: -1.0
    turn_left_value: -1.0
    turn_right_value: -1.0
    change: none  # move puts a cone elsewhere, and door shuts a door...
    change_at: 2000  # ...after this many interactions
