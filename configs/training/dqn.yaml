# Double DQN without masks, as `udom train --algo dqn` runs it. docs/training.md explains each key.
algorithm: dqn
steps: 8_000_000

envs: 512
rollout_steps: 8
batch_size: 1024
buffer_size: 250_000
replay_ratio: 1

layers: [64, 64]
learning_rate: 3e-3
target_rate: 0.05
exploration: 1
final_exploration: 0.05
exploration_share: 0.3

# To charge the learner for masked actions, and still score it by the rules' own reward:
# proxy: {illegal: -1}
