"""EEL on a stream of symbols, such as the stripe game. Start at `learner`.

`segmentation` finds the known patterns, and `fragments` suggests new ones. `paper` is the
published learner.
"""
