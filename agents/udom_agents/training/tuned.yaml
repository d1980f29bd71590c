# Where new runs start from, by algorithm: for all games, then for a game, then for a preset.
maskable-ppo:
  all: {}
ppo:
  all: {}
dqn:
  all: {rollout_steps: 8, gamma: 0.98, learning_rate: 1e-3}
