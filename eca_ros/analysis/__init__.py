"""Scores, replay and the report, from a bag. Start at `report`, or at `replay`.

`recording` reads a bag into the traces of `runs`, or the `drives` of a robot with no agent.
`summary` scores them, and `page` draws them. `discovery` reports on a user's own stream.
"""
