# Parameters for stripes.launch.xml. Copy this file, and launch with config:=YOUR_COPY.
# docs/parameters.md lists them all. What has a launch argument is set there, not here.

/**/stripes:
  ros__parameters:
    patterns: 40        # true patterns
    occurrences: 20000  # patterns in the stream: the game's length
    colours: 7
    noise: 0.0          # the chance that a stripe is seen in another colour
    swapped: 0.0        # the share of the patterns that is replaced in mid-game

/**/agent:
  ros__parameters:
    learning: true       # false evaluates a saved agent, and leaves its file alone
    paused: false        # true waits for the agent/resume or agent/step service
    fresh: false         # true starts afresh, and keeps the one in state_file
    save_interval: 10.0  # seconds between saves to state_file
    # The agent's own parameters go here too.
