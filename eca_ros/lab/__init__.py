"""`eca lab`: a page that shows agents as they run, and edits their world.

Start at `session`, which runs the agents and takes the page's commands. Each agent's steps go to a
`history`; `frames` turns a stretch of that into what the report's panels draw; `server` answers
the page, whose own modules are in `scripts/`.
"""
