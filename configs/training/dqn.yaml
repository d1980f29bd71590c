# Double DQN without masks, as `udom train --algo dqn` runs it on the default dungeon.
# docs/training.md explains each key.
algorithm: dqn
steps: 8_000_000

envs: 512
rollout_steps: 8
batch_size: 1024
buffer_size: 250_000
replay_ratio: 1

layers: [64, 64]
learning_rate: 3e-3
gamma: 0.95  # an illegal move changes nothing, so only a discount makes it worse than a legal one
target_rate: 0.05
exploration: 1
final_exploration: 0.05
exploration_share: 0.3
evaluation_games: 1_000

# To charge the learner for illegal moves, and still score it by the rules' own reward:
# proxy: {illegal: -1}
