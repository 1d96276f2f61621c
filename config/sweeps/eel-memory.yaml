# Too little room for policies: evolutionary sampling, keeping the top N, and random eviction.
worlds:
  - {name: stripes, label: zipf, occurrences: 6000, zipf: 1, agents: [{name: eel, policy_memory: 20}]}
  - {name: stripes, occurrences: 8000, swapped: 0.5, agents: [{name: eel, policy_memory: 20}]}
  - {name: lorenz, time_scale: 2, agents: [{name: eel, policy_memory: 3}]}
  - {name: small_loop, steps: 5000, agents: [{name: eel, policy_memory: 200}]}
parameters:
  selection: [sampling, top, random]
seeds: 2000-2004
scores: [second_half_recall, second_half_precision, second_half_efficiency, valence, bumps]
