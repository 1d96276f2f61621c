"""The turtle in mazes of square or hexagonal cells. Start at `grid`, which is the world.

`maps`, `text_map` and `generators` give the maze, `state` what lies in it now, and `bodies` the
turtle's motion. `tasks`, `labyrinth`, `two_eyes` and `lock` add the rules of named tasks.
`scoring` counts what a body did, and `optimum` and `chaser` what it could have done.
"""
