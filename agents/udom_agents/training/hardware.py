"""Setting the machine up for training, and checking that it can do what is asked."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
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


@contextmanager
def torch_set_up(threads: int) -> Iterator[None]:
    """Leaves the caller's threads and random generators as they were."""
    before, states = torch.get_num_threads(), (random.getstate(), np.random.get_state())
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)  # idle units' moments decay to numbers that are slow to use
    try:
        with torch.random.fork_rng(devices=[]):
            yield
    finally:
        torch.set_num_threads(before)
        torch.set_flush_denormal(False)
        random.setstate(states[0])
        np.random.set_state(states[1])


def seed_everything(seed: int, steps: int = 0) -> int:
    """Returns what the global generators are seeded with.

    The `steps` done are in it, so that a resumed run does not replay its first games.
    """
    scrambled = int(np.random.SeedSequence([seed, 1 + steps]).generate_state(1)[0])
    for seed_one in (random.seed, np.random.seed, torch.manual_seed):
        seed_one(scrambled)
    return scrambled
