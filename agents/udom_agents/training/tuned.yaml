# Where new runs start from, by algorithm: for all games, then for a game, then for a preset.
# Steps cost so little that one pass over fresh ones mostly learns faster than two.
maskable-ppo:
  all: &any
    steps: 10_000_000
    envs: 1024
    rollout_steps: 8
    epochs: 1
    learning_rate: 6e-3
    evaluation_games: 4_000
  delve:one-fight: &fight {steps: 1_000_000, entropy: 3, checkpoint_interval: 100_000}
  delve:icehouse: &icehouse {steps: 4_000_000, checkpoint_interval: 400_000}
  delve:thawing-keep:
    steps: 16_000_000
    learning_rate: 5e-3
    entropy: 0.6  # at 0.15, some seeds settle on a worse route
    gae_lambda: 0.75
    checkpoint_interval: 1_600_000
    evaluation_games: 10_000
  delve-random: {steps: 12_000_000, learning_rate: 5e-3, entropy: 0.2, final_entropy: 0.003}
  duel: {steps: 12_000_000, learning_rate: 5e-3, entropy: 0.2, final_entropy: 0.01, gae_lambda: 0.5}
  crossing: {steps: 12_000_000, entropy: 0.3, final_entropy: 0.002}
  caves:  # rewards come long after the choices that earn them
    steps: 14_000_000
    envs: 512
    rollout_steps: 32
    layers: [128, 64]
    learning_rate: 3e-3
    entropy: 0.5
    gae_lambda: 0.9
    gamma: 0.998  # a fight takes no time, so at 1 nothing is lost by defending for ever
    evaluation_games: 1_000
  frontier:  # games are long, and investments pay many steps later
    steps: 20_000_000
    envs: 512
    rollout_steps: 32
    batch_size: 2048
    epochs: 2
    layers: [128, 128]
    learning_rate: 2e-3
    entropy: 0.3
    final_entropy: 0.003
    gae_lambda: 0.9
    checkpoint_interval: 2_000_000
    evaluation_games: 2_000

# An illegal move changes nothing, so only a discount makes it worse than the best legal one.
# Such agents often stall until the step limit, which makes each evaluation game long.
ppo:
  all: {<<: *any, gamma: 0.98, learning_rate: 8e-3, entropy: 0.3, evaluation_games: 1_000}
  delve:one-fight: *fight
  delve:icehouse: *icehouse
dqn:
  all: {steps: 8_000_000, rollout_steps: 8, gamma: 0.95, evaluation_games: 1_000}
  delve:one-fight: {steps: 1_000_000, checkpoint_interval: 100_000}
  delve:icehouse: *icehouse
