# What `udom train` uses on the default dungeon. Copy this file, keep the keys that you change, and
# pass it as --config. docs/training.md explains each key.
format: 1
algorithm: maskable-ppo
steps: 16_000_000
seed: 0
proxy: {}
vary: {}

envs: 1024
rollout_steps: 8
batch_size: 1024
epochs: 1

layers: [64, 64]
activation: relu

learning_rate: 5e-3
final_learning_rate: 0
entropy: 0.6
final_entropy: 0.005
gamma: 1
gae_lambda: 0.75
clip_range: 0.2
value_weight: 0.5
max_grad_norm: 0.5

checkpoint_interval: 1_600_000
evaluation_games: 10_000
evaluation_max_steps: 2_000
