"""Simulated bodies and their tasks, a folder for each family. Start at `lessons`, the smallest.

`maze` is the turtle's, `classic` has the tasks of hidden state, `stripes` and `signal` EEL's games,
and `streams` a user's own data. `gym` adapts an environment, and `relabelled` hides the labels.
"""
