# Parameters for lorenz.launch.xml. Copy this file, and launch with config:=YOUR_COPY.
# docs/parameters.md lists them all. What has a launch argument is set there, not here.

/**/lorenz:
  ros__parameters:
    noise: 0.0       # Gaussian error on each sensed sample
    time_scale: 1.0  # the factor by which the signal's speed changes in mid-game
    column: ""       # with file:=A.csv, the column's name, or its number from 1
    topic: ""        # with file:=BAG, the topic...
    field: ""        # ...and the number in its messages, such as ranges[0]

/**/agent:
  ros__parameters:
    learning: true       # false evaluates a saved agent, and leaves its file alone
    paused: false        # true waits for the agent/resume or agent/step service
    fresh: false         # true starts afresh, and keeps the one in state_file
    save_interval: 10.0  # seconds between saves to state_file
    # The agent's own parameters go here too.
