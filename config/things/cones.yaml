# Two green cones that are worth visiting, and a red mat that is best left alone.
# Copy this file, and give its path as `things`. docs/things.md lists every setting.
things:
  cone:
    colour: green
    value: 100
    regrow: 40  # interactions until the same cone is good again
    count: 2    # for the simulator, which places them from its seed; or say at: [[X, Y], ...]
  mat:
    colour: red
    value: -100
    shape: mat
