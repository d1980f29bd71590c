# Where the defaults differ from those in settings.py: by algorithm, for all games and then for one.
maskable-ppo:
  caves:  # rewards come long after the choices that earn them
    steps: 36_000_000
    rollout_steps: 32
    thermometer: 0
    layers: [128, 64]
    learning_rate: 3e-3
    entropy: 0.5
    entropy_decay: 5
    final_entropy: 0.005
    gae_lambda: 0.9
    gamma: 0.998  # a fight takes no time, so at 1 nothing is lost by defending for ever
    checkpoint_interval: 3_000_000
    evaluation_games: 1_000
ppo: {}
dqn:
  all: {envs: 512, learning_rate: 3e-3}
sb3-maskable-ppo: &sb3
  all: {thermometer: 0, log_barrier: 0, steps: 4_000_000}
sb3-ppo: *sb3
