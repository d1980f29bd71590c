# A first look, in under a minute: two small games, and very short training.
format: 1
seeds: 2
episodes: 2_000
environments: [udom/Fight-v0, udom/DelveSmall-v0]
agents:
  - random
  - best-script
  - optimal
  - agent: maskable-ppo
    steps: 300_000
    config:
      {envs: 256, rollout_steps: 16, batch_size: 512, epochs: 2, entropy: 3, learning_rate: 5e-3}
