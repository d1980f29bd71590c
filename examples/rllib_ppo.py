"""Train RLlib's PPO with action masks, and score it against random play and the optimum."""

import os

# Ray reads these as it is imported.
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
# On Linux too: without this, Ray swaps 127.0.0.1 for the address of its route to a public server.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"

import argparse
import contextlib
import site
import tempfile
from pathlib import Path
from unittest import mock

import ray
import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.columns import Columns
from ray.rllib.core.rl_module.rl_module import RLModuleSpec

from udom_agents.lab.simulate import game_seeds, simulate
from udom_agents.players import make_agent
from udom_agents.rllib import MaskedEnv, MaskedModule
from udom_env import TooLargeError, load_rules
from udom_env.solver import solve


@contextlib.contextmanager
def private_ray():
    """A Ray of its own, on 127.0.0.1.

    Even with usage reports off, Ray asks the clouds' metadata servers where it is running, unless
    the home folder describes the cluster. So its processes get a home folder that does.
    """
    with tempfile.TemporaryDirectory() as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        moved = {"HOME": home, "USERPROFILE": home, "PYTHONUSERBASE": site.getuserbase()}
        with mock.patch.dict(os.environ, moved):
            ray.init(
                "local",
                num_cpus=1,
                include_dashboard=False,
                object_store_memory=10**8,
                _node_ip_address="127.0.0.1",
            )
        try:
            yield
        finally:
            ray.shutdown()


def configured(rules, seed):
    return (
        PPOConfig()
        .environment(CountingEnv, env_config={"rules": rules})
        .rl_module(rl_module_spec=RLModuleSpec(module_class=MaskedModule))
        .env_runners(num_env_runners=0, num_envs_per_env_runner=32)
        .training(
            gamma=1.0,  # the optimum is undiscounted
            lambda_=0.8,
            lr=5e-3,
            use_kl_loss=False,
            entropy_coeff=0.05,  # or it soon learns to retire at once, and never finds the treasure
            train_batch_size_per_learner=1024,
            minibatch_size=128,
            num_epochs=4,
            vf_clip_param=float("inf"),  # the default would ignore errors above about 3
        )
        .debugging(seed=seed)
    )


class Greedy:
    """A trained module as an agent."""

    def __init__(self, module):
        self.module = module

    def act(self, view):
        seen = {
            "observations": torch.tensor(view.observations),
            "action_mask": torch.tensor(view.masks),
        }
        logits = self.module.forward_inference({Columns.OBS: seen})[Columns.ACTION_DIST_INPUTS]
        return logits.argmax(dim=1).numpy()


class CountingEnv(MaskedEnv):
    """MaskedEnv is all that training needs. This one also checks on the masks."""

    illegal_actions = 0

    def step(self, action):
        CountingEnv.illegal_actions += not self.unwrapped.action_masks()[action]
        return super().step(action)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="?", default="thawing-keep", help="a rules file or a preset")
    parser.add_argument("--iterations", type=int, default=30, help="of 1,024 steps each")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rules = load_rules(options.rules)

    with private_ray():
        algorithm = configured(rules, options.seed).build_algo()
        for number in range(1, options.iterations + 1):
            mean = algorithm.train()["env_runners"].get("episode_return_mean", float("nan"))
            print(f"iteration {number}: {mean:.2f}", flush=True)
        trained = Greedy(algorithm.get_module())
        algorithm.stop()

    print(f"illegal actions in training: {CountingEnv.illegal_actions}")
    for name, agent in (("random", make_agent("random", rules)), ("trained", trained)):
        print(f"{name}: {simulate(rules, agent, game_seeds(0, 10_000)).returns.mean():.2f}")
    with contextlib.suppress(TooLargeError):
        print(f"{'upper bound' if rules.hidden else 'optimum'}: {solve(rules).optimum:.2f}")


if __name__ == "__main__":
    main()
