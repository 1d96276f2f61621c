"""The loop in which any agent meets any body, and the words that both use.

Start at `loop`, then `agent` and `world`, its two sides. `interaction` and `coupling` are what
passes between them. `state` saves an agent, and `parameters` declares its settings.
"""
