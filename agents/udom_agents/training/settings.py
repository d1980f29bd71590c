"""The settings of a training run, and the file that holds them."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field

from udom_env.files.document import Document, read_document
from udom_env.files.fields import (
    AnyCase,
    Number,
    OneOrMore,
    Section,
    Whole,
    format_version,
    validate,
)
from udom_env.files.overrides import override

SettingsSource: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | None

Steps = Annotated[Whole, Field(ge=1, le=10**15)]
Share = Annotated[Number, Field(ge=0, le=1)]
Strength = Annotated[Number, Field(ge=0, le=1000)]
Width = Annotated[Whole, Field(ge=1, le=4096)]


class Settings(Section):
    """A run stores every key. So a new key's default must do what runs did before it existed."""

    format: Annotated[Whole, format_version(1)] = 1
    algorithm: Annotated[Literal["maskable-ppo"], AnyCase] = "maskable-ppo"
    steps: Steps = 10_000_000
    seed: Annotated[Whole, Field(ge=0)] = 0

    envs: Annotated[Whole, Field(ge=1, le=2**20)] = 512
    rollout_steps: Annotated[Whole, Field(ge=1, le=2**20)] = 32
    batch_size: Steps = 1024
    epochs: Annotated[Whole, Field(ge=1, le=1000)] = 2

    layers: Annotated[list[Width], OneOrMore, Field(min_length=1, max_length=16)] = [64, 64]  # noqa: RUF012
    activation: Annotated[Literal["relu", "tanh"], AnyCase] = "relu"

    learning_rate: Share = 3e-3
    final_learning_rate: Share = 0
    entropy: Strength = 1
    final_entropy: Strength = 0.005
    gamma: Share = 1
    gae_lambda: Share = 0.8
    clip_range: Share = 0.2
    value_weight: Strength = 0.5
    max_grad_norm: Strength = 0.5

    checkpoint_interval: Steps = 1_000_000
    evaluation_games: Annotated[Whole, Field(ge=1, le=10**7)] = 10_000
    evaluation_max_steps: Steps = 2_000

    def given(self) -> dict[str, Any]:
        """The settings that were asked for, without those left to their defaults."""
        return self.model_dump(exclude_unset=True)


def load_settings(source: SettingsSource, overrides: Mapping[str, Any] | None = None) -> Settings:
    """Read and check a file or a mapping. Raises RulesError with the place, key and cause."""
    if source is None or isinstance(source, Mapping):
        document = Document(source, "settings")
    else:
        document = read_document(Path(source))
    if isinstance(document.data, Mapping | None):
        document = override(document, overrides or {})
    return validate(Settings, document)
