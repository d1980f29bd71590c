"""A model that Stable-Baselines3 or sb3-contrib saved, played from its weights alone.

The libraries' own `load` unpickles the file, which can run any code. Here the settings are read as
JSON, and the weights by torch's loader for tensors only.
"""

import base64
import io
import json
import pickle
import pickletools
import re
import zipfile
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from udom_agents.errors import AgentError
from udom_agents.players.numpy_mlp import ACTIVATIONS, NumpyMLP, best_actions
from udom_env import Ruleset, View
from udom_env.compile.records import Array

MAX_MEGABYTES = 256  # of one part of the zip, unpacked
_WHAT_TO_DO = (
    "A zip must come from `save` of PPO, MaskablePPO, A2C or DQN with the standard MlpPolicy. "
    "To play any other model, load it in a class with an act(view) method, and give "
    "--agent file.py:Class"
)


class _Policy(NamedTuple):
    layers: str  # matches the names of the layers from observations to the actions' scores
    activation: str  # unless the model names its own
    masked: bool


_ACTOR = r"mlp_extractor\.policy_net\.\d+|action_net"
_POLICIES = {  # by the module of the policy's class
    "stable_baselines3.common.policies": _Policy(_ACTOR, "tanh", masked=False),
    "sb3_contrib.common.maskable.policies": _Policy(_ACTOR, "tanh", masked=True),
    "stable_baselines3.dqn.policies": _Policy(r"q_net\.q_net\.\d+", "relu", masked=False),
}


class _Unplayable(Exception):
    pass


class SB3Agent:
    """Plays as `predict(deterministic=True)` does, with masks if the model learnt with them."""

    def __init__(self, path: Path, rules: Ruleset) -> None:
        if not path.is_file():
            raise AgentError(f"{path}: no such file")
        try:
            self._network, self._masked = _read(path)
        except _Unplayable as error:
            raise AgentError(f"{path}: {error}. {_WHAT_TO_DO}") from None
        sizes = len(rules.feature_names), len(rules.action_names)
        if self._network.sizes != sizes:
            raise AgentError(
                "{} takes {} features and has {} actions, but {} has {} and {}; give the RULES "
                "that it was trained on before --agent".format(
                    path, *self._network.sizes, rules.name, *sizes
                )
            )

    def act(self, view: View) -> Array:
        scores = self._network.scores(view.observations)
        return best_actions(scores, view.masks if self._masked else None)


def _read(path: Path) -> tuple[NumpyMLP, bool]:
    try:
        with zipfile.ZipFile(path) as archive:
            data = json.loads(_part(archive, "data"))
            policy, activation = _architecture(data)
            weights = _weights(_part(archive, "policy.pth"))
        names = [name.removesuffix(".weight") for name in weights if name.endswith(".weight")]
        tensors = {
            f"actor.{depth}.{kind}": weights[f"{layer}.{kind}"]
            for depth, layer in enumerate(it for it in names if re.fullmatch(policy.layers, it))
            for kind in ("weight", "bias")
        }
        return NumpyMLP(tensors, activation), policy.masked
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise _Unplayable(f"it is damaged, or no zip ({str(error).splitlines()[0]})") from None
    except (AttributeError, LookupError, TypeError):
        raise _Unplayable("it is not laid out as Stable-Baselines3 saves a model") from None


def _part(archive: zipfile.ZipFile, name: str) -> bytes:
    if name not in archive.namelist():
        raise _Unplayable(f"it holds no {name!r}, so Stable-Baselines3 did not save it")
    if archive.getinfo(name).file_size > MAX_MEGABYTES * 2**20:
        raise _Unplayable(f"its {name!r} is larger than the limit of {MAX_MEGABYTES} MB")
    return archive.read(name)


def _architecture(data: dict[str, Any]) -> tuple[_Policy, str]:
    """Beside each pickled value, the libraries write its attributes as text."""
    module, options = data["policy_class"].get("__module__"), data["policy_kwargs"]
    if module not in _POLICIES:
        raise _Unplayable(f"its policy comes from {module}")
    if "FlattenExtractor" not in options.get("features_extractor_class", "FlattenExtractor"):
        raise _Unplayable("it has a features extractor of its own")
    spaces = data["observation_space"][":type:"], data["action_space"][":type:"]
    if "box.Box" not in spaces[0] or "discrete.Discrete" not in spaces[1]:
        raise _Unplayable("its spaces are not a Box of features and Discrete actions")
    if _saw_negative_features(data):
        raise _Unplayable("it was trained on changed observations, as VecNormalize makes them")
    policy = _POLICIES[module]
    if "activation_fn" not in options:
        return policy, policy.activation
    found = re.fullmatch(r"<class 'torch\.nn\.modules\.\w+\.(\w+)'>", options["activation_fn"])
    if not found or found[1].lower() not in ACTIVATIONS:
        raise _Unplayable(f"its activation is {options['activation_fn']}")
    return policy, found[1].lower()


def _saw_negative_features(data: dict[str, Any]) -> bool:
    """No game gives one. The last observations are the longest bytes in their pickle."""
    if not (last := data.get("_last_obs")):
        return False
    opcodes = pickletools.genops(base64.b64decode(last[":serialized:"]))  # parses, and runs nothing
    content = max((it for _, it, _ in opcodes if isinstance(it, bytes | bytearray)), key=len)
    return bool((np.frombuffer(content, np.float32) < 0).any())


def _weights(content: bytes) -> dict[str, Array]:
    import torch  # slow to import

    try:
        state = torch.load(io.BytesIO(content), map_location="cpu", weights_only=True)
    except pickle.UnpicklingError:
        raise _Unplayable("its weights hold more than tensors") from None
    weights = {name: tensor.float().numpy() for name, tensor in state.items()}
    if not all(np.isfinite(it).all() for it in weights.values()):
        raise _Unplayable("its weights hold numbers that are not finite")
    return weights
