"""A network of your own: residual blocks with layer normalisation, under both heads.

    udom train icehouse --network examples/custom_network.py:ResidualNetwork --out runs/residual

Run as a script, it does the same from Python, and prints the agent's exact value.
"""

import tempfile

from torch import Tensor, nn

WIDTH, BLOCKS = 64, 2


class ResidualNetwork(nn.Module):
    def __init__(self, inputs: int, actions: int) -> None:
        super().__init__()
        self.embed = nn.Linear(inputs, WIDTH)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH))
            for _ in range(BLOCKS)
        )
        self.policy, self.value = nn.Linear(WIDTH, actions), nn.Linear(WIDTH, 1)
        nn.init.orthogonal_(self.policy.weight, gain=0.01)  # so that play starts out at random

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """A logit for each action, and the state's value. The learner applies the masks."""
        hidden = self.embed(inputs)
        for block in self.blocks:
            hidden = hidden + block(hidden)
        return self.policy(hidden), self.value(hidden)


def main() -> None:
    from udom_agents.players import make_agent
    from udom_agents.training import train
    from udom_env import load_rules
    from udom_env.solver import policy_value, solve

    rules = load_rules("icehouse")
    with tempfile.TemporaryDirectory() as folder:
        train(rules, out=folder, network=ResidualNetwork, steps=2_000_000)
        value = policy_value(rules, make_agent(folder, rules).act)
    print(f"{value:.3f} of the optimum's {solve(rules).optimum:.3f}")


if __name__ == "__main__":
    main()
