# The standard tasks of hidden state: some steps of learning, then 20,000 with learning off.
# `eval_share` is the share of the way from a trivial policy to the optimum. Each label gives the
# task's best published or measured share, with the steps that it took: see docs/results.md.
agents: [eca]
worlds:
  - {name: cheese, label: "cheese (CSCG 0.97)"}
  - {name: tiger, label: "tiger (CSCG 0.84)"}
  - {name: blind_grid, label: "blind_grid (CSCG 0.95)"}
  - {name: rock_paper_scissors, label: "rock_paper_scissors (CSCG 0.93)"}
  - {name: kuhn_poker, label: "kuhn_poker (MC-AIXI 1.03 at 5,000,000)"}
  - {name: woods101, label: "woods101 (CSCG 0.85)"}
  - {name: maze6, label: "maze6 (CSCG 0.86)"}
  - {name: coloured_room, label: "coloured_room (CSCG 0.81)"}
  - {name: t_maze, label: "t_maze (CSCG 0.43)"}
  - {name: tiger, steps: 12500, label: "tiger at 12,500 (MC-AIXI 1.02 at 25,000)"}
  - {name: blind_grid, steps: 12500, label: "blind_grid at 12,500 (MC-AIXI 0.99 at 25,000)"}
  - {name: rock_paper_scissors, steps: 5000, label: "rock_paper_scissors at 5,000 (MC-AIXI 1.00 at 10,000)"}
  - {name: t_maze, length: 70, steps: 100000, seeds: 9000-9002, label: "t_maze of 70 at 100,000"}
  - {name: load_unload, seeds: 9000-9004}
  - {name: heaven_hell, seeds: 9000-9004}
seeds: 9000-9009
steps: 30000
shuffle: true
evaluate: {steps: 20000}
scores: [median eval_share, least eval_share, median eval_valence, best_valence]
