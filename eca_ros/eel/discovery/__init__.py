"""EEL on a stream that gives no reward, so that the agent is rewarded by its own predictions.

`text` finds the recurring patterns in symbols, and `signal` the cycles in samples.

A cycle is marked by the peak after its steepest rise. `periods` proposes periods, `rhythm` takes
the one that best sets such peaks apart from lesser ones, and `forecasting` gives the next.
"""
