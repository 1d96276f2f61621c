"""The Enactive Cognitive Architecture. Start at `agent`.

`spatial` and `sequential` are its two systems, and `arbitration` chooses between them. `paper` is
the agent as it was published, and shares `composites` and `timeline`.
"""
