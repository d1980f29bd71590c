"""What training stores for an agent: a run's manifest, and its checkpoints.

A checkpoint is one safetensors file, with a JSON header that says what it was trained on.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, TypeVar

import numpy as np
from pydantic import BaseModel, Field, ValidationError, model_validator
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from udom_agents.errors import RunError
from udom_agents.migrations import migrate_checkpoint_header, migrate_checkpoint_tensors
from udom_agents.players.encoding import MOST_THERMOMETER, Thermometer
from udom_agents.players.numpy_mlp import NumpyMLP
from udom_env.compile.records import Array
from udom_env.core.shown_rules import ShownRule
from udom_env.files.writing import write_whole

if TYPE_CHECKING:
    from udom_agents.players.graph import GraphPolicy

FORMAT, RUN_FORMAT = 3, 1
BEST, MANIFEST = "best.safetensors", "run.json"
_CHECKSUM = "sha256"

M = TypeVar("M", bound=BaseModel)


class Start(BaseModel):
    """One start or resumption."""

    at_step: int
    time: str
    device: str
    versions: dict[str, str]


class Manifest(BaseModel):
    format: int = RUN_FORMAT
    rules_name: str
    starts: list[Start]


class Operation(BaseModel):
    name: str  # of its result
    op: str
    args: list[Any]
    kwargs: dict[str, Any]


class Graph(BaseModel):
    """A network's forward pass: see `udom_agents.players.graph`."""

    rows: Annotated[int, Field(ge=1, le=4096)]
    memory: Annotated[int, Field(ge=0, le=2**20)]  # how many numbers it carries from step to step
    operations: list[Operation]
    outputs: list[Any]


class Header(BaseModel, allow_inf_nan=False):
    format: int = FORMAT
    algorithm: str
    masked: bool  # whether it was told which actions are legal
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

    _migrated = model_validator(mode="before")(migrate_checkpoint_header)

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
            from udom_agents.players.graph import GraphPolicy  # torch is slow to import

            return GraphPolicy(header.graph, self.tensors, *sizes)
        network = NumpyMLP(self.tensors, header.activation)
        if network.sizes != sizes:
            raise ValueError("the layers do not lead from its features to its actions")
        return network


def write_checkpoint(path: Path, checkpoint: Checkpoint) -> None:
    write_whole(path, checkpoint_bytes(checkpoint))


def checkpoint_bytes(checkpoint: Checkpoint) -> bytes:
    header, tensors = json.dumps(checkpoint.header.model_dump()), dict(checkpoint.tensors)
    # As a tensor, since safetensors orders metadata at random, and equal runs give equal files.
    tensors[_CHECKSUM] = np.frombuffer(_checksum(header, tensors), np.uint8)
    return save(tensors, {"udom": header})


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
        tensors |= migrate_checkpoint_tensors(header.format, metadata)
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


def read_json(model: type[M], content: str | bytes, path: Path, newest_format: int) -> M:
    """The format is checked first, since a newer file may differ in everything else."""
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise RunError(f"{path}: damaged; it is not valid JSON ({error})") from None
    version = data.get("format") if isinstance(data, dict) else None
    if not isinstance(version, int) or version < 1:
        raise RunError(f"{path}: it has no format number, so udom train did not write it")
    if version > newest_format:
        raise RunError(
            f"{path}: this release reads formats up to {newest_format}, not {version}; "
            "a newer run needs a newer udom-env"
        )
    try:
        return model.model_validate(data)
    except ValidationError as errors:
        fault = errors.errors()[0]
        key = ".".join(map(str, fault["loc"]))
        raise RunError(f"{path}: damaged; {key}: {fault['msg'].lower()}") from None


def checkpoint_of(path: Path) -> Path:
    """A run's best checkpoint, or the path itself if it names a file."""
    if not path.is_dir():
        return path
    read_manifest(path)
    if not (path / BEST).exists():
        raise RunError(f"{path} has no {BEST} yet; go on with udom train --resume")
    return path / BEST


def read_manifest(folder: Path) -> Manifest:
    if not (path := folder / MANIFEST).is_file():
        raise RunError(f"{folder} is not a training run: it has no {MANIFEST}")
    return read_json(Manifest, path.read_bytes(), path, RUN_FORMAT)
