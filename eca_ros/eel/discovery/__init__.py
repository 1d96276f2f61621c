"""EEL on a stream that gives no reward, so that the agent is rewarded by its own predictions.

`text` finds the recurring patterns in symbols, and `signal` the cycles in samples.
"""
