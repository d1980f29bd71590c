format: 1
algorithm: maskable-ppo
steps: 1000000
seed: 0
proxy: {}
vary:
  party.morale: 4..12:4
  reward.kill: 0,3
envs: 512
rollout_steps: 32
batch_size: 1024
layers:
- 32
- 32
activation: relu
learning_rate: 0.003
final_learning_rate: 0.0
gamma: 1.0
max_grad_norm: 0.5
checkpoint_interval: 1000000
evaluation_games: 10000
evaluation_max_steps: 2000
epochs: 2
entropy: 1.0
final_entropy: 0.005
gae_lambda: 0.8
clip_range: 0.2
value_weight: 0.5
