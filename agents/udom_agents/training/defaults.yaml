# Where the defaults differ from those in settings.py: by algorithm, for all games and then for one.
maskable-ppo:
  delve:  # many columns for Morale drown the rooms' flags, and a near-tied route is then missed
    steps: 7_000_000
    checkpoint_interval: 500_000
    thermometer: 3
  caves:  # rewards come long after the choices that earn them, and farming gel is a strong trap
    steps: 48_000_000
    envs: 512
    rollout_steps: 32
    restarts: 0.9
    thermometer: 0
    layers: [128, 64]
    learning_rate: 3e-3
    entropy: 1.2
    entropy_decay: 3
    final_entropy: 0.005
    gae_lambda: 0.9
    gamma: 0.998  # a fight takes no time, so at 1 nothing is lost by defending for ever
    checkpoint_interval: 4_000_000
    evaluation_games: 1_000
  frontier:  # investments pay many steps later, and little needs exploring
    steps: 16_000_000
    envs: 512
    rollout_steps: 32
    batch_size: 2048
    epochs: 2
    restarts: 0.1
    restart_steps: 1_000
    thermometer: 6
    layers: [128, 128]
    learning_rate: 2e-3
    entropy: 0.3
    entropy_decay: 4
    final_entropy: 0.003
    gae_lambda: 0.9
    checkpoint_interval: 2_000_000
    evaluation_games: 1_000
dqn:
  all: {steps: 8_000_000, envs: 512, learning_rate: 3e-3}
sb3-maskable-ppo: &sb3
  all: {steps: 8_000_000, thermometer: 0}
sb3-ppo: *sb3
