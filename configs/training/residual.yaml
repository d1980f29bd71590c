# A network of your own. Its path starts from this file's folder.
network: ../../examples/custom_network.py:ResidualNetwork
steps: 4_000_000
