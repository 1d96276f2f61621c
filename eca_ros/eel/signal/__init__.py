"""EEL on a signal that rises and falls, such as the coverage game. Start at `learner`.

`extrema` cuts the signal into half-periods, and `timing` decides when to act. `paper` is the
published learner.
"""
