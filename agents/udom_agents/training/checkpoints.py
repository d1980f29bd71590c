"""A checkpoint: one safetensors file, with a JSON header that says what it was trained on."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, Field, model_validator
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from udom_agents.training.encoding import Thermometer
from udom_agents.training.errors import RunError
from udom_agents.training.numpy_mlp import NumpyMLP
from udom_agents.training.settings import MOST_THERMOMETER, Algorithm
from udom_agents.training.storage import read_json
from udom_env.compile.records import Array
from udom_env.core.shown_rules import ShownRule
from udom_env.files.writing import write_whole

if TYPE_CHECKING:
    from udom_agents.training.graph import GraphPolicy

FORMAT = 3
_CHECKSUM = "sha256"


class Operation(BaseModel):
    name: str  # of its result
    op: str
    args: list[Any]
    kwargs: dict[str, Any]


class Graph(BaseModel):
    """A network's forward pass: see `udom_agents.training.graph`."""

    rows: Annotated[int, Field(ge=1, le=4096)]
    memory: Annotated[int, Field(ge=0, le=2**20)]  # how many numbers it carries from step to step
    operations: list[Operation]
    outputs: list[Any]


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
    shown: list[ShownRule] = Field(default_factory=list)  # the rules that the last features show
    thermometer: Annotated[int, Field(ge=0, le=MOST_THERMOMETER)] = 0
    graph: Graph | None = None  # for any network but a multilayer perceptron

    @property
    def game_features(self) -> dict[str, float]:
        """Those that the game itself gives."""
        count = len(self.features) - sum(len(rule.feature_names) for rule in self.shown)
        return dict(list(self.features.items())[:count])

    def encoder(self) -> Thermometer:
        return Thermometer(np.array(list(self.features.values())), self.thermometer)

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

    @cached_property
    def network(self) -> "NumpyMLP | GraphPolicy":
        """Raises ValueError unless it leads from the header's features to its actions."""
        header = self.header
        sizes = header.encoder().size, len(header.actions)
        if header.graph:
            from udom_agents.training.graph import GraphPolicy  # torch is slow to import

            return GraphPolicy(header.graph, self.tensors, *sizes)
        network = NumpyMLP(self.tensors, header.activation)
        if network.sizes != sizes:
            raise ValueError("the layers do not lead from its features to its actions")
        return network


def write_checkpoint(path: Path, checkpoint: Checkpoint) -> None:
    header, tensors = json.dumps(checkpoint.header.model_dump()), dict(checkpoint.tensors)
    # As a tensor, since safetensors orders metadata at random, and equal runs give equal files.
    tensors[_CHECKSUM] = np.frombuffer(_checksum(header, tensors), np.uint8)
    write_whole(path, save(tensors, {"udom": header}))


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
        if header.format < 3:
            checksum = bytes.fromhex(metadata.get(_CHECKSUM, ""))
        else:
            checksum = tensors.pop(_CHECKSUM, np.zeros(0)).tobytes()
        if checksum != _checksum(metadata["udom"], tensors):
            raise ValueError("its checksum does not match")
        if not header.graph and not all(np.isfinite(it).all() for it in tensors.values()):
            raise ValueError("it holds numbers that are not finite")
        checkpoint = Checkpoint(header, tensors)
        checkpoint.network  # noqa: B018  (building it checks it)
    except (SafetensorError, TypeError, ValueError) as error:
        raise RunError(f"{path}: damaged, or not a checkpoint ({error})") from None
    return checkpoint


def _checksum(header: str, tensors: Mapping[str, Array]) -> bytes:
    digest = hashlib.sha256(header.encode())
    for name in sorted(tensors):
        digest.update(name.encode() + tensors[name].tobytes())
    return digest.digest()
