# The default agent beside the scripted navigators, where something is worth going to.
agents: [eca, frontier, wall-following, bump-and-turn]
worlds:
  - goal
  - detour
  - moved_goal
  - feeders
  - slip
  - {name: carried, steps: 9000}
  - sight
  - {name: prey, steps: 5000}
  - {name: harm, steps: 3000}
  - {name: labyrinth, steps: 8000}
seeds: 8000-8019
steps: 4500
scores: [median share, least share, median bumps]
