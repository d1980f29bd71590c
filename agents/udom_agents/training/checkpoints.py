"""A checkpoint: one safetensors file, with a JSON header that says what it was trained on."""

import hashlib
import json
import struct
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, Field, model_validator
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from udom_agents.training.errors import RunError
from udom_agents.training.network import Network
from udom_agents.training.settings import Algorithm, uses_masks
from udom_agents.training.storage import read_json
from udom_env.engine.records import Array
from udom_env.files.writing import write_whole
from udom_env.shown_rules import ShownRule

FORMAT = 2  # only where rules are shown; other checkpoints keep format 1
_INDEX_SIZE = struct.Struct("<Q")  # starts a safetensors file, and is followed by that much JSON


class Header(BaseModel, allow_inf_nan=False):
    format: int = 1
    algorithm: Algorithm
    steps: Annotated[int, Field(ge=0)]
    score: float  # the mean return that it was paid, in the evaluation games
    activation: Literal["relu", "tanh"]
    features: dict[str, Annotated[float, Field(gt=0)]]  # each name, in order, with its scale
    actions: list[str]
    rules_name: str
    rules: dict[str, Any]
    shown: list[ShownRule] = Field(default_factory=list)  # the rules that the last features show

    @property
    def game_features(self) -> dict[str, float]:
        """Those that the game itself gives."""
        count = len(self.features) - sum(len(rule.feature_names) for rule in self.shown)
        return dict(list(self.features.items())[:count])

    @model_validator(mode="after")
    def _shown_rules_come_last(self) -> Self:
        names = [name for rule in self.shown for name in rule.feature_names]
        if [*self.game_features, *names] != list(self.features):
            raise ValueError("the features do not end with the shown rules")
        return self


@dataclass(frozen=True)
class Checkpoint:
    header: Header
    tensors: Mapping[str, Array]

    def network(self) -> Network:
        header = self.header
        sizes = len(header.features), len(header.actions)
        return Network(self.tensors, header.activation, *sizes, uses_masks(header.algorithm))


def write_checkpoint(path: Path, checkpoint: Checkpoint) -> None:
    fields = checkpoint.header.model_dump()
    if fields["shown"]:
        fields["format"] = FORMAT
    else:
        del fields["shown"]
    header, tensors = json.dumps(fields), dict(checkpoint.tensors)
    content = save(tensors, {"udom": header, "sha256": _checksum(header, tensors)})
    write_whole(path, _with_keys_sorted(content))


def _with_keys_sorted(content: bytes) -> bytes:
    """Safetensors orders its metadata at random, so equal runs would give unequal files."""
    (size,) = _INDEX_SIZE.unpack_from(content)
    end = _INDEX_SIZE.size + size
    index = json.loads(content[_INDEX_SIZE.size : end])
    text = json.dumps(index, sort_keys=True, separators=(",", ":")).encode()
    return content[: _INDEX_SIZE.size] + text.ljust(size) + content[end:]


def read_checkpoint(path: Path) -> Checkpoint:
    """Reads numbers and JSON only, so that a stranger's file can run no code."""
    if not path.is_file():
        raise RunError(f"{path}: no such checkpoint")
    try:
        with safe_open(path, "numpy") as file:
            metadata, names = file.metadata() or {}, file.keys()
            if "udom" not in metadata:
                raise RunError(f"{path}: this safetensors file was not written by udom train")
            header = read_json(Header, metadata["udom"], path, FORMAT)
            tensors = {name: file.get_tensor(name) for name in names}
        if metadata.get("sha256") != _checksum(metadata["udom"], tensors):
            raise ValueError("its checksum does not match")
        if not all(np.isfinite(tensor).all() for tensor in tensors.values()):
            raise ValueError("it holds numbers that are not finite")
        checkpoint = Checkpoint(header, tensors)
        checkpoint.network()
    except (SafetensorError, TypeError, ValueError) as error:
        raise RunError(f"{path}: damaged, or not a checkpoint ({error})") from None
    return checkpoint


def _checksum(header: str, tensors: Mapping[str, Array]) -> str:
    digest = hashlib.sha256(header.encode())
    for name in sorted(tensors):
        digest.update(name.encode() + tensors[name].tobytes())
    return digest.hexdigest()
