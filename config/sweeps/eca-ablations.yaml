# The default agent without each part of its spatial system in turn.
agents:
  - {name: eca, label: whole}
  - {name: eca, label: no bundles, bundles: false}
  - {name: eca, label: no simulation, simulation: false}
  - {name: eca, label: no curiosity, curiosity: 0}
  - {name: eca, label: no habituation, habituation: 0}
  - {name: eca, label: no aversion, aversion: 0}
  - {name: eca, label: few places, places: 16}
worlds:
  - {name: random_loop, label: random loops}
  - {name: random_loop, label: noise 0.1, noise: 0.1}
  - {name: feeders, label: two feeders}
seeds: 2000-2015
shuffle: true
steps: 1000
scores: [bumps, share, visited]
