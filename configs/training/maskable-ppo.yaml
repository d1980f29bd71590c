# What `udom train` uses on any dungeon. Copy this file, keep the keys that you change, and pass it
# as --config. docs/training.md explains each key.
format: 2
algorithm: maskable-ppo
steps: 7_000_000
seed: 0
proxy: {}
vary: {}

envs: 1024
rollout_steps: 8
batch_size: 1024
epochs: 1
restarts: 0.6
restart_steps: 25

network: mlp
thermometer: 3
layers: [64, 64]
activation: relu
share_layers: false

learning_rate: 5e-3
final_learning_rate: 0
entropy: 0.4
final_entropy: 0.03
entropy_decay: 2
gamma: 1
gae_lambda: 0.6
clip_range: 0.2
value_weight: 0.5
max_grad_norm: 0.5

checkpoint_interval: 500_000
keep_checkpoints: false
evaluation_games: 4_000
evaluation_max_steps: 2_000
