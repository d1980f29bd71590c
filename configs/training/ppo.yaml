# PPO without masks, as `udom train --algo ppo` runs it on the default dungeon. It takes every key
# of maskable-ppo.yaml.
algorithm: ppo
steps: 10_000_000
learning_rate: 8e-3
entropy: 0.3
gamma: 0.98  # an illegal move changes nothing, so only a discount makes it worse than a legal one
evaluation_games: 1_000

# To charge the learner for illegal moves, and still score it by the rules' own reward:
# proxy: {illegal: -0.05}
