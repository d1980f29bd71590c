"""A checkpoint: one safetensors file, with a JSON header that says what it was trained on."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from udom_agents.training.errors import RunError
from udom_agents.training.network import Network
from udom_agents.training.settings import Algorithm, uses_masks
from udom_agents.training.storage import read_json, write_whole
from udom_env.engine.records import Array

FORMAT = 1


class Header(BaseModel, allow_inf_nan=False):
    format: int = FORMAT
    algorithm: Algorithm
    steps: Annotated[int, Field(ge=0)]
    score: float  # the mean return that it was paid, in the evaluation games
    activation: Literal["relu", "tanh"]
    features: dict[str, Annotated[float, Field(gt=0)]]  # each name, in order, with its scale
    actions: list[str]
    rules_name: str
    rules: dict[str, Any]


@dataclass(frozen=True)
class Checkpoint:
    header: Header
    tensors: Mapping[str, Array]

    def network(self) -> Network:
        header = self.header
        sizes = len(header.features), len(header.actions)
        return Network(self.tensors, header.activation, *sizes, uses_masks(header.algorithm))


def write_checkpoint(path: Path, checkpoint: Checkpoint) -> None:
    header, tensors = json.dumps(checkpoint.header.model_dump()), dict(checkpoint.tensors)
    write_whole(path, save(tensors, {"udom": header, "sha256": _checksum(header, tensors)}))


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
