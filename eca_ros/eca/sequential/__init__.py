"""The Sequential System of `eca`: it learns and plans from the order of interactions alone.

Two models of the same timeline compete to act. `context_model` takes the latest interactions for
the state, and `belief_model` infers a hidden one. `selection` hands control to the one that earns
more, and `exploration` serves both. Start with `system`.
"""
