# How the defaults differ for udom/Frontier-v0, whose games are long and whose investments pay late.
steps: 20_000_000
envs: 512
rollout_steps: 16
layers: [128, 64]
learning_rate: 3e-3
entropy: 0.15
final_entropy: 0.003
gae_lambda: 0.9
