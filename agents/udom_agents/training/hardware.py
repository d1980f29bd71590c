"""Checking that the machine can do what is asked, before anything is written."""

import torch

from udom_agents.errors import RunError
from udom_agents.players.encoding import Thermometer
from udom_agents.training.settings import DQNSettings, Settings
from udom_env import Ruleset
from udom_env.machine import free_bytes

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
    batch, levers = min(rows, settings.batch_size), "envs, rollout_steps or batch_size"
    if isinstance(settings, DQNSettings):  # a transition holds two observations
        rows = 2 * (min(settings.buffer_size, settings.steps) + settings.envs)
        batch, levers = settings.batch_size, "envs, buffer_size or batch_size"
    inputs = Thermometer(rules.feature_scales, settings.thermometer).size
    floats = (rows + batch) * (inputs + len(rules.action_names))
    floats += 4 * batch * sum(settings.layers)  # two networks' activations and gradients
    if (needed := floats * _FLOAT_BYTES) > (free := free_bytes()):
        raise RunError(
            f"these settings need about {needed / 1e9:,.1f} GB, and {free / 1e9:,.1f} GB are free; "
            f"lower {levers}"
        )
