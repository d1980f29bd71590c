# The defaults of `udom train`. Copy this file, keep the keys that you change, and pass it as
# --config. docs/training.md explains each key.
format: 1
algorithm: maskable-ppo
steps: 10_000_000
seed: 0
proxy: {}
vary: {}

envs: 512
rollout_steps: 32
batch_size: 1024
epochs: 2

layers: [64, 64]
activation: relu

learning_rate: 3e-3
final_learning_rate: 0
entropy: 1
final_entropy: 0.005
gamma: 1
gae_lambda: 0.8
clip_range: 0.2
value_weight: 0.5
max_grad_norm: 0.5

checkpoint_interval: 1_000_000
evaluation_games: 10_000
evaluation_max_steps: 2_000
