"""The standard tasks of hidden state, from the literature on MC-AIXI, U-Tree and CSCG.

None reports a position or a motion. Start with `pomdp`, which makes a world of a table of
transitions; `games`, `mazes` and `trips` hold the tables.
"""
