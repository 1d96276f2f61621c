# Parameters for small_loop.launch.xml. Copy this file, and launch with config:=YOUR_COPY.
# docs/parameters.md lists them all. What has a launch argument is set there, not here.

/**/small_loop:
  ros__parameters:
    start: ""          # ROW,COLUMN,DEGREES; empty for the map's arrow
    noise: 0.0         # 0.1 flips a tenth of the feelings, and blurs positions and motions
    place_size: 1.0    # the length of a step
    step_value: 10.0   # what the agent likes...
    bump_value: -10.0  # ...and dislikes

/**/agent:
  ros__parameters:
    learning: true       # false evaluates a saved agent, and leaves its file alone
    paused: false        # true waits for the agent/resume or agent/step service
    fresh: false         # true starts afresh, and keeps the one in state_file
    save_interval: 10.0  # seconds between saves to state_file
    # The agent's own parameters go here too.
