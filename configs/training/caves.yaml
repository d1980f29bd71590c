# For udom/Caves-v0, whose rewards come long after the choices that earn them.
steps: 10_000_000
rollout_steps: 64
batch_size: 2048
layers: [128, 64]
learning_rate: 2e-3
gae_lambda: 0.9
gamma: 0.998  # a fight takes no time, so at 1 nothing is lost by defending for ever
