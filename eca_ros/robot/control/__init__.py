"""From an action to velocities. Start at `motion_controller`.

It composes the closed-loop `motions`. `alignment` keeps them square with the walls, and `recovery`
leaves tight spots. Before the robot drives, `latency` and `proving` test its sensors by turning.
"""
