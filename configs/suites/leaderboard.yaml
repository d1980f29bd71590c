# The published leaderboard: seven games with a known optimum, and the same terms for every learner.
format: 1
name: udom-env leaderboard
seeds: 5
steps: 2_000_000
tune: {learning_rate: [0.001, 0.003, 0.01]}
environments:
  - {rules: udom/Delve-v0, tier: standard}
  - {rules: udom/Duel-v0, tier: standard}
  - {rules: udom/Crossing-v0, tier: standard}
  - {rules: udom/LongStair-v0, tier: hard}
  - {rules: udom/ThinIce-v0, tier: hard}
  - {rules: udom/ThreeSeals-v0, tier: hard}
  - {rules: udom/SevenCharms-v0, tier: hard}
agents:
  - random
  - best-script
  - {agent: planner, episodes: 200}
  - optimal
  - maskable-ppo
  - {agent: maskable-ppo, label: plain masked PPO, config: ../training/plain-ppo.yaml}
  - dqn
  - sb3-maskable-ppo
  - {learner: ../../examples/cleanrl_ppo.py:learn, label: CleanRL-style PPO}
