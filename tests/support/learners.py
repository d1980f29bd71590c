"""A small learner, outside any run."""

import torch

from udom_agents.training.objective import Objective
from udom_agents.training.settings import load_settings
from udom_env import load_rules


def learner_of(kind, rules, overrides=None, **given):
    settings = load_settings({"envs": 64, "rollout_steps": 16} | given)
    objective = Objective(load_rules(rules, overrides), settings.proxy, settings.vary)
    torch.manual_seed(0)
    return kind(objective, settings, torch.device("cpu"), seed=0)
