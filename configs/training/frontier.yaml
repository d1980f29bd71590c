# For udom/Frontier-v0, whose games are long and whose investments pay many steps later.
steps: 20_000_000
layers: [128, 128]
batch_size: 2048
learning_rate: 2e-3
entropy: 0.3
final_entropy: 0.003
gae_lambda: 0.9
checkpoint_interval: 2_000_000
evaluation_games: 2_000
