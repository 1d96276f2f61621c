"""The loop across a network that loses, delays and repeats messages, as plain state machines.

The method is stop-and-wait with retransmission, under a lease. Start with `wire`, which holds the
messages; `agent` and `body` are the two ends, and `odometry` measures each step's displacement.
"""
