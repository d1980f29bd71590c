# How the defaults differ for udom/Caves-v0, whose rewards come long after the choices that earn them.
steps: 14_000_000
envs: 512
rollout_steps: 32
layers: [128, 64]
learning_rate: 3e-3
entropy: 0.5
gae_lambda: 0.9
gamma: 0.998  # a fight takes no time, so at 1 nothing is lost by defending for ever
