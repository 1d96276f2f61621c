"""Evolutionary enactive learning (Xie and Jin, 2018). Start at `learner`, the paper's cycle.

The modules here are the boxes of its Fig. 1. Each package fills the cycle's hooks for one kind of
body: `symbols` and `signal` for the two games, `sensorimotor` for a robot, and `discovery` for a
stream that gives no reward.

`representation` and `working_memory` perceive and extract patterns. `patterns` has eq. 6, 12 and
14; `policies` and `sampling` have Algorithm 1, with eq. 7, 8 and 17; and `decision` has Algorithm
2, with eq. 9.
"""
