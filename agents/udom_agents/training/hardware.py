"""Checking that the machine can do what is asked, before anything is written."""

import psutil
import torch

from udom_agents.training.errors import RunError
from udom_agents.training.settings import Settings
from udom_env import Ruleset

_FLOAT_BYTES = 4


def find_device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        torch.zeros(1, device=name).cpu()
    except (AssertionError, ImportError, RuntimeError) as error:  # torch raises each of these
        cause = str(error).splitlines()[0].split(". ")[0]
        raise RunError(f"the device {name!r} cannot be used: {cause}") from None
    return torch.device(name)


def check_memory(rules: Ruleset, settings: Settings) -> None:
    rows = min(settings.envs * settings.rollout_steps, settings.steps + settings.envs)
    # SB3 makes a second copy of a rollout, and an update keeps both nets' layers and gradients.
    floats = 2 * rows * (len(rules.feature_names) + len(rules.action_names))
    floats += 4 * min(rows, settings.batch_size) * sum(settings.layers)
    if (needed := floats * _FLOAT_BYTES) > (total := psutil.virtual_memory().total):
        raise RunError(
            f"these settings need about {needed / 1e9:,.0f} GB, and this machine has "
            f"{total / 1e9:,.0f} GB; lower envs, rollout_steps or batch_size"
        )
