# Every id, with each algorithm's default settings and steps.
format: 1
seeds: 3
environments:
  - udom/Fight-v0
  - udom/DelveSmall-v0
  - udom/Delve-v0
  - udom/Duel-v0
  - udom/Crossing-v0
  - udom/DelveRandom-v0
  - udom/Frontier-v0
  - udom/Caves-v0
  - udom/LongStair-v0
  - udom/ThinIce-v0
  - udom/ThreeSeals-v0
  - udom/SevenCharms-v0
agents:
  - random
  - best-script
  - optimal  # plays only where there is an optimum
  - maskable-ppo
  - agent: ppo
    only: &solvable
      [udom/Fight-v0, udom/DelveSmall-v0, udom/Delve-v0, udom/Duel-v0, udom/Crossing-v0]
  - agent: dqn
    only: *solvable
