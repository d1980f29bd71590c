# A GRU, for rules that hide something. It learns through one rollout at most, so those are longer.
network: gru
envs: 256
rollout_steps: 32
batch_size: 2048
steps: 6_000_000
